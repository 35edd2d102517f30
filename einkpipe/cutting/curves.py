"""Closed curves of lines and cubic Béziers, and fitting them to polylines.

The fit is least squares with splitting at the worst point, after Schneider (Graphics Gems, 1990).
Every span of every ring is fitted in the same array operations.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from einkpipe.cutting.rings import (
    Floats,
    Indices,
    Mask,
    Points,
    Rings,
    Shapes,
    cross,
    dot,
    least_in_groups,
    spread,
    starts_of,
    unit,
)

CORNER_TURN = np.radians(38)
_NEEDLE_TURN = np.radians(140)
_REFITS = 1
_MOST_TURNING = 3.3  # radians: no cubic follows more, so longer spans are split untried
_HOPELESS = 8  # tolerances: refitting does not bring a span back from further off
_BATCH_POINTS = 16_000  # keeps the working arrays in the processor's cache


@dataclass(frozen=True, eq=False)
class Curves:
    controls: Points  # (segments, 4): start, two handles, end
    straight: Mask  # segments that are lines
    counts: Indices  # segments in each loop

    @classmethod
    def polylines(cls, rings: Rings) -> "Curves":
        controls = lines_between(rings.points, rings.points[rings.following])
        return cls(controls, np.ones(len(controls), bool), rings.counts)

    def __add__(self, other: "Curves") -> "Curves":
        return Curves(
            np.concatenate([self.controls, other.controls]),
            np.concatenate([self.straight, other.straight]),
            np.concatenate([self.counts, other.counts]),
        )

    def take(self, loops: Indices, first: Indices | None = None) -> "Curves":
        """These loops in this order, each begun at its `first` segment."""
        counts = self.counts[loops]
        loop, place = spread(counts)
        if first is not None:
            place = (place + first[loop]) % counts[loop]
        index = starts_of(self.counts)[loops][loop] + place
        return Curves(self.controls[index], self.straight[index], counts)

    def flattened(self, error: float) -> Rings:
        bend = np.abs(np.diff(self.controls, 2)).max(axis=1)
        steps = np.where(self.straight, 1, 2 + np.sqrt(0.75 * bend / error)).astype(np.intp)
        segment, place = spread(steps)
        t = place / steps[segment]
        a, b, c, d = self.controls.T
        cubic, square, linear = d - a + 3 * (b - c), 3 * (a - 2 * b + c), 3 * (b - a)
        points = ((cubic[segment] * t + square[segment]) * t + linear[segment]) * t + a[segment]
        return Rings(points, np.add.reduceat(steps, starts_of(self.counts)))


def fit_outlines(outlines: Shapes, tolerance: float) -> Curves:
    """Fit exact shapely rings, in which every sharp turn is a real corner."""
    distinct = shapely.remove_repeated_points(outlines, tolerance)
    rings = Rings.of(shapely.segmentize(distinct, 22 * tolerance))
    before, after = rings.edges[rings.preceding], rings.edges
    tangents = unit(unit(before) * np.abs(after) + unit(after) * np.abs(before))
    turns = np.abs(rings.turns())
    # Two curves could cross just short of a needle's point, so it keeps its own last edges.
    needles = turns > _NEEDLE_TURN
    corners = (turns > CORNER_TURN) | needles[rings.preceding] | needles[rings.following]
    return fit(rings, corners, tangents, tolerance)


def fit(rings: Rings, corners: Mask, tangents: Points, tolerance: float) -> Curves:
    """Curves within `tolerance` of every point, that keep `tangents` except at `corners`."""
    # Open each ring at its first corner, and repeat that point at the end.
    first = least_in_groups(np.where(corners, 0.0, 1.0), rings.counts)
    ring, place = spread(rings.counts + 1)
    source = rings.ahead(first[ring], place)
    points, tangents = rings.points[source], np.where(corners, 0, tangents)[source]
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(points)))])

    size = rings.counts[ring]
    needs_halving = (np.add.reduceat(corners, rings.starts) < 2)[ring] & (place == size // 2)
    is_break = corners[source] | needs_halving | (place == 0) | (place == size)
    breaks = np.flatnonzero(is_break | _turning_breaks(tangents, is_break))
    same_ring = ring[breaks[1:]] == ring[breaks[:-1]]
    begin, end = breaks[:-1][same_ring], breaks[1:][same_ring]

    done = []
    while len(begin):
        batches = np.flatnonzero(np.diff(np.cumsum(end - begin) // _BATCH_POINTS)) + 1
        fitted = [
            _fit_spans(points, tangents, along, *batch, tolerance)
            for batch in zip(np.split(begin, batches), np.split(end, batches), strict=True)
        ]
        controls, straight, split = map(np.concatenate, zip(*fitted, strict=True))
        good = split < 0
        done.append((begin[good], controls[good], straight[good]))
        begin, end = np.append(begin[~good], split[~good]), np.append(split[~good], end[~good])

    begin, controls, straight = map(np.concatenate, zip(*done, strict=True))
    order = np.argsort(begin)
    counts = np.bincount(ring[begin])
    # Two lines, there and back, would enclose nothing.
    straight &= (counts > 2)[ring[begin]] | (np.bincount(ring[begin], ~straight) > 0)[ring[begin]]
    controls[straight] = lines_between(controls[straight, 0], controls[straight, 3])
    return Curves(controls[order], straight[order], counts)


def _turning_breaks(tangents: Points, is_break: Mask) -> Mask:
    """Points that divide each span into equal shares of its turning, none too large."""
    turns = np.abs(np.angle(tangents[1:] * tangents[:-1].conj())) * ~(is_break[1:] | is_break[:-1])
    turned = np.concatenate([[0], np.cumsum(turns)])
    breaks = np.flatnonzero(is_break)
    totals = np.diff(turned[breaks])
    parts = (totals / _MOST_TURNING).astype(np.intp) + 1
    span, place = spread(parts - 1)
    marks = np.zeros(len(tangents), bool)
    marks[turned.searchsorted(turned[breaks][span] + (place + 1) * (totals / parts)[span])] = True
    return marks


def lines_between(start: Points, end: Points) -> Points:
    return np.stack([start, (2 * start + end) / 3, (start + 2 * end) / 3, end], axis=1)


def _fit_spans(
    points: Points, tangents: Points, along: Floats, begin: Indices, end: Indices, tolerance: float
) -> tuple[Points, Mask, Indices]:
    """Each span's controls, whether it is a line, and where to split it (-1 if it fits)."""
    counts = end - begin
    span, place = spread(counts)
    index = begin[span] + place
    chord, length = points[end] - points[begin], along[end] - along[begin]
    offsets = points[index] - points[begin][span]
    t = (along[index] - along[begin][span]) / length[span]
    leaving, arriving, heading = tangents[begin], -tangents[end], unit(chord)

    sag = np.maximum.reduceat(np.abs(cross(offsets, heading[span])), starts_of(counts))
    kink = np.maximum(np.abs(cross(leaving, heading)), np.abs(cross(arriving, heading)))
    straight = (counts == 1) | ((sag < tolerance) & (kink < 0.05) & (length < 1.2 * np.abs(chord)))

    handles = np.stack([chord / 3, -chord / 3], axis=1)
    split = np.full(len(begin), -1)
    live, keep = np.arange(len(begin)), ~straight
    for _ in range(_REFITS + 1):
        if not keep.any():
            break
        kept = keep.repeat(counts[live])
        live, offsets, t = live[keep], offsets[kept], t[kept]
        sizes = counts[live]
        handles[live] = _handles(
            offsets, t, sizes, chord[live], length[live], leaving[live], arriving[live]
        )
        t, errors = _project(offsets, t, sizes, chord[live], handles[live])
        worst = least_in_groups(-errors, sizes)
        # A split near an end gains little, and leaves a stub.
        margin = np.maximum(sizes // 4, 1)
        where = begin[live] + np.clip(worst - starts_of(sizes), margin, sizes - margin)
        missed = errors[worst] > tolerance
        split[live] = np.where(missed, where, -1)
        keep = missed & (errors[worst] < _HOPELESS * tolerance)

    ends = points[begin], points[end]
    controls = np.stack([ends[0], ends[0] + handles[:, 0], ends[1] + handles[:, 1], ends[1]], 1)
    return controls, straight, split


def _handles(
    offsets: Points,
    t: Floats,
    counts: Indices,
    chord: Points,
    length: Floats,
    leaving: Points,
    arriving: Points,
) -> Points:
    """Least-squares handles, each from its own end. An end whose tangent is 0 is free."""
    starts, rest = starts_of(counts), 1 - t
    hump = 3 * t * rest
    first, second = hump * rest, hump * t
    residue = offsets - chord.repeat(counts) * (second + t * t * t)
    ridge = 1e-3  # leans towards a straight line where there are too few points to tell
    s11 = np.add.reduceat(first * first, starts) + ridge
    s22 = np.add.reduceat(second * second, starts) + ridge
    s12 = np.add.reduceat(first * second, starts)
    r1 = np.add.reduceat(first * residue, starts) + ridge * chord / 3
    r2 = np.add.reduceat(second * residue, starts) - ridge * chord / 3

    leaving = np.where(leaving == 0, unit(s22 * r1 - s12 * r2), leaving)
    arriving = np.where(arriving == 0, unit(s11 * r2 - s12 * r1), arriving)
    s12, x1, x2 = s12 * dot(leaving, arriving), dot(r1, leaving), dot(r2, arriving)
    reach = np.array([s22 * x1 - s12 * x2, s11 * x2 - s12 * x1]) / (s11 * s22 - s12 * s12)
    handles: Points = reach.clip(0.05 * length, 0.8 * length) * np.array([leaving, arriving])
    return handles.T


def _project(
    offsets: Points, t: Floats, counts: Indices, chord: Points, handles: Points
) -> tuple[Floats, Floats]:
    """Slide each parameter towards the curve's nearest point; also the distance that is left."""
    b, c = handles[:, 0], chord + handles[:, 1]
    cubic, square, linear = (
        term.repeat(counts) for term in (chord + 3 * (b - c), 3 * (c - 2 * b), 3 * b)
    )
    leading = cubic * t
    miss = ((leading + square) * t + linear) * t - offsets
    velocity = (3 * leading + 2 * square) * t + linear
    t = np.clip(t - dot(miss, velocity) / (dot(velocity, velocity) + 1e-12), 0, 1)
    return t, np.abs(((cubic * t + square) * t + linear) * t - offsets)
