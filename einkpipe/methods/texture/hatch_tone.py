"""How open each part of a cut picture should be."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.cutting.rings import Points
from einkpipe.profiles.cutter import CutterProfile

Plane = NDArray[np.float32]

CELLS_PER_PITCH = 6
_CLIPPED_PERCENT = 3.5
_MOST_STRETCH = 0.27  # beyond this, a picture's mid-tones would turn solid
_FLAT_RANGE = 0.15  # a picture with less range than this is stretched less: it would be all noise
_DETAIL_BOOST = 1.1
_ACCENT = 2.0
_DETAIL_PITCHES = 0.6
_MURKY_GAMMA = 0.85
_COLOUR_EDGE = 0.026  # a slope of chroma, in one cell, that earns a keyline


def resized(picture: Image.Image, width_mm: float, height_mm: float, cell: float) -> Image.Image:
    size = max(round(width_mm / cell), 2), max(round(height_mm / cell), 2)
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)


def openness(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Plane:
    """From 0, uncut, to 1, as open as the material allows; CELLS_PER_PITCH cells to a pitch.

    A cut has few tones and coarse marks, so the picture's range is stretched over all of them,
    and detail of about a mark's size is strengthened. Colour edges get a keyline.
    """
    small = resized(picture, width_mm, height_mm, profile.line_pitch / CELLS_PER_PITCH)
    tone, blue, red = np.moveaxis(np.asarray(small.convert("YCbCr"), np.float32) / 255, 2, 0)
    detail = tone - blur(tone, _DETAIL_PITCHES * CELLS_PER_PITCH)
    # Small dark marks, such as eyes and lips, carry a likeness: deepen them most.
    detail = _DETAIL_BOOST * detail + _ACCENT * np.minimum(detail + 0.04, 0)
    if profile.openings == "dark":
        tone, detail = 1 - tone, -detail
    broad = blur(tone, 0.7 * CELLS_PER_PITCH)[::3, ::3]
    low, middle, high = np.percentile(broad, [_CLIPPED_PERCENT, 50, 100 - _CLIPPED_PERCENT])
    stretch = min((high - low) / _FLAT_RANGE, 1)
    low, high = stretch * min(low, _MOST_STRETCH), 1 - stretch * min(1 - high, 2 * _MOST_STRETCH)
    stretched = np.clip((tone + detail - low) / (high - low), 0, 1)
    # Lift a murky picture, where much would be too dark for the narrowest opening.
    gamma = np.interp((middle - low) / (high - low), [0.25, 0.5], [_MURKY_GAMMA, 1])
    return np.asarray(stretched**gamma * (1 - _colour_edges(tone, blue, red)), np.float32)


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
