"""Giving each cell of a plane its tile."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes, Floats, Labels, cell_means, cells_of, split
from einkpipe.methods.tiles.folders import TILE_WIDTH
from einkpipe.methods.tiles.measures import Measure, NearestMean, exact_measure
from einkpipe.methods.tiles.model import TileModel, open_model
from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.tiles import TileOptions

MAX_CELLS = 1_000_000
_MAX_BIAS = 56  # levels; a colour that no tile has must not drag its neighbours far

# Cells are settled a quarter at a time, so that each quarter is still one vectorised choice
# (Knuth's dot diffusion). Each entry: the quarter's first row and column, and the shares of its
# error that go to neighbours not yet settled.
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_QUARTERS: tuple[tuple[int, int, dict[tuple[int, int], float]], ...] = (
    (0, 0, dict.fromkeys(_CORNERS, 1 / 4)),
    (1, 1, dict.fromkeys(_SIDES, 1 / 4)),
    (0, 1, dict.fromkeys(_CORNERS, 1 / 4)),
    (1, 0, {}),
)


class Matcher:
    def __init__(self, model: TileModel, options: TileOptions) -> None:
        self.model, self.options, self.codebook = model, options, model.codebook
        if options.blocks and self.codebook.coloured:
            self.codebook = replace(self.codebook, cell=(options.blocks, options.blocks))
        self.exponents = options.exponents or model.exponents
        # A tree knows only the measure that taught it.
        taught = (self.codebook.cell, self.exponents) == (model.codebook.cell, model.exponents)
        self._trees = model.trees if taught and options.matcher in ("tree", "forest") else ()

    @cached_property
    def measure(self) -> Measure:
        if self.options.matcher == "mean":
            return NearestMean(self.codebook)
        return exact_measure(self.codebook, self.exponents)

    def sample(self, picture: Image.Image, columns: int, rows: int) -> Image.Image:
        """The picture with one pixel for each sample of the grid."""
        if columns * rows > MAX_CELLS:
            raise InputError(
                f"A grid of {columns} by {rows} is over the limit of {MAX_CELLS:,} cells."
            )
        size = (columns * self.codebook.cell[0], rows * self.codebook.cell[1])
        return picture.resize(size, Image.Resampling.BILINEAR, reducing_gap=1)

    def choose(self, plane: Bytes, second: bool = False) -> Labels:
        """(rows, columns) of tiles, each chosen for its own cell alone."""
        cell = self.codebook.cell
        if self._trees and self.options.matcher == "tree":
            return self._trees[0].choose(plane, cell, second)
        cells = cells_of(plane, cell)
        if self._trees:
            votes = [
                tree.choose(plane, cell, rank).ravel()
                for tree in self._trees
                for rank in (False, True)
            ]
            labels = self.measure.best_among(cells, np.stack(votes, axis=1), second)
        else:
            labels = self.measure.best(cells, second)
        return labels.reshape(plane.shape[0] // cell[1], -1)

    def arrange(self, plane: Bytes, diffuse: bool = True, shown: Floats | None = None) -> Labels:
        """`choose`, with regard to the neighbours. `diffuse` holds unless the options say.

        `shown` is each tile's mean as it will be drawn, where that is not the codebook's.
        """
        diffuse = diffuse if self.options.diffuse is None else self.options.diffuse
        if not (diffuse or self.options.vary):
            return self.choose(plane)
        shown = self.codebook.means if shown is None else shown
        grid, wanted = split(plane, self.codebook.cell), cell_means(plane, self.codebook.cell)
        rows, columns, channels = wanted.shape
        # Bare paper and solid ink stay clean, whatever their neighbours got.
        mixed = ((wanted.max(axis=2) > 1) & (wanted.min(axis=2) < 254))[..., None]
        labels = np.empty((rows, columns), np.uint16)
        owed = np.zeros((rows + 2, columns + 2, channels), np.float32)
        for row, column, shares in _QUARTERS:
            quarter = np.s_[row::2, column::2]
            if not labels[quarter].size:
                continue
            bias = owed[1:-1, 1:-1][quarter].clip(-_MAX_BIAS, _MAX_BIAS) * mixed[quarter]
            cells = grid[row::2, :, column::2] + np.rint(bias).astype(np.int16)[:, None, :, None]
            part = cells.clip(0, 255).astype(np.uint8)
            part = part.reshape(part.shape[0] * part.shape[1], -1, channels)
            labels[quarter] = self.choose(part)
            if self.options.vary and row != column:
                runners_up = self.choose(part, second=True)
                np.copyto(labels[quarter], runners_up, where=mixed[quarter][..., 0])
            error = (wanted[quarter] + bias - shown[labels[quarter]]) * mixed[quarter] * diffuse
            for (down, across), share in shares.items():
                owed[1 + down :, 1 + across :][:rows, :columns][quarter] += share * error
        return labels


def matcher_for(profile: PictureProfile, default: str) -> Matcher:
    """The profile's model, or else the shipped model `default`, with the profile's options."""
    folder_width = max(profile.tiles.size or 0, TILE_WIDTH)
    model = open_model(profile.model or default, profile.tiles.characters, folder_width)
    return _matcher(model, profile.tiles)


def glyph_matcher(profile: PictureProfile, default: str = "ascii") -> Matcher:
    matcher = matcher_for(profile, default)
    if not matcher.codebook.characters:
        raise InputError(
            f"The model '{profile.model}' holds tiles and no characters. Use it for a mosaic, or "
            "choose ascii, blocks, braille or a font."
        )
    return matcher


_matcher = lru_cache(maxsize=16)(Matcher)
