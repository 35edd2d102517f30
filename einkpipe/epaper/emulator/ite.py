"""ITE's IT8951, as far as loading and showing 4-bit pictures."""

import struct

import numpy as np

from einkpipe.epaper.emulator.chip import Chip, Clock, Ram, Window
from einkpipe.epaper.emulator.glass import Glass, RejectedError

BUFFER_ADDRESS = 0x0012_36E0
FACTORY_VCOM = 1500
ARGUMENTS = {
    0x01: 0,
    0x02: 0,
    0x03: 0,
    0x10: 1,
    0x11: 2,
    0x21: 5,
    0x22: 0,
    0x34: 5,
    0x39: 1,
    0x302: 0,
}
COMMAND, WRITE, READ = b"\x60\x00", b"\x00\x00", b"\x10\x00"
WORD_SECONDS = 20e-6  # HRDY drops after each preamble and command


class It8951(Chip):
    RESET_SECONDS = 0.1

    def __init__(self, glass: Glass, clock: Clock) -> None:
        super().__init__(glass, clock)
        self.ram = self.banks[0] = Ram("the image buffer", self.height, self.width // 2)
        self.defaults()

    def defaults(self) -> None:
        self.lose_memory()
        self.vcom = FACTORY_VCOM
        self.registers: dict[int, int] = {}
        self.preamble = self.half_word = self.answer = b""
        self.command: int | None = None
        self.arguments: list[int] = []
        self.load: tuple[Window, bool] | None = None  # with whether it is big-endian
        self.loaded = bytearray()

    def write(self, data: bytes, is_data: bool) -> None:
        self._check_ready()
        if len(self.preamble) < 2:
            self.preamble += data
            if len(self.preamble) >= 2:
                if self.preamble not in (COMMAND, WRITE, READ):
                    raise RejectedError(f"{self.preamble.hex()} is not a preamble and a pause")
                self.answer = bytes(2) * (self.preamble == READ) + self.answer
                self.keep_busy(WORD_SECONDS)
        elif self.preamble == READ:
            raise RejectedError("a write in the middle of a read")
        elif self.preamble == WRITE and self.load:
            self.loaded += data
        else:
            data = self.half_word + data
            self.half_word = data[len(data) & ~1 :]
            for (word,) in struct.iter_unpack(">H", data[: len(data) & ~1]):
                self._take(word)

    def read(self, count: int) -> bytes:
        self._check_ready()
        if self.preamble != READ or count > len(self.answer):
            raise RejectedError("a read with nothing to read")
        data, self.answer = self.answer[:count], self.answer[count:]
        return data

    def deselect(self) -> None:
        self.preamble = self.half_word = b""

    def _check_ready(self) -> None:
        if self.in_reset or self.is_busy:
            raise RejectedError("bytes while BUSY")

    def _take(self, word: int) -> None:
        if self.preamble == COMMAND:
            if self.asleep and word != 0x01:
                raise RejectedError(f"command {word:04X} while asleep")
            if word not in ARGUMENTS:
                raise RejectedError(f"command {word:04X} is not modelled")
            if self.command is not None or bool(self.load) != (word == 0x22):
                raise RejectedError(f"command {word:04X} out of turn")
            self.command, self.arguments, self.answer = word, [], b""
            self.keep_busy(WORD_SECONDS)
        elif self.command is None:
            raise RejectedError("data without a command")
        else:
            self.arguments.append(word)
        sets_vcom = self.command == 0x39 and self.arguments[:1] == [1]
        if len(self.arguments) == ARGUMENTS[self.command] + sets_vcom:
            command, self.command = self.command, None
            self._run(command, self.arguments)

    def _run(self, command: int, arguments: list[int]) -> None:
        if self.is_powered and command in (0x02, 0x03, 0x21):
            raise RejectedError(f"command {command:04X} during a refresh")
        match command, arguments:
            case 0x01 | 0x02 | 0x03, _:
                self.asleep = command != 0x01
            case 0x10, [address]:
                value = self.is_powered if address == 0x1224 else self.registers.get(address, 0)
                self.answer = struct.pack(">H", value)
            case 0x11, [address, value]:
                self.registers[address] = value
            case 0x21, [form, *area]:
                self._start_load(form, area)
            case 0x22, _ if self.load:
                (window, is_big_endian), self.load = self.load, None
                if not is_big_endian:  # the last pixel of each word comes first
                    swapped = np.frombuffer(self.loaded, np.uint8).reshape(-1, 2)[:, ::-1]
                    self.loaded = bytearray((swapped << 4 | swapped >> 4).tobytes())
                self.ram.store(window, self.loaded)
            case 0x34, [left, top, width, height, waveform]:
                codes = self.ram.codes(self._window(left, top, width, height), 4)
                if waveform not in (0, 2):
                    raise RejectedError(f"waveform {waveform} differs between firmwares")
                levels = self.glass.greys(codes if waveform else np.full_like(codes, 15), 15)
                self.pixels[top : top + height, left : left + width] = levels
                self.drive("full" if levels.size == self.pixels.size else "partial", 0.85)
            case 0x39, [1, millivolts]:
                self.vcom = millivolts
            case 0x39, _:
                self.answer = struct.pack(">H", self.vcom)
            case 0x302, _:
                high, low = divmod(BUFFER_ADDRESS, 0x10000)
                self.answer = struct.pack(">4H32x", self.width, self.height, low, high)

    def _start_load(self, form: int, area: list[int]) -> None:
        if form & 0xFF != 0x20:
            raise RejectedError("only unrotated 4-bit loads are modelled")
        if self.registers.get(0x20A, 0) << 16 | self.registers.get(0x208, 0) != BUFFER_ADDRESS:
            raise RejectedError("a load to an address that is not the image buffer")
        if not self.registers.get(0x04):
            raise RejectedError("a load before packed writes are on")
        self.load, self.loaded = (self._window(*area), bool(form & 0x100)), bytearray()

    def _window(self, left: int, top: int, width: int, height: int) -> Window:
        if left % 4 or width % 4:
            raise RejectedError(f"the area of width {width} at x={left} is not on whole words")
        if not (0 < width <= self.width - left and 0 < height <= self.height - top):
            raise RejectedError("the area is outside the panel")
        return slice(top, top + height), slice(left // 2, (left + width) // 2)
