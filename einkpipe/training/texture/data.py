"""Batches of crops from the user's pictures, mixed with drawn shapes and lettering."""

import string
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from einkpipe.errors import InputError
from einkpipe.picture.loading import load_picture
from einkpipe.training.texture.recipe import Recipe

CROP = 48
COLLAGE = 4  # crops along each side of a collage
MAX_PICTURES = 4000  # a larger folder is sampled, which bounds memory at about 5 GB
_LONGEST_SIDE = 768

Pixels = NDArray[np.uint8]


def read_pictures(paths: Sequence[Path], seed: int) -> list[Pixels]:
    """A damaged file is passed over, with a warning."""
    pictures: list[Pixels] = []
    for index in np.random.default_rng(seed).permutation(len(paths))[:MAX_PICTURES]:
        try:
            picture = load_picture(paths[index], needed=(_LONGEST_SIDE // 2,) * 2)
        except InputError as error:
            warnings.warn(f"Skipped a picture. {error}", stacklevel=2)
            continue
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        at_least_a_crop = max(CROP, picture.width), max(CROP, picture.height)
        pictures.append(np.asarray(picture.resize(at_least_a_crop)))
    if not pictures:
        raise InputError("None of the training pictures can be read.")
    return pictures


def collages(pictures: list[Pixels], recipe: Recipe, rng: np.random.Generator) -> Pixels:
    """(collages, height, width, 3). Joined crops waste less of a batch on borders."""
    crops = [
        _drawing(rng) if rng.random() < recipe.synthetic else _photograph(pictures, rng)
        for _ in range(recipe.collages * COLLAGE**2)
    ]
    grid = np.reshape(crops, (-1, COLLAGE, COLLAGE, CROP, CROP, 3)).swapaxes(2, 3)
    return grid.reshape(-1, COLLAGE * CROP, COLLAGE * CROP, 3)


def _photograph(pictures: list[Pixels], rng: np.random.Generator) -> Pixels:
    picture = pictures[rng.integers(len(pictures))]
    top, left = (rng.integers(size - CROP + 1) for size in picture.shape[:2])
    crop = np.rot90(picture[top : top + CROP, left : left + CROP], int(rng.integers(4)))
    crop = crop[:, :: rng.choice([1, -1])]
    chance = rng.random()
    if chance < 0.15:
        return crop[..., rng.permutation(3)]
    return crop[..., [1, 1, 1]] if chance < 0.23 else crop


def _drawing(rng: np.random.Generator) -> Pixels:
    """A flat colour, the paper's ovals and rectangles, or a scrap of a page."""
    kind = rng.choice(["flat", "shapes", "page"], p=[0.45, 0.3, 0.25])
    canvas = Image.new("RGB", (CROP, CROP), "white" if kind == "page" else _colour(rng))
    pen = ImageDraw.Draw(canvas)
    for _ in range(
        {"flat": 0, "shapes": int(rng.integers(2, 6)), "page": int(rng.integers(2))}[kind]
    ):
        corners = np.sort(rng.integers(-CROP // 2, CROP * 3 // 2, (2, 2)), axis=0)
        shape = pen.ellipse if rng.random() < 0.5 else pen.rectangle
        shape(corners.ravel().tolist(), fill=_colour(rng))
    if kind == "page":
        size = int(rng.integers(10, 24))
        for top in range(int(rng.integers(-6, 6)), CROP, size + 4):
            word = "".join(rng.choice(list(string.ascii_letters + string.digits), 8))
            pen.text((0, top), word, "black" if rng.random() < 0.7 else _colour(rng), _font(size))
        ends = rng.integers(0, CROP, 4).tolist()
        pen.line(ends, fill=_colour(rng), width=int(rng.integers(1, 4)))
    return np.asarray(canvas)


def _colour(rng: np.random.Generator) -> tuple[int, ...]:
    colour = rng.integers(0, 256, 3)
    vividness = rng.choice([1, 0, rng.random()], p=[0.6, 0.15, 0.25])
    grey = rng.integers(0, 256)
    return tuple(int(grey + (value - grey) * vividness) for value in colour)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
