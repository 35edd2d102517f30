"""Evenly spaced lines that follow a field of directions. Lengths here are in pitches.

Lines are grown from seeds beside earlier lines, after Jobard and Lefer (1997), then eased
sideways until the gaps on their two sides agree.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from einkpipe.cutting.rings import Floats, Indices, Points, dot, spread, starts_of, unit

CELLS = 6  # of the direction field and the maps of taken ground, to a pitch
STEP = 0.5
WIDEST_GAP = 1.9
_CROWDED = 0.6  # a line ends when it comes this near another
_VACANT = 0.86  # a line may begin this far from all others
_SHARPEST_TURN = np.cos(0.42)  # in one step
_MOST_TURN = 2.5  # radians each way from the seed, so that a line cannot meet itself
_FEWEST_STEPS = 4
_EASINGS = 8


@dataclass(frozen=True, eq=False)
class Lines:
    """Open polylines, laid end to end in one array."""

    points: Points
    counts: Indices

    @cached_property
    def owner(self) -> Indices:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def neighbours(self) -> tuple[Indices, Indices]:
        """The point before and the point after each; an end is its own neighbour."""
        index, first = np.arange(len(self.points)), starts_of(self.counts)[self.owner]
        last = first + self.counts[self.owner] - 1
        return np.maximum(index - 1, first), np.minimum(index + 1, last)

    @cached_property
    def normals(self) -> Points:
        before, after = self.neighbours
        return 1j * unit(self.points[after] - self.points[before])

    def smoothed(self, values: Floats, passes: int) -> Floats:
        before, after = self.neighbours
        for _ in range(passes):
            values = (values + values[before] + values[after]) * (1 / 3)
        return values

    def faired(self, passes: int) -> "Lines":
        """With kinks smoothed away and the ends where they were."""
        before, after = self.neighbours
        own, points = np.arange(len(self.points)), self.points
        is_end = (before == own) | (after == own)
        before, after = np.where(is_end, own, before), np.where(is_end, own, after)
        for _ in range(passes):
            points = (2 * points + points[before] + points[after]) * 0.25
        return Lines(points, self.counts)

    def halved(self) -> "Lines":
        """With a point added between every two."""
        line, place = spread(2 * self.counts - 1)
        first = starts_of(self.counts)[line]
        points = (self.points[first + place // 2] + self.points[first + (place + 1) // 2]) / 2
        return Lines(points, 2 * self.counts - 1).faired(1)

    def gaps(self) -> Floats:
        """How far the next line lies from each point: along its normal, then against it."""
        pad, cells = WIDEST_GAP + 1, 3
        low = complex(self.points.real.min() - pad, self.points.imag.min() - pad)
        spots = (self.points - low) * cells
        columns, rows = (int(side.max() + pad * cells) + 2 for side in (spots.real, spots.imag))

        def cell(at: Points) -> Indices:
            return at.imag.astype(np.intp) * columns + at.real.astype(np.intp)

        # Each point marks a block of cells, so that a probe cannot slip through a line.
        marks, own = np.full(rows * columns, -1, np.int32), np.arange(len(spots))
        for corner in (0, 1, columns, columns + 1):
            marks[cell(spots - (0.5 + 0.5j)) + corner] = own
        gaps = np.full((2, len(spots)), WIDEST_GAP)
        for gap, normals in zip(gaps, (self.normals, -self.normals), strict=True):
            seeking = own
            for reach in np.arange(0.5, WIDEST_GAP, 0.3):
                met = marks[cell(spots[seeking] + normals[seeking] * (reach * cells))]
                found = (met >= 0) & (self.owner[met] != self.owner[seeking])
                at, offset = seeking[found], self.points[met[found]] - self.points[seeking[found]]
                gap[at] = np.clip(dot(offset, normals[at]), 0.3, WIDEST_GAP)
                seeking = seeking[~found]
        return gaps


def flow_lines(directions: Points, pull: Callable[[Points], Points]) -> Lines:
    """Cover a grid of unit vectors, whose signs do not matter, with lines a pitch apart.

    `pull` gives, for any points, a further shift that they would like in each easing.
    """
    grower = _Grower(directions)
    grower.grow_from(complex(grower.columns, grower.rows) / 2)
    for y, x in (np.argwhere(~grower.taken[::3, ::3]) * 3).tolist():
        grower.grow_from(complex(x + 0.5, y + 0.5))
    counts = np.array([len(line) for line in grower.lines])
    lines = Lines(np.concatenate(grower.lines) / CELLS, counts).faired(2)
    for _ in range(_EASINGS):
        left, right = np.minimum(lines.gaps(), 1.5)
        shift = lines.smoothed(0.3 * (left - right), 14) + lines.smoothed(
            dot(pull(lines.points), lines.normals), 5
        )
        lines = Lines(lines.points + shift * lines.normals, counts)
    return lines.faired(2)


class _Grower:
    """Works in cells. Following a line is one step after another, so it uses plain lists."""

    def __init__(self, directions: Points) -> None:
        self.rows, self.columns = directions.shape
        self.directions: list[complex] = directions.ravel().tolist()
        self.lines: list[Points] = []
        # The rim counts as crowded, so that no step or stamp reaches outside the grid.
        rim = np.pad(
            np.zeros((self.rows - 2 * CELLS, self.columns - 2 * CELLS), bool),
            CELLS,
            constant_values=True,
        )
        self.taken = rim.copy()
        self.crowded = bytearray(rim.tobytes())
        y, x = np.mgrid[-CELLS : CELLS + 1, -CELLS : CELLS + 1]
        self.stamps = [
            (ground, (y * self.columns + x)[np.hypot(x, y) <= radius * CELLS])
            for ground, radius in (
                (np.frombuffer(self.crowded, bool), _CROWDED),
                (self.taken.ravel(), _VACANT),
            )
        ]

    def grow_from(self, seed: complex) -> None:
        """Grow a line here if there is room, then lines beside it, and so on."""
        waiting, taken = deque([[seed]]), self.taken.ravel().data
        while waiting:
            for seed in waiting.popleft():
                if taken[int(seed.imag) * self.columns + int(seed.real)]:
                    continue
                heading = self.directions[int(seed.imag) * self.columns + int(seed.real)]
                line = [*self._follow(seed, -heading)[::-1], seed, *self._follow(seed, heading)]
                if len(line) > _FEWEST_STEPS:
                    waiting.append(self._keep(np.array(line)))

    def _keep(self, line: Points) -> list[complex]:
        """Mark a line's ground, and return the seeds beside it, from its middle outwards."""
        self.lines.append(line)
        cells = line.imag.astype(np.intp) * self.columns + line.real.astype(np.intp)
        for ground, disc in self.stamps:
            ground[cells[:, None] + disc] = True
        beside = 1j * unit(line[2:] - line[:-2]) * CELLS
        seeds = np.stack([line[1:-1] + beside, line[1:-1] - beside], axis=1)
        outwards = np.argsort(np.abs(np.arange(len(seeds)) - len(seeds) / 2), kind="stable")
        found: list[complex] = seeds[outwards].ravel().tolist()
        return found

    def _follow(self, at: complex, heading: complex) -> list[complex]:
        directions, crowded, columns = self.directions, self.crowded, self.columns
        step, turned, points = STEP * CELLS, 0.0, []
        while abs(turned) < _MOST_TURN:
            middle = at + heading * (step / 2)
            onward = directions[int(middle.imag) * columns + int(middle.real)]
            turn = onward / heading
            if turn.real < 0:
                onward, turn = -onward, -turn
            at += onward * step
            if turn.real < _SHARPEST_TURN or crowded[int(at.imag) * columns + int(at.real)]:
                break
            points.append(at)
            heading, turned = onward, turned + turn.imag
        return points
