"""Pictures that several test files draw."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SAMPLES = Path(__file__).parents[2] / "samples"
WORDS = "The quick brown fox jumps over the lazy dog 0123456789 @#%& "


def text_page(ink="black", paper="white", size=(800, 480), pitch=16):
    page = Image.new("RGB", size, paper)
    for row, top in enumerate(range(2, size[1] - 14, pitch)):
        ImageDraw.Draw(page).text((2, top), (WORDS * 4)[row:], ink, ImageFont.load_default(12))
    return page


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def photograph(name="coffee", size=None):
    image = Image.open(SAMPLES / f"{name}.jpg").convert("RGB")
    return image.resize(size) if size else image


def difference(one, other):
    assert one.size == other.size
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()
