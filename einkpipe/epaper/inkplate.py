"""Inkplate boards with their stock firmware: the `TS;` text protocol.

It has no checksums and does not answer drawing commands. But its parser skips the stated length
before it looks for a packet's end, so a packet that lost bytes swallows the ping sent right after
it, and one that gained bytes makes it print ERROR. A changed hex digit cannot be noticed.
"""

import re

import numpy as np

from einkpipe.epaper.drivers import Device, Report
from einkpipe.epaper.line import Line
from einkpipe.epaper.link import TRACE, LinkLostError
from einkpipe.epaper.packing import pack_plane, planes_of
from einkpipe.epaper.updates import Update
from einkpipe.errors import DeviceError
from einkpipe.profiles.display import DisplayProfile

PING, ROTATE, SET_MODE, GET_MODE, CLEAR, REFRESH, IMAGE = 0x01, 0x1E, 0x23, 0x24, 0x25, 0x26, 0x40
BYTES_PER_SECOND = 11520
STRIPE_BYTES = 4000  # twice that in hex; the board's buffer holds 65,535
HELLO_TIMEOUT = 8.0  # opening the port restarts the board
HELLO_EVERY = 0.7  # the board parses only after 100 ms of silence
ANSWER_TIMEOUT = 2.0
TRIES = 4
ACCEPTED = b"Passed 7th check!"  # some builds print this for each well-formed packet
_REPLY = re.compile(rb"TS;([0-9A-F]{4});([0-9A-F]{4});([^;]{0,64});TE")


def request(command: int, *arguments: int | str) -> bytes:
    payload = ";".join(map(str, arguments))
    return f"TS;{command:04X};0;{len(payload):04X};{payload};TE".encode()


def replies(text: bytes) -> dict[int, bytes]:
    """The well-formed replies among boot noise and debug lines, by command."""
    found = _REPLY.findall(text)
    return {int(command, 16): body for command, size, body in found if int(size, 16) == len(body)}


class InkplateDriver:
    def __init__(self, line: Line, profile: DisplayProfile, refresh_timeout: float) -> None:
        self.line, self.profile, self.refresh_timeout = line, profile, refresh_timeout
        self.bytes_sent = 0
        self._confirms = False

    def connect(self) -> Device:
        deadline = self.line.now() + HELLO_TIMEOUT
        while self.line.now() < deadline:
            heard = self._exchange(b"", HELLO_EVERY)
            if PING in replies(heard):
                self._listen(HELLO_EVERY / 2, until_ping=False)  # answers to earlier pings
                self._confirms = ACCEPTED in heard
                if b"EMULATED" in heard:  # a new emulator on an old port shows something else
                    return Device(self.line.name.encode(), mark=b"", emulated=True)
                return Device(self.line.name.encode())
        self.line.write(b"#?*")
        if b"OK" in self._listen(ANSWER_TIMEOUT, until_ping=False):
            raise DeviceError(
                f"The Inkplate on {self.line.name} has the old peripheral mode, which cannot take "
                "a picture. Upload the Inkplate library's current Peripheral_Mode sketch."
            )
        raise DeviceError(
            f"No Inkplate answers on {self.line.name}. Switch it on. If it runs a sketch of your "
            "own, upload the Inkplate library's Peripheral_Mode sketch."
        )

    def show(self, update: Update, mark: bytes, report: Report) -> None:
        stripes = self._stripes(update)
        mode = int(update.level_count > 2)
        answers = self._command(request(ROTATE, 0) + request(SET_MODE, mode) + request(GET_MODE))
        if answers.get(GET_MODE) != str(mode).encode():
            raise LinkLostError(
                f"The Inkplate on {self.line.name} did not take {1 + 2 * mode}-bit mode. "
                f"Try --set depth={3 - 2 * mode}."
            )
        self._command(request(CLEAR) * 2)  # stripes leave white alone, so this must not be lost
        total, done = sum(map(len, stripes)), 0
        for stripe in stripes:
            report(done, total)
            self._command(stripe)
            done += len(stripe)
        report(total, total)
        self._command(request(REFRESH, 0), self.refresh_timeout)  # 0 powers the panel down after

    def disconnect(self) -> None:
        """The firmware powers the panel only while it refreshes."""

    def _stripes(self, update: Update) -> list[bytes]:
        """Image packets for all that is not white."""
        (plane,) = planes_of(self.profile, update.level_count)
        height, width = update.levels.shape
        rows = max(1, STRIPE_BYTES * 8 // (width * plane.bits))
        packets = []
        for top in range(0, height, rows):
            inked = update.levels[top : top + rows] != update.level_count - 1
            if not inked.any():
                continue
            ys, xs = top + np.flatnonzero(inked.any(1)), np.flatnonzero(inked.any(0))
            left, right = xs[0] // 8 * 8, (xs[-1] // 8 + 1) * 8  # whole bytes need no padding
            part = update.levels[ys[0] : ys[-1] + 1, left:right]
            data = pack_plane(part, plane).hex().upper()
            packets.append(request(IMAGE, int(left), int(ys[0]), part.shape[1], len(part), data))
        return packets

    def _command(self, packets: bytes, timeout: float = ANSWER_TIMEOUT) -> dict[int, bytes]:
        for _ in range(TRIES):
            heard = self._exchange(packets, timeout + len(packets) / BYTES_PER_SECOND)
            if b"READY" in heard:
                raise LinkLostError(f"The Inkplate on {self.line.name} keeps restarting.")
            is_missed = self._confirms and heard.count(ACCEPTED) <= packets.count(b"TS;")
            if PING in (answers := replies(heard)) and b"ERROR" not in heard and not is_missed:
                return answers
        raise LinkLostError(f"The Inkplate on {self.line.name} stopped answering.")

    def _exchange(self, packets: bytes, timeout: float) -> bytes:
        data = packets + request(PING)
        TRACE.debug("%s %.3f > %s", self.line.name, self.line.now(), data.decode())
        self.bytes_sent += len(data)
        self.line.write(data)
        return self._listen(timeout, until_ping=True)

    def _listen(self, timeout: float, *, until_ping: bool) -> bytes:
        heard, deadline = b"", self.line.now() + timeout
        while (left := deadline - self.line.now()) > 0:
            heard = heard[-4096:] + self.line.read(left)
            if until_ping and PING in replies(heard):
                break
        TRACE.debug("%s %.3f < %r", self.line.name, self.line.now(), heard)
        return heard
