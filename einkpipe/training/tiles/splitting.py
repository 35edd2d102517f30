"""Choosing a tree's tests by entropy, a level at a time."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from einkpipe.methods.tiles.codebook import Bytes, Labels

NO_SPLIT = 255  # no sample is above this threshold, so the whole node goes one way
MIN_LEAF = 8  # examples; fewer would fit noise
MAX_JUDGED = 8192  # examples that judge a node's candidates; more would not change the winner

Counts = NDArray[np.int64]


@njit(cache=True, nogil=True)
def split_level(
    cells: Bytes,
    labels: Labels,
    order: NDArray[np.int32],
    bounds: Counts,
    candidates: int,
    random: np.random.Generator,
) -> tuple[NDArray[np.uint16], Counts]:
    """Give each node a test. Node n owns the examples order[bounds[n]:bounds[n + 1]].

    Reorders `order` in place, keeping it shuffled, and returns the tests and the children's bounds.
    """
    nodes, samples = len(bounds) - 1, cells.shape[1]
    tests = np.full(nodes, NO_SPLIT, np.uint16)
    below = np.empty(2 * nodes + 1, np.int64)
    below[::2] = bounds
    below[1::2] = bounds[1:]
    sizes = np.arange(MAX_JUDGED + 1).astype(np.float64)
    n_log_n = sizes * np.log(np.maximum(sizes, 1))
    growth = n_log_n[1:] - n_log_n[:-1]
    values = np.empty((min(candidates, samples), MAX_JUDGED), np.uint8)
    tally = np.zeros((2, int(labels.max()) + 1), np.int64)
    places, aside = np.arange(samples), np.empty_like(order)
    for node in range(nodes):
        own = order[bounds[node] : bounds[node + 1]]
        if len(own) < 2 * MIN_LEAF:
            continue
        judged = own[:MAX_JUDGED]
        for index in range(len(values)):
            other = index + int(random.random() * (samples - index))
            places[index], places[other] = places[other], places[index]
        for column, example in enumerate(judged):
            for index in range(len(values)):
                values[index, column] = cells[example, places[index]]
        truth = labels[judged]
        best = 1e-6
        for index in range(len(values)):
            gain, threshold = _best_threshold(values[index, : len(judged)], truth, tally, growth)
            if gain > best:
                best, tests[node] = gain, places[index] << 8 | threshold
        place, threshold, low, high = tests[node] >> 8, tests[node] & 255, 0, 0
        for example in own:
            above = cells[example, place] > threshold
            own[low] = aside[high] = example
            low += not above
            high += above
        own[low:] = aside[:high]
        below[2 * node + 1] = bounds[node] + low
    return tests, below


@njit(cache=True, nogil=True)
def _best_threshold(
    values: Bytes, truth: Labels, tally: Counts, growth: NDArray[np.float64]
) -> tuple[float, int]:
    """The greatest fall in entropy over all thresholds of one sample, in one sorted sweep.

    A group's entropy times its size is N log N - Σ n log n over its labels' counts, so moving one
    example across changes four terms. `growth[n]` is (n + 1) log (n + 1) - n log n.
    """
    count, least = len(values), values.min()
    starts = np.zeros(int(values.max()) - least + 2, np.int64)
    for value in values:
        starts[value - least + 1] += 1
    starts = np.cumsum(starts)
    ranked = np.empty(count, np.uint32)
    low, high = tally[0], tally[1]
    for index in range(count):
        label, value = truth[index], values[index]
        ranked[starts[value - least]] = label << 8 | value
        starts[value - least] += 1
        low[label] = 0
        high[label] += 1
    gain, best, threshold = 0.0, 0.0, NO_SPLIT
    for index in range(count):
        label, left = ranked[index] >> 8, count - index - 1
        high[label] -= 1
        gain += growth[low[label]] - growth[high[label]] - growth[index] + growth[left]
        low[label] += 1
        if gain > best and min(index + 1, left) >= MIN_LEAF:
            here, following = int(ranked[index] & 255), int(ranked[index + 1] & 255)
            if here != following:
                best, threshold = gain, (here + following - 1) // 2
    return best, threshold
