"""Telling the paper of a page from the highlights of a photograph, one 8x8 cell at a time.

Paper is a light ground that is exactly flat, or that is pure white under JPEG's noise. A highlight
may be as flat, but it is small, or fades into its surroundings through cells of soft tone.
"""

from typing import NamedTuple

import numpy as np

from einkpipe.picture.windows import CELL, Bytes, Mask, per_cell, per_pixel, spread, total

DARKEST_PAPER = 100
PALE = 190
WHITE = 253
CLEAN = 248  # paper this light is meant to be white
DIRTY = 242  # how far the colours nearby darken a JPEG's white
PARAGRAPH = 5  # cells
REACH = 3  # cells that paper reaches under the marks on it
AROUND = 3  # cells each way that vouch for a piece of paper, or speak against it
LEAST_WHITE = 16  # of those cells
WIDER = 5  # cells each way within which a photograph must not surround it
MOST_PHOTOGRAPHIC = 34  # of those cells
SHOULDER = 246  # soft tone this light is a highlight on its way to white
WIDEST = 10  # cells each way in which to look for it
MOST_SHOULDER = 12  # of those cells


class Paper(NamedTuple):
    """For each cell, the lightness of the papers within reach, or 0 where there is none."""

    darkest: Bytes
    lightest: Bytes
    is_page: Mask  # bare paper or close to a mark, and so not a gradient
    needs_work: Mask
    is_stained: Mask  # near enough to a mark for JPEG to have spread its colour

    def within(self, cells: tuple[slice, slice]) -> "Paper":
        return Paper._make(part[cells] for part in self)


def find_paper(lightness: Bytes, top: Bytes, low: Bytes) -> Paper | None:
    """`top` and `low` are each cell's extremes."""
    is_light, is_white = top >= DARKEST_PAPER, top >= WHITE
    at_top = per_cell(lightness == per_pixel(top), np.add)
    plateau = is_light & (at_top >= CELL**2 // 2)
    white = is_white & ((at_top >= 8) | (low >= DIRTY))
    if not plateau.any() and np.count_nonzero(white) < LEAST_WHITE:
        return None
    nearly_white = per_cell(lightness >= WHITE - 2, np.add)
    white &= total(nearly_white // 4, 1) >= 48  # a third of the pixels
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
    is_dirt = (low >= DIRTY) & spread(extent > 48, 1)
    soft = is_light & ~is_dirt & (extent <= 64) & (faint | (~is_white & (at_top < 8)))
    soft &= at_top % CELL > 0  # a card's drop shadow is soft too, but comes in whole rows
    white &= total(soft & (top >= PALE), AROUND) < 3
    white &= total((soft & (top >= SHOULDER)).astype(np.uint16), WIDEST) < MOST_SHOULDER
    flat &= (total(soft, AROUND) < 3) & (total(flat, AROUND) >= 3)
    is_print = (nearly_white >= 16) | (~is_white & (top >= DIRTY) & (extent >= 128))
    is_print |= (low == 0) & (top <= 32)  # inside a heavy stroke
    photographic = ~is_print & (extent > 2) & (at_top < 16)
    seeds = (white | flat) & (total(photographic, WIDER) < MOST_PHOTOGRAPHIC)
    if not seeds.any():
        return None
    tinted = _under_text(top * (seeds & flat), top, extent > 64)
    level = np.where(seeds & white, top, tinted)
    # In negated bytes the darkest is the highest, and 0 stays 0.
    darkest, lightest = -spread(-level, REACH), spread(level, REACH)
    is_page = (lightest > 0) & ((low >= WHITE) | (extent == 0) | spread(extent >= 14, 1))
    is_page &= (darkest < WHITE) | (total(photographic, 1) < 5) & (total(photographic, WIDER) < 64)
    is_uneven = (extent > 0) | ((low >= CLEAN) & (low < 255))
    return Paper(darkest, lightest, is_page, is_page & is_uneven, spread(extent >= 14, 2))


def _under_text(level: Bytes, top: Bytes, is_marked: Mask) -> Bytes:
    """Carry a tinted paper on through a paragraph, where ringing hides how flat it is."""
    for _ in range(PARAGRAPH if level.any() else 0):
        beside = spread(level, 1)
        level = level | beside * ((level == 0) & is_marked & (top >= beside) & (top - beside < 40))
    return level
