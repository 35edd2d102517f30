"""The real board: pins, SPI, flash and the REPL's serial port."""

import gc
import io
import select
import sys
import time

import deflate
import machine
import micropython
from machine import SPI, Pin

from . import reserved, wire
from .bridge import Bridge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARK_FILE = "einkpipe.mark"
IDLE_POLL_MS = 100
COLLECT_EVERY = 8192  # bytes


class Board:
    def __init__(self, wiring: "dict[str, Any]") -> None:
        for number in wiring.get("high", ()):
            Pin(number, Pin.OUT, value=1)
        bus: "dict[str, Any]" = {}
        for name in ("sck", "mosi", "miso"):
            if name in wiring:
                bus[name] = Pin(wiring[name])
        self.spi = SPI(wiring["spi"], baudrate=wiring["spi_hz"], polarity=0, phase=0, **bus)
        # After the bus, which claims a default receive pin that may be one of these.
        self.selects = [Pin(wiring[cs], Pin.OUT, value=1) for cs in ("cs", "cs2") if cs in wiring]
        self.dc = Pin(wiring["dc"], Pin.OUT, value=1) if "dc" in wiring else None
        self.reset = Pin(wiring["reset"], Pin.OUT, value=0)
        self.busy = Pin(wiring["busy"], Pin.IN)
        self.uart = wiring.get("uart", 0)
        self.identity = machine.unique_id()
        self.window = wiring["window"]
        self.flags = 0
        for name, flag in (
            ("dc", wire.HAS_DC),
            ("miso", wire.HAS_MISO),
            ("cs2", wire.HAS_CS2),
            ("uart", wire.SETS_BAUD),
        ):
            if name in wiring:
                self.flags |= flag

    def ticks(self) -> "Any":
        return time.ticks_ms()

    def since(self, ticks: int) -> int:
        return time.ticks_diff(time.ticks_ms(), ticks)

    def sleep(self, milliseconds: int) -> None:
        time.sleep_ms(milliseconds)

    def select(self, chips: int) -> None:
        for place, pin in enumerate(self.selects):
            pin.value(0 if chips >> place & 1 else 1)

    def set_dc(self, level: int) -> None:
        if self.dc:
            self.dc.value(level)

    def set_reset(self, level: int) -> None:
        self.reset.value(level)

    def busy_level(self) -> int:
        return self.busy.value()

    def spi_write(self, data: memoryview) -> None:
        self.spi.write(data)

    def spi_read(self, count: int) -> bytes:
        data: bytes = self.spi.read(count)
        return data

    def send(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)

    def set_baud(self, rate: int) -> None:
        if self.flags & wire.SETS_BAUD:
            try:
                machine.UART(self.uart, baudrate=rate)
            except (OSError, ValueError):  # some builds keep the REPL's UART to themselves
                self.flags &= ~wire.SETS_BAUD

    def inflate(self, source: io.BytesIO, target: memoryview) -> int:
        count: int = deflate.DeflateIO(source, deflate.RAW, wire.WINDOW_BITS).readinto(target)
        return count

    def load_mark(self) -> bytes:
        try:
            with open(MARK_FILE, "rb") as file:
                mark = file.read(len(wire.NO_MARK))
        except OSError:
            return wire.NO_MARK
        return mark if len(mark) == len(wire.NO_MARK) else wire.NO_MARK

    def save_mark(self, mark: bytes) -> None:
        with open(MARK_FILE, "wb") as file:
            file.write(mark)


def serve(wiring: "dict[str, Any]") -> None:
    """Run the bridge until someone asks for the REPL."""
    board = Board(wiring)
    reserved.clear()
    # Collecting early keeps small objects together, and so leaves a gap for deflate's window.
    gc.collect()
    gc.threshold(COLLECT_EVERY)
    bridge = Bridge(board)
    poller = select.poll()
    poller.register(sys.stdin, select.POLLIN)
    poll, read_into = poller.ipoll, sys.stdin.buffer.readinto
    byte, chunk = bytearray(1), bytearray(wire.MAX_PACKET)
    micropython.kbd_intr(-1)  # line noise must not interrupt a refresh
    try:
        while not bridge.wants_repl():
            # One byte at a time: a longer read would block for good if a byte were lost.
            count = 0
            while count < len(chunk) and any(poll(0 if count else IDLE_POLL_MS)):
                if not read_into(byte):
                    return
                chunk[count] = byte[0]
                count += 1
                if byte[0] in (0xC0, 0x03):  # what follows a Ctrl-C is for the REPL
                    break
            bridge.feed(bytes(chunk[:count]))
            bridge.watch()
    finally:
        micropython.kbd_intr(3)
        gc.threshold(-1)
        bridge.close()
