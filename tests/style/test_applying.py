import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from benchmarks import style_filters as filters
from einkpipe import InputError, cut, load_profile, render
from einkpipe.methods.style import imitate
from einkpipe.methods.style.index import NEIGHBOURS, build_index
from einkpipe.methods.style.outputs import to_stencil
from einkpipe.modelfile import shipped_models
from einkpipe.pipeline.stylise import stylise
from einkpipe.tone import tone_table

STYLES = shipped_models("style")
RAMP = Image.linear_gradient("L").resize((192, 384))


def levels(picture, model=None, profile="1bpp", **overrides):
    overrides = {"clean": False} | {key.replace("_", "."): v for key, v in overrides.items()}
    return render(picture, profile, method="style", model=model, overrides=overrides).levels


def test_the_default_style_is_recorded(photo):
    assert render(photo, "1bpp", method="style").made["style"] == "engraving"


@pytest.mark.parametrize("model", STYLES)
@pytest.mark.parametrize("grey", [0, 255])
def test_black_and_white_stay_pure(model, grey):
    assert (levels(Image.new("L", (90, 70), grey), model, "4bpp") == grey // 17).all()


@pytest.mark.parametrize("model", ["engraving", "cross-hatch", "stipple"])
def test_marks_follow_the_tone_curve(model):
    wanted = tone_table(load_profile("epaper"))[np.asarray(RAMP)]
    made = levels(RAMP, model, "epaper")
    assert abs((made - wanted).reshape(12, -1).mean(axis=1)).max() < 0.07


@pytest.mark.parametrize("model", STYLES)
def test_marks_are_not_dithered(model, photo):
    greys = np.asarray(stylise(photo, model=model))
    assert np.mean(levels(photo, model) == (greys > 127)) > 0.95


def test_grain_carries_its_own_tone_and_dithering_can_be_asked_for(model_of):
    model = model_of(filters.grain)
    own, dithered = levels(RAMP, model), levels(RAMP, model, style_dither=True)
    assert abs((own - np.asarray(RAMP) / 255).reshape(12, -1).mean(axis=1)).max() < 0.06
    greys = np.asarray(stylise(RAMP, model=model), float)
    grain = (greys - ndimage.gaussian_filter(greys, 3)).ravel()
    assert np.corrcoef(own.ravel(), grain)[0, 1] > 2 * np.corrcoef(dithered.ravel(), grain)[0, 1]


def test_a_style_without_texture_is_dithered(model_of):
    made = levels(Image.new("L", (64, 64), 64), model_of(filters.invert))
    assert made.mean() == pytest.approx(0.75, abs=0.02)


def test_a_seed_repeats_a_frame(photo):
    first, again, other = (levels(photo, "stipple", seed=seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert np.mean(first != other) > 0.1


def test_scale_enlarges_the_marks():
    flat = Image.new("L", (240, 240), 200)
    small, large = (ndimage.label(levels(flat, "newsprint", style_scale=s) == 0)[1] for s in (1, 2))
    assert small / large == pytest.approx(4, rel=0.15)


@given(st.integers(1, 90), st.integers(1, 90), st.integers(1, 8), st.sampled_from([0.5, 1, 2.3, 8]))
def test_any_size_depth_and_scale(width, height, depth, scale):
    noise = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    made = levels(noise, depth=depth, style_scale=scale)
    assert made.shape == (height, width)
    assert made.max() < 2**depth


def test_too_many_pixels_are_refused(photo, monkeypatch):
    monkeypatch.setattr(imitate, "MOST_PIXELS", 1000)
    with pytest.raises(InputError, match="240x160 pixels"):
        stylise(photo)


def test_colour_goes_through_luminance(model_of, photo):
    model = model_of(filters.cracks)
    grey, colour = stylise(photo, model=model), stylise(photo, model=model, colour=True)
    assert abs(np.asarray(colour.convert("L"), int) - grey).max() <= 1
    hues = [np.asarray(picture.convert("HSV"))[..., 0] for picture in (colour, photo)]
    assert np.median(abs(hues[0].astype(int) - hues[1])) <= 1


def test_a_colour_panel_gets_marks_over_the_colour():
    profile = load_profile("waveshare-7in3-e")
    picture = Image.new("RGB", profile.size, (150, 0, 0))
    frame = render(picture, profile, method="style")
    shares = dict(zip(profile.inks, np.bincount(frame.levels.ravel(), minlength=6), strict=True))
    assert min(shares["red"], shares["black"]) > 0.35 * frame.levels.size


@pytest.mark.parametrize("model", ["engraving", "stipple"])
@pytest.mark.parametrize("openings", ["light", "dark"])
def test_a_stencil_opens_with_the_tone(model, openings):
    profile = load_profile("laser-card", {"method": "style", "model": model, "openings": openings})
    bands = (to_stencil(RAMP, profile, 60, 120).field > 0).mean(axis=1)
    shares = [band.mean() for band in np.array_split(bands, 4)][:: 1 if openings == "light" else -1]
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.25 < shares[-1] < 0.6


def test_marks_grow_with_the_materials_limits():
    def holes(web):
        limits = {"method": "style", "model": "newsprint", "min_web": f"{web}mm"}
        profile = load_profile("laser-card", limits | {"min_hole": f"{web / 2}mm"})
        return ndimage.label(to_stencil(Image.new("L", (9, 9), 170), profile, 90, 90).field > 0)[1]

    assert holes(1) / holes(2) == pytest.approx(4, rel=0.2)


@pytest.mark.parametrize("effect", [None, filters.grain, filters.invert])
def test_every_look_can_be_cut(effect, model_of, photo):
    job = cut(photo, "laser-card", "70mm", method="style", model=effect and model_of(effect))
    assert job.report.shapes > 40


def test_the_command_writes_colour_and_spares_its_input(run, photo):
    photo.save("in.png")
    assert run("stylise", "in.png", "--colour", "--model", "woodcut", "-o", "o.png").exit_code == 0
    assert (Image.open("o.png").mode, Image.open("o.png").size) == ("RGB", photo.size)
    assert "is an input" in run("stylise", "in.png", "-o", "in.png").stderr
    assert "'woodcut'?" in run("stylise", "in.png", "--model", "wodcut", "-o", "x.png").stderr


def test_each_patch_is_in_the_cell_that_its_key_leads_to():
    keys = np.random.default_rng(0).random((NEIGHBOURS * 32, 3), np.float32)
    places = np.repeat(np.arange(len(keys), dtype=np.int32)[:, None], 2, axis=1)
    index = build_index(keys, np.array([1, 1, 0], np.float32), places)
    assert set(index.key[1:]) == {0, 1}
    for number, key in enumerate(keys):
        node = 1
        while node < 32:
            node = 2 * node + (key[index.key[node]] > index.split[node])
        assert number in index.cells[node - 32]
