"""An Inkplate in peripheral mode, with the quirks of its parser that the host relies on."""

import re
from contextlib import suppress

import numpy as np

from einkpipe.epaper.emulator.device import EmulatedDevice
from einkpipe.epaper.packing import unpack_rows
from einkpipe.profiles.display import DisplayProfile

SILENCE = 0.1
BUFFER_BYTES = 65535
REFRESH_SECONDS = 1.3
_HEADER = re.compile(rb"TS;([0-9A-Fa-f]+);[01];([0-9A-Fa-f]{1,8});")


class InkplateBoard(EmulatedDevice):
    INPUT_BUFFER = 256

    def __init__(self, profile: DisplayProfile, *, wears: bool = False) -> None:
        super().__init__(profile, wears=wears)
        self.restart()

    def restart(self) -> None:
        self.received = b""
        self.heard: float | None = None
        self.mode, self.rotation = 1, 0
        self.canvas = np.full_like(self.glass.pixels, 7)
        self.left_powered = False
        self.output(b"READY\r\n")

    def feed(self, data: bytes) -> None:
        self.received = (self.received + data)[:BUFFER_BYTES]
        self.heard = self.clock

    def due(self) -> float | None:
        return None if self.heard is None else self.heard + SILENCE

    def watch(self) -> None:
        if (due := self.due()) is None or self.clock < due:
            return
        text, place, self.heard = self.received, 0, None
        while header := _HEADER.search(text, place):
            # The end is sought only beyond the stated length, whatever lies between.
            size = int(header[2], 16)
            end = text.find(b";", header.end() + size)
            if end < 0:
                place = header.end()
                continue
            place = end + 1
            if not text.startswith(b"TE", place):
                continue
            if end - header.end() != size:
                self.output(b"ERROR: payload size\n")
                continue
            self.output(b"Passed 7th check!\n")
            self.received = b""
            with suppress(ValueError):  # the firmware passes over what it cannot use
                self._run(int(header[1], 16), text[header.end() : end].split(b";"))

    def _run(self, command: int, arguments: list[bytes]) -> None:
        match command, arguments:
            case 0x01, _:
                self.output(b"" if self.wears else b"EMULATED\n")
                self._reply(command, "OK")
            case 0x1E, [rotation]:
                self.rotation = int(rotation) % 4
            case 0x23, [mode]:
                self.mode = int(mode) & 1
            case 0x24, _:
                self._reply(command, str(self.mode))
            case 0x25, _:
                self.canvas[:] = 7
            case 0x26, [leave_on]:
                self.left_powered = bool(int(leave_on))
                self.glass.pixels[:] = self.glass.greys(self.canvas, 7)
                self.glass.refreshed("full")
                self.wait(REFRESH_SECONDS)
            case 0x40, [left, top, width, height, data]:
                self._draw(int(left), int(top), int(width), int(height), data)

    def _draw(self, left: int, top: int, width: int, height: int, data: bytes) -> None:
        area = np.rot90(self.canvas, self.rotation)[top : top + height, left : left + width]
        codes = unpack_rows(bytes.fromhex(data.decode()), 4 if self.mode else 1, height)
        codes = codes[: area.shape[0], : area.shape[1]]
        area[:] = codes >> 1 if self.mode else np.where(codes, 0, area)

    def _reply(self, command: int, payload: str) -> None:
        self.output(f"TS;{command:04X};{len(payload):04X};{payload};TE\r\n".encode())
