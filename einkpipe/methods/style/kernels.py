"""The loops of texture synthesis. They share a file because numba's cache watches only one.

The example and the canvas are arrays of (row, 2 * column): base and texture take turns along a
row, so that one run of memory holds both. A place is the (top, left) of a patch in the example.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from einkpipe.methods.style.index import NEIGHBOURS, Index
from einkpipe.methods.style.planes import Plane

Places = NDArray[np.int32]

_APART_PENALTY = 0.25  # on the cost of a candidate that lies near none from the other set
_MOST_CONTINUATIONS = 6
_FAR, _NEGLIGIBLE = 1e30, 1e-6


@njit(cache=True, fastmath=True, nogil=True)
def choose_places(
    example: Plane,
    canvas: Plane,
    parents: Places,
    weights: Plane,
    feather: Plane,
    axes: Plane,
    by_appearance: Index,
    by_neighbourhood: Index,
    luck: NDArray[np.float32],
) -> Places:
    """Choose a patch for each site of a half-overlapping grid, and paint it on the canvas.

    Sites go in reading order, so the texture above and to the left of a site is its causal
    neighbourhood. The rest of its texture is from the coarser level, whose choices are `parents`.
    `luck` holds random factors of 1 or more, which settle close calls.
    """
    size = len(weights)
    step = size // 2
    coarsest = parents.size == 0
    rows, columns = len(canvas) // step - 1, canvas.shape[1] // size - 1
    places = np.zeros((rows, columns, 2), np.int32)
    candidates = np.empty((_MOST_CONTINUATIONS + 2 * NEIGHBOURS, 2), np.int32)
    key = np.empty(2 * (axes.shape[1] + 1), np.float32)
    patch = np.empty((2, size * size), np.float32)
    wanted, known, cover = np.empty_like(weights), weights.copy(), feather.copy()
    for row in range(rows):
        for column in range(columns):
            top, left = row * step, column * step
            if coarsest and column < 2:
                _mask_unpainted(weights, feather, row > 0, column > 0, known, cover)
            _read_patch(canvas, top, left, size, patch)
            _describe(patch, axes, key)
            _search(by_appearance, key, candidates, 0)
            _search(by_neighbourhood, key, candidates, NEIGHBOURS)
            count = _add_continuations(example, places, parents, row, column, size, candidates)
            for y in range(size):
                for x in range(2 * size):
                    wanted[y, x] = canvas[np.uint64(top + y), np.uint64(2 * left + x)]
            energy, lowest = _texture_energy(wanted, 0, 0, known), _FAR
            for choice in range(count - 1, -1, -1):  # likely winners first, to cut off the rest
                y, x = candidates[choice, 0], candidates[choice, 1]
                cost = _distance(example, y, x, wanted, known, lowest) + _NEGLIGIBLE
                if cost < lowest:
                    # Blank paper differs little from anything, and would slowly take over.
                    cost += max(energy - _texture_energy(example, y, x, known), 0.0)
                    cost *= luck[(row * 7919 + column * 104729 + choice) % len(luck)]
                    cost *= 1 + _APART_PENALTY * _apartness(candidates, choice, count, size)
                if cost < lowest:
                    lowest = cost
                    places[row, column, 0], places[row, column, 1] = y, x
            y, x = places[row, column, 0], places[row, column, 1]
            _paint(example, y, x, canvas, top, left, cover)
    return places


@njit(cache=True, fastmath=True, nogil=True)
def describe_all(example: Plane, places: Places, size: int, axes: Plane) -> Plane:
    """The key of the patch at each place."""
    keys = np.empty((len(places), 2 * (axes.shape[1] + 1)), np.float32)
    patch = np.empty((2, size * size), np.float32)
    for number in range(len(places)):
        _read_patch(example, places[number, 0], places[number, 1], size, patch)
        _describe(patch, axes, keys[number])
    return keys


@njit(cache=True, fastmath=True, nogil=True)
def assemble(layer: Plane, places: Places, window: Plane) -> Plane:
    """Blend the chosen patches of one layer of the example into a picture."""
    size = len(window)
    step = size // 2
    shape = ((places.shape[0] + 1) * step, (places.shape[1] + 1) * step)
    total, weight = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for row in range(places.shape[0]):
        for column in range(places.shape[1]):
            top, left = places[row, column, 0], places[row, column, 1]
            for y in range(size):
                for x in range(size):
                    here = np.uint64(row * step + y), np.uint64(column * step + x)
                    total[here] += window[y, x] * layer[np.uint64(top + y), np.uint64(left + x)]
                    weight[here] += window[y, x]
    total /= weight
    return total


@njit(inline="always")
def _read_patch(source: Plane, top: int, left: int, size: int, patch: Plane) -> None:
    for y in range(size):
        for x in range(size):
            row, column = np.uint64(top + y), np.uint64(2 * (left + x))
            patch[0, np.uint64(y * size + x)] = source[row, column]
            patch[1, np.uint64(y * size + x)] = source[row, column + np.uint64(1)]


@njit(inline="always")
def _describe(patch: Plane, axes: Plane, key: Plane) -> None:
    """For base and then texture: the spread, and the projections on `axes`, the mean's first."""
    parts = axes.shape[1]
    for channel in range(2):
        start = channel * (parts + 1)
        for part in range(parts):
            total = np.float32(0)
            for pixel in range(patch.shape[1]):
                total += axes[channel, part, pixel] * patch[channel, pixel]
            key[start + 1 + part] = total
        squares = np.float32(0)  # over the pixels that the mean covers
        for pixel in range(patch.shape[1]):
            squares += axes[channel, 0, pixel] * patch[channel, pixel] * patch[channel, pixel]
        variance = squares / axes[channel, 0, 0] - key[start + 1] * key[start + 1]
        key[start] = np.sqrt(max(variance, np.float32(0)))


@njit(inline="always")
def _search(index: Index, key: Plane, candidates: Places, start: int) -> None:
    node = 1
    while node < len(index.split):
        node = 2 * node + int(key[index.key[node]] > index.split[node])
    for member in range(NEIGHBOURS):
        candidates[start + member, 0] = index.cells[node - len(index.split), member, 0]
        candidates[start + member, 1] = index.cells[node - len(index.split), member, 1]


@njit(inline="always")
def _add_continuations(
    example: Plane,
    places: Places,
    parents: Places,
    row: int,
    column: int,
    size: int,
    candidates: Places,
) -> int:
    """Append the places that carry on the strokes of earlier patches. Returns the new count."""
    step, first = size // 2, 2 * NEIGHBOURS
    count = first
    for source in range(_MOST_CONTINUATIONS):
        if source < 2:  # the site to the left, and the one above
            above, before = row - source, column - 1 + source
            if above < 0 or before < 0:
                continue
            y = places[above, before, 0] + source * step
            x = places[above, before, 1] + (1 - source) * step
        elif parents.size:  # the coarser patches that hold this one
            above = min(max(row - source % 2, 0) // 2, parents.shape[0] - 1)
            before = min(max(column - source // 4, 0) // 2, parents.shape[1] - 1)
            y = parents[above, before, 0] + (row - 2 * above) * step
            x = parents[above, before, 1] + (column - 2 * before) * step
        else:
            break
        wanted = y + size <= len(example) and x + size <= example.shape[1] // 2
        for earlier in range(first, count):
            wanted &= candidates[earlier, 0] != y or candidates[earlier, 1] != x
        if wanted:
            candidates[count, 0], candidates[count, 1] = y, x
            count += 1
    return count


@njit(inline="always")
def _apartness(candidates: Places, choice: int, count: int, size: int) -> float:
    """The join by position: 0 on a continuation or a member of the other set, rising to 1."""
    reach = nearest = 2 * size
    other = NEIGHBOURS if choice < NEIGHBOURS else 0
    for member in range(count - NEIGHBOURS):
        partner = other + member if member < NEIGHBOURS else NEIGHBOURS + member
        down = abs(candidates[partner, 0] - candidates[choice, 0])
        across = abs(candidates[partner, 1] - candidates[choice, 1])
        nearest = min(nearest, down + across)
    return nearest / reach


@njit(inline="always")
def _distance(
    example: Plane, y: int, x: int, wanted: Plane, weights: Plane, enough: float
) -> float:
    """The weighted squared difference, given up once it passes `enough`."""
    total = np.float32(0)
    for row in range(0, len(weights), _row_step(weights)):
        for column in range(weights.shape[1]):
            gap = example[np.uint64(y + row), np.uint64(2 * x + column)] - wanted[row, column]
            total += weights[row, column] * gap * gap
        if total > enough:
            break
    return float(total)


@njit(inline="always")
def _texture_energy(source: Plane, y: int, x: int, weights: Plane) -> float:
    total = np.float32(0)
    for row in range(0, len(weights), _row_step(weights)):
        for column in range(weights.shape[1]):
            value = source[np.uint64(y + row), np.uint64(2 * x + column)]
            total += weights[row, column] * value * value * np.float32(column & 1)
    return float(total)


@njit(inline="always")
def _row_step(weights: Plane) -> int:
    """A sample of a large patch's rows tells as much as all. Odd steps do not beat with a grid."""
    return len(weights) // 16 | 1


@njit(inline="always")
def _paint(
    example: Plane, y: int, x: int, canvas: Plane, top: int, left: int, cover: Plane
) -> None:
    for row in range(len(cover)):
        for column in range(len(cover)):
            here = np.uint64(top + row), np.uint64(2 * (left + column) + 1)
            fresh = example[np.uint64(y + row), np.uint64(2 * (x + column) + 1)]
            canvas[here] += cover[row, column] * (fresh - canvas[here])


@njit(cache=True)
def _mask_unpainted(
    weights: Plane, feather: Plane, above: bool, beside: bool, known: Plane, cover: Plane
) -> None:
    """Where the canvas is still bare, its texture does not count and is wholly replaced."""
    step = len(weights) // 2
    for row in range(2 * step):
        for column in range(2 * step):
            painted = (above and row < step) or (beside and column < step)
            known[row, 2 * column + 1] = weights[row, 2 * column + 1] if painted else 0
            cover[row, column] = feather[row, column] if painted else 1
