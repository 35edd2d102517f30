"""From a stencil to the checked curves of a finished piece."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import shapely

from einkpipe.cutting.curves import Curves, fit_outlines
from einkpipe.cutting.faults import find_faults
from einkpipe.cutting.layout import Layout
from einkpipe.cutting.limits import Limits
from einkpipe.cutting.order import in_cutting_order
from einkpipe.cutting.repair import Sheet, widen_openings, without_edge_slivers
from einkpipe.cutting.rings import Indices, Rings, Shapes
from einkpipe.cutting.shapes import NO_SHAPES, clipped, grow_sharp, polygons_in, union
from einkpipe.cutting.tracing import trace_shapes
from einkpipe.errors import InputError
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Drawing, Stencil

FLATTENING_MM = 0.004
_MARGINS = (1, 2, 3.5, 6)


@dataclass(frozen=True, eq=False)
class Piece:
    """Lines in mm from the page's top left, y down, in the order in which to cut them.

    Loops round material wind one way, and loops round openings the other.
    """

    curves: Curves
    width: float  # the finished piece's
    height: float
    kerf: float  # the page is larger by this, as the outline runs half a kerf outside the piece
    bridges: Shapes = field(default_factory=lambda: NO_SHAPES)
    repairs: Mapping[str, int] = field(default_factory=dict)

    @property
    def page(self) -> tuple[float, float]:
        return self.width + self.kerf, self.height + self.kerf


class UncuttableError(InputError):
    """The final geometry failed its check."""


def make_piece(stencil: Stencil | Drawing, layout: Layout, profile: CutterProfile) -> Piece:
    """Repair, trace, check and order a stencil. Raises rather than return what would fail."""
    limits = Limits.of(profile)
    if isinstance(stencil, Drawing):
        openings, widened = stencil.openings, 0
        if limits.backed:  # on a sheet, the frame takes them in
            size = stencil.width_mm, stencil.height_mm
            openings = without_edge_slivers(openings, size, limits.web)
    else:
        openings = trace_shapes(stencil.field, stencil.width_mm, stencil.height_mm)
        openings, widened = widen_openings(openings, limits.with_margin().hole + limits.kerf)
    repairs = Counter({"fine openings widened": widened})
    # Repairs can undo each other in a tangle of fine marks. Bolder ones then settle it.
    for margins in _MARGINS[:-1]:
        with suppress(UncuttableError):
            return _piece(openings, layout, profile, limits.with_margin(margins), repairs)
    return _piece(openings, layout, profile, limits.with_margin(_MARGINS[-1]), repairs)


def _piece(
    openings: Shapes, layout: Layout, profile: CutterProfile, aims: Limits, repairs: Counter[str]
) -> Piece:
    # On a backing the design floats in waste, inside a frame that is dropped if there is no border.
    spare = 0.0 if layout.border or not aims.backed else 2 * (aims.web + aims.hole + aims.kerf)
    size, border = (layout.width + 2 * spare, layout.height + 2 * spare), layout.border + spare
    openings = _placed(openings, layout, spare, profile.mirror)
    if aims.backed:
        sheet = _repair_afloat(openings, size, border, aims, keeps_border=not spare)
    else:
        inset = max(border, aims.web - aims.kerf)
        sheet = _repaired(clipped(openings, (inset, inset, size[0] - inset, size[1] - inset)), aims)
    _refuse_if_empty(sheet.openings, size, border, profile)

    curves, depth, strays = _checked_curves(
        sheet.openings, size, Limits.of(profile), profile.tracer
    )
    sheet.repairs["loops drawn in straight lines"] = strays
    curves, depth = curves + _outline(size, aims.kerf), np.append(depth, 0)
    if spare:
        curves, depth = curves.take(np.flatnonzero(depth > 1)), depth[depth > 1]
    shift = aims.kerf / 2 - spare
    curves = Curves(curves.controls + shift * (1 + 1j), curves.straight, curves.counts)
    return Piece(
        in_cutting_order(curves, depth),
        layout.width,
        layout.height,
        aims.kerf,
        shapely.transform(sheet.bridges, lambda xy: xy + shift),
        dict(repairs + sheet.repairs),
    )


def plain_piece(layout: Layout, profile: CutterProfile) -> Piece:
    """A piece with only its outline."""
    kerf = Limits.of(profile).kerf
    page = layout.width + kerf, layout.height + kerf
    return Piece(_outline(page, 0), layout.width, layout.height, kerf)


def _placed(openings: Shapes, layout: Layout, spare: float, mirror: bool) -> Shapes:
    corner = layout.border + spare
    origin = (corner + layout.picture_width if mirror else corner, corner)
    return np.asarray(
        shapely.transform(openings, lambda xy: xy * (-1 if mirror else 1, 1) + origin)
    )


def _repair_afloat(
    openings: Shapes, size: tuple[float, float], border: float, aims: Limits, keeps_border: bool
) -> Sheet:
    """Add the moat that frees the design from the weeding border, and part pieces that crowd."""
    frame = max(aims.web, min(border / 2, border - aims.hole - aims.kerf))
    moat = shapely.box(frame, frame, size[0] - frame, size[1] - frame)
    area = shapely.box(border, border, size[0] - border, size[1] - border)
    # Marks may swell into the moat, but neither reach the weeding border nor leave the page.
    if keeps_border:
        allowed = moat.buffer(-aims.kerf - 0.9 * aims.gap, join_style="mitre").union(area)
    else:
        allowed = area.buffer(aims.kerf + aims.tolerance / 4)
    clear = moat.buffer(-aims.kerf).difference(allowed).buffer(-1e-4)
    waste = shapely.multipolygons(union(openings))
    # Thickening a mark at the picture's edge pushes it outside. If so, trim the picture a little.
    for trim in (0, 0.6, 1.2, 2.4):
        design = area.buffer(-trim * aims.piece).difference(waste)
        pieces = Sheet(polygons_in(np.array([design])), aims)
        pieces.separate(aims.gap)
        afloat = moat.difference(shapely.multipolygons(pieces.openings))
        sheet = _repaired(polygons_in(np.array([afloat])), aims)
        if shapely.covers(sheet.openings, clear).any():
            return sheet
    raise UncuttableError(
        "The marks at this picture's edge cannot be kept clear of the border, so no file was "
        "written. Try a larger --width or --border."
    )


def _repaired(openings: Shapes, aims: Limits) -> Sheet:
    if aims.kerf:
        openings = polygons_in(grow_sharp(openings, -aims.kerf / 2))
    sheet = Sheet(openings, aims)
    sheet.repair()
    return sheet


def _outline(size: tuple[float, float], kerf: float) -> Curves:
    corners = np.array([0, size[0] + kerf, complex(*size) + kerf * (1 + 1j), (size[1] + kerf) * 1j])
    return Curves.polylines(Rings(corners - kerf * (0.5 + 0.5j), np.array([4])))


def _refuse_if_empty(
    openings: Shapes, size: tuple[float, float], border: float, profile: CutterProfile
) -> None:
    inset = max(border, profile.min_web) + profile.min_web
    area = shapely.box(inset, inset, size[0] - inset, size[1] - inset)
    is_all_open = len(openings) == 1 and openings[0].covers(area)
    if is_all_open or not shapely.intersects(openings, area).any():
        raise InputError(
            f"Nothing of the picture is left to cut: it is blank, or its marks are too fine for "
            f"{profile.name}, which needs {profile.min_web:g} mm webs and {profile.min_hole:g} mm "
            f"holes. Try a larger --width."
        )


def _checked_curves(
    openings: Shapes, size: tuple[float, float], limits: Limits, tracer: str
) -> tuple[Curves, Indices, int]:
    """The loops as they will be written, how many surround each, and how many are not curves."""
    oriented = shapely.orient_polygons(openings, exterior_cw=True)
    rings, polygon = shapely.get_rings(oriented, return_index=True)
    if tracer == "potrace":
        from einkpipe.cutting.potrace import fit_with_potrace

        curves = fit_with_potrace(rings, limits.tolerance)
    else:
        curves = fit_outlines(rings, limits.tolerance)

    is_exact = np.zeros(len(rings), bool)
    while True:
        written = shapely.polygons(curves.flattened(FLATTENING_MM).linear_rings(), indices=polygon)
        faults = find_faults(np.asarray(written), size, limits)
        if not faults:
            break
        # Where a curve strays too far, the repaired outline itself is written.
        strays = np.isin(polygon, np.concatenate(list(faults.values()))) & ~is_exact
        if not strays.any():
            raise UncuttableError(
                f"This picture cannot be made safe to cut at this size ({', '.join(faults)}), "
                f"so no file was written. Try another --width or --method."
            )
        choice = np.where(strays, len(rings) + np.cumsum(strays) - 1, np.arange(len(rings)))
        plain = shapely.simplify(rings[strays], limits.tolerance / 2)  # rounding tangles tiny edges
        curves = (curves + Curves.polylines(Rings.of(plain))).take(choice)
        is_exact |= strays

    if not limits.backed:
        return curves, np.ones(len(rings), np.intp), int(is_exact.sum())
    corners = shapely.get_point(rings, 0)
    _, inside = shapely.STRtree(corners).query(shapely.polygons(rings), "contains")
    return curves, np.bincount(inside, minlength=len(rings)) + 1, int(is_exact.sum())
