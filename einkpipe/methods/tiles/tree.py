"""A decision tree of single-sample tests, which stands in for an exact measure."""

import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from einkpipe.methods.tiles.codebook import MAX_SAMPLES, Bytes, Labels, split

MAX_DEPTH = 20
# numpy walks about this many cells in the time that numba takes to load.
_CELLS_WORTH_COMPILING = 4_000_000


@dataclass(frozen=True, eq=False)
class Tree:
    """A complete binary tree: the root is 1, and node n has the children 2n and 2n + 1.

    It holds no pointers and every byte names a sample, so no content can lead a walk astray.
    """

    tests: NDArray[np.uint16]  # (2**depth,): sample << 8 | threshold; above it, go to 2n + 1
    labels: Labels  # (2, 2**depth): each leaf's best and second-best tile

    _cells_walked: ClassVar[int] = 0

    @property
    def depth(self) -> int:
        return len(self.tests).bit_length() - 1

    def choose(self, plane: Bytes, cell: tuple[int, int], second: bool = False) -> Labels:
        """(rows, columns) of tiles. Short runs do not wait for the compiler."""
        plane = np.ascontiguousarray(plane)
        rows, _, columns, _, _ = shape = split(plane, cell).shape
        starts, offsets = _layout(*shape)
        Tree._cells_walked += len(starts)
        if "numba" in sys.modules or Tree._cells_walked > _CELLS_WORTH_COMPILING:
            from einkpipe.methods.tiles.compiled import walk
        else:
            walk = walk_arrays  # type: ignore[assignment]
        labels: Labels = walk(
            plane.ravel(), starts, offsets, self.tests, self.labels[int(second)], self.depth
        )
        return labels.reshape(rows, columns)


@lru_cache(maxsize=8)
def _layout(
    rows: int, height: int, columns: int, width: int, channels: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Where each cell starts in a flat plane, and how far from there each of its samples is."""
    across = width * channels
    line = columns * across
    offsets = np.zeros(MAX_SAMPLES, np.uint32)
    offsets[: height * across] = (np.arange(height)[:, None] * line + np.arange(across)).ravel()
    starts = np.arange(rows)[:, None] * (height * line) + np.arange(0, line, across)
    return starts.ravel().astype(np.uint32), offsets


def walk_arrays(
    samples: Bytes,
    starts: NDArray[np.uint32],
    offsets: NDArray[np.uint32],
    tests: NDArray[np.uint16],
    labels: Labels,
    depth: int,
) -> Labels:
    """Take all cells down the tree together, a level at a time."""
    nodes, origins = np.ones(len(starts), np.intp), starts.astype(np.intp)
    for _ in range(depth):
        test = tests.take(nodes)
        above = samples.take(origins + offsets.take(test >> 8)) > test.astype(np.uint8)
        nodes += nodes
        nodes += above
    return labels.take(nodes - len(tests))
