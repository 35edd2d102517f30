"""UltraChip's UC8179, and the colour controllers that share its commands."""

import struct
from abc import abstractmethod

import numpy as np

from einkpipe.epaper.emulator.chip import Clock, CommandChip, Ram, Window
from einkpipe.epaper.emulator.glass import Glass, RejectedError

POWER_OFF, POWER_ON, DEEP_SLEEP, REFRESH, RESOLUTION = 0x02, 0x04, 0x07, 0x12, 0x61
OLD, NEW = 0x10, 0x13
PARTIAL_WINDOW, PARTIAL_IN, PARTIAL_OUT = 0x90, 0x91, 0x92
# Temperatures that select a special waveform when forced.
GREY_WAVEFORM, PARTIAL_WAVEFORM = b"\x5f", b"\x6e"
# Bits for each pixel, and the ink of each code.
INKS = {
    "spectra6": (4, {0: "black", 1: "white", 2: "yellow", 3: "red", 5: "blue", 6: "green"}),
    "acep": (4, dict(enumerate(["black", "white", "green", "blue", "red", "yellow", "orange"]))),
    "bwry": (2, dict(enumerate(["black", "white", "yellow", "red"]))),
}


class UltraChip(CommandChip):
    def start(self, command: int) -> None:
        if command == POWER_ON or (command == POWER_OFF and self.high_voltage):
            self.high_voltage = command == POWER_ON
            self.keep_busy(0.08)
        elif command == REFRESH:
            if not self.high_voltage:
                raise RejectedError("refresh with the power off")
            if RESOLUTION in self.registers:
                width, height = struct.unpack(">2H", self.registers[RESOLUTION])
                # Each chip of a pair is told of a panel twice as wide and half as high.
                if (width, height) not in (self.size, (self.width * 2, self.height // 2)):
                    raise RejectedError(f"resolution {width}x{height} on a panel of {self.size}")
            self.display()
            self.busy_until = self.driving_until

    def configured(self, command: int, parameters: bytes) -> None:
        if command == DEEP_SLEEP and parameters == b"\xa5":
            if self.high_voltage:
                raise RejectedError("deep sleep with the high voltage on")
            self.asleep = True
            self.lose_memory()

    def store(self, bank: Ram, data: bytearray) -> None:
        bank.store(self.window(), data)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def window(self) -> Window:
        return slice(None), slice(None)

    @abstractmethod
    def display(self) -> None: ...


class Uc8179(UltraChip):
    def __init__(self, glass: Glass, clock: Clock) -> None:
        super().__init__(glass, clock)
        self.LENGTHS = {
            **dict.fromkeys((POWER_OFF, POWER_ON, REFRESH, PARTIAL_IN, PARTIAL_OUT), (0,)),
            **dict.fromkeys((0x00, DEEP_SLEEP, 0x15, 0x60, 0xE0, 0xE5), (1,)),
            **dict.fromkeys((0x06, RESOLUTION), (4,)),
            0x01: (4, 5),
            0x50: (1, 2),
            PARTIAL_WINDOW: (9,),
        }
        for bank in (OLD, NEW):
            self.banks[bank] = Ram(f"memory {bank:02X}", self.height, -(-self.width // 8))
        self.defaults()

    def defaults(self) -> None:
        super().defaults()
        self.is_partial = False
        self.registers = {0x00: b"\x0f", 0x50: b"\x31\x07", 0xE0: b"\x00"}

    def start(self, command: int) -> None:
        if command in (PARTIAL_IN, PARTIAL_OUT):
            self.is_partial = command == PARTIAL_IN
        super().start(command)

    def window(self) -> Window:
        if not self.is_partial or PARTIAL_WINDOW not in self.registers:
            return slice(0, self.height), slice(0, -(-self.width // 8))
        left, right, top, bottom = struct.unpack_from(">4H", self.registers[PARTIAL_WINDOW])
        if left % 8 or right % 8 != 7:
            raise RejectedError(f"the window from x={left} to {right} is not on whole bytes")
        if not (left < right < self.width + 7 and top <= bottom < self.height):
            raise RejectedError("the window is outside the panel")
        return slice(top, bottom + 1), slice(left // 8, right // 8 + 1)

    def display(self) -> None:
        rows, row_bytes = self.window()
        setting, polarity = self.registers[0x00][0], self.registers[0x50][0]
        scanned = self.pixels[:: 1 if setting & 8 else -1, :: 1 if setting & 4 else -1]
        pixels = scanned[rows, row_bytes.start * 8 : row_bytes.stop * 8]
        old, new = (
            self.banks[bank].codes((rows, row_bytes), 1)[:, : pixels.shape[1]]
            for bank in (OLD, NEW)
        )
        to_white = np.uint8(~polarity & 1)
        forced = self.registers.get(0xE5) if self.registers[0xE0][0] & 2 else None
        if not setting & 0x10:
            red = new ^ np.uint8(polarity >> 1 & 1)
            names = {0: "black", 1: "white", 2: (self.glass.inks or ["red"])[-1]}
            pixels[:] = self.glass.colours(np.where(red, np.uint8(2), old ^ to_white), names)
            self.drive("full", 17)
        elif forced == PARTIAL_WAVEFORM:
            np.copyto(pixels, self.glass.greys(new ^ to_white, 1), where=new != old)
            self.drive("partial", 0.4)
        elif forced == GREY_WAVEFORM:
            pixels[:] = self.glass.greys((new ^ to_white) << np.uint8(1) | old ^ to_white, 3)
            self.drive("full", 3)
        else:
            pixels[:] = self.glass.greys(new ^ to_white, 1)
            self.drive("full", 4)


class ColourChip(UltraChip):
    """Spectra 6, ACeP and the four-ink panels: one plane of ink codes."""

    def __init__(self, glass: Glass, clock: Clock, name: str, columns: slice) -> None:
        super().__init__(glass, clock, columns)
        self.bits, self.names = INKS[name]
        self.LENGTHS = {
            **dict.fromkeys((POWER_OFF, REFRESH), (0, 1)),
            **dict.fromkeys((DEEP_SLEEP, 0x30, 0x50, 0xE3), (1,)),
            POWER_ON: (0,),
            0x00: (2,),
            RESOLUTION: (4,),
            0xAA: (6,),
        }
        self.banks[OLD] = Ram("the frame memory", self.height, -(-self.width * self.bits // 8))
        self.defaults()

    def display(self) -> None:
        if RESOLUTION not in self.registers:
            raise RejectedError("refresh before the resolution is set")
        codes = self.banks[OLD].codes(self.window(), self.bits)[:, : self.width]
        self.pixels[:] = self.glass.colours(codes, self.names)
        self.drive("full", 12.5)
