"""A picture of the finished piece."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from einkpipe.cutting.piece import Piece
from einkpipe.cutting.rings import as_pairs
from einkpipe.cutting.shapes import polygons_in
from einkpipe.frame import Rgb
from einkpipe.profiles.cutter import CutterProfile

DARK: Rgb = (28, 26, 25)
LIGHT: Rgb = (250, 246, 236)
BRIDGE: Rgb = (226, 61, 40)
_OVERSAMPLING = 3


def draw_piece(
    piece: Piece, profile: CutterProfile, longest_side: int, mark_bridges: bool
) -> Image.Image:
    """Openings are light or dark as the profile says, and widened by the kerf as in the cut."""
    material, opening = (DARK, LIGHT) if profile.openings == "light" else (LIGHT, DARK)
    size = [max(int(side / max(piece.page) * longest_side), 1) for side in piece.page]
    scale = _OVERSAMPLING * longest_side / max(piece.page)
    image = Image.new("P", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING))
    image.putpalette([*opening, *material, *BRIDGE])
    pen = ImageDraw.Draw(image)

    rings = piece.curves.flattened(0.2 / scale)
    outlines = np.split(as_pairs(rings.points * scale), rings.starts[1:])
    # Pillow fills a polygon's edge pixels too, which stands for one pixel of the kerf.
    beam = round(piece.kerf * scale) - 1
    for outline, area in zip(outlines[::-1], rings.areas()[::-1], strict=True):  # outer ones first
        points = outline.ravel().tolist()
        pen.polygon(points, fill=int(area > 0))
        if beam > 1:
            pen.line(points + points[:2], fill=0, width=beam)
    for bridge in polygons_in(piece.bridges) if mark_bridges else ():
        pen.polygon((shapely.get_coordinates(bridge.exterior) * scale).ravel().tolist(), fill=2)
    return image.convert("RGB").reduce(_OVERSAMPLING)
