import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from einkpipe.cutting.contours import contours
from einkpipe.cutting.curves import fit_outlines
from einkpipe.cutting.tracing import trace, trace_shapes
from einkpipe.pipeline.cut import cut


def bitmap_of(shape):
    y, x = np.mgrid[:200, :200] + 0.5
    return shapely.contains_xy(shape, x, y).astype(np.float32) - 0.5


@given(st.integers(0, 2**16), st.floats(0.2, 0.8))
def test_contours_hold_exactly_the_positive_cells(seed, share):
    field = np.random.default_rng(seed).random((17, 23), np.float32) - np.float32(share)
    rings, polygon = contours(field)
    shapes = shapely.multipolygons(shapely.polygons(rings.linear_rings(), indices=polygon))
    y, x = np.mgrid[:17, :23] + 0.5
    assert shapes.is_valid
    assert (shapely.contains_xy(shapes, x, y) == (field > 0)).all()


def test_a_stepped_disc_is_smooth_with_few_nodes_and_its_own_area():
    disc = shapely.Point(100.3, 99.6).buffer(70, quad_segs=64)
    curves, _ = trace(bitmap_of(disc))
    (traced,) = trace_shapes(bitmap_of(disc), 200, 200)
    assert len(curves.controls) <= 12
    assert np.abs(curves.flattened(0.001).turns()).max() < 0.06
    assert traced.area == pytest.approx(disc.area, rel=0.003)
    assert traced.exterior.hausdorff_distance(disc.exterior) < 0.6


@pytest.mark.parametrize("degrees", [0, 17, 45])
def test_corners_are_kept(degrees):
    square = shapely.affinity.rotate(shapely.box(50, 50, 150, 150), degrees)
    curves, _ = trace(bitmap_of(square))
    nodes = curves.controls[:, 0]
    assert len(nodes) <= 8
    assert all(np.abs(nodes - complex(*corner)).min() < 0.8 for corner in square.exterior.coords)


@given(st.integers(0, 2**16), st.floats(0.01, 0.1))
def test_fitted_curves_keep_their_tolerance_and_winding(seed, tolerance):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal((60, 60)), 3)
    outlines = shapely.get_rings(trace_shapes(np.float32(field - np.median(field)), 30, 30))
    outlines = outlines[shapely.area(shapely.polygons(outlines)) > 1]
    fitted = fit_outlines(outlines, tolerance).flattened(tolerance / 20).linear_rings()
    assert shapely.hausdorff_distance(fitted, outlines).max() < 3 * tolerance
    assert (shapely.is_ccw(fitted) == shapely.is_ccw(outlines)).all()


def test_a_shape_at_the_edge_is_closed_square_along_it(simulate):
    corner = np.zeros((100, 100), np.uint8)
    corner[:50, :50] = 255
    opening = simulate(cut(corner, "laser-card", 60, overrides={"kerf": "0mm"})).loops[0]
    assert opening.hausdorff_distance(shapely.box(5, 5, 30, 30).exterior) < 0.01


@pytest.mark.parametrize(("name", "profile"), [("logo.png", "vinyl"), ("cat.jpg", "laser-card")])
def test_potrace_draws_the_same_piece_under_the_same_checks(samples, simulate, name, profile):
    pytest.importorskip("potrace", reason="needs the potrace extra")
    ours, theirs = (
        cut(samples / name, profile, 80, overrides={"tracer": tracer})
        for tracer in ("native", "potrace")
    )
    sheet = simulate(theirs)
    sheet.assert_cuttable()
    assert theirs.svg != ours.svg
    assert theirs.report.repairs.get("loops drawn in straight lines", 0) < theirs.report.shapes / 3
    assert (sheet.material ^ simulate(ours).material).area < 0.02 * sheet.material.length
