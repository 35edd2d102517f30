"""From any depth, colour space and transparency to opaque 8-bit sRGB."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.errors import InputError

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform


def from_array(array: NDArray[Any]) -> Image.Image:
    """Grey, grey and alpha, RGB or RGBA. Floats run to 1, uint16 to 65535, and others to 255."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not is_picture or not array.size or array.dtype.kind not in "buif":
        raise InputError(
            f"An array of {array.dtype} with shape {array.shape} is not a picture. "
            "Give numbers as (height, width) or (height, width, channels)."
        )
    if array.dtype == np.uint8:
        return Image.fromarray(array)
    top = 1 if array.dtype.kind in "bf" else 65535 if array.dtype.str[1:] == "u2" else 255
    if not (array.min() >= -0.01 and array.max() <= top + 0.01):
        raise InputError(
            f"An array of {array.dtype} must hold values from 0 to {top}, and this one runs from "
            f"{array.min()} to {array.max()}."
        )
    return Image.fromarray(_bytes(array, 0, top))


def eight_bit(image: Image.Image, *, stretch: bool = False) -> Image.Image:
    """Mode L, LA, RGB, RGBA or CMYK. `stretch` spreads deep greys before they are rounded."""
    if image.mode[0] in "IF":
        return _deep_grey(image, stretch)
    if image.mode == "LAB":
        return _lab_transform().apply(image)
    is_grey = image.mode in ("1", "L", "LA", "La")
    mode = "CMYK" if image.mode == "CMYK" else "L" if is_grey else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def opaque_srgb(image: Image.Image, icc: bytes | None, paper: str) -> Image.Image:
    """Finish a picture from `eight_bit`: apply its colour profile, and lay it on the paper."""
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    if alpha:
        image = image.convert(image.mode[:-1])
    if icc and (transform := _transform(icc, image.mode)):
        image = transform.apply(image)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    if not alpha:
        return image
    sheet = Image.new("RGB", image.size, paper)
    sheet.paste(image, mask=alpha)
    return sheet


def _deep_grey(image: Image.Image, stretch: bool) -> Image.Image:
    values = np.asarray(image)
    if image.mode == "F":
        values = np.nan_to_num(values, posinf=0, neginf=0)
    low, high = float(values.min()), float(values.max())
    if not (stretch and low < high):
        # Floats and 32-bit integers state no range, so take the least usual one that holds them.
        tops = {"F": (1, 255, 65535), "I": (255, 65535)}.get(image.mode, (65535,))
        tops = (65535,) if image.format == "PPM" and image.mode == "I" else tops
        low, high = min(low, 0), next((top for top in tops if high <= top), high)
    grey = Image.fromarray(_bytes(values, low, high))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _bytes(values: NDArray[Any], low: float, high: float) -> NDArray[np.uint8]:
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low)
    scaled += 0.5
    return scaled.clip(0, 255, out=scaled).astype(np.uint8)


@lru_cache(maxsize=8)
def _transform(icc: bytes, mode: str) -> "ImageCmsTransform | None":
    """None for sRGB itself, and for a broken or mismatched profile, which viewers ignore too."""
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(icc))
        if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None


def _lab_transform() -> "ImageCmsTransform":
    from PIL import ImageCms

    lab, srgb = ImageCms.createProfile("LAB"), ImageCms.createProfile("sRGB")
    return ImageCms.buildTransform(lab, srgb, "LAB", "RGB")
