"""A picture as a grid of characters."""

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes, Codebook, Labels, cell_means, split
from einkpipe.methods.tiles.matching import Matcher
from einkpipe.methods.tiles.textart import Paper, TextArt

_CLIPPED = 0.005  # the share of samples that may be lost at each end of the tone range
_MIN_RANGE = 96  # levels; a flatter picture is not stretched
_SOLID = 0.95  # a codebook with a glyph this dense draws shapes between two colours


def to_text(
    picture: Image.Image,
    matcher: Matcher,
    grid: tuple[int, int],
    paper: Paper,
    colour: bool = False,
    stretch: bool = True,
    shift: tuple[float, float] = (0, 0),
) -> TextArt:
    """`shift` moves the picture under the grid, in cells."""
    if paper not in ("dark", "light"):
        raise InputError(f"The paper is 'dark' or 'light', and not {paper!r}.")
    book = matcher.codebook
    sampled = matcher.sample(picture if colour else picture.convert("L"), *grid)
    if any(shift):
        sampled = _shifted(sampled, shift[0] * book.cell[0], shift[1] * book.cell[1])
    grey = sampled.convert("L") if colour else sampled
    codes = np.frombuffer(book.characters.encode("utf-32-le"), "<u4")
    if colour and book.densest > _SOLID:
        labels = matcher.arrange(_normalised(np.asarray(grey), book), diffuse=False)
        return TextArt(codes[labels], paper, *_two_colours(np.asarray(sampled), book, labels))
    labels = matcher.arrange(_ink(grey, paper, stretch), diffuse=False)
    colours = _ink_colours(np.asarray(sampled), book, paper) if colour else None
    return TextArt(codes[labels], paper, colours)


def _shifted(image: Image.Image, right: float, down: float) -> Image.Image:
    margin = int(max(abs(right), abs(down))) + 1
    pixels = np.asarray(image)
    wider = Image.fromarray(
        np.pad(pixels, ((margin,) * 2, (margin,) * 2, (0, 0))[: pixels.ndim], "edge")
    )
    left, top = margin - right, margin - down
    box = (left, top, left + image.width, top + image.height)
    return wider.resize(image.size, Image.Resampling.BILINEAR, box)


def _ink(grey: Image.Image, paper: Paper, stretch: bool) -> Bytes:
    """Glyphs have few tones, so a still picture is stretched over them all."""
    low, high = 0, 255
    if stretch:
        below = np.cumsum(grey.histogram())
        ends = np.searchsorted(below, np.array([_CLIPPED, 1 - _CLIPPED]) * below[-1])
        if ends[1] - ends[0] >= _MIN_RANGE:
            low, high = ends
    light = ((np.arange(256) - low) / (high - low)).clip(0, 1)
    table = np.rint(255 * (light if paper == "dark" else 1 - light)).astype(np.uint8)
    return np.frombuffer(grey.tobytes().translate(table.tobytes()), np.uint8).reshape(
        grey.height, -1
    )


def _ink_colours(plane: Bytes, book: Codebook, paper: Paper) -> Bytes:
    """The glyph already carries the tone, so its colour is pushed away from the paper's."""
    means = cell_means(plane, book.cell)
    if paper == "dark":
        return np.rint(means * np.sqrt(255 / means.max(axis=2, keepdims=True).clip(1))).astype(
            np.uint8
        )
    return np.rint(means - means.min(axis=2, keepdims=True) * 0.7).astype(np.uint8)


def _normalised(grey: Bytes, book: Codebook) -> Bytes:
    """Each cell at full contrast: with two colours of its own, only its shape matters."""
    cells = split(grey, book.cell).astype(np.float32)
    cells -= cells.mean(axis=(1, 3), keepdims=True)
    cells *= 255 / (np.abs(cells).mean(axis=(1, 3), keepdims=True) + 0.5)
    return (cells + 128).clip(0, 255).astype(np.uint8).reshape(grey.shape)


def _two_colours(plane: Bytes, book: Codebook, labels: Labels) -> tuple[Bytes, Bytes]:
    """The mean colours under each glyph and around it."""
    cells = split(plane, book.cell).swapaxes(1, 2).reshape(*labels.shape, -1, 3)
    cover = book.samples[labels] / 255
    weights = np.stack([cover, 1 - cover], axis=2) + 1e-4
    means = weights @ cells.astype(np.float32) / weights.sum(axis=3, keepdims=True)
    figure, ground = np.rint(np.moveaxis(means, 2, 0)).astype(np.uint8)
    return figure, ground
