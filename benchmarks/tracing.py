"""The tracer beside pypotrace and vtracer: outline error, nodes and time.

    python benchmarks/tracing.py

Each bitmap is drawn from a known shape, and the error is the mean distance from that shape's
outline, in pixels. Needs `pip install pypotrace vtracer`.
"""

import time
from collections.abc import Callable
from functools import partial

import contourpy
import numpy as np
import potrace
import shapely
import vtracer
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from einkpipe.cutting.curves import Curves
from einkpipe.cutting.potrace import curve_segments
from einkpipe.cutting.tracing import STEPPED_TOLERANCE, trace
from einkpipe.files import png_of

Field = NDArray[np.float32]


def lettering(width: int) -> Field:
    """Drawn four times larger, so that the field keeps where the edges really are."""
    page = Image.new("L", (4 * width, 3 * width))
    for row, share in enumerate((0.8, 0.55, 0.36, 0.25)):
        font = ImageFont.load_default(share * width)
        spot = 0.1 * width, (0.05, 1.05, 1.8, 2.4)[row] * width
        ImageDraw.Draw(page).text(spot, "Quick & Bold 869 waxy figs"[: 8 + 6 * row], 255, font)
    return np.asarray(page.reduce(4), np.float32) - 127.5


def blobs(side: int, size: float, labyrinth: bool = False) -> Field:
    noise = np.random.default_rng(1).standard_normal((side, side), np.float32)
    field = gaussian_filter(noise, size)
    if labyrinth:
        for _ in range(4):
            field = gaussian_filter(np.sign(field), size) - gaussian_filter(
                np.sign(field), 1.6 * size
            )
    margin = np.pad(np.ones((side - 24, side - 24), np.float32), 12)
    return np.asarray(field / field.std() - 20 * (1 - gaussian_filter(margin, 3)), np.float32)


def error(curves: Curves, truth: shapely.STRtree) -> float:
    points = curves.flattened(0.02).resampled(1).points
    points = points[:: len(points) // 5000 + 1]
    spots = shapely.points(points.real, points.imag)
    distances = truth.query_nearest(spots, return_distance=True, all_matches=False)[1]
    return float(distances.mean())


def true_edges(field: Field) -> shapely.STRtree:
    lines = contourpy.contour_generator(z=field, line_type="Separate").lines(0)
    edges = [np.stack([line[:-1], line[1:]], 1) + 0.5 for line in map(np.asarray, lines)]
    return shapely.STRtree(shapely.linestrings(np.concatenate(edges)))


def from_potrace(path: potrace.Path) -> tuple[Curves, int]:
    """Its curves and their nodes, less the needless one between two corners."""
    loops = [curve_segments(curve) for curve in path.curves]
    controls, straight = (np.concatenate(part) for part in zip(*loops, strict=True))
    corners = [np.array([part.is_corner for part in curve.segments]) for curve in path.curves]
    needless = sum(int(np.sum(loop & np.roll(loop, 1))) for loop in corners)
    counts = np.array([len(loop) for loop, _ in loops])
    return Curves(controls, straight, counts), len(controls) - needless


def best_ms(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def ours(bitmap: NDArray[np.uint8], tolerance: float | None = None) -> Curves:
    traced = trace(bitmap - np.float32(0.5), tolerance)
    assert traced is not None
    return traced[0]


def theirs(bitmap: NDArray[np.uint8]) -> potrace.Path:
    return potrace.Bitmap(bitmap).trace()


def main() -> None:
    print(
        "| Bitmap | Error, ours | Error, potrace | Nodes, ours | Nodes, potrace | Ratio "
        "| Ours, ms | pypotrace, ms | vtracer, ms |\n|---|---|---|---|---|---|---|---|---|"
    )
    for name, field in {
        "Lettering, 600 x 450": lettering(600),
        "Lettering, 2000 x 1500": lettering(2000),
        "Blobs, 1000 x 1000": blobs(1000, 10),
        "Labyrinth, 1500 x 1500": blobs(1500, 3.5, labyrinth=True),
    }.items():
        bitmap, truth = (field > 0).astype(np.uint8), true_edges(field)
        peer, peer_nodes = from_potrace(theirs(bitmap))
        peer_error = error(peer, truth)
        # Tighten the default tolerance, if need be, until the error is no more than potrace's.
        tolerance = STEPPED_TOLERANCE
        while (own_error := error(own := ours(bitmap, tolerance), truth)) > peer_error:
            if (tolerance := 0.9 * tolerance) < 0.1:
                break
        png = png_of(Image.fromarray(255 - 255 * bitmap))
        times = [
            best_ms(partial(ours, bitmap, tolerance)),
            best_ms(partial(theirs, bitmap)),
            best_ms(partial(vtracer.convert_raw_image_to_svg, png, "png", colormode="binary")),
        ]
        print(
            f"| {name} | {own_error:.3f} | {peer_error:.3f} | {len(own.controls)} | {peer_nodes} "
            f"| {len(own.controls) / peer_nodes:.2f} | {' | '.join(f'{ms:.0f}' for ms in times)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
