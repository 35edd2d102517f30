"""A test piece: a row of webs, a row of holes, and a square that measures the kerf."""

import numpy as np
import shapely

from einkpipe.cutting.curves import fit_outlines
from einkpipe.cutting.order import in_cutting_order
from einkpipe.cutting.piece import Piece
from einkpipe.profiles.cutter import CutterProfile

_STEPS = np.array([2.0, 1.6, 1.3, 1.0, 0.8, 0.6, 0.45, 0.3])  # of the profile's own figures
_SQUARE_MM = 20.0


def make_coupon(profile: CutterProfile) -> tuple[Piece, tuple[str, ...]]:
    """The piece, and how to read it. Sizes are between lines, as the kerf is not known yet."""
    webs, holes = np.round(profile.min_web * _STEPS, 2), np.round(profile.min_hole * _STEPS, 2)
    margin = max(5.0, 2 * profile.min_web)
    slot, slot_length = max(3.0, 2 * profile.min_hole), max(_SQUARE_MM, 10 * profile.min_web)

    lefts = 2 * margin + _SQUARE_MM + np.cumsum([0, *(webs + slot)])
    slots = shapely.box(lefts, margin, lefts + slot, margin + slot_length)
    row = 2 * margin + slot_length + holes[0] / 2
    centres = shapely.points(np.linspace(lefts[0] + slot, lefts[-1], len(holes)), row)
    circles = np.asarray(shapely.buffer(centres, holes / 2, quad_segs=16))
    square = shapely.box(margin, margin, margin + _SQUARE_MM, margin + _SQUARE_MM)
    width, height = float(lefts[-1] + slot + margin), float(row + holes[0] / 2 + margin)

    openings = [opening.exterior for opening in (*np.asarray(slots), *circles, square)]
    sheet = shapely.orient_polygons(
        shapely.Polygon(shapely.box(0, 0, width, height).exterior, openings)
    )
    curves = fit_outlines(shapely.get_rings(sheet), min(holes[-1] / 50, 0.01))
    depth = np.minimum(np.arange(len(curves.counts)), 1)

    def listed(sizes: np.ndarray) -> str:
        return ", ".join(f"{size:g}" for size in sizes)

    return Piece(in_cutting_order(curves, depth), width, height, 0.0), (
        "Cut it with the software's kerf offset at 0, and hold it with the square on the left.",
        f"kerf is {_SQUARE_MM:g} mm less the width of the square that drops out.",
        f"The strips are drawn {listed(webs)} mm wide. min_web is the last sound one less kerf.",
        f"The holes are drawn {listed(holes)} mm wide. min_hole is the last clean one plus kerf.",
    )
