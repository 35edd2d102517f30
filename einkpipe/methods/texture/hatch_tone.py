"""How open each part of a cut picture should be."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.cutting.rings import Points
from einkpipe.profiles.cutter import CutterProfile

Plane = NDArray[np.float32]

CELLS_PER_PITCH = 6
_CLIPPED_PERCENT = 2.5
_LEAST_RANGE = 0.35  # a flatter picture is not stretched further: it would be all noise
_DETAIL_BOOST = 0.7


def resized(picture: Image.Image, width_mm: float, height_mm: float, cell: float) -> Image.Image:
    size = max(round(width_mm / cell), 2), max(round(height_mm / cell), 2)
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)


def openness(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Plane:
    """From 0, uncut, to 1, as open as the material allows; CELLS_PER_PITCH cells to a pitch.

    A cut has few tones and coarse marks, so the picture's range is stretched over all of them,
    and detail of about a mark's size is strengthened.
    """
    grey = resized(picture.convert("L"), width_mm, height_mm, profile.line_pitch / CELLS_PER_PITCH)
    tone = np.asarray(grey, np.float32) / 255
    if profile.openings == "dark":
        tone = 1 - tone
    broad = blur(tone, 0.7 * CELLS_PER_PITCH)
    low, high = np.percentile(broad[::3, ::3], [_CLIPPED_PERCENT, 100 - _CLIPPED_PERCENT])
    lack = max(1 - (high - low) / _LEAST_RANGE, 0)
    low, high = low * (1 - lack), high + (1 - high) * lack
    detailed = tone + _DETAIL_BOOST * (tone - blur(broad, 0.7 * CELLS_PER_PITCH))
    return np.clip((detailed - low) / (high - low), 0, 1).astype(np.float32)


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
