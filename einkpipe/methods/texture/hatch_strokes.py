"""From lines to gouge strokes: pointed slots whose width carries the tone. Lengths are in mm."""

from dataclasses import dataclass

import numpy as np
import shapely

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Floats, Indices, Mask, Rings, Shapes, spread, starts_of
from einkpipe.cutting.shapes import NO_SHAPES, polygons_in
from einkpipe.methods.texture.hatch_flow import STEP, Lines
from einkpipe.methods.texture.hatch_tone import Plane, sample

_ACROSS = (np.arange(5) + 0.5) / 5  # where the tone is read, from one side of a lane to the other
_DASH_PITCHES = 3.0  # from one dash to the next, in tones too dark for the narrowest slot
_FAINTEST = 0.3  # of the narrowest slot: below this the material is left whole
_SHORTEST_PITCHES = 2.5  # the stroke of the choppiest hatch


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
        return cls(pitch, 1.03 * aims.web - aims.kerf, 1.04 * (aims.hole + aims.kerf), longest)

    @property
    def step(self) -> float:
        return self.pitch * STEP / 2


def carve(
    lines: Lines, tone: Plane, chop: Plane, size: tuple[float, float], gouge: Gouge, seed: int
) -> Shapes:
    """Each line owns a lane, half way to its neighbours, and opens the lane's share of light."""
    random = np.random.default_rng(seed)
    gaps = [_eased(lines, gap) * gouge.pitch / 2 for gap in lines.gaps()]
    lines = Lines(lines.points * gouge.pitch, lines.counts)
    high, low = gaps[0], -gaps[1]

    across = low[:, None] + (high - low)[:, None] * _ACROSS
    tones = sample(tone, lines.points[:, None] + across * lines.normals[:, None], size)
    most_open = 1 - gouge.web / gouge.pitch
    wanted = lines.smoothed(tones.mean(axis=1) * (high - low) * most_open, 1)
    room = high - low - gouge.web
    width = np.minimum(np.maximum(wanted, gouge.narrowest), room)
    # A slot leans to its lane's lighter side, which places an edge more finely than the pitch.
    lean = ((tones + 0.05) * across).sum(axis=1) / (tones + 0.05).sum(axis=1)
    slack = (room - width) / 2
    middle = (high + low) / 2 + np.clip(lines.smoothed(lean - (high + low) / 2, 3), -slack, slack)

    is_cut = _dashed(lines, wanted / gouge.narrowest, random) & (room > 0.9 * gouge.narrowest)
    longest = 1 / (
        1 / gouge.longest
        + sample(chop, lines.points, size) ** 2 / (_SHORTEST_PITCHES * gouge.pitch)
        + 1e-9
    )
    first, last = _strokes(lines, is_cut, wanted, longest / gouge.step, random)
    return _outlines(lines, first, last, middle, width, gouge)


def _eased(lines: Lines, gap: Floats) -> Floats:
    """A smooth gap that is hardly ever more than the true one, even where a neighbour ends."""
    before, after = lines.neighbours
    for _ in range(3):
        gap = np.minimum(gap, np.minimum(gap[before], gap[after]) + 0.01)
    return lines.smoothed(gap, 4)


def _dashed(lines: Lines, duty: Floats, random: np.random.Generator) -> Mask:
    """Where the slot would be too narrow, cut the narrowest for only that share of the way."""
    place = spread(lines.counts)[1] * STEP / 2 / _DASH_PITCHES
    saw = np.abs((place + random.random(len(lines.counts))[lines.owner]) % 1 * 2 - 1)
    return np.asarray(duty > _FAINTEST + saw * (0.8 - _FAINTEST))


def _strokes(
    lines: Lines, is_cut: Mask, wanted: Floats, longest: Floats, random: np.random.Generator
) -> tuple[Indices, Indices]:
    """Each stroke's first and last point. A long run is broken where it is darkest."""
    before, after = lines.neighbours
    own = np.arange(len(is_cut))
    begins = np.flatnonzero(is_cut & (~is_cut[before] | (before == own)))
    ends = np.flatnonzero(is_cut & (~is_cut[after] | (after == own)))
    cost = wanted + 0.1 * wanted.mean() * random.random(len(wanted))
    strokes = []
    for first, last in zip(begins.tolist(), ends.tolist(), strict=True):
        while last - first > (most := max(int(longest[first]), 8)):
            earliest = first + min(int(0.6 * most), (last - first) // 2)
            tie = earliest + int(cost[earliest : min(first + most, last - most // 3) + 1].argmin())
            strokes.append((first, tie))
            first = tie
        strokes.append((first, last))
    return tuple(np.array(strokes, np.intp).reshape(-1, 2).T)


def _outlines(
    lines: Lines, first: Indices, last: Indices, middle: Floats, width: Floats, gouge: Gouge
) -> Shapes:
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(lines.points)))])
    # A stroke reaches half a step past its points, but stops half a web short of the next one.
    same_line = lines.owner[first[1:]] == lines.owner[last[:-1]]
    between = np.where(same_line, along[first[1:]] - along[last[:-1]], np.inf)
    reach = np.minimum((between - gouge.web) / 2, gouge.step / 2)
    line_first = starts_of(lines.counts)[lines.owner[first]]
    line_last = line_first + lines.counts[lines.owner[first]] - 1
    begin = np.maximum(along[first] - np.append(gouge.step / 2, reach), along[line_first])
    end = np.minimum(along[last] + np.append(reach, gouge.step / 2), along[line_last])
    worthwhile = end - begin > 2 * gouge.narrowest
    begin, end = begin[worthwhile], end[worthwhile]
    if not len(begin):
        return NO_SHAPES

    # Out along one side and back along the other.
    steps = np.maximum(np.ceil((end - begin) / gouge.step), 6).astype(np.intp)
    stroke, place = spread(2 * steps)
    outward = place < steps[stroke]
    share = np.where(outward, place, 2 * steps[stroke] - place) / steps[stroke]
    length = (end - begin)[stroke]
    at = begin[stroke] + share * length
    full = np.interp(at, along, width)
    taper = np.minimum(0.7 * full + 0.25 * gouge.pitch, length / 2)
    short = np.maximum(1 - np.minimum(share, 1 - share) * length / taper, 0)
    offset = np.interp(at, along, middle) + np.where(outward, 0.5, -0.5) * full * (1 - short**2)
    points = np.interp(at, along, lines.points) + offset * np.interp(at, along, lines.normals)
    shapes = np.asarray(shapely.polygons(Rings(points, 2 * steps).linear_rings()))
    folded = ~shapely.is_valid(shapes)
    return np.concatenate([shapes[~folded], polygons_in(shapely.buffer(shapes[folded], 0))])
