"""The tiles that a picture is made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.errors import InputError

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Labels = NDArray[np.uint16]  # indices into a codebook

MAX_TILES = 2**16 - 1
MAX_SAMPLES = 256  # in a cell, so that one byte names any of them


@dataclass(frozen=True, eq=False)
class Codebook:
    tiles: Bytes  # (count, height, width, channels): ink cover in one channel, or RGB
    cell: tuple[int, int]  # samples across and down, at which tiles are compared
    characters: str = ""  # one for each tile, if they are glyphs
    grain: int = 6  # glyphs look best at multiples of this width in pixels
    # Hinted one-bit glyphs by their width: at small sizes they beat a reduced outline.
    strikes: Mapping[int, Bytes] = field(default_factory=dict)
    credit: str = ""

    def __len__(self) -> int:
        return len(self.tiles)

    @property
    def coloured(self) -> bool:
        return bool(self.tiles.shape[3] == 3)

    @property
    def aspect(self) -> float:
        """A tile's height over its width."""
        return float(self.tiles.shape[1] / self.tiles.shape[2])

    @cached_property
    def samples(self) -> Floats:
        """(count, samples): each tile as a cell of a plane would show it, before any gain."""
        return self.resized(*self.cell).reshape(len(self), -1).astype(np.float32)

    @cached_property
    def densest(self) -> float:
        """The greatest share of a cell that any one-colour tile inks."""
        return max(float(self.samples.mean(axis=1).max()), 1.0) / 255

    @cached_property
    def means(self) -> Floats:
        """(count, channels): each tile's mean, on a plane's scale."""
        means: Floats = self.samples.reshape(len(self), -1, self.tiles.shape[3]).mean(axis=1)
        return means if self.coloured else means / np.float32(self.densest)

    @cached_property
    def faintest(self) -> float:
        """The least mean of a one-colour tile that is not blank; 0 if none is blank."""
        inked = self.means[self.means > 0]
        return float(inked.min()) if 0 < len(inked) < len(self) else 0.0

    def size_at(self, width: int) -> tuple[int, int]:
        return width, max(1, round(width * self.aspect))

    def resized(self, width: int, height: int) -> Bytes:
        count, old_height, old_width, channels = self.tiles.shape
        if (width, height) == (old_width, old_height):
            return self.tiles
        if width <= old_width and height <= old_height:
            # A box filter never reaches across the seams, so all tiles go in one strip.
            strip = as_image(self.tiles.reshape(-1, old_width, channels))
            scaled = np.asarray(strip.resize((width, height * count), Image.Resampling.BOX))
        else:
            smooth = Image.Resampling.BICUBIC
            scaled = stacked(as_image(tile).resize((width, height), smooth) for tile in self.tiles)
        return scaled.reshape(count, height, width, channels)

    def subset(self, keep: NDArray[np.intp]) -> "Codebook":
        return replace(
            self,
            tiles=self.tiles[keep],
            characters=self.characters and "".join(self.characters[index] for index in keep),
            strikes={width: strike[keep] for width, strike in self.strikes.items()},
        )

    def only(self, characters: str) -> "Codebook":
        if missing := "".join(sorted(set(characters) - set(self.characters))):
            raise InputError(
                f"The model has no glyph for {missing!r}. Give a font that has as the model."
            )
        return self.subset(np.flatnonzero([known in characters for known in self.characters]))


def as_image(pixels: Bytes) -> Image.Image:
    """(height, width, channels) as a grey or RGB image."""
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def stacked(images: Iterable[Image.Image]) -> Bytes:
    return np.stack([np.atleast_3d(np.asarray(image)) for image in images])


def assemble(tiles: Bytes, labels: Labels) -> Bytes:
    """Lay tiles out on the grid, as (height, width, channels)."""
    rows, columns = labels.shape
    _, height, width, channels = tiles.shape
    return tiles[labels].swapaxes(1, 2).reshape(rows * height, columns * width, channels)


def split(plane: Bytes, cell: tuple[int, int]) -> Bytes:
    """A view of a plane as (rows, height, columns, width, channels)."""
    width, height = cell
    return plane.reshape(plane.shape[0] // height, height, plane.shape[1] // width, width, -1)


def cells_of(plane: Bytes, cell: tuple[int, int]) -> Bytes:
    """A plane as (cells, samples), in reading order."""
    rows, height, columns, width, channels = split(plane, cell).shape
    # Moving a cell's whole line as one item is several times quicker than moving its bytes.
    lines = np.ascontiguousarray(plane).reshape(rows, height, -1).view(f"V{width * channels}")
    return np.ascontiguousarray(lines.swapaxes(1, 2)).view(np.uint8).reshape(rows * columns, -1)


def cell_means(plane: Bytes, cell: tuple[int, int]) -> Floats:
    """(rows, columns, channels)."""
    return np.atleast_3d(np.asarray(as_image(np.atleast_3d(plane)).reduce(cell), np.float32))
