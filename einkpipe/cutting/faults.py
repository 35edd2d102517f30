"""Finding what would fail on the machine. Repair and the last check use the same finders.

The sheet is a rectangle less its openings. If no two openings come within a web of each other or
of the edge, the sheet is in one piece unless a single opening, grown by half a web, encloses
something. So every test looks at one opening or one pair, and none at the whole sheet.
"""

import numpy as np
import shapely

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Indices, Mask, Shapes
from einkpipe.cutting.shapes import (
    BUFFER_SHORTFALL,
    close_pairs,
    extent,
    grow,
    has_pocket,
    holds_disc,
    inner_rings,
    polygons_by_source,
)

_DOUBLED_MM = 0.012  # two lines this close are cut as one line twice
_DUST_MM2 = 0.005  # less than a beam's own spot


def find_faults(openings: Shapes, size: tuple[float, float], limits: Limits) -> dict[str, Indices]:
    """The openings at fault, by the fault's name. Empty if the sheet can be cut."""
    if not (valid := shapely.is_valid(openings)).all():
        return {"crossing lines": np.flatnonzero(~valid)}
    bounds = shapely.bounds(openings)
    to_edge = np.minimum(bounds[:, :2], np.array(size) - bounds[:, 2:]).min(axis=1)
    pocketed = np.flatnonzero(has_pocket(openings))
    islands, around = inner_rings(openings)
    faults = {
        "thin frame": np.flatnonzero(to_edge + limits.kerf / 2 < limits.web),
        "doubled lines": np.flatnonzero(is_pinched(openings, _DOUBLED_MM)),
        "thin webs": np.concatenate(close_pairs(openings, limits.web)),
        "small holes": np.flatnonzero(~holds_disc(openings, limits.hole)),
        "slivers": pocketed[slivers(openings[pocketed], limits.web, reach=1.1)[1]],
    }
    if limits.backed:
        faults["small pieces"] = around[~holds_disc(islands, limits.piece)]
        material, owner = material_round(openings[pocketed], limits.web)
        faults["thin necks"] = pocketed[owner[is_pinched(material, limits.web / 2)]]
        faults["narrow gaps"] = narrow_gaps(openings, limits.gap)[1]
    else:
        faults["loose pieces"] = around
        if limits.kerf:  # the beam also frees whatever hangs by less than its width
            freeing = hangs(openings[pocketed], limits.kerf, _DUST_MM2 / limits.kerf**2)
            faults["loose pieces"] = np.union1d(around, pocketed[freeing])
        faults["thin necks"] = pocketed[hangs(openings[pocketed], limits.web, 0.03)]
        faults["weak bridges"] = pocketed[hangs(openings[pocketed], limits.bridge, 1.0)]
        faults["long strips"] = long_strips(openings, limits)[1].ravel()
    return {name: where for name, where in faults.items() if len(where)}


def is_pinched(shapes: Shapes, width: float, least_part: float = 1) -> Mask:
    """Whether two sides of a shape come within `width`, other than towards a tip.

    What lies beyond such a neck counts only if its core passes `least_part` square widths.
    """
    body = grow(shapes, -width / 2)
    parts, owner = polygons_by_source(body)
    is_split = (
        np.bincount(owner[shapely.area(parts) > least_part * width**2], minlength=len(shapes)) > 1
    )
    has_merged = shapely.get_num_interior_rings(body) != shapely.get_num_interior_rings(shapes)
    return np.asarray(is_split | has_merged)


def material_round(openings: Shapes, web: float) -> tuple[Shapes, Indices]:
    """The pieces that each opening would leave if it were the only one."""
    boxes = shapely.box(*(shapely.bounds(openings) + 2 * web * np.array([-1, -1, 1, 1])).T)
    return polygons_by_source(shapely.difference(boxes, openings))


def hangs(openings: Shapes, neck: float, least_core: float) -> Mask:
    """Whether each opening surrounds material that is loose, or held by less than `neck`.

    A mere swelling in a strip is no piece: its core must pass `least_core` square necks.
    """
    cores, around = inner_rings(grow(openings, neck / 2))
    return np.isin(np.arange(len(openings)), around[shapely.area(cores) > least_core * neck**2])


def slivers(openings: Shapes, web: float, reach: float) -> tuple[Shapes, Indices]:
    """Material further than `reach` webs from any spot with a full web round it, by opening."""
    beyond = grow(grow(openings, web / 2), -reach * web)
    parts, owner = polygons_by_source(shapely.difference(beyond, openings))
    keep = shapely.area(parts) > web**2 / 500
    return parts[keep], owner[keep]


def thin_material(openings: Shapes, width: float) -> tuple[Shapes, Indices]:
    """Material narrower than `width` that one opening borders on both sides, by opening."""
    closed = grow(grow(openings, width / 2), -BUFFER_SHORTFALL * width / 2)
    return polygons_by_source(shapely.difference(closed, openings))


def narrow_gaps(openings: Shapes, gap: float) -> tuple[Shapes, Indices]:
    """Lines across the places where two sides of an opening come within `gap`, by opening."""
    with_islands = np.flatnonzero(shapely.get_num_interior_rings(openings))
    rings, owner = shapely.get_rings(openings[with_islands], return_index=True)
    first, second = close_pairs(rings, gap)
    first, second = (side[owner[first] == owner[second]] for side in (first, second))
    return shapely.shortest_line(rings[first], rings[second]), with_islands[owner[first]]


def long_strips(
    openings: Shapes, limits: Limits, among: Mask | None = None
) -> tuple[Shapes, Indices]:
    """Slender strips that run further than the span, and the openings on their two sides.

    A strip ends where either opening does, since material joins it there.
    """
    bounds = shapely.bounds(openings)
    long = np.flatnonzero(np.hypot(*(bounds[:, 2:] - bounds[:, :2]).T) > limits.span)
    if among is not None:  # late rounds of repair change little, and should cost as little
        reach = bounds[long[among[long]]] + limits.sturdy * np.array([-1, -1, 1, 1])
        long = long[np.unique(shapely.STRtree(openings[long]).query(shapely.box(*reach.T))[1])]
    long = long[extent(openings[long]) > limits.span]
    among = np.ones(len(long), bool) if among is None else among[long]

    pairs = np.stack(close_pairs(openings[long], limits.sturdy, among), axis=1)
    pocketed = np.flatnonzero(among & has_pocket(openings[long]))
    rough, grown = np.empty((2, len(long)), object)
    needed = np.union1d(pairs, pocketed)
    rough[needed] = shapely.simplify(openings[long[needed]], limits.tolerance / 2)
    grown[needed] = grow(rough[needed], limits.sturdy / 2)
    between, pair = polygons_by_source(shapely.intersection(grown[pairs[:, 0]], grown[pairs[:, 1]]))
    closed = grow(grown[pocketed], -BUFFER_SHORTFALL * limits.sturdy / 2)
    within, owner = polygons_by_source(shapely.difference(closed, rough[pocketed]))

    strips = np.concatenate([between, within])
    sides = long[np.concatenate([pairs[pair], np.stack([pocketed[owner]] * 2, axis=1)])]
    # The overlap of two grown openings overshoots the strip at each end.
    overshoot = np.repeat([limits.sturdy, 0], [len(between), len(within)])
    too_long = extent(strips) - overshoot > limits.span
    return strips[too_long], sides[too_long]
