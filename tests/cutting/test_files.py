import io
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import resvg_py
import shapely
import svgelements
from ezdxf import bbox
from PIL import Image, ImageDraw, ImageOps

from einkpipe.pipeline.coupon import coupon
from einkpipe.pipeline.cut import cut
from einkpipe.profiles.cutter import MachineProfile

SETUPS = {
    "laser": ("laser-plywood-3mm", None),
    "cricut": ("vinyl", "cricut-maker"),
    "pixels": ("laser-card", MachineProfile(svg_unit="px")),
}


@pytest.fixture(scope="module", params=SETUPS)
def job(request, art):
    profile, machine = SETUPS[request.param]
    return cut(art["lettering"], profile, "5in", machine=machine)


def true_size(job):
    kerf = job.profile.kerf
    return pytest.approx((127 + kerf, 117 * 240 / 640 + 10 + kerf), abs=0.05)


def rendered(svg, dpi):
    png = resvg_py.svg_to_bytes(svg_string=svg, dpi=dpi, background="white")
    return Image.open(io.BytesIO(bytes(png))).convert("L")


def test_svgelements_reads_the_true_size(job):
    left, top, right, bottom = svgelements.SVG.parse(io.StringIO(job.svg), ppi=25.4).bbox()
    assert (right - left, bottom - top) == true_size(job)


def test_resvg_reads_the_true_size(job):
    left, top, right, bottom = ImageOps.invert(rendered(job.svg, 762)).getbbox()
    assert ((right - left) / 30, (bottom - top) / 30) == true_size(job)


def test_vpype_reads_the_true_size(job, tmp_path):
    if not (vpype := os.environ.get("VPYPE") or shutil.which("vpype")):
        pytest.skip("needs vpype on the PATH, or its path in VPYPE")
    job.save(tmp_path / "a.svg")
    stat = subprocess.check_output([vpype, "read", tmp_path / "a.svg", "stat"], text=True)
    bounds = re.search(r"Bounds: (.*)", stat)[1].replace("np.float64", "")
    left, top, right, bottom = (float(px) * 25.4 / 96 for px in re.findall(r"[-\d.e]+", bounds))
    assert (right - left, bottom - top) == true_size(job)


def test_ezdxf_reads_closed_polylines_in_mm_with_y_up(job, simulate):
    drawing = ezdxf.read(io.StringIO(job.dxf))
    lines = list(drawing.modelspace())
    assert drawing.header["$INSUNITS"] == 4 and not drawing.audit().has_errors
    assert all(line.dxftype() == "POLYLINE" and line.is_closed for line in lines)
    assert tuple(bbox.extents(lines).size.vec2) == true_size(job)
    for line, loop in zip(lines, simulate(job).loops, strict=True):
        flipped = [(x, job.report.file_height_mm - y) for x, y, _ in line.points()]
        assert shapely.LinearRing(flipped).hausdorff_distance(loop) < 0.05


def test_even_odd_and_non_zero_fills_agree(job):
    root = re.search(r"<svg[^>]*>", job.svg)[0]
    data = " ".join(re.findall(r' d="([^"]+)"', job.svg))
    even_odd, non_zero = (
        np.asarray(rendered(f'{root}<path fill-rule="{rule}" d="{data}"/></svg>', 100), int)
        for rule in ("evenodd", "nonzero")
    )
    assert 20 < even_odd.mean() < 235 and np.abs(even_odd - non_zero).max() < 8


def test_the_svg_is_only_plain_paths(job):
    root = ElementTree.fromstring(job.svg)
    assert {path.tag for path in root.iter()} == {root.tag, "{http://www.w3.org/2000/svg}path"}
    for path in root:
        assert set(re.findall("[A-Za-z-]", path.get("d"))) <= set("MLCZ")
        assert "transform" not in path.attrib
        paint = ("#000000", None) if job.profile.tool == "blade" else ("none", "#FF0000")
        assert (path.get("fill"), path.get("stroke")) == paint


def test_inner_loops_are_cut_before_those_round_them(job, simulate):
    shapes = shapely.polygons(simulate(job).loops)
    outer, inner = shapely.STRtree(shapes).query(shapes, "contains_properly")
    assert len(inner) and (inner < outer).all()


def test_travel_is_short(samples):
    report = cut(samples / "cat.jpg", "laser-card", 120).report
    spacing = np.sqrt(report.width_mm * report.height_mm / report.shapes)
    assert report.travel_mm < 1.2 * spacing * report.shapes


def test_glowforge_gets_a_colour_that_puts_the_outline_last(art):
    svg = cut(art["rings"], "laser-card", 100, machine="glowforge").svg
    *inner, outline = re.findall(r'stroke="(#\w+)"', svg)
    assert max(inner) < outline


@pytest.mark.parametrize("name", ["logo.png", "astronaut.jpg"])
def test_vinyl_for_a_cricut(samples, simulate, name):
    job = cut(samples / name, "vinyl", "8in", machine="cricut-maker")
    sheet = simulate(job)
    sheet.assert_cuttable()
    assert 'width="8in"' in job.svg and 'viewBox="0 0 576 ' in job.svg
    assert job.svg.count("<path") == 1 and job.report.bridges == 0 and sheet.pieces() > 1
    assert sheet.keeps(1, 50) and not sheet.keeps(4, 50)  # the weeding border stands apart


def test_marks_at_the_edge_stay_clear_of_the_weeding_border(simulate):
    picture = Image.new("L", (600, 600), 255)
    pen = ImageDraw.Draw(picture)
    pen.circle((300, 300), 100, 0)
    for top in range(20, 580, 40):  # slices of dots, which repair enlarges outwards
        pen.rectangle((0, top, 3, top + 5), 0)
    sheet = simulate(cut(picture, "vinyl", 100, method="threshold", overrides={"border": "4mm"}))
    (frame,) = (part for part in sheet.material.geoms if part.covers(shapely.Point(0.5, 0.5)))
    assert shapely.Polygon(frame.interiors[0]).area == pytest.approx(
        frame.interiors[0].envelope.area, abs=0.1
    )


def test_heat_transfer_is_mirrored(samples, simulate):
    mirrored, plain = (
        simulate(cut(samples / "logo.png", "vinyl-heat-transfer", 150, overrides=changes)).material
        for changes in ({}, {"mirror": False})
    )
    flipped = shapely.transform(plain, lambda xy: xy * (-1, 1) + (150, 0))
    assert (mirrored ^ flipped).area < 0.01 * plain.area < 0.1 * (mirrored ^ plain).area


def test_vinyl_without_a_border_is_the_design_alone(art, simulate):
    sheet = simulate(cut(art["rings"], "vinyl", 100, overrides={"border": "0mm"}))
    assert len(sheet.loops) == 7 and not sheet.keeps(1, 1) and sheet.keeps(50, 50)


@pytest.mark.parametrize("method", ["texture", "dither"])
def test_a_texture_is_made_coarser_to_keep_the_shape_limit(samples, simulate, method):
    job = cut(samples / "cat.jpg", "vinyl", 200, method=method, overrides={"max_shapes": 80})
    assert 20 < len(simulate(job).loops) <= 80 and "coarser" in str(job.report)


@pytest.mark.parametrize(("openings", "sign"), [("dark", 1), ("light", -1)])
def test_an_engraving_carries_its_dpi_and_has_an_outline(samples, tmp_path, openings, sign):
    job = cut(
        samples / "cat.jpg",
        "laser-engrave",
        50,
        tmp_path / "cat.svg",
        overrides={"openings": openings},
    )
    dots = Image.open(tmp_path / "cat-engrave.png")
    assert dots.mode == "1" and dots.width == 500 and job.report.shapes == 1
    assert dots.info["dpi"] == pytest.approx((254, 254), abs=0.5)
    assert np.asarray(dots)[:50].all()
    inside = dots.convert("L").crop((50, 50, dots.width - 50, dots.height - 50))
    small = (
        image.convert("L").resize((40, 27), Image.BOX)
        for image in (inside, Image.open(samples / "cat.jpg"))
    )
    assert sign * np.corrcoef([np.ravel(image) for image in small])[0, 1] > 0.95


def test_the_preview_marks_bridges(art):
    job = cut(art["rings"], "laser-card", 100)
    marked, plain = (np.asarray(job.preview(400, mark_bridges=mark), int) for mark in (True, False))
    is_red = marked[..., 0] - marked[..., 1] > 100
    assert is_red.sum() > 100 and (plain[is_red] < 128).mean() > 0.85


def test_the_coupon_is_drawn_as_its_report_says(simulate):
    job = coupon("laser-plywood-3mm")
    bounds = shapely.bounds(simulate(job).loops[:-1])
    left, top, right, bottom = bounds[bounds[:, 0].argsort()].T
    is_hole = bottom - top < 10
    strips, holes = (
        [float(n) for n in re.findall(r"[\d.]+(?=,| mm)", note)] for note in job.report.notes[2:4]
    )
    assert right[0] - left[0] == pytest.approx(20)
    assert left[~is_hole][2:] - right[~is_hole][1:-1] == pytest.approx(strips, abs=0.01)
    assert (right - left)[is_hole] == pytest.approx(holes, abs=0.02)
    assert min(strips) < 1.5 < max(strips)
