"""Glyphs and tiles on a display, each on whole pixels."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageEnhance

from einkpipe.frame import Frame, nominal_palette
from einkpipe.methods import dither
from einkpipe.methods.tiles.codebook import Bytes, Codebook, Floats, assemble, split
from einkpipe.methods.tiles.grids import tile_width
from einkpipe.methods.tiles.matching import Matcher, glyph_matcher, matcher_for
from einkpipe.methods.tiles.mosaic import paint
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.fields import rgb
from einkpipe.tone import to_linear, tone_table

_VIVIDNESS = 1.2  # a cell has only two inks, so faint colours need a push to get one
_CLASH = 0.03  # the cost of a cell with neither black nor white, as a squared error

Indices = NDArray[np.intp]


def ascii_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    return _inked(picture, profile, glyph_matcher(profile))


def mosaic_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    # With few greys, dithering would dissolve the tiles of a colour mosaic.
    matcher = matcher_for(profile, "shapes" if profile.inks or profile.depth > 2 else "motifs")
    if not matcher.codebook.coloured:
        return _inked(picture, profile, matcher)
    width = tile_width(matcher, picture.size)
    painted = paint(np.asarray(_sample(picture, matcher, width)), matcher, width)
    return dither.to_frame(painted.crop((0, 0, *picture.size)), profile)


def _sample(picture: Image.Image, matcher: Matcher, width: int) -> Image.Image:
    """The grid starts at the top left, and its last tiles may run off the frame."""
    width, height = matcher.codebook.size_at(width)
    pixels = np.asarray(picture)
    spare = ((0, -picture.height % height), (0, -picture.width % width), (0, 0))
    whole = Image.fromarray(np.pad(pixels, spare[: pixels.ndim], "edge"))
    return matcher.sample(whole, whole.width // width, whole.height // height)


def _inked(picture: Image.Image, profile: DisplayProfile, matcher: Matcher) -> Frame:
    """One-colour tiles: each cell is one ink on a ground of another."""
    book, width = matcher.codebook, tile_width(matcher, picture.size)
    if profile.inks:
        top, inks = 1, _mixing_inks(profile.inks.items())
        white = list(profile.inks).index("white")
        picture = ImageEnhance.Color(picture).enhance(_VIVIDNESS)
    else:
        top = 2**profile.depth - 1
        inks, white, picture = np.array([[0], [1]], np.float32), 1, picture.convert("L")
    samples = np.atleast_3d(np.asarray(_sample(picture, matcher, width)))
    mix = split(tone_table(profile)[samples], book.cell)

    drawn = _drawn(book, width, top)
    shown = drawn.mean(axis=(1, 2), dtype=np.float32) / top
    densest = max(float(shown.max()), 1e-3)
    ground, figure = _ink_pairs(mix.mean(axis=(1, 3)), inks, white, densest, profile.tiles.reverse)

    # How far each sample lies from its cell's ground towards its figure.
    origin, axis = inks[ground][:, None, :, None], (inks[figure] - inks[ground])[:, None, :, None]
    cover = ((mix - origin) * axis).sum(axis=4) / np.maximum((axis * axis).sum(axis=4), 1e-6)
    if (
        profile.tiles.reverse
    ):  # true tones; without reversal they are squeezed into the tiles' range
        cover += cover.mean(axis=(1, 3), keepdims=True) * (1 / densest - 1)
    plane = np.rint(cover.clip(0, 1) * 255).astype(np.uint8).reshape(samples.shape[:2])
    labels = matcher.arrange(plane, shown=shown * np.float32(255 / densest))

    marks = split(assemble(drawn, labels), book.size_at(width))[..., 0]
    under, over = (each.astype(np.uint8)[:, None, :, None] for each in (ground, figure))
    # In greys, the exclusive or gives top - marks on white and leaves marks on black.
    levels = np.where(marks, over, under) if profile.inks else marks ^ under * np.uint8(top)
    levels = levels.reshape(-1, labels.shape[1] * width)[: picture.height, : picture.width]
    return Frame(np.ascontiguousarray(levels), nominal_palette(profile))


def _drawn(book: Codebook, width: int, top: int) -> Bytes:
    """The tiles' cover in device levels."""
    hinted = book.strikes.get(width) if top == 1 else None
    tiles = book.resized(*book.size_at(width)) if hinted is None else hinted
    return np.asarray(np.rint(tiles * np.float32(top / 255)), np.uint8)


def _mixing_inks(inks: Iterable[tuple[str, str]]) -> Floats:
    """The inks in linear light, where the panel's black is 0 and its white is 1."""
    light = {name: to_linear(np.array(rgb(colour)) / 255) for name, colour in inks}
    span = np.maximum(light["white"] - light["black"], 0.01)
    return np.array([(each - light["black"]) / span for each in light.values()], np.float32)


def _ink_pairs(
    wanted: Floats, inks: Floats, white: int, densest: float, reverse: bool
) -> tuple[Indices, Indices]:
    """For each cell, the two inks whose mix comes nearest: the ground and the figure on it."""
    ground, figure = np.zeros((2, *wanted.shape[:2]), np.intp)
    least = np.full(ground.shape, np.inf)
    neutral = np.ptp(inks, axis=1) < 1e-3
    for first, second in combinations(sorted(range(len(inks)), key=lambda ink: ink != white), 2):
        if first != white and not reverse:
            break
        axis, offset = inks[second] - inks[first], wanted - inks[first]
        share = (offset @ axis / max(axis @ axis, 1e-6)).clip(0, 1)
        error = np.square(offset - share[..., None] * axis).sum(axis=2)
        error += 0 if neutral[[first, second]].any() else _CLASH
        better, swap = error < least, reverse & (share > max(densest, 0.5))
        least[better] = error[better]
        ground[better] = np.where(swap, second, first)[better]
        figure[better] = np.where(swap, first, second)[better]
    return ground, figure
