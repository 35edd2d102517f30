"""Separating a picture into shares of a colour panel's inks, which mix in linear light.

A colour is made of black, white and the two inks on either side of its hue, so greys get no
coloured dots. Light is measured from the panel's black to its white, which compresses the range.
A colour that the inks cannot reach keeps its hue and gives up chroma; the most vivid ones give up
lightness instead, so that a pure primary comes out as its ink alone.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.frame import NOMINAL_INKS
from einkpipe.profiles.display import Ink
from einkpipe.profiles.fields import rgb
from einkpipe.tone import LUMINANCE, ink_light

Floats = NDArray[np.float32]

HUES = 1024
KNEE = 0.6  # the share of the gamut within which colours are matched exactly
STRIP_PIXELS = 32768  # small enough to stay in the processor's cache
# Red-green and yellow-blue axes, at right angles to grey.
_OPPONENT = np.array([[1, -0.5, -0.5], [0, 0.75**0.5, -(0.75**0.5)]])
_MOST_DRIFT = np.radians(20)  # of the hues that an ink owns, from its nominal one
_WIDEST_MIX = np.radians(150)
# By the spread of a colour's channels: how far it gives up lightness to keep its chroma.
_VIVID = np.interp(np.arange(256), [110, 235], [0, 1]).astype(np.float32)


def separate(picture: Image.Image, inks: Mapping[Ink, str], tone: Floats) -> NDArray[np.uint8]:
    """Shares of (height, width, inks) that add up to 255. `tone` is the panel's tone table."""
    pixels = np.asarray(picture).reshape(-1, 3)
    lumas = np.asarray(picture.convert("L")).ravel()
    gamut = _gamut(tuple(inks.items()), tone.tobytes())
    shares = np.zeros((len(pixels), len(inks)), np.uint8)
    for start in range(0, len(pixels), STRIP_PIXELS):
        strip = slice(start, start + STRIP_PIXELS)
        gamut.fill(shares[strip], np.ascontiguousarray(pixels[strip].T), lumas[strip])
    return shares.reshape(picture.height, picture.width, len(inks))


class _Gamut:
    """What a unit of chroma takes at each hue: which two inks, and how much of them."""

    def __init__(self, inks: dict[str, str], tone: Floats) -> None:
        self.tone = tone
        names = list(inks)
        self.black, self.white = names.index("black"), names.index("white")
        low, high = ink_light(inks["black"]), ink_light(inks["white"])
        light = np.array([(ink_light(colour) - low) / (high - low) for colour in inks.values()])
        chroma = _complex(light)
        nominal = _complex(tone[np.array([NOMINAL_INKS[name] for name in names])])
        coloured = [ink for ink in range(len(names)) if ink not in (self.black, self.white)]
        self.solids = [(ink, NOMINAL_INKS[names[ink]]) for ink in coloured]
        self.solids += [(ink, rgb(inks[names[ink]])) for ink in coloured]

        # An ink owns the hues from its nominal to its measured one. Between owners, two inks mix.
        hues = np.exp(1j * np.pi * ((np.arange(HUES) + 0.5) * 2 / HUES - 1))
        drift = np.angle(chroma[coloured] / nominal[coloured]).clip(-_MOST_DRIFT, _MOST_DRIFT)
        offset = np.angle(hues[:, None] / nominal[coloured])
        past_end = (offset - np.maximum(drift, 0)) % (2 * np.pi)
        to_start = (np.minimum(drift, 0) - offset) % (2 * np.pi)
        owned = (offset >= np.minimum(drift, 0)) & (offset <= np.maximum(drift, 0))
        past_end[owned] = to_start[owned] = 0
        before, after = past_end.min(axis=1), to_start.min(axis=1)
        pair = np.array(coloured)[[past_end.argmin(axis=1), to_start.argmin(axis=1)]]
        gap = np.maximum(before + after, 1e-9)
        mixed = np.where(gap < 1e-6, 0.5, np.sin([after, before]) / np.sin(gap))
        # Across a gap that no mix can span, each ink fades out as the hue moves away from it.
        fading = np.cos(np.minimum(np.array([before, after]) * 1.5, np.pi / 2))
        amounts = np.where(gap < _WIDEST_MIX, mixed, fading) / np.maximum(abs(chroma[pair]), 0.02)
        amounts = amounts.clip(1e-9)

        self.pair = pair.astype(np.intp)
        self.demand = amounts.sum(axis=0).astype(np.float32)
        self.first = (amounts[0] / self.demand).astype(np.float32)
        lightness = (light @ LUMINANCE)[pair] * amounts / self.demand
        self.lightness = lightness.sum(axis=0).clip(0.02, 0.98).astype(np.float32)
        self.reach = np.where(gap < _WIDEST_MIX, 1, fading.max(axis=0)).astype(np.float32)

    def fill(
        self, shares: NDArray[np.uint8], channels: NDArray[np.uint8], lumas: NDArray[np.uint8]
    ) -> None:
        across, up = _OPPONENT.astype(np.float32) @ self.tone.take(channels)
        angle = np.arctan2(up, across) * np.float32(HUES / 2 / np.pi) + HUES / 2
        hue = np.minimum(angle.astype(np.intp), HUES - 1)
        wanted = np.sqrt(across * across + up * up) * self.demand.take(hue)
        light, ink_lightness = self.tone.take(lumas), self.lightness.take(hue)

        # The most ink that leaves room for the black or white to reach this lightness.
        room = np.minimum(light / ink_lightness, (1 - light) / (1 - ink_lightness))
        spread = channels.max(axis=0) - channels.min(axis=0)
        room += (1 - room) * _VIVID.take(spread) * self.reach.take(hue)
        room = np.maximum(room, 1e-6)
        excess = wanted / room - KNEE
        eased = KNEE + (1 - KNEE) * np.tanh(excess / (1 - KNEE))
        ink = np.where(excess > 0, eased * room, wanted)

        coloured = np.rint(ink * 255)
        first = np.rint(coloured * self.first.take(hue))
        white = np.rint((light - ink * ink_lightness) * 255).clip(0, 255 - coloured)
        flat, starts = shares.ravel(), np.arange(0, shares.size, shares.shape[1])
        flat[starts + self.pair[0].take(hue)] = first
        flat[starts + self.pair[1].take(hue)] += (coloured - first).astype(np.uint8)
        shares[:, self.white] = white
        shares[:, self.black] = 255 - coloured - white
        for index, (red, green, blue) in self.solids:
            exact = (channels[0] == red) & (channels[1] == green) & (channels[2] == blue)
            if exact.any():
                shares[exact] = 255 * (np.arange(shares.shape[1]) == index)


@lru_cache(maxsize=8)
def _gamut(inks: tuple[tuple[str, str], ...], tone: bytes) -> _Gamut:
    return _Gamut(dict(inks), np.frombuffer(tone, np.float32))


def _complex(colours: NDArray[np.floating]) -> NDArray[np.complex128]:
    across, up = _OPPONENT @ colours.T
    return np.asarray(across + 1j * up)
