"""A field's zero contour, by marching squares.

Only the cells that the contour crosses are visited, which on line art is several times quicker
than a general contouring library.
"""

import numpy as np
from numpy.typing import NDArray

from einkpipe.cutting.rings import Indices, Rings, starts_of

_MARGIN = 3  # cells by which the field is continued, and then closed


def contours(field: NDArray[np.float32]) -> tuple[Rings, Indices]:
    """Rings round the positive cells, and the polygon of each: its outside, then its holes.

    Coordinates are in cells. A shape that touches the field's edge is closed outside it.
    """
    padded = np.pad(field, _MARGIN, "edge")
    padded[[0, -1]] = padded[:, [0, -1]] = -np.abs(padded[[0, -1]]).max() - 1
    columns, values = padded.shape[1], padded.ravel()
    inside = values > 0

    # A crossing lies between a sample and the next one across, or the next one down.
    across = np.flatnonzero(inside[:-1] != inside[1:])
    down = np.flatnonzero(inside[:-columns] != inside[columns:])
    sample = np.concatenate([across, down])
    is_down = np.arange(len(sample)) >= len(across)
    here, there = values[sample], values[sample + np.where(is_down, columns, 1)]
    y, x = np.divmod(sample, columns)
    points = x + 1j * y + here / (here - there) * np.where(is_down, 1j, 1)

    # Sides and corners of a square count clockwise from the top and the top left. The contour
    # enters by the side that leads from an inside corner to an outside one.
    entry = is_down + 2 * (here <= 0)
    square = sample - np.array([0, 1, columns, 0])[entry]
    corners = np.array([0, 1, columns + 1, columns] * 2)
    far, last = values[square + corners[entry + 2]], values[square + corners[entry + 3]]
    joins_far = (far > 0) & ((last > 0) | (here + there + far + last > 0))
    leaving = (entry + np.where(joins_far, 1, np.where(last > 0, 2, 3))) % 4
    sides = np.array([0, 1 + len(values), columns, len(values)])
    following = (sample + is_down * len(values)).searchsorted(square + sides[leaving])

    first, place = _ring_places(following)
    starts = np.flatnonzero(place == 0)
    # A ring's first crossing in reading order leaves the inside if it is a hole. The crossing
    # before that one is then on the same polygon: on its outside, or on an earlier hole.
    ring = (place == 0).cumsum()[first] - 1
    outside = np.where(here[starts] > 0, ring[starts - 1], ring[starts])
    while (outside[outside] != outside).any():
        outside = outside[outside]

    order, counts = outside.argsort(kind="stable"), np.bincount(ring)
    begins = np.empty_like(counts)
    begins[order] = starts_of(counts[order])
    ordered = np.empty_like(points)
    ordered[begins[ring] + place] = points - (_MARGIN - 0.5) * (1 + 1j)
    return Rings(ordered, counts[order]), np.unique(outside[order], return_inverse=True)[1]


def _ring_places(following: Indices) -> tuple[Indices, Indices]:
    """The lowest index on each crossing's ring, and the steps to it, by doubling the stride."""
    # Most doubling is done among a few marks: the crossings lower than both their neighbours.
    own = np.arange(len(following), dtype=np.int32)
    descends = following < own
    is_mark = np.zeros(len(own), bool)
    is_mark[following[descends]] = True
    is_mark &= ~descends
    to_mark, steps = np.where(is_mark, own, following.astype(np.int32)), (~is_mark).astype(np.int32)
    while (further := steps.take(to_mark)).any():
        steps += further
        to_mark = to_mark.take(to_mark)

    marks = np.flatnonzero(is_mark)
    to_mark = (is_mark.cumsum(dtype=np.int32) - 1).take(to_mark)
    ahead, stride = to_mark[following[marks]], steps[following[marks]] + 1
    best = marks.astype(np.int64) << 32  # the index, then the steps
    while ((onward := best[ahead] + stride) < best).any():
        best, stride, ahead = np.minimum(best, onward), stride + stride[ahead], ahead[ahead]
    return (best >> 32).take(to_mark), (best & 0xFFFFFFFF).take(to_mark) + steps
