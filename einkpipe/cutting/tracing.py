"""From a sampled field to smooth curves with sharp corners."""

import numpy as np
import shapely
from numpy.typing import NDArray

from einkpipe.cutting.contours import contours
from einkpipe.cutting.curves import Curves, fit
from einkpipe.cutting.rings import Indices, Mask, Points, Rings, Shapes, cross, unit
from einkpipe.cutting.shapes import NO_SHAPES, polygons_in

# In cells. A field of two values has steps half a cell high, which a curve must not follow.
STEPPED_TOLERANCE = 0.45
SMOOTH_TOLERANCE = 0.2
_THINNING = 3
_ARM = 4  # a corner's sides are judged over this many cells
_CORNER_ANGLE = np.radians(42)


def trace_shapes(field: NDArray[np.float32], width: float, height: float) -> Shapes:
    """Polygons round the positive cells of a field that fills `width` by `height`."""
    traced = trace(field)
    if traced is None:
        return NO_SHAPES
    curves, polygon = traced
    outlines = curves.flattened(0.05).linear_rings()
    cell = np.array([width / field.shape[1], height / field.shape[0]])
    in_cells = np.asarray(shapely.polygons(outlines, indices=polygon))
    shapes = shapely.transform(in_cells, lambda xy: xy * cell)
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return polygons_in(shapes)


def trace(
    field: NDArray[np.float32], tolerance: float | None = None
) -> tuple[Curves, Indices] | None:
    """The zero contour in cells, and the polygon that each loop bounds; None if there is none.

    A shape that touches the field's edge is closed outside it, to be clipped by the caller.
    """
    if field.max() <= 0:
        return None
    rings, polygon = contours(field)
    is_stepped = _is_stepped(rings)
    rings = rings.resampled(1.0, at_least=8)
    points, corners = _sharpen(rings)
    points = _smooth(rings, points, corners, passes=4 if is_stepped else 1)
    before, after = _neighbours(rings, corners)
    for _ in range(2 if is_stepped else 0):  # steps need a longer baseline
        before, after = before[before], after[after]
    tolerance = tolerance or (STEPPED_TOLERANCE if is_stepped else SMOOTH_TOLERANCE)
    tangents = unit(points[after] - points[before])
    # A smoothed curve is known well enough from a few of its points.
    place = np.arange(len(points)) - rings.starts[rings.owner]
    keep = corners | (place % _THINNING == 0) | (rings.counts < 8 * _THINNING)[rings.owner]
    thinned = Rings(points[keep], np.add.reduceat(keep, rings.starts))
    return fit(thinned, corners[keep], tangents[keep], tolerance), polygon


def _is_stepped(rings: Rings) -> bool:
    """A field of two values crosses zero exactly half way between samples."""
    doubled = 2 * (rings.points.real + rings.points.imag)
    return bool(np.mean(np.abs(doubled - np.rint(doubled)) < 0.02) > 0.9)


def _sharpen(rings: Rings) -> tuple[Points, Mask]:
    """Find the corners that sampling cut off, and put their tips back."""
    points = rings.points.copy()
    behind, ahead = rings.preceding, rings.following
    for _ in range(2):
        behind, ahead = behind[behind], ahead[ahead]
    turn = np.abs(np.angle((points[ahead] - points) * (points - points[behind]).conj()))
    at = np.flatnonzero((turn > 0.8 * _CORNER_ANGLE) & (rings.counts[rings.owner] > 4 * _ARM))
    for step in range(1, _ARM + 1):
        at = at[
            (turn[at] >= turn[rings.ahead(at, step)]) & (turn[at] > turn[rings.ahead(at, -step)])
        ]

    def near(step: int) -> Points:
        return rings.points[rings.ahead(at, step)]

    entry, leave = unit(near(-2) - near(-2 - _ARM)), unit(near(2 + _ARM) - near(2))
    angle = np.abs(np.angle(leave * entry.conj()))
    sine = cross(entry, leave)
    tip = near(-2) + entry * cross(near(2) - near(-2), leave) / np.where(sine == 0, 1e-9, sine)
    # A tight arc keeps turning along its arms; a corner does nearly all of it at the tip.
    is_corner = (angle > _CORNER_ANGLE) & (angle < 1.2 * turn[at] + 0.15)
    tip = np.where(np.abs(tip - near(0)) < 0.6 + 0.5 * angle, tip, near(0))
    for side in (-1, 1):
        points[rings.ahead(at, side)[is_corner]] = ((tip + near(2 * side)) / 2)[is_corner]
    points[at[is_corner]] = tip[is_corner]
    corners = np.zeros(len(points), bool)
    corners[at[is_corner]] = True
    return points, corners


def _neighbours(rings: Rings, corners: Mask) -> tuple[Indices, Indices]:
    """Each point's neighbours, where a corner is its own: nothing is seen round it."""
    own = np.arange(len(corners))
    return np.where(corners, own, rings.preceding), np.where(corners, own, rings.following)


def _smooth(rings: Rings, points: Points, corners: Mask, passes: int) -> Points:
    before, after = _neighbours(rings, corners)

    def blurred(values: Points) -> Points:
        for _ in range(passes):
            values = (values + values[before] + values[after]) * (1 / 3)
        return values

    # Blurring shrinks a curve. Adding back the blur of what was lost undoes that.
    once = blurred(points)
    return once + blurred(points - once)
