"""From example cells to a tree."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from einkpipe.methods.tiles.codebook import Bytes, Labels
from einkpipe.methods.tiles.measures import Measure
from einkpipe.methods.tiles.tree import Tree
from einkpipe.training.tiles.splitting import NO_SPLIT, Counts, split_level

_MAX_VOTERS = 192  # examples that choose a leaf's labels


def grow_tree(
    cells: Bytes,
    teacher: Measure,
    depth: int,
    candidates: int,
    random: np.random.Generator,
    advance: Callable[[], object] = lambda: None,
) -> Tree:
    """Each node tries every threshold of `candidates` random samples.

    `advance` is called depth + 2 times.
    """
    truth = teacher.best(cells)
    advance()
    order = random.permutation(len(cells)).astype(np.int32)
    bounds = np.array([0, len(cells)], np.int64)
    levels = [np.array([NO_SPLIT], np.uint16)]  # there is no node 0
    for _ in range(depth):
        tests, bounds = split_level(cells, truth, order, bounds, candidates, random)
        levels.append(tests)
        advance()
    labels = _label_leaves(cells, teacher, order, bounds)
    advance()
    return Tree(np.concatenate(levels), labels)


def _label_leaves(
    cells: Bytes, teacher: Measure, order: NDArray[np.int32], bounds: Counts
) -> Labels:
    """The two tiles with the best mean score in each leaf. Leaves that nothing reaches get 0.

    The paper takes the most frequent winner, which can be very bad for the leaf's other cells.
    """
    labels = np.zeros((2, len(bounds) - 1), np.uint16)
    for leaf in np.flatnonzero(np.diff(bounds)):
        voters = order[bounds[leaf] : bounds[leaf + 1]][:_MAX_VOTERS]
        totals = teacher.scores(cells[voters]).sum(axis=0)
        labels[0, leaf] = best = totals.argmax()
        totals[best] = -np.inf
        labels[1, leaf] = totals.argmax()
    return labels
