"""The tone curve: the one step that makes all methods agree in brightness.

A panel's black is a dark grey, and its dots mix in linear light. The picture's greys are spread
evenly, as the eye judges it, from that black to the panel's white; the curve says which mix of
levels reflects that much light.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from einkpipe.profiles.display import DisplayProfile, Tone

Floats = NDArray[np.float64]


def to_linear(coded: ArrayLike) -> Floats:
    """sRGB values in 0..1, as light."""
    values = np.asarray(coded, np.float64)
    return np.where(values <= 0.04045, values / 12.92, ((np.abs(values) + 0.055) / 1.055) ** 2.4)


def to_coded(light: ArrayLike) -> Floats:
    values = np.asarray(light, np.float64)
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * abs(values) ** (1 / 2.4) - 0.055)


def tone_table(profile: DisplayProfile) -> NDArray[np.float32]:
    """For each Rec. 601 luma 0..255, the mean level that shows it: 0 is black and 1 is white.

    A method mixes neighbouring levels so that their mean, over the top level, is this value.
    """
    return _table(profile.tone, profile.depth)


def response(tone: Tone, depth: int) -> Floats:
    """The light that evenly spaced mean levels reflect, from black to white, which is 1."""
    if tone.measured:
        light = to_linear(np.array(tone.measured) / 255)
        return np.asarray(light / light[-1])
    steps = 256 if tone.mixing == "coded" else 2**depth
    return to_linear(np.linspace(float(to_coded(tone.black)), 1, steps))


@lru_cache(maxsize=32)
def _table(tone: Tone, depth: int) -> NDArray[np.float32]:
    light = response(tone, depth)
    wanted = to_linear(np.linspace(float(to_coded(light[0])), 1, 256))
    table = np.interp(wanted, light, np.linspace(0, 1, len(light))).astype(np.float32)
    table[[0, -1]] = 0, 1
    table.setflags(write=False)
    return table
