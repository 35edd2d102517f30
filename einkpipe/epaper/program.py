"""Steps for the bridge, and the records that carry them.

A program is a list of runs of steps. Each run goes in one record, so the bridge does all of it
or none, whatever becomes of the link.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator

from einkpipe.epaper.firmware import wire
from einkpipe.errors import ProfileError
from einkpipe.profiles.panel import Panel, parse_steps

MAX_WRITE = wire.MAX_RECORD - wire.STEP_HEAD
CHIP_SELECTS = {"first": 1, "second": 2, "both": 3}


def step(code: int, argument: bytes = b"") -> bytes:
    return struct.pack(wire.STEP, code, len(argument)) + argument


def command(code: int, data: bytes = b"") -> bytes:
    return step(wire.COMMAND, bytes([code]) + data)


def select(chips: str) -> bytes:
    return step(wire.SELECT, bytes([CHIP_SELECTS[chips]]))


def arm(panel: Panel, busy_level: int, power_down: bytes) -> bytes:
    timeout = round(panel.busy_timeout * 1000)
    return step(wire.ARM, struct.pack("<BI", busy_level, timeout) + power_down)


def writes(data: bytes) -> list[bytes]:
    return [step(wire.WRITE, data[at : at + MAX_WRITE]) for at in range(0, len(data), MAX_WRITE)]


def compile_steps(text: str, panel: Panel) -> bytes:
    """One of a profile's lists of steps."""
    words = {
        "reset": step(wire.RESET, struct.pack("<H", panel.reset_ms)),
        "wait": step(wire.WAIT),
        "busy": step(wire.EXPECT_BUSY),
        **{chips: select(chips) for chips in CHIP_SELECTS},
    }
    steps = []
    for each in parse_steps(text):
        if isinstance(each, bytes):
            steps.append(command(each[0], each[1:]))
        elif isinstance(each, int):
            steps.append(step(wire.DELAY, struct.pack("<H", each)))
        else:
            steps.append(words[each])
    return b"".join(steps)


class Recorder:
    """Turns one session's programs into its stream of records."""

    def __init__(self) -> None:
        self.crc = 0

    def stream(self, program: Iterable[bytes]) -> bytes:
        return b"".join(map(self._record, _batches(program)))

    def _record(self, steps: bytes) -> bytes:
        self.crc = zlib.crc32(steps, self.crc)
        deflated = zlib.compress(steps, level=9, wbits=-wire.WINDOW_BITS)
        if len(deflated) < len(steps):
            return struct.pack(wire.RECORD, len(deflated) | wire.DEFLATED, self.crc) + deflated
        return struct.pack(wire.RECORD, len(steps), self.crc) + steps


def _batches(program: Iterable[bytes]) -> Iterator[bytes]:
    batch = b""
    for run in program:
        if len(run) > wire.MAX_RECORD:
            raise ProfileError(f"The panel's steps are over {wire.MAX_RECORD} bytes long.")
        if len(batch) + len(run) > wire.MAX_RECORD:
            yield batch
            batch = b""
        batch += run
    if batch:
        yield batch
