"""Changing openings as little as will make the sheet cuttable.

Nearly every repair adds material, so rounds of them settle. Each round looks only at the openings
that the round before it changed.
"""

from collections import Counter

import numpy as np
import shapely

from einkpipe.cutting import faults
from einkpipe.cutting.bridges import bridge_shapes, island_bridges, tie
from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Indices, Mask, Points, Shapes
from einkpipe.cutting.shapes import (
    BUFFER_SHORTFALL,
    NO_SHAPES,
    close_pairs,
    extent,
    grow,
    grow_sharp,
    has_pocket,
    holds_disc,
    inner_rings,
    mean_width,
    merged_by_owner,
    parts_near,
    polygons_by_source,
    polygons_in,
    union,
)

_MOST_ROUNDS = 40
_THICKENING_ROUNDS = 3  # what is still thin after these is trimmed away
_TYING_ROUNDS = 14  # a strip that is still too long after these is made sturdy
_NO_AREA = 1e-6  # square millimetres
_SPECK = 1 / 16  # of a square of the smallest size: a mark of less area is noise


def widen_openings(openings: Shapes, hole: float) -> tuple[Shapes, int]:
    """Widen fine lines and dots to `hole`, so that they are not lost; and how many were."""
    openings = openings[shapely.area(openings) > _SPECK * hole**2]
    body = grow(grow(openings, -hole / 2), BUFFER_SHORTFALL * hole / 2)
    thin, owner = polygons_by_source(shapely.difference(openings, body))
    thin = thin[shapely.is_empty(body)[owner] | _is_line(thin, hole)]
    if len(thin):
        openings = union(np.concatenate([openings, _widened(thin, hole)]))
    return without_hairlines(openings, hole), len(thin)


def without_hairlines(openings: Shapes, hole: float) -> Shapes:
    """Close the tails and necks under half a hole wide, where two cuts would all but coincide."""
    body = grow_sharp(grow_sharp(openings, -hole / 4), 0.26 * hole)
    lacks = ~shapely.covers(body, openings)
    trimmed = shapely.intersection(openings[lacks], body[lacks])
    return np.concatenate([openings[~lacks], polygons_in(trimmed)])


def without_edge_slivers(openings: Shapes, size: tuple[float, float], web: float) -> Shapes:
    """Open up what the picture's edge leaves of a strip that it slices along its length."""
    area = shapely.box(0, 0, *size)
    rim = area.difference(area.buffer(-3 * web))
    material = rim.difference(shapely.union_all(openings[shapely.intersects(openings, rim)]))
    thin = polygons_in(np.array([material - material.buffer(-0.49 * web).buffer(0.5 * web)]))
    slivers = thin[shapely.intersects(thin, area.exterior) & (extent(thin) > web)]
    return np.concatenate([openings, grow(slivers, web / 100)])


def _necks(shapes: Shapes, width: float, seam: float) -> tuple[Shapes, Indices]:
    """The parts narrower than `width` that join two wider ones, and which shape each is in."""
    body = grow(grow(shapes, -width / 2), BUFFER_SHORTFALL * width / 2)
    thin, owner = polygons_by_source(grow(shapely.difference(shapes, body), seam))
    # A corner's tip meets the body once, and a neck twice.
    met = shapely.intersection(thin, grow(parts_near(body[owner], thin, seam), 0))
    is_neck = shapely.get_num_geometries(met) > 1
    return thin[is_neck], owner[is_neck]


def _is_line(thin: Shapes, width: float) -> Mask:
    """Whether each thin part is a stroke, and not just the tapering tip of a corner."""
    length = extent(thin) / width
    is_square_ended = shapely.area(thin) > 0.62 * shapely.area(shapely.oriented_envelope(thin))
    return np.asarray((length > 2.5) | ((length > 1.15) & is_square_ended))


def _widened(thin: Shapes, width: float) -> Shapes:
    return grow(thin, np.maximum(1.06 * width - mean_width(thin), 0.1 * width) / 2)


class Sheet:
    """The openings under repair, with a tally of what was done to them."""

    def __init__(self, openings: Shapes, limits: Limits) -> None:
        self.openings = openings
        self.limits = limits
        self.repairs: Counter[str] = Counter()
        self.bridges = NO_SHAPES
        self._round = 0
        self._changed_in = np.zeros(len(openings), np.intp)

    def repair(self) -> None:
        for self._round in range(1, _MOST_ROUNDS + 1):
            if not self._fresh().any():
                break
            self._close_pinches()
            self.separate(self.limits.web)
            if self._round <= _THICKENING_ROUNDS:
                self._thicken_lines()
            self._enlarge_islands()
            self._close_small_holes()
            if self.limits.backed:
                self._thicken_necks()
                self._close_narrow_gaps()
            else:
                self._bridge_islands(self.limits.web, least_core=0.001)
                self._bridge_islands(self.limits.bridge, least_core=0.4)
                self._support_strips()
            if self._round >= _THICKENING_ROUNDS or not self._just_changed().any():
                self._trim_slivers()
                self._drop_whiskers()
            else:
                self._changed_in[self._pocketed()] = self._round  # their turn is still to come

    def separate(self, web: float) -> None:
        """Move neighbours apart until `web` lies between them. Each gives about half."""
        first, second = close_pairs(self.openings, web, self._fresh())
        self.repairs["webs widened"] += len(first)
        shapes, reach = self.openings.copy(), BUFFER_SHORTFALL * web
        gaps = shapely.distance(parts_near(shapes[first], shapes[second], reach), shapes[second])
        shared = gaps < 0.85 * web
        bites = grow(shapes[second[shared]], (web + gaps[shared]) / 2)
        bites, bitten = merged_by_owner(bites, first[shared])
        shapes[bitten] = shapely.difference(shapes[bitten], bites)
        self.openings = shapes

        left = ~shapely.is_empty(shapes[second])
        bites = grow(parts_near(shapes[first[left]], shapes[second[left]], reach), reach)
        bites, also_bitten = merged_by_owner(bites, second[left])
        shapes[also_bitten] = shapely.difference(shapes[also_bitten], bites)
        changed = np.union1d(bitten, also_bitten)
        self._replace(changed, shapes[changed])

    def _close_pinches(self) -> None:
        fresh = np.flatnonzero(self._fresh())
        pinched = fresh[faults.is_pinched(self.openings[fresh], self.limits.hole / 4)]
        necks, owner = _necks(self.openings[pinched], self.limits.hole / 2, self.limits.tolerance)
        plugs, plugged = merged_by_owner(grow(necks, self.limits.hole / 8), owner)
        shapes = self.openings[pinched]
        shapes[plugged] = shapely.difference(shapes[plugged], plugs)
        closed = without_hairlines(polygons_in(shapes), self.limits.hole)
        # A pinch with no neck to plug would otherwise count as changed in every round.
        if shapely.area(self.openings[pinched]).sum() - shapely.area(closed).sum() > _NO_AREA:
            self._replace(pinched, closed)

    def _thicken_necks(self) -> None:
        pocketed, web = self._pocketed(), self.limits.web
        material, owner = faults.material_round(self.openings[pocketed], web)
        pinched = faults.is_pinched(material, web, least_part=0)
        necks, piece = _necks(material[pinched], web, self.limits.tolerance)
        self.repairs["webs widened"] += len(necks)
        self._add_material(_widened(necks, web), pocketed[owner[pinched][piece]])

    def _thicken_lines(self) -> None:
        pocketed = self._pocketed()
        thin, owner = faults.thin_material(self.openings[pocketed], self.limits.web)
        lines = _is_line(thin, self.limits.web)
        self.repairs["webs widened"] += int(lines.sum())
        self._add_material(_widened(thin[lines], self.limits.web), pocketed[owner[lines]])

    def _enlarge_islands(self) -> None:
        fresh, piece = np.flatnonzero(self._fresh()), 1.15 * self.limits.piece
        islands, owner = inner_rings(self.openings[fresh])
        specks = shapely.area(islands) < _SPECK * self.limits.web**2
        small = ~specks & ~holds_disc(islands, piece)
        radii = shapely.length(shapely.maximum_inscribed_circle(islands[small], piece / 100))
        self.repairs["islands enlarged"] += int(small.sum())
        self.repairs["specks removed"] += int(specks.sum())
        shapes = self.openings.copy()
        filling, filled = merged_by_owner(islands[specks], fresh[owner[specks]])
        shapes[filled] = shapely.union(shapes[filled], filling)
        growth, grown = merged_by_owner(
            grow(islands[small], 0.53 * piece - radii), fresh[owner[small]]
        )
        shapes[grown] = shapely.difference(shapes[grown], growth)
        changed = np.union1d(filled, grown)
        self._replace(changed, shapes[changed])

    def _close_small_holes(self) -> None:
        fresh = np.flatnonzero(self._fresh())
        small = fresh[~holds_disc(self.openings[fresh], self.limits.hole)]
        self.repairs["small holes closed"] += len(small)
        self._replace(small, NO_SHAPES)

    def _close_narrow_gaps(self) -> None:
        fresh = np.flatnonzero(self._fresh())
        lines, owner = faults.narrow_gaps(self.openings[fresh], self.limits.gap)
        self.repairs["narrow gaps closed"] += len(lines)
        self._add_material(grow(lines, 0.55 * self.limits.web), fresh[owner])

    def _bridge_islands(self, neck: float, least_core: float) -> None:
        pocketed = self._pocketed()
        hanging = pocketed[faults.hangs(self.openings[pocketed], neck, least_core)]
        found = [island_bridges(opening, neck, self.limits) for opening in self.openings[hanging]]
        if found:
            owner = np.repeat(hanging, [len(bridges) for bridges in found])
            self._add_material(self._built(np.concatenate(found), owner), owner)

    def _support_strips(self) -> None:
        strips, sides = faults.long_strips(self.openings, self.limits, self._fresh())
        ties, crossed, untied = [], [], []
        tied_at: dict[int, list[complex]] = {}
        for index, (strip, pair) in enumerate(zip(strips, sides, strict=True)):
            found = tie(strip, self.openings[pair], self.limits)
            if found is None or self._round > _TYING_ROUNDS:
                untied.append(index)
                continue
            # One tie holds the strips at both its ends: the next round sees if that was enough.
            middle, others = found[0].mean(), tied_at.setdefault(pair[found[1]], [])
            if all(abs(middle - other) > self.limits.span / 2 for other in others):
                others.append(middle)
                ties.append(found[0])
                crossed.append(pair[found[1]])
        self.repairs["long strips widened"] += len(untied)
        owner = np.array(crossed, np.intp)
        built = self._built(np.array(ties, complex).reshape(-1, 2), owner)
        sturdy = np.repeat(_widened(strips[untied], self.limits.sturdy), 2)
        self._add_material(np.concatenate([built, sturdy]), np.append(owner, sides[untied]))

    def _trim_slivers(self) -> None:
        pocketed = self._pocketed()
        spiky = pocketed[
            np.unique(faults.slivers(self.openings[pocketed], self.limits.web, 0.95)[1])
        ]
        beyond = grow(grow(self.openings[spiky], self.limits.web / 2), -0.85 * self.limits.web)
        self.repairs["sharp tips blunted"] += len(spiky)
        self._replace(spiky, shapely.union(self.openings[spiky], beyond))

    def _drop_whiskers(self) -> None:
        """Remove material that the beam would burn through, and the crumbs that hang by it."""
        pocketed, neck = self._pocketed(), self.limits.kerf + 2 * self.limits.margin
        closed = grow(self.openings[pocketed], neck / 2)
        cores, owner = inner_rings(closed)
        small = ~holds_disc(cores, self.limits.web - neck)
        crumbs, around = merged_by_owner(cores[small], owner[small])
        closed[around] = shapely.union(closed[around], crumbs)
        shapes = shapely.union(self.openings[pocketed], grow_sharp(closed, -0.53 * neck))
        changed = shapely.area(shapes) - shapely.area(self.openings[pocketed]) > neck**2 / 50
        self.repairs["sharp tips blunted"] += int(changed.sum())
        self._replace(pocketed[changed], shapes[changed])

    def _built(self, bridges: Points, owner: Indices) -> Shapes:
        shapes = bridge_shapes(bridges, self.limits)
        crossed = grow(parts_near(self.openings[owner], shapes, 0.1), 0)
        self.bridges = np.concatenate([self.bridges, shapely.intersection(shapes, crossed)])
        return shapes

    def _add_material(self, material: Shapes, owner: Indices) -> None:
        material, owner = merged_by_owner(material, owner)
        left = polygons_in(shapely.difference(self.openings[owner], material))
        self._replace(owner, without_hairlines(left, self.limits.hole))

    def _replace(self, old: Indices, new: Shapes) -> None:
        new = polygons_in(new)
        self.openings = np.concatenate([np.delete(self.openings, old), new])
        self._changed_in = np.append(np.delete(self._changed_in, old), [self._round] * len(new))

    def _fresh(self) -> Mask:
        return self._changed_in >= self._round - 1

    def _just_changed(self) -> Mask:
        return np.asarray(self._changed_in == self._round)

    def _pocketed(self) -> Indices:
        fresh = np.flatnonzero(self._fresh())
        return fresh[has_pocket(self.openings[fresh])]
