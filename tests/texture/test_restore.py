import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import einkpipe
from einkpipe.files import shipped
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.modelfile import read_model, write_model

SAMPLE = shipped("samples") / "coffee.jpg"


@pytest.fixture(scope="module")
def photograph():
    return Image.open(SAMPLE).convert("RGB").resize((400, 240))


def psnr(first, second):
    return 10 * np.log10(255**2 / np.mean((np.asarray(first, float) - np.asarray(second)) ** 2))


@pytest.mark.parametrize(("depth", "least"), [(1, 26), (2, 28), (3, 29), (4, 31)])
def test_colours_come_back_from_the_saved_file(run, photograph, depth, least):
    photograph.save("in.png")
    assert run("render", "in.png", "-p", f"{depth}bpp", "-o", "frame.png").exit_code == 0
    assert run("restore", "frame.png", "-p", f"{depth}bpp", "-o", "back.png").exit_code == 0
    assert psnr(Image.open("back.png"), photograph) > least


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_rotation_tone_curve_and_strength_are_undone(photograph, turn):
    frame = einkpipe.render(photograph, "epaper", overrides={"rotate": turn, "strength": 1.2})
    back = einkpipe.restore(frame)
    assert psnr(back, photograph) > 23
    assert np.abs(np.mean(back, (0, 1)) - np.mean(photograph, (0, 1))).max() < 5


@pytest.mark.parametrize("depth", [1, 4])
def test_grey_comes_back_grey(photograph, depth):
    back = einkpipe.restore(einkpipe.render(photograph.convert("L"), f"{depth}bpp"))
    assert np.ptp(np.asarray(back, int), axis=2).mean() < 5


def test_a_frame_stored_by_the_first_release_still_restores():
    back = np.asarray(einkpipe.restore(Path(__file__).with_name("frame-v1.png")))
    assert np.abs(back[8:-8, 8:56].mean((0, 1)) - (200, 60, 40)).max() < 12
    assert np.abs(back[8:-8, 72:-8].mean((0, 1)) - (40, 120, 200)).max() < 12


def test_a_frame_names_its_model(run):
    run("render", SAMPLE, "-p", "1bpp", "-o", "frame.png")
    assert load_texture_model().id in Image.open("frame.png").info["einkpipe"]


def test_a_bmp_is_read_by_its_profile(run, photograph):
    einkpipe.render(photograph, "1bpp").save("frame.bmp")
    assert "Give the profile" in run("restore", "frame.bmp", "-o", "back.png").stderr
    wrong = run("restore", "frame.bmp", "-p", "waveshare-7in5-v2", "-o", "back.png")
    assert "400x240" in wrong.stderr
    assert not Path("back.png").exists()
    assert run("restore", "frame.bmp", "-p", "1bpp", "-o", "back.png").exit_code == 0
    assert psnr(Image.open("back.png"), photograph) > 26


def test_what_is_not_a_frame_is_refused(run, photograph):
    einkpipe.render(photograph, "1bpp", method="dither").save("dither.png")
    photograph.convert("1").save("other.png")
    for source, cause in (
        (SAMPLE, "not a frame"),
        ("dither.png", "'dither'"),
        ("other.png", "not a frame"),
    ):
        result = run("restore", source, "-p", "1bpp", "-o", "back.png")
        assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not Path("back.png").exists()


def test_a_dither_with_many_greys_is_told_from_a_frame(run, photograph):
    for method, exit_code in (("dither", 2), ("texture", 0)):
        einkpipe.render(photograph, "4bpp", method=method).save("frame.bmp")
        assert run("restore", "frame.bmp", "-p", "4bpp", "-o", "back.png").exit_code == exit_code


def test_the_frame_is_never_written_over(run, photograph):
    einkpipe.render(photograph, "1bpp").save("frame.png")
    before = Path("frame.png").read_bytes()
    assert run("restore", "frame.png", "-o", "frame.png").exit_code == 2
    assert Path("frame.png").read_bytes() == before


def test_another_models_frame_asks_for_that_model(photograph):
    frame = replace(einkpipe.render(photograph, "1bpp"), model="mine@0123")
    with pytest.raises(einkpipe.InputError, match=r"mine@0123.*--model"):
        einkpipe.restore(frame)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut short", "damaged"),
        ("graph", "damaged"),
        ("manifest", "damaged"),
        ("newer", "Upgrade"),
        ("kind", "style model"),
    ],
)
def test_a_bad_model_names_its_fault(tmp_path, photograph, fault, cause):
    good, path = read_model("texture-1", "texture", 1), tmp_path / "bad.einkmodel"
    facts = {key: value for key, value in good.manifest.items() if key not in ("kind", "version")}
    members = {
        "encoder-1.onnx": good.members["encoder-1.onnx"][: 999 if fault == "graph" else None]
    }
    kind, version = "style" if fault == "kind" else "texture", 2 if fault == "newer" else 1
    write_model(path, kind, version, {} if fault == "manifest" else facts, members)
    assert zipfile.is_zipfile(path)
    if fault == "cut short":
        path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(einkpipe.InputError, match=cause):
        einkpipe.render(photograph, "1bpp", model=path)
