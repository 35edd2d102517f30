"""The shipped codebooks that come from geometry, and the cutter's alphabet."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.methods.tiles.codebook import Bytes, Codebook, as_image, stacked
from einkpipe.methods.tiles.folders import PAPER_BLOCKS
from einkpipe.methods.tiles.fonts import font_codebook

Mask = NDArray[np.bool_]
Plane = NDArray[np.float64]

_FINENESS = 4  # of the drawing over the stored tile, for smooth edges
# Capitals with open forms and few counters, which survive at a few webs' width.
_LETTERS = " .:-+/\\<>17CDHIJLOSTUXYZ"
# By the bits upper left, upper right, lower left and lower right.
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # by bit
_FROM_YCBCR = np.array([[1, 0, 1.402], [1, -0.344, -0.714], [1, 1.772, 0]])


def blocks() -> Codebook:
    """Unicode's Block Elements."""
    y, x = np.indices((16, 8))
    glyphs = {
        character: (bits >> (x // 4 + 2 * (y // 8))) & 1 == 1
        for bits, character in enumerate(_QUADRANTS)
    }
    for eighths in range(1, 8):
        glyphs[chr(0x2580 + eighths)] = y >= 16 - 2 * eighths
        glyphs[chr(0x2590 - eighths)] = x < eighths
    quarter = (x % 2 == y // 2 % 2) & (y % 2 == 0)
    glyphs |= {"▔": y < 2, "▕": x == 7, "░": quarter, "▒": (x + y) % 2 == 0, "▓": ~quarter}
    tiles = np.stack(list(glyphs.values())).repeat(6, axis=1).repeat(6, axis=2)
    return Codebook(tiles[..., None] * np.uint8(255), (4, 8), "".join(glyphs), grain=8)


def braille() -> Codebook:
    x, y = _coordinates(48, 96)
    # Each dot fills two thirds of its place, so that it falls on whole pixels.
    dots = [
        (3 * (x + 1 - column) - 1) ** 4 + (3 * (2 * y + 2 - row) - 1) ** 4 < 1
        for column, row in _BRAILLE_DOTS
    ]
    bits = np.arange(256)[:, None] >> np.arange(8) & 1
    tiles = np.tensordot(bits, np.stack([_cover(dot) for dot in dots]), 1)
    characters = "".join(chr(0x2800 + pattern) for pattern in range(256))
    return Codebook(_bytes(tiles * 255)[..., None], (2, 4), characters)


def motifs() -> Codebook:
    """Convex openings, none narrower than a fifth of the tile: they leave no islands."""
    tiles = np.stack([_cover(mask) for mask in _openings(*_coordinates(48, 48))])
    # In quarters, a centred opening looks flat, and so plain areas get plain dots.
    return Codebook(_bytes(tiles * 255)[..., None], (2, 2))


def _openings(x: Plane, y: Plane) -> Iterator[Mask]:
    yield np.zeros(x.shape, bool)
    for radius in (0.2, 0.26, 0.33, 0.41, 0.5, 0.59, 0.68, 0.77, 0.85, 0.93, 1):
        yield np.hypot(x, y) < radius
    for power in (2.5, 3.5, 6, 24):
        yield np.abs(x) ** power + np.abs(y) ** power < 1
    for turn in range(8):
        along, across = _turned(x, y, turn)
        diagonal = turn % 2
        for width in (0.24, 0.38, 0.55, 0.75) if turn in (1, 3) else ():  # leaves
            yield (abs(across) < width * (1 - (along / 1.38) ** 2)) & (x**8 + y**8 < 1)
        for edge in (-0.7, -0.35, 0, 0.35) if diagonal else (-0.5, 0, 0.45):
            yield (along > edge) & (x**4 + y**4 < 1)  # the full opening, cut off on one side
        for radius in (0.3, 0.5):  # dots pushed to one side
            push = (1 - radius) * (np.sqrt(2) if diagonal else 1)
            yield np.hypot(along - 0.9 * push, across) < radius


def shapes() -> Codebook:
    """Two-tone geometric tiles: quiet ones in many colours, and bolder ones that follow edges."""
    x, y = _coordinates(32, 32)
    centred = [
        np.hypot(x, y) < 0.8,
        np.abs(x) + np.abs(y) < 1,
        np.hypot(abs(x) - 1, abs(y) - 1) > 1,
    ]
    sided = []
    for turn in range(8):
        side_x, side_y = (round(float(each)) for each in _turned(1.0, 0.0, -turn))
        sided.append(np.hypot(x - side_x, y - side_y) < (1.6 if turn % 2 else 1.1))
    centred_covers, sided_covers = ([_cover(mask) for mask in kind] for kind in (centred, sided))

    tiles = [np.full((32, 32, 3), level) for level in (0.0, 255.0)]
    rings = ((0, 1), (11, 6), (24, 10), (41, 12), (63, 12), (90, 12), (120, 12))
    # The measure is relative, so dark tones need finer steps.
    for index, colour in enumerate(_colours(np.linspace(3**0.6, 246**0.6, 18) ** (1 / 0.6), rings)):
        step = min(26, colour.max()) * (1 if index % 2 else -1)
        tiles.append(_two_tone(centred_covers[index % 3], colour, step))
    for step, lumas, hues in (
        (26, np.array([12.0, 22, 36]), ((0, 1), (12, 4))),
        (56, np.linspace(30, 225, 9), ((0, 1), (18, 6), (48, 5))),
        (110, np.linspace(55, 200, 6), ((0, 1), (26, 4))),
        (220, np.array([128.0]), ((0, 1),)),
    ):
        for colour, cover in product(_colours(lumas, hues), sided_covers):
            tiles.append(_two_tone(cover, colour, step))
    return Codebook(_bytes(np.stack(tiles)), (PAPER_BLOCKS, PAPER_BLOCKS))


def lettering(font: Path) -> Codebook:
    """Capitals with no space round them, since the material's web will give them that."""
    book = font_codebook(font, _LETTERS)
    glyphs = [as_image(tile) for tile in book.tiles]
    left, top, right, bottom = glyphs[_LETTERS.index("H")].getbbox() or (0, 0, *glyphs[0].size)
    tiles = []
    for glyph in glyphs:  # those that are larger than an H are squeezed to its size
        ink = glyph.getbbox() or (left, top, right, bottom)
        box = (min(left, ink[0]), min(top, ink[1]), max(right, ink[2]), max(bottom, ink[3]))
        tiles.append(glyph.crop(box).resize((48, 66), Image.Resampling.BICUBIC))
    cropped = stacked(tiles)
    cropped[[_LETTERS.index("D"), _LETTERS.index("O")], :, 16:32] = 0  # bridged, as stencils are
    return replace(book, tiles=cropped, cell=(2, 3), strikes={})


def _colours(lumas: Plane, rings: tuple[tuple[int, int], ...]) -> Iterator[Plane]:
    """Rings of hues, as (chroma, count), round each grey; only those that sRGB nearly has."""
    for (level, luma), (chroma, count) in product(enumerate(lumas), rings):
        for hue in (np.arange(count) + level % 2 / 2) * 2 * np.pi / count + 2.4:  # from orange
            colour = _FROM_YCBCR @ (luma, chroma * np.cos(hue), chroma * np.sin(hue))
            if colour.min() > -18 and colour.max() < 273:
                yield colour


def _two_tone(cover: Plane, colour: Plane, step: float) -> Plane:
    return np.asarray(colour + step * (cover - cover.mean())[..., None])


def _coordinates(width: int, height: int) -> tuple[Plane, Plane]:
    """x and y from -1 to 1 across a finely drawn tile."""
    y, x = np.indices((height * _FINENESS, width * _FINENESS)) + 0.5
    return 2 * x / x.shape[1] - 1, 2 * y / y.shape[0] - 1


def _turned(x: Plane | float, y: Plane | float, eighths: int) -> tuple[Plane, Plane]:
    cos, sin = np.cos(eighths * np.pi / 4), np.sin(eighths * np.pi / 4)
    return x * cos + y * sin, y * cos - x * sin


def _cover(mask: Mask) -> Plane:
    fine = mask.reshape(-1, _FINENESS, mask.shape[1] // _FINENESS, _FINENESS)
    return np.asarray(fine.mean(axis=(1, 3)))


def _bytes(values: Plane) -> Bytes:
    return np.rint(values).clip(0, 255).astype(np.uint8)
