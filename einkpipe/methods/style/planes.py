"""Grey pictures as floats, where 0 is black and 1 is white."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Plane = NDArray[np.float32]


def luminance(picture: Image.Image) -> Plane:
    return np.asarray(picture.convert("L"), np.float32) / np.float32(255)


def to_image(plane: Plane) -> Image.Image:
    return Image.fromarray(np.rint(plane.clip(0, 1) * 255).astype(np.uint8))


def through(table: Plane, plane: Plane) -> Plane:
    """Look each pixel up in a table of 256 values."""
    return np.asarray(table[(plane.clip(0, 1) * 255 + 0.5).astype(np.uint8)])


def resized(plane: Plane, size: tuple[int, int]) -> Plane:
    """`size` is (width, height)."""
    if plane.shape[::-1] == size:
        return plane
    return np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BICUBIC))


def local_mean(plane: Plane, cell: int) -> Plane:
    """Much like a Gaussian blur with a sigma of `cell` pixels, at a fraction of its cost."""
    height, width = plane.shape
    coarse = (max(1, round(width / cell)), max(1, round(height / cell)))
    small = np.asarray(Image.fromarray(plane).resize(coarse, Image.Resampling.BILINEAR))
    padded = np.pad(small, 1, "edge")
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    smooth = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
    return np.asarray(Image.fromarray(smooth).resize((width, height), Image.Resampling.BILINEAR))
