"""The tone curve: the one step that makes all methods agree in brightness.

A panel's black is a dark grey, and its dots mix in linear light. The picture's greys are spread
evenly, as the eye judges it, from that black to the panel's white; the curve says which mix of
levels reflects that much light.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from einkpipe.profiles.display import DisplayProfile, Tone
from einkpipe.profiles.fields import rgb

Floats = NDArray[np.float64]
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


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
    return _table(_tone(profile), profile.depth)


def tone_record(profile: DisplayProfile) -> list[float]:
    """The tone table as a frame stores it."""
    return list(_rounded(_tone(profile), profile.depth))


def response(tone: Tone, depth: int) -> Floats:
    """The light that evenly spaced mean levels reflect, from black to white, which is 1."""
    if tone.measured:
        light = to_linear(np.array(tone.measured) / 255)
        return np.asarray(light / light[-1])
    steps = 256 if tone.mixing == "coded" else 2**depth
    return to_linear(np.linspace(float(to_coded(tone.black)), 1, steps))


def _tone(profile: DisplayProfile) -> Tone:
    """A colour panel's contrast follows from its measured inks."""
    if not profile.inks:
        return profile.tone
    black, white = (ink_light(profile.inks[ink]) @ LUMINANCE for ink in ("black", "white"))
    return profile.tone.model_copy(update={"mixing": "linear", "black": float(black / white)})


def ink_light(colour: str) -> Floats:
    return to_linear(np.array(rgb(colour)) / 255)


@lru_cache(maxsize=32)
def _rounded(tone: Tone, depth: int) -> tuple[float, ...]:
    return tuple(round(level, 5) for level in _table(tone, depth).tolist())


@lru_cache(maxsize=32)
def _table(tone: Tone, depth: int) -> NDArray[np.float32]:
    light = response(tone, depth)
    wanted = to_linear(np.linspace(float(to_coded(light[0])), 1, 256))
    table = np.interp(wanted, light, np.linspace(0, 1, len(light))).astype(np.float32)
    table[[0, -1]] = 0, 1
    table.setflags(write=False)
    return table
