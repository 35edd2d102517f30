"""The serial port: the one place that does I/O with a device."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

import serial

from einkpipe.errors import DeviceError, InputError

if sys.platform == "win32":
    PORT_ERRORS = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)

BASE_BAUD = 115200
READ_SLICE = 0.02  # changing pyserial's timeout reconfigures the port, so it stays fixed
WRITE_TIMEOUT = 10.0
LOCK_PATIENCE = 0.5  # a lock outlives its close while any child process is still starting


class MissingPortError(DeviceError):
    pass


class Line(Protocol):
    """A byte stream with a clock. The emulator has one whose time is virtual."""

    name: str

    def now(self) -> float: ...
    def write(self, data: bytes) -> None: ...
    def read(self, timeout: float) -> bytes:
        """Whatever has come, as soon as anything has; empty after `timeout` seconds."""

    def set_baud(self, rate: int) -> bool:
        """False if this end cannot run at that rate."""

    def close(self) -> None: ...


class SerialLine:
    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self.port = _opened(name)
        except ValueError as error:
            raise InputError(f"'{name}' is not a port: {error}") from error
        except PORT_ERRORS as error:
            raise _not_opened(name, error) from error

    def now(self) -> float:
        return time.monotonic()

    def write(self, data: bytes) -> None:
        with self._connected():
            self.port.write(data)

    def read(self, timeout: float) -> bytes:
        deadline = self.now() + timeout
        with self._connected():
            while not (first := self.port.read(1)) and self.now() < deadline:
                pass
            return first + self.port.read(self.port.in_waiting)

    def set_baud(self, rate: int) -> bool:
        try:
            self.port.baudrate = rate
        except (ValueError, *PORT_ERRORS):
            return False
        return True

    def close(self) -> None:
        # RTS first: RTS alone holds an ESP32 in reset.
        with suppress(*PORT_ERRORS):
            self.port.rts = False
        self.port.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException as error:
            raise DeviceError(
                f"The board on {self.name} takes no data. Unplug it and plug it in again."
            ) from error
        except PORT_ERRORS as error:
            raise DeviceError(
                f"Lost {self.name}: the cable was pulled, or another program is reading the port. "
                "Plug it in, close any serial monitor, and try again."
            ) from error


def _opened(name: str) -> serial.Serial:
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            return serial.serial_for_url(
                name, BASE_BAUD, timeout=READ_SLICE, write_timeout=WRITE_TIMEOUT, exclusive=True
            )
        except serial.SerialException as error:
            if error.errno != errno.EAGAIN or time.monotonic() > deadline:
                raise
            time.sleep(READ_SLICE)


def _not_opened(name: str, error: Exception) -> DeviceError:
    number = getattr(error, "errno", None)
    # On Windows, pyserial gives only a text, and a port in use is "access denied".
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError(13" in str(error):
        return DeviceError(
            f"{name} is in use. Close the program that has it open, such as Thonny, a serial "
            "monitor or another einkpipe."
        )
    if number in (errno.EACCES, errno.EPERM):
        return DeviceError(
            f"No permission to open {name}. Run `sudo usermod -aG dialout $USER` (the group is "
            "uucp on Arch), then log out and in again."
        )
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return MissingPortError(
            f"There is no port {name}. Plug the board in with a cable that carries data, and "
            "find its name with `einkpipe ports`."
        )
    return DeviceError(f"Cannot open {name} as a serial port: {error}. See `einkpipe ports`.")
