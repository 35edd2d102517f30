"""A picture as a grid of characters."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes, Labels, cell_means, cells_of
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
    if any(shift):
        picture = _shifted(matcher.sample(picture, *grid), np.multiply(shift, book.cell))
    codes = np.frombuffer(book.characters.encode("utf-32-le"), "<u4")
    if colour and book.densest > _SOLID:
        labels, figures, grounds = _two_colours(matcher.sample(picture, *grid), matcher)
        return TextArt(codes.take(labels), paper, figures, grounds)
    ink = _ink(matcher.sample(picture.convert("L"), *grid), paper, stretch)
    labels = matcher.arrange(ink, diffuse=False)
    if not matcher.options.diffuse and (faint := book.faintest):
        # SSIM compares tones by their ratio, so it would answer any trace of ink with a mark.
        labels[cell_means(ink, book.cell)[..., 0] < faint / 2] = book.means.argmin()
    return TextArt(
        codes.take(labels), paper, _ink_colours(picture, grid, paper) if colour else None
    )


def _shifted(image: Image.Image, by: Iterable[float]) -> Image.Image:
    right, down = by
    margin = int(max(abs(right), abs(down))) + 1
    border = ((margin, margin), (margin, margin), (0, 0))
    wider = Image.fromarray(np.pad(np.asarray(image), border, "edge"))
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


def _ink_colours(picture: Image.Image, grid: tuple[int, int], paper: Paper) -> Bytes:
    """The glyph already carries the tone, so its colour is pushed away from the paper's."""
    small = picture.resize(grid, Image.Resampling.BOX, reducing_gap=1)
    bands = np.array(small.split(), np.float32)
    if paper == "dark":
        bands *= (255 / bands.max(axis=0).clip(1)) ** 0.75
    else:
        bands -= bands.min(axis=0) * 0.7
    return np.dstack(list(np.rint(bands).astype(np.uint8)))


def _two_colours(sampled: Image.Image, matcher: Matcher) -> tuple[Labels, Bytes, Bytes]:
    """Glyphs for the cells' shapes alone, and the mean colours under and around each."""
    book, (width, height) = matcher.codebook, matcher.codebook.cell
    grid = (sampled.height // height, sampled.width // width)
    share = np.full(width * height, 1 / (width * height), np.float32)

    def cells(band: Image.Image) -> Bytes:
        return cells_of(np.asarray(band), book.cell)

    shapes = cells(sampled.convert("L")).astype(np.float32)
    shapes -= (shapes @ share)[:, None]
    shapes *= (255 / (np.abs(shapes) @ share + 0.5))[:, None]
    shapes += 128
    column = shapes.clip(0, 255, out=shapes).astype(np.uint8).reshape(-1, width)
    labels = matcher.choose(column).ravel()

    cover = (book.samples / 255).clip(1e-3, 1 - 1e-3)
    inked, cover = cover.sum(axis=1).take(labels), cover.take(labels, axis=0)
    colours = np.empty((2, len(labels), 3), np.float32)
    for channel, band in enumerate(sampled.split()):
        shapes[:] = cells(band)
        under = np.einsum("cs,cs->c", shapes, cover)
        colours[0, :, channel] = under / inked
        colours[1, :, channel] = ((shapes @ share) * len(share) - under) / (len(share) - inked)
    figures, grounds = np.rint(colours).clip(0, 255).astype(np.uint8).reshape(2, *grid, 3)
    return labels.reshape(grid), figures, grounds
