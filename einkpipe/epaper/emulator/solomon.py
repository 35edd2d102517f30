"""Solomon Systech's SSD1680, SSD1681 and SSD1683."""

import struct

import numpy as np

from einkpipe.epaper.emulator.chip import Clock, CommandChip, Ram
from einkpipe.epaper.emulator.glass import Glass, RejectedError
from einkpipe.epaper.packing import Levels

# Gates, bytes in a row, and bytes in a waveform.
SIZES = {"ssd1680": (296, 22, 153), "ssd1681": (200, 25, 153), "ssd1683": (300, 50, 227)}
NEW, OLD_OR_RED = 0x24, 0x26
# The bits of command 22.
ANALOG_ON, LOAD_WAVEFORM, MODE_2, DISPLAY, ANALOG_OFF = 0x40, 0x10, 0x08, 0x04, 0x02


class Ssd168x(CommandChip):
    BUSY_LEVEL = 1
    RESET_SECONDS = 0  # Waveshare's 2.13 inch driver sends a command straight after a reset

    def __init__(self, glass: Glass, clock: Clock, name: str) -> None:
        super().__init__(glass, clock)
        self.gates, self.row_bytes, waveform = SIZES[name]
        self.LENGTHS = {
            **dict.fromkeys((0x12, 0x20), (0,)),
            **dict.fromkeys((0x03, 0x10, 0x11, 0x18, 0x22, 0x2C, 0x3C, 0x3F, 0x4E), (1,)),
            **dict.fromkeys((0x1A, 0x21), (1, 2)),
            **dict.fromkeys((0x44, 0x4F), (2,)),
            **dict.fromkeys((0x01, 0x04), (3,)),
            **dict.fromkeys((0x0C, 0x45), (4,)),
            0x37: (10,),
            0x32: (waveform, waveform + 6),  # Waveshare's 1.54 inch driver adds the voltages
        }
        for bank in (NEW, OLD_OR_RED):
            self.banks[bank] = Ram(f"memory {bank:02X}", self.gates, self.row_bytes)
        self.defaults()

    def defaults(self) -> None:
        super().defaults()
        self.has_waveform = False
        self.registers = {
            0x01: struct.pack("<HB", self.gates - 1, 0),
            0x11: b"\x03",
            0x21: b"\x00",
            0x22: b"\xff",
            0x44: bytes([0, self.row_bytes - 1]),
            0x45: struct.pack("<2H", 0, self.gates - 1),
            0x4E: b"\x00",
            0x4F: b"\x00\x00",
        }

    def busy_level(self) -> int:
        return 1 if self.asleep else super().busy_level()

    def takes_while_busy(self, command: int) -> bool:
        # Waveshare's 1.54 inch driver sets the cursor while the chip loads its waveform.
        is_cursor = command in (0x4E, 0x4F) and not self.is_powered
        return is_cursor or super().takes_while_busy(command)

    def start(self, command: int) -> None:
        if command == 0x12:
            self.defaults()
            self.command = command
            self.keep_busy(0.01)
        elif command == 0x20:
            self._activate(self.registers[0x22][0])

    def configured(self, command: int, parameters: bytes) -> None:
        if command == 0x32:
            self.has_waveform = True
        elif command == 0x10 and parameters[0]:
            self.asleep, self.high_voltage = True, False
            if parameters[0] != 1:  # only the first kind of deep sleep keeps the memories
                self.lose_memory()

    def store(self, bank: Ram, data: bytearray) -> None:
        mode = self.registers[0x11][0]
        xs = tuple(self.registers[0x44])
        ys = struct.unpack("<2H", self.registers[0x45])
        cursor = (self.registers[0x4E][0], int.from_bytes(self.registers[0x4F], "little"))
        if mode & 4:
            raise RejectedError("entry by columns is not modelled")
        if cursor != (xs[0], ys[0]):
            raise RejectedError(f"the cursor {cursor} is not at the start of the window")
        window = (_span(ys, mode & 2, self.gates), _span(xs, mode & 1, self.row_bytes))
        bank.store(window, data)

    def _activate(self, steps: int) -> None:
        self.high_voltage |= bool(steps & ANALOG_ON)
        self.has_waveform |= bool(steps & LOAD_WAVEFORM)
        self.keep_busy(0.05)
        if steps & DISPLAY:
            if not (self.high_voltage and self.has_waveform):
                raise RejectedError("refresh without the high voltage or a waveform")
            self._display(bool(steps & MODE_2))
            self.busy_until = self.driving_until
        self.high_voltage &= not steps & ANALOG_OFF

    def _display(self, only_changes: bool) -> None:
        new = self._plane(NEW, self.registers[0x21][0] & 15)
        if self.glass.inks:
            red = self._plane(OLD_OR_RED, self.registers[0x21][0] >> 4)
            names = {0: "black", 1: "white", 2: self.glass.inks[-1]}
            self.pixels[:] = self.glass.colours(np.where(red, np.uint8(2), new), names)
            self.drive("full", 26)
        elif only_changes:
            old = self._plane(OLD_OR_RED, self.registers[0x21][0] >> 4)
            np.copyto(self.pixels, self.glass.greys(new, 1), where=new != old)
            self.drive("partial", 0.5)
        else:
            self.pixels[:] = self.glass.greys(new, 1)
            self.drive("full", 2)

    def _plane(self, bank: int, option: int) -> Levels:
        last_gate, scan = struct.unpack("<HB", self.registers[0x01])
        if last_gate + 1 != self.height or self.width > self.row_bytes * 8:
            raise RejectedError(f"{last_gate + 1} gates for a {self.width}x{self.height} panel")
        if option == 4:  # bypass
            return np.zeros_like(self.pixels)
        window = (slice(self.height), slice(-(-self.width // 8)))
        codes = self.banks[bank].codes(window, 1)[:: -1 if scan & 1 else 1, : self.width]
        return codes ^ np.uint8(option == 8)


def _span(ends: tuple[int, ...], is_rising: int, limit: int) -> slice:
    first, last = ends
    if max(ends) >= limit or (first > last if is_rising else first < last):
        raise RejectedError(f"the window from {first} to {last} does not suit the chip or its mode")
    return slice(first, last + 1) if is_rising else slice(first, last - 1 if last else None, -1)
