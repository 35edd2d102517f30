"""Operations on arrays of shapely polygons, each in time that grows with the array alone."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from einkpipe.cutting.rings import Floats, Indices, Mask, Rings, Shapes, spread, starts_of

NO_SHAPES: Shapes = np.empty(0, object)
# A buffer's arcs are chords, and its input is simplified, so it can fall short by this factor.
BUFFER_SHORTFALL = 1.025
_MANY_POINTS = 300
_POCKET_TURN = np.radians(105)


def grow(shapes: Shapes, distance: ArrayLike) -> Shapes:
    """Offset with round corners; a negative distance shrinks."""
    shapes, distances = np.array(shapes), np.broadcast_to(distance, len(shapes)).astype(float)
    # The tiny edges that repairs leave make a long outline several times slower to offset.
    long = shapely.get_num_coordinates(shapes) > _MANY_POINTS
    shapes[long] = shapely.simplify(
        shapes[long], np.abs(distances[long]) / 200, preserve_topology=False
    )
    return np.asarray(shapely.buffer(shapes, distances, quad_segs=6))


def grow_sharp(shapes: Shapes, distance: float) -> Shapes:
    """Offset with the corners kept."""
    grown = np.asarray(shapely.buffer(shapes, distance, join_style="mitre", mitre_limit=4))
    crossed = ~shapely.is_valid(grown)  # rarely, GEOS lets two mitres cross
    grown[crossed] = shapely.make_valid(grown[crossed], method="structure", keep_collapsed=False)
    return grown


def polygons_by_source(shapes: Shapes) -> tuple[Shapes, Indices]:
    """The single polygons in any geometries, and which geometry each came from."""
    if not len(shapes):
        return NO_SHAPES, np.empty(0, np.intp)
    parts, source = shapely.get_parts(shapes, return_index=True)
    keep = shapely.area(parts) > 1e-8
    return parts[keep], source[keep]


def polygons_in(shapes: Shapes) -> Shapes:
    return polygons_by_source(shapes)[0]


def inner_rings(polygons: Shapes) -> tuple[Shapes, Indices]:
    """What each polygon surrounds, as polygons, and which polygon surrounds it."""
    owner, place = spread(shapely.get_num_interior_rings(polygons).astype(np.intp))
    return np.asarray(shapely.polygons(shapely.get_interior_ring(polygons[owner], place))), owner


def extent(shapes: Shapes) -> Floats:
    """The diameter of the smallest circle round each shape."""
    return 2 * np.asarray(shapely.minimum_bounding_radius(shapes))


def mean_width(shapes: Shapes) -> Floats:
    """Exact for a long strip of even width."""
    return np.asarray(2 * shapely.area(shapes) / shapely.length(shapes))


def holds_disc(polygons: Shapes, diameter: float) -> Mask:
    # More area than can lie within a radius of the edges settles most at no cost.
    radius, islands = diameter / 2, shapely.get_num_interior_rings(polygons)
    holds = shapely.area(polygons) > radius * (shapely.length(polygons) + np.pi * radius * islands)
    holds[~holds] = ~shapely.is_empty(grow(polygons[~holds], -radius))
    return np.asarray(holds)


def has_pocket(polygons: Shapes) -> Mask:
    """Whether a polygon wraps round anything: an island, a peninsula or a sharp notch.

    Only such a polygon can leave thin material on its own, so the rest skip the costly tests.
    """
    if not len(polygons):
        return np.empty(0, bool)
    rings = Rings.of(shapely.get_exterior_ring(polygons))
    turns = rings.turns() * np.sign(rings.areas())[rings.owner]
    ring, place = spread(2 * rings.counts)  # twice round, as a pocket may span the start
    heading = np.cumsum(turns[rings.ahead(rings.starts[ring], place)]) + 1e3 * ring
    backwards = np.maximum.accumulate(heading) - heading
    deepest = np.maximum.reduceat(backwards, starts_of(2 * rings.counts))
    return np.asarray((deepest > _POCKET_TURN) | (shapely.get_num_interior_rings(polygons) > 0))


def close_pairs(
    shapes: Shapes, distance: float, among: Mask | None = None
) -> tuple[Indices, Indices]:
    """Pairs within `distance`, the longer shape first. One of each pair is `among` these."""
    among = np.ones(len(shapes), bool) if among is None else among
    asking = np.flatnonzero(among)
    boxes = shapely.box(*(shapely.bounds(shapes[asking]) + distance * np.array([-1, -1, 1, 1])).T)
    first, second = shapely.STRtree(shapes).query(boxes)
    first = asking[first]
    once = (first < second) | ~among[second]
    first, second = first[once], second[once]
    length = shapely.length(shapes)
    swap = length[first] < length[second]
    first, second = np.where(swap, second, first), np.where(swap, first, second)
    shapely.prepare(shapes[first])
    close = shapely.dwithin(shapes[first], shapes[second], distance)
    return first[close], second[close]


def parts_near(shapes: Shapes, others: Shapes, distance: float) -> Shapes:
    """Each shape cropped to the surroundings of its partner, so that a huge one costs little."""
    boxes = shapely.bounds(others) + distance * np.array([-1, -1, 1, 1])
    cropped = np.empty(len(shapes), object)
    cropped[:] = [shapely.clip_by_rect(s, *box) for s, box in zip(shapes, boxes, strict=True)]
    return cropped


def merged_by_owner(shapes: Shapes, owner: Indices) -> tuple[Shapes, Indices]:
    """One union for each distinct owner, and those owners."""
    order = np.argsort(owner, kind="stable")
    owners, starts, counts = np.unique(owner[order], return_index=True, return_counts=True)
    merged = shapes[order[starts]]
    for group in np.flatnonzero(counts > 1):
        members = order[starts[group] : starts[group] + counts[group]]
        merged[group] = shapely.disjoint_subset_union_all(shapes[members])
    return merged, owners


def union(shapes: Shapes) -> Shapes:
    return polygons_in(np.array([shapely.disjoint_subset_union_all(shapes)]))


def clipped(polygons: Shapes, bounds: tuple[float, float, float, float]) -> Shapes:
    """The polygons' parts inside a rectangle."""
    own = shapely.bounds(polygons)
    crosses = (own[:, :2] < bounds[:2]).any(axis=1) | (own[:, 2:] > bounds[2:]).any(axis=1)
    inside = polygons_in(shapely.intersection(polygons[crosses], shapely.box(*bounds)))
    return np.concatenate([polygons[~crosses], inside])
