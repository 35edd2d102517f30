"""The tree walk in machine code, for long runs."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from einkpipe.methods.tiles.codebook import Bytes, Labels

_LANES = 512  # enough to overlap their waits, and few enough to stay in the nearest cache


@njit(cache=True, nogil=True)
def walk(
    samples: Bytes,
    starts: NDArray[np.uint32],
    offsets: NDArray[np.uint32],
    tests: NDArray[np.uint16],
    labels: Labels,
    depth: int,
) -> Labels:
    """As `walk_arrays`. One cell's steps wait on each other, so a batch of cells takes turns.

    Indices are unsigned, which spares each lookup its test for a negative one.
    """
    chosen = np.empty(len(starts), np.uint16)
    nodes = np.empty(_LANES, np.uint32)
    for first in range(0, len(starts), _LANES):
        batch = starts[first : first + _LANES]
        nodes[:] = 1
        for _ in range(depth):
            for lane in range(len(batch)):
                node = np.uint64(nodes[lane])
                test = tests[node]
                sample = samples[np.uint64(batch[lane]) + offsets[np.uint8(test >> 8)]]
                nodes[lane] = node + node + np.uint64(sample > np.uint8(test))
        for lane in range(len(batch)):
            chosen[first + lane] = labels[np.uint64(nodes[lane] - len(tests))]
    return chosen
