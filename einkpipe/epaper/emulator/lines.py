"""Lines to an emulated device: one in virtual time, and a pseudo-terminal for other programs."""

import os
import select
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event

from einkpipe.epaper.delivery import panel_of
from einkpipe.epaper.emulator.device import BridgeBoard, EmulatedDevice
from einkpipe.epaper.emulator.inkplate import InkplateBoard
from einkpipe.epaper.line import BASE_BAUD
from einkpipe.errors import InputError
from einkpipe.profiles.display import DisplayProfile

BITS_PER_BYTE = 10
POLL_SECONDS = 0.02


def device_for(profile: DisplayProfile, *, wears: bool = False) -> EmulatedDevice:
    board = InkplateBoard if panel_of(profile).controller == "inkplate" else BridgeBoard
    return board(profile, wears=wears)


class VirtualLine:
    """A UART with a baud rate, a latency each way, and an input buffer that overflows.

    What the device does depends only on what reaches it and when, so it runs as soon as the host
    writes, ahead of the host's clock, and its answers wait for that clock to catch up.
    """

    name = "emulator"

    def __init__(self, device: EmulatedDevice, latency: float = 0.004) -> None:
        self.device, self.latency = device, latency
        device.output = self._from_device
        self.clock = device.clock
        self.baud = BASE_BAUD
        self.overflowed = 0
        self._out_free = self._back_free = 0.0
        self._unread: deque[tuple[float, int]] = deque()  # when they will be read, and how many
        self._answers: deque[tuple[float, int, bytes]] = deque()

    def now(self) -> float:
        return self.clock

    def write(self, data: bytes) -> None:
        device, byte_time = self.device, BITS_PER_BYTE / self.baud
        start = max(self.clock, self._out_free) + self.latency
        self._out_free = start - self.latency + len(data) * byte_time
        self.run_device(start)
        while self._unread and self._unread[0][0] <= start:
            self._unread.popleft()
        early = min(len(data), int((device.clock - start) / byte_time))
        if early > 0:
            kept = min(early, device.INPUT_BUFFER - sum(count for _, count in self._unread))
            self._unread.append((device.clock, kept))
            self.overflowed += early - kept
            data = data[:kept] + data[early:]
        device.clock = max(device.clock, self._out_free + self.latency)
        device.feed(data if device.baud == self.baud else _garbled(data))

    def read(self, timeout: float) -> bytes:
        deadline = self.clock + timeout
        if not self._answers:
            self.run_device(deadline)
        if not self._answers or self._answers[0][0] > deadline:
            self.clock = deadline + 1e-9
            return b""
        arrival, baud, data = self._answers.popleft()
        self.clock = max(self.clock, arrival)
        return data if baud == self.baud else _garbled(data)

    def set_baud(self, rate: int) -> bool:
        self.baud = rate
        return True

    def close(self) -> None:
        pass

    def run_device(self, until: float) -> None:
        """Let the device do what falls due without input."""
        if (due := self.device.due()) is not None and due <= until:
            self.device.clock = max(self.device.clock, due)
            self.device.watch()

    def _from_device(self, data: bytes) -> None:
        duration = len(data) * BITS_PER_BYTE / self.device.baud
        self._back_free = max(self._back_free, self.device.clock) + duration
        self._answers.append((self._back_free + self.latency, self.device.baud, data))


def _garbled(data: bytes) -> bytes:
    """What is left of bytes sent at another baud rate."""
    return bytes(byte ^ 0x5A for byte in data[::2])


def serve_terminal(
    device: EmulatedDevice, on_port: Callable[[str], None], stop: Event, real_time: bool
) -> None:
    """Attach the device to a new pseudo-terminal until `stop` is set."""
    if sys.platform == "win32":
        raise InputError("Windows has no pseudo-terminals. Use `send --port emulator --screen`.")
    import tty

    ours, theirs = os.openpty()  # we hold both, so that hosts may come and go

    def output(data: bytes) -> None:
        with suppress(BlockingIOError):  # nobody is listening
            os.write(ours, data)

    try:
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        device.output, device.identity = output, os.ttyname(theirs).encode()
        if real_time:
            device.on_wait = time.sleep
        on_port(os.ttyname(theirs))
        while not stop.is_set():
            before = time.monotonic()
            is_ready = select.select([ours], [], [], POLL_SECONDS)[0]
            device.clock += time.monotonic() - before
            if is_ready:
                device.feed(os.read(ours, 65536))
            device.watch()
    finally:
        os.close(ours)
        os.close(theirs)
