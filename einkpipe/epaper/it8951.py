"""Programs for the IT8951, which speaks in 16-bit words and says where its buffer is."""

import struct

from einkpipe.epaper.controllers import FORGET
from einkpipe.epaper.firmware import wire
from einkpipe.epaper.packing import pack_plane, planes_of
from einkpipe.epaper.program import arm, compile_steps, step, writes
from einkpipe.epaper.updates import Update
from einkpipe.errors import DeviceError, ProfileError
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.panel import Panel

RUN, SLEEP, READ_REGISTER, WRITE_REGISTER = 0x01, 0x03, 0x10, 0x11
LOAD_AREA, LOAD_END, DISPLAY, VCOM, INFO = 0x21, 0x22, 0x34, 0x39, 0x302
PACKED_WRITES, BUFFER_LOW, BUFFER_HIGH, ENGINES_BUSY = 0x04, 0x208, 0x20A, 0x1224
FOUR_BITS_LEFT_FIRST = 0x120
INIT_WAVEFORM, GC16_WAVEFORM = 0, 2  # the two whose numbers are the same in every firmware
BUSY_LEVEL = 0


def wake(panel: Panel) -> list[bytes]:
    """Ends by reading the controller's description of itself."""
    restart = compile_steps(panel.init, panel) + _command(RUN)
    # Broken off in the middle of a load, the chip needs a restart before it takes a command.
    return [
        arm(panel, BUSY_LEVEL, restart + _command(SLEEP)) + restart + _command(INFO) + _read(40)
    ]


def program(update: Update, profile: DisplayProfile, panel: Panel, info: bytes) -> list[bytes]:
    height, width = update.levels.shape
    if width % 4:
        raise ProfileError("The width of an IT8951 panel must be a multiple of 4.")
    *size, low, high = struct.unpack_from(">4H", info + bytes(8))
    if size[0] in (0, 0xFFFF):
        raise DeviceError("The IT8951 does not answer. Check its MISO wire and its 5 V supply.")
    if size != [width, height]:
        raise DeviceError(
            f"The panel is {size[0]}x{size[1]}, and '{profile.name}' is {width}x{height}. "
            "Choose its profile from `einkpipe profiles`."
        )
    left, top, right, bottom = update.region
    area = (left, top, right - left, bottom - top)
    (plane,) = planes_of(profile, update.level_count)
    is_blank = update.previous is None and update.levels.min() == update.level_count - 1
    engines_idle = step(wire.UNTIL_ZERO, _command(READ_REGISTER, ENGINES_BUSY) + _read(2))
    return [
        _command(WRITE_REGISTER, PACKED_WRITES, 1),
        _command(VCOM, 1, round(-panel.vcom * 1000)) if panel.vcom else b"",
        engines_idle,
        _command(WRITE_REGISTER, BUFFER_HIGH, high) + _command(WRITE_REGISTER, BUFFER_LOW, low),
        _command(LOAD_AREA, FOUR_BITS_LEFT_FIRST, *area) + _words(0),
        *writes(pack_plane(update.region.of(update.levels), plane)),
        _command(LOAD_END)
        + FORGET
        + _command(DISPLAY, *area, INIT_WAVEFORM if is_blank else GC16_WAVEFORM)
        + engines_idle
        + arm(panel, BUSY_LEVEL, _command(SLEEP))
        + step(wire.OFF),
    ]


def _words(*words: int) -> bytes:
    return step(wire.WORDS, struct.pack(f">{len(words)}H", *words))


def _command(code: int, *arguments: int) -> bytes:
    return _words(0x6000, code) + b"".join(_words(0, argument) for argument in arguments)


def _read(count: int) -> bytes:
    """The first word of any read is a dummy."""
    return _words(0x1000) + step(wire.READ, b"\x02") + step(wire.READ, bytes([count]))
