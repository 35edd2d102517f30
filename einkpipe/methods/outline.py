"""`threshold` for cutters: clean outlines of a logo, lettering or a silhouette."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Stencil

_CELLS_PER_WEB = 10  # finer detail cannot be cut
_JUDGED_PIXELS = 250_000
_SAME_COLOUR = 36  # levels, in each channel: allows for JPEG noise and uneven paper
_LEAST_CONTRAST = 24


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Stencil:
    grey = picture.convert("L")
    level = _middle_level(np.array(grey.histogram()))
    cell = min(profile.min_web, 2 * profile.min_hole) / _CELLS_PER_WEB
    size = max(round(width_mm / cell), 1), max(round(height_mm / cell), 1)
    if grey.width > 1.5 * size[0]:
        grey = grey.resize(size, Image.Resampling.HAMMING)
    elif width_mm / grey.width > profile.min_web and grey.getcolors(2):
        # Pixels this large are the design itself, as in a QR code: keep them square.
        grey = grey.resize((grey.width * 12, grey.height * 12), Image.Resampling.NEAREST)
    lightness = np.asarray(grey, np.float32) - np.float32(level)
    return Stencil(lightness if profile.openings == "light" else -lightness, width_mm, height_mm)


def is_two_tone(picture: Image.Image) -> bool:
    """Whether the picture is two flat colours, apart from the edges between them."""
    step = max(round((picture.width * picture.height / _JUDGED_PIXELS) ** 0.5), 1)
    size = max(picture.width // step, 1), max(picture.height // step, 1)
    small = picture.resize(size, Image.Resampling.NEAREST)
    grey = small.convert("L")
    is_light = np.asarray(grey) > _middle_level(np.array(grey.histogram()))
    if is_light.all() or not is_light.any():
        return False

    colours, tones = np.asarray(small, np.int16), []
    for side in (is_light, ~is_light):
        inland = _eroded(side)
        sample = colours[inland if inland.any() else side]
        sample = sample[:: len(sample) // 5000 + 1]
        tone = np.median(sample, axis=0)
        strays = np.abs(sample - tone).max(axis=1)
        # Hairlines have no inland: all their pixels are blends.
        is_hairline = inland.sum() < 0.1 * side.sum() and side.mean() < 0.25
        is_flat = np.mean(strays > _SAME_COLOUR) < 0.03 and np.median(strays) < _SAME_COLOUR / 5
        if not (is_flat or is_hairline):
            return False
        tones.append(tone @ (0.299, 0.587, 0.114))
    return bool(tones[0] - tones[1] > _LEAST_CONTRAST)


def _eroded(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    padded = np.pad(mask, 1, "edge")
    rows = padded[:-2] & padded[1:-1] & padded[2:]
    return rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]


def _middle_level(histogram: NDArray[np.int64]) -> float:
    """Half way between the two main tones, where a blurred edge truly lies."""
    levels = np.arange(256)
    count, total = np.cumsum(histogram)[:-1], np.cumsum(histogram * levels)[:-1]
    above = histogram.sum() - count
    # Otsu's criterion parts the tones. Their medians are not pulled about by edge pixels.
    spread = (total * histogram.sum() - count * float(histogram @ levels)) ** 2
    score = np.divide(spread, count * above, out=np.zeros(255), where=count * above > 0)
    if not score.any():
        return 127.5
    split = score.argmax()
    middles = count[split] / 2, count[split] + above[split] / 2
    return float(np.searchsorted(np.cumsum(histogram), middles).sum() / 2 + 1e-3)
