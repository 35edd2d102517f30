"""Frames, cut pieces and full-colour mosaics."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import einkpipe
from einkpipe import InputError
from einkpipe.methods import stencil_method
from einkpipe.methods.tiles.codebook import cells_of
from einkpipe.methods.tiles.model import open_model
from einkpipe.pipeline.mosaic import mosaic
from einkpipe.tone import tone_table

METHODS = pytest.mark.parametrize("method", ["ascii", "mosaic"])


def flat(colour, size=(96, 96)):
    return Image.new("RGB", size, colour)


@METHODS
@pytest.mark.parametrize("profile", ["1bpp", "2bpp", "4bpp"])
@pytest.mark.parametrize("size", [(1, 1), (3, 200), (101, 5), (61, 47)])
def test_any_size_and_depth(photo, method, profile, size):
    frame = einkpipe.render(photo.resize(size), profile, method=method)
    assert frame.levels.shape == size[::-1]
    assert frame.levels.max() < len(frame.palette)


@pytest.mark.parametrize(
    ("method", "model"),
    [("ascii", None), ("ascii", "braille"), ("ascii", "blocks"), ("mosaic", None)],
)
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_greys_follow_the_tone_curve_and_the_ends_stay_pure(method, model, depth):
    profile = einkpipe.load_profile("epaper", {"depth": depth, "clean": False})
    errors = []
    for luma in range(0, 256, 17):
        frame = einkpipe.render(flat((luma,) * 3), profile, method=method, model=model)
        errors.append(abs(frame.levels.mean() / (2**depth - 1) - tone_table(profile)[luma]))
    assert max(errors[0], errors[-1]) < 1e-6
    assert np.mean(errors) < 0.04
    assert max(errors) < 0.16  # mid-grey lies between the densest glyph and its reverse


def test_every_cell_is_a_whole_glyph(photo):
    glyphs = {bytes(glyph // 255) for glyph in open_model("ascii").codebook.strikes[8]}
    options = {"tiles.size": 8, "tiles.reverse": False}
    frame = einkpipe.render(photo, "1bpp", method="ascii", overrides=options)
    cells = {bytes(cell) for cell in cells_of(1 - frame.levels, (8, 16))}
    assert len(cells) > 30
    assert cells <= glyphs


@METHODS
@pytest.mark.parametrize(("ink", "colour"), [("red", "#e02020"), ("blue", "#2030d0")])
def test_colour_panels_use_the_right_ink(method, ink, colour):
    panel = einkpipe.load_profile("waveshare-7in3-e", {"width": 96, "height": 96})
    levels = einkpipe.render(flat(colour), panel, method=method).levels
    assert list(panel.inks)[np.bincount(levels.ravel()).argmax()] == ink


def test_tiles_are_not_text():
    with pytest.raises(InputError, match="no characters"):
        einkpipe.render(flat("red"), "1bpp", method="ascii", model="shapes")


def test_a_mosaic_has_the_pictures_colours_and_tint_brings_them_nearer(photo):
    errors = []
    for tint in (0, 1):
        drawn = mosaic(photo, columns=48, overrides={"tiles.size": 8, "tiles.tint": tint})
        assert drawn.size == photo.size
        errors.append(np.abs(np.asarray(drawn.reduce(8), float) - photo.reduce(8)).mean())
    assert errors[1] < 0.7 * errors[0] < 8


def test_mosaic_command(run, tmp_path, samples, tile_folder):
    assert run("mosaic", samples / "cat.jpg", "-o", "a.PNG", "--columns", 9).exit_code == 0
    assert Image.open(tmp_path / "a.PNG").width == 9 * 24
    for words, cause in (
        (("a.PNG", "-o", "a.PNG"), "is an input"),
        (("a.PNG", "-o", tile_folder / "lime.PNG", "--model", tile_folder), "is an input"),
        (("a.PNG", "-o", "b.txt"), ".png"),
        (("a.PNG", "-o", "b.png", "--columns", 10**6), "limit"),
    ):
        result = run("mosaic", *words)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("method", "model"), [("ascii", None), ("ascii", "ascii"), ("mosaic", None)]
)
@pytest.mark.parametrize("material", ["laser-card", "laser-plywood-3mm"])
def test_a_stencil_has_no_islands_and_looks_like_the_picture(photo, method, model, material):
    profile = einkpipe.load_profile(material, {"method": method, "model": model})
    side = 150 * profile.min_web
    opened = stencil_method(method)(photo, profile, side, side).field > 0
    assert ndimage.label(~opened)[1] == 1
    seen = Image.fromarray(opened).convert("L").resize((12, 12), Image.Resampling.BOX)
    luma = photo.convert("L").resize((12, 12), Image.Resampling.BOX)
    assert np.corrcoef(np.ravel(seen), np.ravel(luma))[0, 1] > 0.9


@METHODS
def test_openings_keep_a_web_apart_and_follow_the_backing(method):
    profile = einkpipe.load_profile("laser-card", {"method": method})
    opened = stencil_method(method)(flat("white"), profile, 40, 40).field > 0
    reach = ndimage.distance_transform_edt(~opened, 40 / np.array(opened.shape))
    assert ndimage.label(reach < 0.45 * profile.min_web)[1] == ndimage.label(opened)[1] > 30
    dark = einkpipe.load_profile(profile, {"openings": "dark"})
    assert not (stencil_method(method)(flat("white"), dark, 40, 40).field > 0).any()


@METHODS
def test_cut_command(run, tmp_path, samples, method):
    words = ("cut", samples / "cat.jpg", "-p", "laser-card", "--method", method, "-o", "a.svg")
    for more, cause in (
        (("--width", "13mm"), "small"),
        (("--width", "60mm", "--set", "pitch=2mm"), "too fine"),
        (("--width", "60mm", "--model", "shapes"), "shapes"),
    ):
        result = run(*words, *more)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert run(*words, "--width", "60mm").exit_code == 0
    assert (tmp_path / "a.svg").read_text().count("M") > 20
