"""Find the k patches of the example that are nearest to a given one.

A patch's key is its mean and spread, as in the paper, and optionally its leading principal
components. Keys are halved at the median again and again until k patches are left in each
cell, so a search costs the same however crowded its part of the key space is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from einkpipe.methods.style.planes import Plane

NEIGHBOURS = 16  # the paper's k


class Index(NamedTuple):
    """A balanced tree in arrays: node 1 is the root, and node n has children 2n and 2n + 1."""

    key: NDArray[np.int32]  # which part of the key each node looks at
    split: Plane  # above this, go to the second child
    cells: NDArray[np.int32]  # (cell, k, 2): the top and left of each patch


def principal_axes(patches: Plane, count: int) -> Plane:
    """Rows that project a patch, less its mean, on the directions in which patches vary most."""
    sample = patches - patches.mean(axis=1, keepdims=True)
    sample -= sample.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((sample.shape[1], count), np.float32)
    for _ in range(4):  # subspace iteration: a full decomposition of large patches takes seconds
        axes = np.linalg.qr(sample.T @ (sample @ axes)).Q
    return np.ascontiguousarray(axes.T)


def build_index(keys: Plane, importance: Plane, places: NDArray[np.int32]) -> Index:
    """Index k times a power of two of patches. `importance` weighs each part of their keys."""
    cell_count = len(keys) // NEIGHBOURS
    key, split = np.zeros(cell_count, np.int32), np.zeros(cell_count, np.float32)
    order = np.arange(len(keys))[None]
    while (nodes := len(order)) < cell_count:
        half = order.shape[1] // 2
        sample = keys[order[:, :: max(4, half // 32)].T]
        widest = ((sample.var(axis=0) + 1e-12) * importance).argmax(axis=1)
        values = keys[order, widest[:, None]]
        ranks = values.argpartition(half - 1, axis=1)
        key[nodes : 2 * nodes] = widest
        split[nodes : 2 * nodes] = values[np.arange(nodes), ranks[:, half - 1]]
        order = np.take_along_axis(order, ranks, axis=1).reshape(2 * nodes, half)
    return Index(key, split, places[order])
