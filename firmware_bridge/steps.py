"""Runs the host's steps on the panel's pins."""

import struct

from . import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from io import BytesIO
    from typing import Protocol

    class Hardware(Protocol):
        """What the bridge needs of a board. `board.Board` is the real one."""

        identity: bytes
        window: int
        flags: int

        def ticks(self) -> int: ...
        def since(self, ticks: int) -> int: ...
        def sleep(self, milliseconds: int) -> None: ...
        def select(self, chips: int) -> None: ...
        def set_dc(self, level: int) -> None: ...
        def set_reset(self, level: int) -> None: ...
        def busy_level(self) -> int: ...
        def spi_write(self, data: memoryview) -> None: ...
        def spi_read(self, count: int) -> bytes: ...
        def send(self, data: bytes) -> None: ...
        def set_baud(self, rate: int) -> None: ...
        def inflate(self, source: BytesIO, target: memoryview) -> int: ...
        def load_mark(self) -> bytes: ...
        def save_mark(self, mark: bytes) -> None: ...


RESET_SETTLE_MS = 20
BUSY_RISE_MS = 1000
LONGEST_NAP_MS = 20


class StepError(Exception):
    """Its argument is one of the wire format's reasons."""


class Runner:
    def __init__(self, board: "Hardware", heartbeat: "Callable[[], None]") -> None:
        self.board = board
        self.heartbeat = heartbeat
        self.mark = board.load_mark()
        self.warm = False
        self.last_read = b""
        self.power_down_steps = b""
        self.busy_level = 1
        self.busy_timeout = 0
        self.chips = 1
        # A restart may have cut a refresh short. Reset turns the high voltage off.
        self.hold_in_reset()

    def run(self, steps: memoryview) -> None:
        board, place = self.board, 0
        written = steps[:0]
        while place < len(steps):
            code, length = struct.unpack_from(wire.STEP, steps, place)
            place += wire.STEP_HEAD + length
            if place > len(steps):
                raise StepError(wire.BAD_RECORD)
            argument = steps[place - length : place]
            if code == wire.WRITE:
                written = argument
                board.spi_write(written)
            elif code == wire.AGAIN:
                board.spi_write(written)
            elif code == wire.READ:
                self.wait()
                self.last_read = board.spi_read(argument[0])
            else:
                board.select(0)
                self.begin(code, argument)
            self.heartbeat()

    def begin(self, code: int, argument: memoryview) -> None:
        """Steps that start with no chip selected."""
        board = self.board
        if code == wire.COMMAND:
            board.set_dc(0)
            board.select(self.chips)
            board.spi_write(argument[:1])
            board.set_dc(1)
            if len(argument) > 1:
                board.spi_write(argument[1:])
        elif code == wire.WORDS:
            self.wait()
            board.select(self.chips)
            board.spi_write(argument[:2])
            self.wait()
            if len(argument) > 2:
                board.spi_write(argument[2:])
        elif code == wire.WAIT:
            board.sleep(1)  # BUSY takes a moment to follow a command
            self.wait()
        elif code == wire.EXPECT_BUSY:
            self.until(self.is_busy, BUSY_RISE_MS, wire.NEVER_BUSY)
        elif code == wire.DELAY:
            self.delay(struct.unpack("<H", argument)[0])
        elif code == wire.RESET:
            board.set_reset(1)
            self.delay(RESET_SETTLE_MS)
            board.set_reset(0)
            board.sleep(struct.unpack("<H", argument)[0])
            board.set_reset(1)
            self.delay(RESET_SETTLE_MS)
        elif code == wire.SELECT:
            self.chips = argument[0]
        elif code == wire.UNTIL_ZERO:
            self.until(lambda: self.reads_zero(argument), self.busy_timeout, wire.BUSY_STUCK)
        elif code == wire.ARM:
            self.busy_level, self.busy_timeout = struct.unpack_from("<BI", argument)
            self.power_down_steps = bytes(argument[5:])
            self.chips, self.warm = 1, False
        elif code == wire.MARK:
            self.mark = bytes(argument)
            board.save_mark(self.mark)
            self.warm = self.mark != wire.NO_MARK
        elif code == wire.OFF:
            self.power_down()
        else:
            raise StepError(wire.BAD_RECORD)

    def power_down(self) -> None:
        steps, self.power_down_steps = self.power_down_steps, b""
        try:
            self.run(memoryview(steps))
        except Exception:
            self.hold_in_reset()
            raise
        self.board.select(0)

    def hold_in_reset(self) -> None:
        """The way to power down a controller that takes no commands."""
        self.power_down_steps, self.warm = b"", False
        self.board.select(0)
        self.board.set_reset(0)

    def is_busy(self) -> bool:
        return self.board.busy_level() == self.busy_level

    def reads_zero(self, steps: memoryview) -> bool:
        self.run(steps)
        return not any(self.last_read)

    def wait(self) -> None:
        if self.is_busy():
            self.until(lambda: not self.is_busy(), self.busy_timeout, wire.BUSY_STUCK)

    def until(self, condition: "Callable[[], bool]", timeout: int, reason: int) -> None:
        start = self.board.ticks()
        while not condition():
            waited = self.board.since(start)
            if waited > timeout:
                raise StepError(reason)
            self.delay(min(1 + waited // 4, LONGEST_NAP_MS))

    def delay(self, milliseconds: int) -> None:
        for left in range(milliseconds, 0, -LONGEST_NAP_MS):
            self.board.sleep(min(left, LONGEST_NAP_MS))
            self.heartbeat()
