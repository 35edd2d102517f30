"""How open each part of a cut picture should be."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.cutting.rings import Points
from einkpipe.profiles.cutter import CutterProfile

Plane = NDArray[np.float32]

CELLS_PER_PITCH = 6
_CLIPPED_PERCENTS = (4, 3, 2, 1.2, 0.6, 0.3, 0.1, 0)
_MOST_LOST = 0.018  # of the picture's variance, to clipping
_TRULY_DARK = 0.15
_FLAT_RANGE = 0.08  # stretching a picture with less range than this would show only noise
_DETAIL_BOOST = 1.1
_ACCENT = 2.0
_DETAIL_PITCHES = 0.6
_COLOUR_EDGE = 0.026  # a slope of chroma, in one cell, that earns a keyline


def resized(picture: Image.Image, width_mm: float, height_mm: float, cell: float) -> Image.Image:
    size = max(round(width_mm / cell), 2), max(round(height_mm / cell), 2)
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)


class Tones(NamedTuple):
    """From 0, uncut, to 1, as open as the material allows; CELLS_PER_PITCH cells to a pitch."""

    plain: Plane  # what the piece should show from afar
    accented: Plane  # what each mark should follow
    darker_than_around: Plane  # by how much, where the picture has a small dark feature


def tones_of(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Tones:
    """A cut has few tones and coarse marks, so the picture's range is stretched over all of them.

    The accents strengthen detail of about a mark's size, and give colour edges a keyline.
    """
    small = resized(picture, width_mm, height_mm, profile.line_pitch / CELLS_PER_PITCH)
    tone, blue, red = np.moveaxis(np.asarray(small.convert("YCbCr"), np.float32) / 255, 2, 0)
    detail = tone - blur(tone, _DETAIL_PITCHES * CELLS_PER_PITCH)
    # Small dark marks, such as eyes and lips, carry a likeness: deepen them most.
    detail = _DETAIL_BOOST * detail + _ACCENT * np.minimum(detail + 0.04, 0)
    # An edge is darker than the mean on its dark side, but only a mark is darker than both sides.
    fine, reach = blur(tone, 0.8), round(0.8 * CELLS_PER_PITCH)
    marks = _closed(fine, reach) - fine
    keylines = _colour_edges(tone, blue, red)
    if profile.openings == "dark":
        tone, detail = 1 - tone, -detail
    low, high = _ends(blur(tone, 0.7 * CELLS_PER_PITCH)[::3, ::3].ravel())
    plain = (tone - low) / (high - low)
    accented = np.clip(plain + detail / (high - low), 0, 1) * (1 - keylines)
    # What the eye blends is clipped only after blending, or fine bright detail would count less.
    return Tones(np.clip(blur(plain, CELLS_PER_PITCH / 2), 0, 1), accented, marks / (high - low))


def _closed(plane: Plane, reach: int) -> Plane:
    """With dark features up to twice `reach` wide filled in from their surroundings."""
    for pick in (np.maximum, np.maximum, np.minimum, np.minimum):
        padded = np.pad(plane, ((reach, reach), (0, 0)), "edge")
        plane = reduce(pick, (padded[row : row + len(plane)] for row in range(2 * reach + 1))).T
    return plane


def _ends(tones: Plane) -> tuple[float, float]:
    """The tones to leave uncut and to open fully."""
    if np.ptp(tones) < _FLAT_RANGE:
        return 0.0, 1.0
    # Clip as much as leaves the picture true: a few bright spots may be all that there is to see.
    for clipped in _CLIPPED_PERCENTS:
        low, lower, high = np.percentile(tones, [clipped, 15, 100 - clipped]).tolist()
        lost = tones - np.clip(tones, low, high)
        if lost.var() < _MOST_LOST * tones.var():
            break
    # A broad mid-tone that happens to be the darkest, as in a chart, must not turn solid.
    floor = lower - 0.5 * (high - lower)
    return min(low, max(floor, _TRULY_DARK)), high + 1e-3


def _colour_edges(tone: Plane, blue: Plane, red: Plane) -> Plane:
    """Towards 1 along an edge between colours that the tone alone would not show."""
    slopes = [np.hypot(*np.gradient(blur(plane, 1.2))) for plane in (tone, blue, red)]
    unseen = np.hypot(slopes[1], slopes[2]) - 0.5 * slopes[0]
    return np.asarray(np.clip(unseen / _COLOUR_EDGE - 0.4, 0, 0.8), np.float32)


def blur(plane: Plane, sigma: float) -> Plane:
    """Nearly Gaussian, in time that does not depend on `sigma`: three box filters each way."""
    radius = max(round((4 * sigma**2 + 1) ** 0.5 / 2 - 0.5), 1)
    size = 2 * radius + 1
    for _ in range(2):
        for _ in range(3):
            sums = np.cumsum(np.pad(plane, ((radius + 1, radius), (0, 0)), "edge"), axis=0)
            plane = (sums[size:] - sums[:-size]) / np.float32(size)
        plane = np.ascontiguousarray(plane.T)
    return plane


def sample(plane: Plane, points: Points, size: tuple[float, float]) -> NDArray[np.float64]:
    """Bilinear values at points of a plane that fills `size`. Its edges extend outwards."""
    rows, columns = plane.shape
    x = np.clip(points.real * (columns / size[0]) - 0.5, 0, columns - 1.001)
    y = np.clip(points.imag * (rows / size[1]) - 0.5, 0, rows - 1.001)
    left, top = x.astype(np.intp), y.astype(np.intp)
    x, y, at, flat = x - left, y - top, top * columns + left, plane.ravel()
    upper = flat[at] * (1 - x) + flat[at + 1] * x
    lower = flat[at + columns] * (1 - x) + flat[at + columns + 1] * x
    return np.asarray(upper * (1 - y) + lower * y)
