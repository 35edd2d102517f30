"""Contrast, brightness, saturation and sharpness."""

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

CLIPPED = 0.005  # the share of pixels that automatic contrast gives up at each end
LEAST_RANGE = 24  # a flatter picture is blank, and stretching would only show its noise


def adjust(
    picture: Image.Image,
    *,
    auto_contrast: bool = False,
    brightness: float = 1,
    contrast: float = 1,
    saturation: float = 1,
    sharpen: float = 0,
) -> Image.Image:
    """With the defaults, the picture itself comes back."""
    if auto_contrast or brightness != 1 or contrast != 1:
        low, high = _range(picture) if auto_contrast else (0, 255)
        tones = np.clip((np.arange(256) - low) / (high - low), 0, 1) ** (1 / brightness)
        tones = np.clip((tones - 0.5) * contrast + 0.5, 0, 1)
        picture = picture.point(np.rint(tones * 255).astype(int).tolist() * 3)
    if saturation != 1:
        picture = ImageEnhance.Color(picture).enhance(saturation)
    if sharpen:
        picture = picture.filter(ImageFilter.UnsharpMask(1, round(100 * sharpen), 0))
    return picture


def _range(picture: Image.Image) -> tuple[int, int]:
    below = np.cumsum(picture.convert("L").histogram())
    low, high = np.searchsorted(below, [below[-1] * CLIPPED, below[-1] * (1 - CLIPPED)])
    return (int(low), int(high)) if high - low >= LEAST_RANGE else (0, 255)
