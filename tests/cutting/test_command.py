import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from einkpipe.files import shipped
from einkpipe.pipeline.cut import cut
from einkpipe.profiles.loading import load_profile

CARD = "-p laser-card --width 100mm -o out.svg"


@pytest.fixture
def folder(run, samples):
    shutil.copy(samples / "logo.png", "logo.png")
    for colour in ("white", "black"):
        Image.new("RGB", (90, 60), colour).save(f"{colour}.png")
    Image.new("RGB", (2000, 1), "grey").save("thread.png")
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_a_run_reports_what_it_chose_and_made(run, folder):
    result = run(*f"cut logo.png {CARD} --preview".split())
    assert result.exit_code == 0
    for words in ("two-tone", "100.0 x", "Shapes", "Cut length", " min", "bridges added"):
        assert words in result.stdout
    assert Path("out.svg").read_text() == cut("logo.png", "laser-card", 100).svg
    assert Image.open("out-preview.png").width == 1600


@pytest.mark.parametrize("words", ["--method texture", "--set detect_two_tone=false"])
def test_a_named_method_is_obeyed(run, folder, words):
    assert "hatched" in run(*f"cut logo.png {CARD} {words}".split()).stdout


def test_inches_border_rotation_and_dxf(run, folder):
    words = "cut black.png -p laser-engrave --width 2in --border 0.25in --rotate 90 -o OUT.DXF"
    assert "(2.00 x 2.75 in)" in run(*words.split()).stdout
    assert "POLYLINE" in Path("OUT.DXF").read_text() and Path("OUT-engrave.png").exists()


def test_the_coupon_command(run):
    assert (
        "min_web" in run("coupon", "-p", "vinyl", "--machine", "cricut-joy", "-o", "c.svg").stdout
    )
    assert Path("c.svg").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"white.png {CARD}", "blank"),
        (f"black.png {CARD}", "blank"),
        (f"white.png {CARD} --openings dark", "blank"),
        (f"white.png {CARD} -p vinyl", "blank"),
        (f"black.png {CARD} --method dither", "blank"),
        (f"black.png {CARD} --method threshold", "blank"),
        (f"thread.png {CARD}", "too small"),
        (f"logo.png {CARD} --width 12mm", "at least 19 mm"),
        (f"logo.png {CARD} --width 0mm", "too small"),
        (f"logo.png {CARD} --width 200", "no unit"),
        (f"logo.png {CARD} --width 9000mm", "too large"),
        (f"logo.png {CARD} --width 400mm --machine k40", "400.08 x 270.4 mm.* 300 x 200 mm"),
        (f"logo.png {CARD} -p vinyl --machine k40", "chlorine"),
        (f"logo.png {CARD} -p vinyl --set tool=laser", "chlorine"),
        (f"logo.png {CARD} --set material=PVC-foam", "chlorine"),
        (f"logo.png {CARD} --machine cricut-maker", "blade"),
        (f"logo.png {CARD} --machine vinyl", "machine profile"),
        (f"logo.png {CARD} -p 1bpp", "cutter profile"),
        (f"logo.png {CARD} -p vinyl --border 1mm", "weeding border"),
        (f"logo.png {CARD} -p vinyl --set max_shapes=10", "limit is 10"),
        (f"logo.png {CARD} --set kerf=1mm", "kerf"),
        (f"logo.png {CARD} -o out.pdf", ".svg or .dxf"),
        (f"logo.png {CARD} --preview logo.png", "is an input"),
        (f"logo.png {CARD} --preview nowhere/a.png", "no folder"),
        (f"missing.png {CARD}", "missing.png"),
    ],
)
def test_a_bad_job_names_its_cause_and_changes_nothing(run, folder, words, cause):
    result = run("cut", *words.split())
    assert result.exit_code == 2
    assert re.search(cause, result.stderr)
    assert {path: path.read_bytes() for path in Path().iterdir()} == folder


def test_the_api_takes_arrays_and_writes_only_when_asked(run):
    job = cut(np.full((40, 60), 128, np.uint8), "laser-card", 40)
    assert job.report.shapes > 5 and not list(Path().iterdir())
    assert job.save("a.dxf", preview="a.png") == [Path("a.dxf"), Path("a.png")]


@pytest.mark.parametrize("name", sorted(p.stem for p in shipped("profiles").glob("materials/*")))
def test_each_material_cuts_a_photograph(samples, simulate, name):
    width = 60 * load_profile(name).min_web
    simulate(cut(samples / "coffee.jpg", name, width)).assert_cuttable()


@pytest.mark.parametrize("name", sorted(p.stem for p in shipped("profiles").glob("machines/*")))
def test_each_machine_takes_a_small_job(name):
    material = {"laser": "laser-card", "blade": "vinyl"}[load_profile(name).tool]
    assert cut(np.eye(2, dtype=np.uint8) * 255, material, 50, machine=name).report.shapes > 1
