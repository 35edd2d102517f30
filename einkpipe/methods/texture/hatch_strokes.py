"""From lines to gouge strokes: pointed slots whose width carries the tone. Lengths are in mm."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Floats, Indices, Mask, Points, Rings, Shapes, spread, starts_of
from einkpipe.cutting.shapes import NO_SHAPES, polygons_in
from einkpipe.methods.texture.hatch_flow import STEP, Lines
from einkpipe.methods.texture.hatch_tone import Plane, Tones, blur, sample

_ACROSS = (np.arange(5) + 0.5) / 5  # where the tone is read, from one side of a lane to the other
_TIP = 1 - np.cos(np.arange(4) * np.pi / 6)  # shares of an end's length: a quarter ellipse
_DASH_PITCHES = 2.6  # from one dash to the next, in tones too dark for the narrowest slot
_FAINTEST = 0.3  # of the narrowest slot: below this the material is left whole
_SHORTEST_PITCHES = 3.0  # the stroke of the choppiest hatch
_PROOFS = 5
_PROOF_CELLS = 3  # to a pitch
_PROOF_BLUR = 2.0  # cells: errors finer than this are the accents
_CORRECTION = 0.7  # the share of a proof's error that the next one makes up


@dataclass(frozen=True)
class Gouge:
    """What the material allows a stroke, as finished sizes."""

    pitch: float
    web: float
    narrowest: float
    longest: float

    @classmethod
    def within(cls, aims: Limits, pitch: float) -> "Gouge":
        longest = np.inf if aims.backed else aims.span - pitch
        return cls(pitch, 1.02 * aims.web - aims.kerf, 1.04 * (aims.hole + aims.kerf), longest)

    @property
    def step(self) -> float:
        return self.pitch * STEP / 2

    @property
    def most_open(self) -> float:
        return 1 - self.web / self.pitch


class _Strokes(NamedTuple):
    """Each stroke's middle line from tip to tip, laid end to end."""

    spine: Points
    half_widths: Points  # vectors from the spine to one side
    counts: Indices

    def openness(self, size: tuple[float, float], shape: tuple[int, int]) -> Plane:
        """The share of each cell of a grid that is open."""
        widths = np.abs(self.half_widths)
        areas = np.abs(np.diff(self.spine)) * (widths[1:] + widths[:-1])  # 0 from tip to tip
        middles, halves = ((v[1:] + v[:-1]) / 2 for v in (self.spine, self.half_widths))
        spots = np.concatenate([middles + halves / 2, middles - halves / 2])
        x, y = spots.real * (shape[1] / size[0]), spots.imag * (shape[0] / size[1])
        inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
        cells = (y.astype(np.intp) * shape[1] + x.astype(np.intp))[inside]
        opened = np.bincount(cells, np.tile(areas / 2, 2)[inside], shape[0] * shape[1])
        return (opened * len(opened) / (size[0] * size[1])).reshape(shape).astype(np.float32)

    def polygons(self) -> Shapes:
        if not len(self.counts):
            return NO_SHAPES
        steps = self.counts - 1
        stroke, place = spread(2 * steps)  # out along one side and back along the other
        outward = place < steps[stroke]
        at = starts_of(self.counts)[stroke] + np.where(outward, place, 2 * steps[stroke] - place)
        points = self.spine[at] + np.where(outward, 1, -1) * self.half_widths[at]
        shapes = np.asarray(shapely.polygons(Rings(points, 2 * steps).linear_rings()))
        folded = ~shapely.is_valid(shapes)
        return np.concatenate([shapes[~folded], polygons_in(shapely.buffer(shapes[folded], 0))])


def carve(
    lines: Lines, tones: Tones, chop: Plane, size: tuple[float, float], gouge: Gouge, seed: int
) -> Shapes:
    """Ties, dashes and the ends of lines all shift the tone, so proof the block and correct it."""
    lanes = _Lanes(lines, tones.accented, chop, size, gouge, seed)
    shape = tuple(max(round(mm / gouge.pitch * _PROOF_CELLS), 2) for mm in size[::-1])
    rows, columns = ((np.arange(n) + 0.5) * mm / n for n, mm in zip(shape, size[::-1], strict=True))
    aim = (
        sample(tones.plain, columns + 1j * rows[:, None], size).astype(np.float32)
        * 0.96
        * gouge.most_open
    )

    wanted = lanes.tones * gouge.most_open
    is_marked = lanes.tones > 0.02  # what is wholly dark stays uncut
    for _ in range(_PROOFS):
        proof = lanes.strokes(wanted).openness(size, (shape[0], shape[1]))
        error = sample(
            blur(aim - blur(proof, _PROOF_CELLS / 2), _PROOF_BLUR), lanes.lines.points, size
        )
        wanted = wanted + _CORRECTION * error * is_marked
    return lanes.strokes(wanted).polygons()


class _Lanes:
    """Each line owns a lane that reaches half way to its neighbours, less half a web."""

    def __init__(
        self,
        lines: Lines,
        tone: Plane,
        chop: Plane,
        size: tuple[float, float],
        gouge: Gouge,
        seed: int,
    ) -> None:
        high, low = (_eased(lines, gap) * gouge.pitch / 2 for gap in lines.gaps())
        self.lines = lines = Lines(lines.points * gouge.pitch, lines.counts)
        self.gouge, self.breadth, self.middle = gouge, high + low, (high - low) / 2
        self.along = np.concatenate([[0], np.cumsum(np.abs(np.diff(lines.points)))])

        across = self.breadth[:, None] * (_ACROSS - 0.5)
        spots = lines.points[:, None] + (self.middle[:, None] + across) * lines.normals[:, None]
        tones = sample(tone, spots, size)
        self.tones = lines.smoothed(tones.mean(axis=1), 1)
        # A slot leans to its lane's lighter side, which places an edge more finely than the pitch.
        self.lean = lines.smoothed(np.average(across, axis=1, weights=tones + 0.05), 3)

        random = np.random.default_rng(seed)
        phase = (
            self.along / (gouge.pitch * _DASH_PITCHES)
            + random.random(len(lines.counts))[lines.owner]
        )
        self.least_duty = _FAINTEST + np.abs(phase % 1 * 2 - 1) * (0.85 - _FAINTEST)
        chops_per_mm = sample(chop, lines.points, size) ** 2 / (_SHORTEST_PITCHES * gouge.pitch)
        self.ties = self._ties(1 / (1 / gouge.longest + chops_per_mm + 1e-6), random)

    def strokes(self, openness: Floats) -> _Strokes:
        """The strokes that open this share of each lane."""
        gouge, wanted = self.gouge, openness * self.breadth
        room = self.breadth - gouge.web
        width = np.minimum(np.maximum(wanted, gouge.narrowest), room)
        middle = self.middle + np.clip(self.lean, (width - room) / 2, (room - width) / 2)
        # Where the slot would be too narrow, cut the narrowest for only that share of the way.
        begin, end = self._spans(
            (wanted > self.least_duty * gouge.narrowest) & (room > 0.9 * gouge.narrowest)
        )

        # Points crowd towards each end, to round it, and are evenly spread between.
        length, tip = end - begin, len(_TIP) - 1
        steps = np.maximum(np.ceil(length / gouge.step), 3).astype(np.intp) + 2 * tip - 2
        noses = [
            np.minimum(_nose(np.interp(at, self.along, width), gouge), length / 2.5)
            for at in (begin, end)
        ]
        stroke, place = spread(steps + 1)
        first, last = _TIP[np.minimum(place, tip)], _TIP[np.minimum(steps[stroke] - place, tip)]
        body = np.clip((place - tip) / (steps[stroke] - 2 * tip), 0, 1)
        at = begin[stroke] + first * noses[0][stroke] + (1 - last) * noses[1][stroke]
        at += body * (length - noses[0] - noses[1])[stroke]
        fullness = np.sqrt(1 - (1 - np.minimum(first, last)) ** 2)
        normals = np.interp(at, self.along, self.lines.normals)
        spine = np.interp(at, self.along, self.lines.points + middle * self.lines.normals)
        return _Strokes(spine, normals * np.interp(at, self.along, width) * fullness / 2, steps + 1)

    def _ties(self, longest: Floats, random: np.random.Generator) -> Mask:
        """The points at which lines are broken to keep strokes short, where it is darkest."""
        is_tie = np.zeros(len(self.tones), bool)
        cost = self.tones + 0.25 * random.random(len(is_tie))
        starts = starts_of(self.lines.counts)
        for at, last in zip(
            starts.tolist(), (starts + self.lines.counts - 1).tolist(), strict=True
        ):
            earliest = 0.15  # at first, so that the ties of neighbouring lines do not line up
            while self.along[last] - self.along[at] > (
                most := max(longest[at], 2 * self.gouge.pitch)
            ):
                reach = min(most, self.along[last] - self.along[at] - most / 4)
                low, high = self.along.searchsorted(
                    self.along[at] + reach * np.array([earliest, 1])
                )
                at, earliest = low + int(cost[low : max(high, low + 1)].argmin()), 0.7
                is_tie[at] = True
        return is_tie

    def _spans(self, is_cut: Mask) -> tuple[Floats, Floats]:
        """How far along each stroke begins and ends."""
        gouge, lines, along = self.gouge, self.lines, self.along
        before, after = lines.neighbours
        joined = is_cut & is_cut[after] & (after > np.arange(len(after)))  # to the next point
        arrived = np.append(False, joined[:-1])
        first = np.flatnonzero(joined & (~arrived | self.ties))
        last = np.flatnonzero(arrived & (~joined | self.ties))
        # A stroke reaches half a step past its points, but stops half a web short of the next.
        same_line = lines.owner[first[1:]] == lines.owner[last[:-1]]
        between = np.where(same_line, along[first[1:]] - along[last[:-1]], np.inf)
        reach = np.minimum((between - gouge.web) / 2, gouge.step / 2)
        begin = np.maximum(along[first] - np.append(gouge.step / 2, reach), along[before[first]])
        end = np.minimum(along[last] + np.append(reach, gouge.step / 2), along[after[last]])
        worthwhile = end - begin > 2 * gouge.narrowest
        return begin[worthwhile], end[worthwhile]


def _eased(lines: Lines, gap: Floats) -> Floats:
    """A smooth gap that is hardly ever more than the true one, even where a neighbour ends."""
    before, after = lines.neighbours
    for _ in range(3):
        gap = np.minimum(gap, np.minimum(gap[before], gap[after]) + 0.01)
    return lines.smoothed(gap, 4)


def _nose(width: Floats, gouge: Gouge) -> Floats:
    """How long an end is: fine on a thin slot, and blunt on a wide one, to hide its tie."""
    return 0.6 * width + 1.5 * np.maximum(0.4 * gouge.pitch - width, 0)
