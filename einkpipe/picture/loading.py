"""Any picture, as upright 8-bit sRGB."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from einkpipe.errors import InputError
from einkpipe.files import StrPath

PictureSource = StrPath | Image.Image | NDArray[Any]


def load_picture(source: PictureSource, *, needed: tuple[int, int] | None = None) -> Image.Image:
    """An RGB image. With `needed`, a large file may come back smaller, but still covers it."""
    if isinstance(source, np.ndarray):
        source = Image.fromarray(source)
    if isinstance(source, Image.Image):
        return source if source.mode == "RGB" else source.convert("RGB")
    try:
        with Image.open(source) as image:
            if needed:
                image.draft("RGB", (max(needed),) * 2)
            return ImageOps.exif_transpose(image).convert("RGB")
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error}") from error
