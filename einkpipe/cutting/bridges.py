"""Where to put bridges. A bridge is its centre line: a pair of points."""

import heapq
from collections import defaultdict

import numpy as np
import shapely

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import (
    Floats,
    Indices,
    Points,
    Rings,
    Shapes,
    as_pairs,
    as_points,
    cross,
    dot,
    unit,
)
from einkpipe.cutting.shapes import extent, grow

_MOST_TIE_CANDIDATES = 24


def island_bridges(opening: shapely.Polygon, neck: float, limits: Limits) -> Points:
    """Bridges that join all that an opening surrounds to the material outside it.

    They run between spots that have `neck` of material round them, so none ends on a sliver.
    """
    shores = shapely.get_rings(grow(np.array([opening]), neck / 2))
    ends, joins = _crossings(shores, limits.web)
    centres = as_points(shapely.get_coordinates(shapely.centroid(shores)))
    sizes = extent(shores)

    # Short is best. Among equals, upright and through the island's middle looks meant.
    lengths, heading = np.abs(ends[:, 1] - ends[:, 0]), unit(ends[:, 1] - ends[:, 0])
    island = np.where(sizes[joins[:, 0]] < sizes[joins[:, 1]], joins[:, 0], joins[:, 1])
    off_centre = np.abs(cross(heading, centres[island] - ends[:, 0])) / (sizes[island] + neck)
    slant = np.abs((heading**2).imag)
    order = np.argsort(lengths * (1 + 0.6 * slant + 0.05 * np.abs(heading.real) + 0.5 * off_centre))
    ends, joins, lengths = ends[order], joins[order], lengths[order]

    chosen = _spanning_tree(joins, len(shores))
    _steady(chosen, ends, joins, lengths, sizes, limits)
    _brace(chosen, joins, lengths, centres, limits)
    return ends[chosen]


def tie(strip: shapely.Polygon, sides: Shapes, limits: Limits) -> tuple[Points, int] | None:
    """The best short bridge from near a strip's middle, and which of `sides` it crosses."""
    outline = Rings.of(np.array([strip.exterior])).resampled(limits.web).points
    tip = outline[np.abs(outline - outline.mean()).argmax()]
    other_tip = outline[np.abs(outline - tip).argmax()]
    length = abs(other_tip - tip)
    share = np.abs(outline - tip) / (np.abs(outline - tip) + np.abs(outline - other_tip))
    # Aim so that this tie and those of later rounds divide the strip evenly.
    parts = max(np.ceil(length / (0.85 * limits.span)), 2)
    miss = np.abs(share - parts // 2 / parts) * length
    nearest = np.argsort(miss)[:_MOST_TIE_CANDIDATES]
    spots, miss = outline[nearest], miss[nearest]

    best, least = None, np.inf
    for side, opening in enumerate(sides):
        shore = Rings.of(shapely.get_rings(shapely.orient_polygons(opening)))
        start, heading = _nearest_on(shore, spots)
        reach = _cast(shore, start, heading)
        usable = (reach < limits.span - 2 * limits.sturdy) & (np.abs(start - spots) < limits.sturdy)
        cost = np.where(usable, reach + 0.5 * miss, np.inf)
        if cost[pick := cost.argmin()] < least:
            overlap = np.array([-limits.web / 2, reach[pick] + limits.web / 2])
            best, least = (start[pick] + heading[pick] * overlap, side), cost[pick]
    return best


def bridge_shapes(bridges: Points, limits: Limits) -> Shapes:
    """The material of each bridge. One too long to be slender is made sturdy."""
    lengths = np.abs(bridges[:, 1] - bridges[:, 0])
    slender = lengths < limits.span - 2 * limits.sturdy
    widths = np.where(slender, limits.bridge, max(limits.bridge, 1.03 * limits.sturdy))
    # A little past each end, so that the corners bed into a curved shore.
    bedding = unit(bridges[:, 1] - bridges[:, 0])[:, None] * [-1, 1] * 0.4 * limits.web
    lines = shapely.linestrings(as_pairs(bridges + bedding))
    return np.asarray(shapely.buffer(lines, 1.01 * widths / 2, cap_style="flat"))


def _crossings(shores: Shapes, step: float) -> tuple[Points, Indices]:
    """Candidate bridges, and the two shores that each joins: Delaunay edges between samples."""
    samples = Rings.of(shores).resampled(step)
    edges = shapely.delaunay_triangles(shapely.linestrings(as_pairs(samples.points)), 0, True)
    ends = as_points(shapely.get_coordinates(edges)).reshape(-1, 2)
    order = np.argsort(samples.points)
    sample = order[np.searchsorted(samples.points[order], ends)]
    sample = sample[samples.owner[sample[:, 0]] != samples.owner[sample[:, 1]]]
    ends = samples.points[sample]
    # Samples on facing shores are staggered: slide one end along its shore to square the bridge.
    along = (samples.points[samples.following] - samples.points[samples.preceding])[sample[:, 1]]
    is_flat = np.abs(samples.turns()[sample[:, 1]]) < 0.3
    slide = np.clip(dot(ends[:, 0] - ends[:, 1], unit(along)), -step / 2, step / 2)
    ends[:, 1] += unit(along) * slide * is_flat
    return ends, samples.owner[sample]


def _best_of_each_pair(joins: Indices) -> list[int]:
    pair = joins.min(axis=1) * (joins.max() + 1) + joins.max(axis=1)
    return sorted(np.unique(pair, return_index=True)[1].tolist())


def _spanning_tree(joins: Indices, count: int) -> list[int]:
    """Kruskal's choice among joins that are sorted from the best."""
    leader = list(range(count))

    def find(shore: int) -> int:
        while leader[shore] != shore:
            leader[shore] = leader[leader[shore]]
            shore = leader[shore]
        return shore

    chosen = []
    for index in _best_of_each_pair(joins):
        first, second = find(joins[index, 0]), find(joins[index, 1])
        if first != second:
            leader[first] = second
            chosen.append(index)
    return chosen


def _steady(
    chosen: list[int], ends: Points, joins: Indices, lengths: Floats, sizes: Floats, limits: Limits
) -> None:
    """Add bridges until each sizeable island is held at far-apart points, and cannot swing."""
    used = np.zeros(len(ends), bool)
    used[chosen] = True
    order = np.argsort(joins.ravel(), kind="stable")
    by_shore = np.split(order, np.cumsum(np.bincount(joins.ravel(), minlength=len(sizes)))[:-1])
    for island in np.flatnonzero(sizes[1:] > 3 * limits.bridge) + 1:
        options, spots = by_shore[island] // 2, ends.ravel()[by_shore[island]]
        anchors = spots[used[options]]
        if not len(anchors):
            continue
        is_short = lengths[options] < max(3 * lengths[options].min(), limits.span / 2)
        while True:
            away = np.abs(spots[:, None] - anchors).min(axis=1)
            if np.abs(anchors - anchors[0]).max() < 0.4 * sizes[island]:
                wanted = away > 0.7 * away.max()
                wanted &= is_short | (sizes[island] > limits.span)
                wanted &= away > 0.3 * sizes[island]
            else:
                wanted = is_short & (away > 2 * limits.span)
            if not wanted.any():
                break
            pick = wanted.argmax()  # the options are sorted from the best
            used[options[pick]] = True
            chosen.append(options[pick])
            anchors = np.append(anchors, spots[pick])


def _brace(
    chosen: list[int], joins: Indices, lengths: Floats, centres: Points, limits: Limits
) -> None:
    """Link near neighbours that are joined only a long way round, as rows of letters would be."""
    is_to_frame = joins.min(axis=1) == 0
    ways = np.where(is_to_frame, lengths, np.abs(centres[joins[:, 0]] - centres[joins[:, 1]]))
    links: dict[int, list[tuple[float, int]]] = defaultdict(list)

    def link(index: int) -> None:
        first, second = joins[index].tolist()
        links[first].append((ways[index], second))
        links[second].append((ways[index], first))

    def is_within(start: int, goal: int, most: float) -> bool:
        queue, seen = [(0.0, start)], set()
        while queue and queue[0][0] <= most:
            way, shore = heapq.heappop(queue)
            if shore == goal:
                return True
            if shore not in seen:
                seen.add(shore)
                for further, other in links[shore]:
                    heapq.heappush(queue, (way + further, other))
        return False

    for index in chosen:
        link(index)
    for index in _best_of_each_pair(joins):
        near, far = sorted(joins[index].tolist())
        if lengths[index] < limits.span / 2 and not is_within(
            far, near, ways[index] + 2 * limits.span
        ):
            chosen.append(index)
            link(index)


def _nearest_on(shore: Rings, spots: Points) -> tuple[Points, Points]:
    """The shore's nearest point to each spot, and the direction there into the opening."""
    share = dot(spots[:, None] - shore.points, shore.edges) / np.abs(shore.edges) ** 2
    feet = shore.points + shore.edges * np.clip(share, 0, 1)
    edge = np.abs(feet - spots[:, None]).argmin(axis=1)
    return feet[np.arange(len(spots)), edge], 1j * unit(shore.edges[edge])


def _cast(shore: Rings, start: Points, heading: Points) -> Floats:
    """How far each ray runs before it meets the shore again."""
    offset, heading = shore.points - start[:, None], heading[:, None]
    facing = cross(heading, shore.edges)
    facing = np.where(facing > 1e-12, facing, np.nan)  # only edges through which a ray leaves
    reach, share = cross(offset, shore.edges) / facing, cross(offset, heading) / facing
    hit = (reach > 1e-6) & (share >= 0) & (share <= 1)
    return np.asarray(np.where(hit, reach, np.inf).min(axis=1))
