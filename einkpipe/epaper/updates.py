"""Choosing between a full refresh, a partial one, waiting, and doing nothing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from einkpipe.epaper.packing import Levels
from einkpipe.profiles.panel import Panel

# Little has changed if the changes fit in this share of the panel, or are this few.
SMALL_REGION = 1 / 2
FEW_PIXELS = 1 / 100


class Region(NamedTuple):
    """Right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    def of(self, levels: Levels) -> Levels:
        return levels[self.top : self.bottom, self.left : self.right]


def whole(levels: Levels) -> Region:
    return Region(0, 0, levels.shape[1], levels.shape[0])


@dataclass(frozen=True, eq=False)
class Update:
    """What to put on a panel, in the controller's own rows and columns."""

    levels: Levels
    level_count: int
    region: Region
    previous: Levels | None = None  # what the glass shows, for a partial refresh
    warm: bool = False  # the controller's memory still holds `previous`


def changed_region(previous: Levels, levels: Levels, panel: Panel) -> Region | None:
    """The box to refresh, on the controller's column grid; None if a full refresh is due."""
    if panel.controller == "it8951":
        grid = 32  # the 6 inch firmwares need this; the others need 4
    elif panel.partial:
        grid = 8
    else:
        return None
    changed = previous != levels
    rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0))
    if not rows.size:
        return None
    left, right = int(columns[0]) // grid * grid, (int(columns[-1]) // grid + 1) * grid
    region = Region(left, int(rows[0]), min(right, levels.shape[1]), int(rows[-1]) + 1)
    is_small = region.of(levels).size <= levels.size * SMALL_REGION
    return region if is_small or np.count_nonzero(changed) <= levels.size * FEW_PIXELS else None
