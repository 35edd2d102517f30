"""The order of cuts: inner loops before those round them, with short travel."""

import numpy as np

from einkpipe.cutting.curves import Curves
from einkpipe.cutting.rings import Indices, Points, least_in_groups, starts_of

_HILBERT_BITS = 10


def in_cutting_order(curves: Curves, depth: Indices) -> Curves:
    """The deepest loops first. `depth` counts the loops that surround each."""
    nodes = curves.controls[:, 0]
    sums = np.add.reduceat(nodes, starts_of(curves.counts))
    centres = np.asarray(sums / curves.counts, np.complex128)
    # Levels run in alternate directions, so that each begins where the last one ended.
    place = _hilbert_places(centres) * np.where((depth.max() - depth) % 2, -1, 1)
    order = np.lexsort((place, -depth))
    curves, entries = curves.take(order), centres[order]

    # A loop ends where it began, so begin it at the node nearest its two neighbours in the order.
    nodes, starts = curves.controls[:, 0], starts_of(curves.counts)
    for half in (0, 1) * 3:
        route = np.concatenate([[0], entries, entries[-1:]])
        before, after = np.repeat(route[:-2], curves.counts), np.repeat(route[2:], curves.counts)
        best = least_in_groups(np.abs(nodes - before) + np.abs(nodes - after), curves.counts)
        entries[half::2] = nodes[best[half::2]]
    first = least_in_groups(np.abs(nodes - np.repeat(entries, curves.counts)), curves.counts)
    return curves.take(np.arange(len(order)), first - starts)


def travel(curves: Curves) -> float:
    """The distance moved between cuts, from the top left corner."""
    return float(np.abs(np.diff(curves.controls[starts_of(curves.counts), 0], prepend=0)).sum())


def _hilbert_places(points: Points) -> Indices:
    """How far along a Hilbert curve each point lies: near places are near on the sheet."""
    side = 2**_HILBERT_BITS
    scaled = points * (side - 1) / max(points.real.max(), points.imag.max())
    x, y = scaled.real.astype(np.intp), scaled.imag.astype(np.intp)
    place = np.zeros(len(points), np.intp)
    for bit in reversed(range(_HILBERT_BITS)):
        right, low = (x >> bit) & 1, (y >> bit) & 1
        place += ((3 * right) ^ low) << (2 * bit)
        flip = (low == 0) & (right == 1)
        x, y = np.where(flip, side - 1 - x, x), np.where(flip, side - 1 - y, y)
        x, y = np.where(low, x, y), np.where(low, y, x)
    return place
