"""Levels to the bytes that a controller takes."""

import numpy as np
from numpy.typing import NDArray

from einkpipe.errors import ProfileError
from einkpipe.frame import Frame
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.panel import Plane

Levels = NDArray[np.uint8]


def pack(frame: Frame, profile: DisplayProfile) -> bytes:
    """The frame in the panel's own layout: each plane that holds any of the picture, in turn.

    Rows run from the top, with the left pixel in the high bits, each padded to a whole byte.
    Without a `panel:` section, a pixel is its level, in 1, 2, 4 or 8 bits.
    """
    levels = as_scanned(frame.levels, profile)
    planes = planes_of(profile, len(frame.palette))
    return b"".join(pack_plane(levels, plane) for plane in planes if len(set(plane.codes)) > 1)


def as_scanned(levels: Levels, profile: DisplayProfile) -> Levels:
    """Between the viewer's way up and the controller's, in either direction."""
    if (panel := profile.panel) is None:
        return levels
    return levels[:: -1 if panel.flip else 1, :: -1 if panel.mirror else 1]


def planes_of(profile: DisplayProfile, level_count: int) -> list[Plane]:
    """The planes that carry a frame with this many levels."""
    panel, levels = profile.panel, range(level_count)
    if panel is None:
        bits = next(bits for bits in (1, 2, 4, 8) if level_count <= 2**bits)
        return [Plane.model_validate({"bits": bits, "codes": list(levels)})]
    planes = panel.planes
    if panel.controller == "it8951" and level_count in (2, 4, 16):
        planes = [Plane(bits=4, codes=[level * 15 // (level_count - 1) for level in levels])]
    elif panel.controller == "inkplate" and level_count == 2:
        planes = [Plane(codes=[1, 0])]
    elif panel.controller == "inkplate" and level_count == 8:
        planes = [Plane(bits=4, codes=[level << 1 for level in levels])]
    if not planes or any(len(plane.codes) != level_count for plane in planes):
        raise ProfileError(
            f"The panel of '{profile.name}' cannot show {level_count} levels. Check the "
            "profile's depth or inks against panel.planes."
        )
    return planes


def pack_plane(levels: Levels, plane: Plane) -> bytes:
    codes = np.array(plane.codes, np.uint8).take(levels)
    per_byte = 8 // plane.bits
    if spare := -codes.shape[1] % per_byte:
        codes = np.pad(codes, ((0, 0), (0, spare)))
    if plane.bits == 1:
        return np.packbits(codes).tobytes()
    packed = codes[:, ::per_byte]
    for place in range(1, per_byte):
        packed = packed << np.uint8(plane.bits) | codes[:, place::per_byte]
    return packed.tobytes()


def unpack_rows(data: bytes | bytearray, bits: int, height: int) -> Levels:
    """The codes in packed rows, padding included."""
    packed = np.frombuffer(data, np.uint8)
    codes = [packed >> shift & (2**bits - 1) for shift in range(8 - bits, -1, -bits)]
    return np.stack(codes, axis=1).reshape(height, -1).astype(np.uint8, copy=False)
