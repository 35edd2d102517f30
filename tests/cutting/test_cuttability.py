import numpy as np
import pytest
import shapely
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from einkpipe.cutting.faults import find_faults
from einkpipe.cutting.limits import Limits
from einkpipe.cutting.piece import UncuttableError
from einkpipe.cutting.repair import Sheet
from einkpipe.errors import InputError
from einkpipe.pipeline.cut import cut
from einkpipe.profiles.loading import load_profile

DARK = {"openings": "dark"}


@pytest.mark.parametrize("name", ["lettering", "rings", "grid"])
@pytest.mark.parametrize("openings", ["light", "dark"])
@pytest.mark.parametrize("profile", ["laser-card", "laser-plywood-3mm"])
def test_every_island_is_tied_on_and_none_is_lost(art, simulate, name, openings, profile):
    job = cut(art[name], profile, 150, overrides={"openings": openings})
    sheet = simulate(job)
    sheet.assert_cuttable()
    assert job.report.method == "threshold"

    stays = (np.asarray(art[name]) > 127) == (openings == "dark")
    labels, count = ndimage.label(stays)
    assert count > 1
    inmost = ndimage.maximum_position(
        ndimage.distance_transform_edt(stays), labels, range(1, count + 1)
    )
    scale = 140 / art[name].width
    assert all(sheet.keeps(5 + (x + 0.5) * scale, 5 + (y + 0.5) * scale) for y, x in inmost)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**16),
    cells=st.integers(4, 16),
    smooth=st.booleans(),
    web=st.floats(0.5, 2),
    hole=st.floats(0.5, 2),
    kerf=st.floats(0, 0.3),
    bridge=st.floats(1, 2),
    backed=st.booleans(),
    mirror=st.booleans(),
    border=st.sampled_from(["0mm", "6mm"]),
)
def test_random_bitmaps_in_random_materials(
    simulate, seed, cells, smooth, web, hole, kerf, bridge, backed, mirror, border
):
    noise = Image.fromarray(np.random.default_rng(seed).integers(0, 256, (cells, cells), np.uint8))
    picture = noise.resize((128, 128), Image.BICUBIC if smooth else Image.NEAREST)
    lengths = {"min_web": web, "min_hole": hole, "kerf": kerf, "bridge": web * bridge}
    material = {key: f"{mm:.2f}mm" for key, mm in lengths.items()}
    material |= {"backed": backed, "mirror": mirror, "border": border}
    try:
        job = cut(picture, "laser-card", 60, method="threshold", overrides=material)
    except InputError as error:
        assert "Nothing of the picture" in str(error)
        reject()
    simulate(job).assert_cuttable()


@pytest.mark.parametrize("method", ["texture", "dither", "threshold", "ascii", "mosaic", "style"])
def test_every_method_is_cuttable(samples, simulate, method):
    job = cut(samples / "cat.jpg", "laser-card", 80, method=method)
    simulate(job).assert_cuttable()
    assert job.report.shapes > 10


def test_a_counter_is_held_by_two_short_bridges_of_full_width(simulate):
    letter = Image.new("L", (300, 300), 255)
    ImageDraw.Draw(letter).ellipse((30, 30, 270, 270), 0)
    ImageDraw.Draw(letter).ellipse((90, 45, 210, 255), 255)  # nearest at top and bottom
    job = cut(letter, "laser-plywood-3mm", 100, overrides=DARK)
    sheet = simulate(job)
    assert job.report.bridges == 2
    assert sheet.pieces(neck=3) == 1 < sheet.pieces(neck=3.5)
    assert sheet.keeps(50, 16) and sheet.keeps(50, 84) and not sheet.keeps(22, 50)


def test_no_slender_strip_runs_further_than_the_span(simulate):
    bars = np.zeros((100, 600), np.uint8)
    bars[np.arange(100) % 20 > 5] = 255  # 1.2 mm strips, 120 mm long
    for span, most in (("200mm", 121), ("30mm", 30)):
        job = cut(bars, "laser-card", 130, overrides={"max_span": span})
        left, top, right, bottom = shapely.bounds(simulate(job).loops[:-1]).T
        side_by_side = np.abs(bottom[:, None] + 1.2 - top) < 0.5
        shared = np.minimum(right[:, None], right) - np.maximum(left[:, None], left)
        assert most / 3 < shared[side_by_side].max() <= most


@pytest.mark.parametrize("openings", ["light", "dark"])
def test_a_hairline_is_widened_and_not_dropped(simulate, openings):
    line = Image.new("L", (500, 300), 255)
    line.paste(0, (150, 150, 350, 152))  # 0.2 mm
    sheet = simulate(cut(line, "laser-card", 60, overrides={"openings": openings}))
    sheet.assert_cuttable()
    assert sheet.keeps(27, 20.15) == (openings == "light")
    assert sheet.keeps(27, 23) == (openings == "dark")


@pytest.mark.parametrize(("compensate", "hole", "outline"), [(True, 19.8, 60.2), (False, 20, 60)])
def test_kerf_is_compensated_once_or_left_alone(simulate, compensate, hole, outline):
    square = np.pad(np.full((100, 100), 255, np.uint8), 75)
    job = cut(square, "laser-plywood-3mm", 60, overrides={"compensate_kerf": compensate})
    left, _, right, _ = shapely.bounds(simulate(job).loops).T
    assert right - left == pytest.approx([hole, outline], abs=0.005)
    assert job.report.nodes == 8


def box(left, top, right, bottom):
    return shapely.box(left, top, right, bottom)


BLOCK = box(10, 10, 30, 30)
FAULTY = {
    "crossing lines": [shapely.Polygon([(10, 10), (20, 20), (20, 10), (10, 20)])],
    "doubled lines": [box(10, 10, 20, 20) | box(19.998, 19.998, 30, 30)],
    "thin frame": [box(0.5, 10, 20, 20)],
    "thin webs": [BLOCK, box(30.9, 10, 35, 30)],
    "small holes": [box(10, 10, 30, 10.3)],
    "slivers": [BLOCK - box(10, 20, 20, 20.5)],
    "loose pieces": [BLOCK - box(15, 15, 25, 25)],
    "thin necks": [BLOCK - box(11, 15, 25, 25) - box(10, 20, 11, 20.8)],
    "weak bridges": [BLOCK - box(15, 15, 25, 25) - box(10, 20, 15, 21.3)],
    "long strips": [box(10, 10, 60, 15), box(10, 16.5, 60, 20)],
}


@pytest.mark.parametrize("fault", FAULTY)
def test_the_final_check_sees_each_fault(fault):
    limits = Limits.of(load_profile("laser-card"))
    assert not find_faults(np.array([BLOCK]), (70, 70), limits)
    assert fault in find_faults(np.array(FAULTY[fault]), (70, 70), limits)


def test_a_crumb_that_the_beam_would_free_is_found_and_removed():
    limits = Limits.of(load_profile("laser-plywood-3mm"))
    stalk, crumb = shapely.box(29.95, 9, 30.05, 10.4), shapely.Point(30, 10.6).buffer(0.3)
    openings = np.array([shapely.box(10, 10, 50, 50) - stalk - crumb])
    assert list(find_faults(openings, (70, 70), limits)) == ["loose pieces"]
    sheet = Sheet(openings, limits.with_margin())
    sheet.repair()
    assert not find_faults(sheet.openings, (70, 70), limits)


def test_a_file_that_fails_the_check_is_never_written(art, tmp_path, monkeypatch):
    monkeypatch.setattr(Sheet, "repair", lambda sheet: None)
    with pytest.raises(UncuttableError, match="loose pieces"):
        cut(art["rings"], "laser-card", 100, tmp_path / "a.svg", preview=tmp_path / "a.png")
    assert not list(tmp_path.iterdir())
