"""Curves from potrace, for those who prefer its look. It is GPL, and so an extra."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from einkpipe.cutting.curves import Curves, lines_between
from einkpipe.cutting.rings import Points, Shapes, as_points, cross
from einkpipe.errors import needs_extra

with needs_extra("potrace", "--tracer potrace"):
    import potrace

_PIXELS_PER_TOLERANCE = 1.0
_MOST_PIXELS = 50_000_000  # for one loop


def fit_with_potrace(outlines: Shapes, tolerance: float) -> Curves:
    """Draw each ring as a fine bitmap of its own, and trace that. The winding is kept."""
    loops = [_trace_ring(ring, tolerance / _PIXELS_PER_TOLERANCE) for ring in outlines]
    controls, straight = (np.concatenate(part) for part in zip(*loops, strict=True))
    return Curves(controls, straight, np.array([len(loop) for loop, _ in loops]))


def curve_segments(curve: "potrace.Curve") -> tuple[Points, np.ndarray]:
    """One of potrace's curves as controls, and which segments are lines. Its corner is two."""
    controls, straight, start = [], [], complex(*curve.start_point)
    for segment in curve.segments:
        end = complex(*segment.end_point)
        if segment.is_corner:
            tip = complex(*segment.c)
            controls += list(lines_between(np.array([start, tip]), np.array([tip, end])))
            straight += [True, True]
        else:
            controls.append(np.array([start, complex(*segment.c1), complex(*segment.c2), end]))
            straight.append(False)
        start = end
    return np.array(controls), np.array(straight)


def _trace_ring(ring: shapely.LinearRing, pixel: float) -> tuple[Points, np.ndarray]:
    pixel = max(pixel, (ring.envelope.area / _MOST_PIXELS) ** 0.5)
    corner = np.array(ring.bounds[:2]) - 2 * pixel
    # Pillow also fills the pixels that the edge touches, so draw the ring half a pixel smaller.
    body = shapely.get_parts(shapely.Polygon(ring).buffer(-pixel / 2, join_style="mitre"))
    points = (shapely.get_coordinates(body[shapely.area(body).argmax()].exterior) - corner) / pixel
    bitmap = Image.new("L", tuple(points.max(axis=0).astype(int) + 3))
    ImageDraw.Draw(bitmap).polygon(points.ravel().tolist(), fill=1)

    traced = map(curve_segments, potrace.Bitmap(np.asarray(bitmap)).trace().curves)
    controls, straight = max(traced, key=lambda loop: abs(_area(loop[0])))
    if (_area(controls) > 0) != ring.is_ccw:
        controls, straight = controls[::-1, ::-1], straight[::-1]
    return controls * pixel + as_points(corner), straight


def _area(controls: Points) -> float:
    return float(cross(controls[:, :-1], controls[:, 1:]).sum() / 2)
