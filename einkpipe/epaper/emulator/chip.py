"""What all controller models share: reset, BUSY, sleep, and commands with parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

import numpy as np

from einkpipe.epaper.emulator.glass import Glass, RejectedError
from einkpipe.epaper.packing import Levels, unpack_rows

Clock = Callable[[], float]
Window = tuple[slice, slice]


class Ram:
    """One bank of bytes, which knows what has been written since it last lost power."""

    def __init__(self, name: str, height: int, row_bytes: int) -> None:
        self.name = name
        self.data = np.zeros((height, row_bytes), np.uint8)
        self.written = np.zeros((height, row_bytes), bool)

    def forget(self) -> None:
        self.written[:] = False

    def store(self, window: Window, data: bytes | bytearray) -> None:
        """Data that does not fill the window spoils it."""
        target = self.data[window]
        if len(data) > target.size:
            raise RejectedError(f"{len(data)} bytes for a window of {target.size} in {self.name}")
        self.written[window] = len(data) == target.size
        if len(data) == target.size:
            target[:] = np.frombuffer(data, np.uint8).reshape(target.shape)

    def codes(self, window: Window, bits: int) -> Levels:
        if not self.written[window].all():
            raise RejectedError(f"refresh from {self.name}, which has not had all of its bytes")
        rows = self.data[window]
        return unpack_rows(rows.tobytes(), bits, len(rows))


class Chip(ABC):
    BUSY_LEVEL = 0
    RESET_SECONDS = 0.01

    def __init__(self, glass: Glass, clock: Clock, columns: slice = slice(None)) -> None:
        self.glass, self.clock = glass, clock
        self.pixels = glass.pixels[:, columns]
        self.height, self.width = self.pixels.shape
        self.banks: dict[int, Ram] = {}
        self.in_reset = self.asleep = self.high_voltage = False
        self.busy_until = self.driving_until = 0.0
        self.refresh: str | None = None  # the kind of one just begun, until it is collected

    @abstractmethod
    def defaults(self) -> None:
        """The registers after a reset."""

    @abstractmethod
    def write(self, data: bytes, is_data: bool) -> None: ...

    def read(self, count: int) -> bytes:
        return bytes(count)

    def deselect(self) -> None:  # noqa: B027 - only some chips care
        """Chip select has gone high."""

    @property
    def is_busy(self) -> bool:
        return self.clock() < self.busy_until

    @property
    def is_powered(self) -> bool:
        """The glass is under high voltage."""
        return self.high_voltage or self.clock() < self.driving_until

    def busy_level(self) -> int:
        return self.BUSY_LEVEL if self.is_busy or self.in_reset else 1 - self.BUSY_LEVEL

    def set_reset(self, level: int) -> None:
        if not level:
            if self.clock() < self.driving_until:
                self.pixels[::2] = 0  # a refresh that is cut short leaves a mess
            self.high_voltage, self.driving_until = False, 0.0
        elif self.in_reset:
            self.asleep = False
            self.defaults()
            self.keep_busy(self.RESET_SECONDS)
        self.in_reset = not level

    def lose_memory(self) -> None:
        for bank in self.banks.values():
            bank.forget()

    def keep_busy(self, seconds: float) -> None:
        self.busy_until = self.clock() + seconds

    def drive(self, kind: str, seconds: float) -> None:
        self.refresh, self.driving_until = kind, self.clock() + seconds


class CommandChip(Chip):
    """A controller with a DC pin: each command byte is followed by its parameters."""

    LENGTHS: Mapping[int, tuple[int, ...]]  # of parameters; other commands are passed over

    def defaults(self) -> None:
        self.command: int | None = None
        self.data = bytearray()
        self.registers: dict[int, bytes] = {}
        self.settings: dict[int, bytes] = {}  # all parameters as sent, understood or not

    @abstractmethod
    def start(self, command: int) -> None:
        """Act on a command byte."""

    @abstractmethod
    def store(self, bank: Ram, data: bytearray) -> None: ...

    @abstractmethod
    def configured(self, command: int, parameters: bytes) -> None:
        """Act on a command once its parameters are complete."""

    def takes_while_busy(self, command: int) -> bool:
        return command == 0x71  # asks for the status

    def write(self, data: bytes, is_data: bool) -> None:
        if self.in_reset or self.asleep:
            raise RejectedError("bytes while " + ("in reset" if self.in_reset else "asleep"))
        if is_data:
            self._parameters(data)
            return
        for command in data:
            if self.is_busy and not self.takes_while_busy(command):
                raise RejectedError(f"command {command:02X} while BUSY")
            self._finish()
            self.command = command
            self.start(command)

    def _parameters(self, data: bytes) -> None:
        if self.command is None:
            raise RejectedError("data without a command")
        self.data += data
        if self.command not in self.banks:
            self.settings[self.command] = bytes(self.data)
        if lengths := self.LENGTHS.get(self.command):
            if len(self.data) > max(lengths):
                when = "while BUSY" if self.is_busy else "too long"
                raise RejectedError(f"data for command {self.command:02X} {when}")
            if len(self.data) in lengths:
                self.registers[self.command] = bytes(self.data)
                self.configured(self.command, bytes(self.data))

    def _finish(self) -> None:
        command, data = self.command, self.data
        self.command, self.data = None, bytearray()
        if command is None:
            return
        if command in self.banks:
            self.store(self.banks[command], data)
        elif command in self.LENGTHS and len(data) not in self.LENGTHS[command]:
            raise RejectedError(f"command {command:02X} with {len(data)} bytes of data")
