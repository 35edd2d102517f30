"""Telling the paper of a page from the highlights of a photograph, one 8x8 cell at a time.

Paper is a light ground that is exactly flat, or that is pure white under JPEG's noise. A highlight
may be as flat, but it is small, or fades into its surroundings through cells of soft tone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from einkpipe.picture.windows import CELL, per_cell, per_pixel, spread, total

Bytes = NDArray[np.uint8]

DARKEST_PAPER = 128
PALE = 190
WHITE = 253
REACH = 3  # cells that paper reaches under the marks on it
AROUND = 3  # cells each way that vouch for a piece of paper, or speak against it
LEAST_WHITE = 16  # of those cells
WIDER = 5  # cells each way within which a photograph must not surround it
MOST_PHOTOGRAPHIC = 34  # of those cells


class Paper(NamedTuple):
    """For each cell, the lightness of the papers within reach, or 0 where there is none."""

    darkest: Bytes
    lightest: Bytes


def find_paper(lightness: Bytes, top: Bytes, low: Bytes) -> Paper | None:
    """`top` and `low` are each cell's extremes."""
    is_light, is_white = top >= DARKEST_PAPER, top >= WHITE
    at_top = per_cell(lightness == per_pixel(top), np.add)
    plateau = is_light & (at_top >= CELL**2 // 2)
    white = is_white & (at_top >= 8)
    if not plateau.any() and np.count_nonzero(white) < LEAST_WHITE:
        return None
    white &= total(per_cell(lightness >= WHITE - 2, np.add) // 4, 1) >= 48  # a third of the pixels
    white &= total(white, AROUND) >= LEAST_WHITE

    # Any other ground must keep one level over two cells each way.
    plateau &= ~is_white
    rows = plateau[:-1] & plateau[1:] & (top[:-1] == top[1:])
    flat = np.zeros_like(white)
    flat[:-1, :-1] = rows[:, :-1] & rows[:, 1:] & (top[:-1, :-1] == top[:-1, 1:])
    if not (white.any() or flat.any()):
        return None

    extent = top - low
    faint = np.where(is_white, (extent > 2) & (at_top < 8), (extent > 0) & (extent <= 8))
    soft = is_light & (extent <= 64) & (faint | (~is_white & (at_top < 8)))
    white &= total(soft & (top >= PALE), AROUND) < 3
    flat &= (total(soft, AROUND) < 3) & (total(flat, AROUND) >= 3)
    photographic = ~is_white & (low > 255 - WHITE) & (extent > 2) & (at_top < 16)
    seeds = (white | flat) & (total(photographic, WIDER) < MOST_PHOTOGRAPHIC)
    if not seeds.any():
        return None
    # In negated bytes the darkest is the highest, and 0 stays 0.
    return Paper(-spread(-top * seeds, REACH), spread(top * seeds, REACH))
