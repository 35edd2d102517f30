import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from einkpipe import InputError, load_profile, render
from einkpipe.framefile import encode_frame
from einkpipe.pipeline.calibrate import calibrate, step_chart
from einkpipe.pipeline.prepare import load_for
from einkpipe.preview import preview
from einkpipe.tone import to_coded, to_linear, tone_table
from tests.pictures.pages import encoded, photograph

PANEL = "waveshare-7in5-v2"


def corner_marked(size):
    picture = Image.new("RGB", size, "black")
    picture.paste("white", (0, 0, size[0] // 2, size[1] // 2))
    return picture


@pytest.mark.parametrize(
    ("rotate", "box", "white_at"),
    [
        (0, [280, 0, 520, 480], (300, 20)),
        (90, [0, 40, 800, 440], (780, 60)),
        ("auto", [0, 40, 800, 440], (780, 60)),
        (180, [280, 0, 520, 480], (500, 460)),
        (270, [0, 40, 800, 440], (20, 420)),
    ],
)
def test_the_picture_turns_clockwise_within_the_frame(rotate, box, white_at):
    overrides = {"rotate": rotate, "paper": "black"}
    frame = render(corner_marked((100, 200)), PANEL, method="threshold", overrides=overrides)
    assert frame.size == (800, 480)
    assert frame.made["box"] == box
    assert frame.levels[white_at[::-1]] == 1
    assert frame.levels.sum() == pytest.approx((box[2] - box[0]) * (box[3] - box[1]) / 4, rel=0.02)


def test_cover_crops_about_the_middle():
    picture = Image.new("RGB", (100, 200), "white")
    picture.paste("black", (0, 66, 100, 134))
    assert not render(picture, PANEL, method="threshold", overrides={"fit": "cover"}).levels.any()


@given(
    size=st.tuples(*[st.sampled_from([1, 2, 3, 7, 64, 300])] * 2),
    fit=st.sampled_from(["contain", "cover"]),
    profile=st.sampled_from(["1bpp", "3bpp", "waveshare-2in13-v4", "waveshare-2in9b-v4"]),
    method=st.sampled_from(["texture", "dither", "threshold"]),
)
def test_odd_sizes(size, fit, profile, method):
    frame = render(photograph(size=size), profile, method=method, overrides={"fit": fit})
    assert frame.size == (load_profile(profile).size or size)
    assert frame.levels.max() < len(frame.palette)


@pytest.mark.parametrize(
    "name", [PANEL, "waveshare-7in5-v2-grey", "it8951-6in", "waveshare-7in3-e"]
)
def test_a_picture_in_the_panels_own_levels_passes_through(name):
    like = render(np.zeros((1, 1)), name)
    levels = np.random.default_rng(0).integers(len(like.palette), size=like.levels.shape)
    assert np.array_equal(render(np.array(like.palette, np.uint8)[levels], name).levels, levels)


def test_a_saved_frame_is_not_turned_twice_and_keeps_its_record():
    turned = load_profile("waveshare-2in13-v4", {"rotate": 90})
    first = render(photograph(), turned)
    second = render(encode_frame(first, "png"), turned)
    assert np.array_equal(first.levels, second.levels)
    assert (second.model, second.made) == (first.model, first.made)


def test_a_grey_method_on_a_colour_panel_uses_its_black_and_white():
    inks = {"red": "#800000", "white": "#ccc", "black": "#111"}
    frame = render(photograph(size=(64, 64)), "epaper", overrides={"inks": inks})
    assert np.unique(frame.levels).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("field", "value", "colour", "expected"),
    [
        ("brightness", 2, (64, 64, 64), 128),
        ("brightness", 0.5, (255, 255, 255), 255),
        ("contrast", 2, (96, 96, 96), 64),
        ("auto_contrast", True, (90, 90, 90), 90),
    ],
)
def test_adjustments(field, value, colour, expected):
    overrides = {field: value, "depth": 8, "clean": False}
    frame = render(Image.new("RGB", (4, 4), colour), "1bpp", method="dither", overrides=overrides)
    assert frame.levels.mean() == pytest.approx(expected, abs=1)


def test_saturation_sharpening_and_auto_contrast():
    def levels(picture, profile="4bpp", **overrides):
        return render(picture, profile, method="dither", overrides=overrides).levels.astype(int)

    small = photograph(size=(120, 80))
    assert levels(small, "waveshare-2in9b-v4").max() == 2
    assert levels(small, "waveshare-2in9b-v4", saturation=0).max() == 1
    assert np.diff(levels(small, sharpen=2)).std() > 1.3 * np.diff(levels(small)).std()
    dull = small.point(lambda value: 100 + value // 4)
    assert np.ptp(levels(dull)) < 7
    assert np.ptp(levels(dull, auto_contrast=True)) == 15


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_tone_tables(depth):
    assert tone_table(load_profile(f"{depth}bpp")) == pytest.approx(np.arange(256) / 255, abs=1e-6)
    table = tone_table(load_profile("epaper", {"depth": depth}))
    assert (table[0], table[-1]) == (0, 1)
    assert (np.diff(table) > 0).all()


def test_mid_grey_looks_half_way_between_the_panels_black_and_white():
    def seen(grey):
        frame = render(np.full((96, 96), grey, np.uint8), "epaper", method="dither")
        return to_coded(to_linear(np.asarray(preview(frame))[..., 1] / 255).mean())

    assert seen(0) > 0.2
    assert seen(128) == pytest.approx((seen(0) + seen(255)) / 2, abs=0.01)


@pytest.mark.parametrize("name", ["1bpp", "4bpp", "epaper", "e-reader"])
def test_texture_and_dither_agree_in_brightness(name):
    picture = photograph(size=(240, 160))
    means = [np.mean(render(picture, name, method=m).image()) for m in ("texture", "dither")]
    assert abs(means[0] - means[1]) <= 4


def test_calibration_recovers_a_panels_response():
    real = load_profile(PANEL, {"tone.black": 0.2})
    measured = calibrate(preview(step_chart(PANEL), real))
    calibrated = load_profile(PANEL, {"tone.measured": measured})
    assert np.abs(tone_table(calibrated) - tone_table(real)).max() < 0.01
    assert np.abs(tone_table(load_profile(PANEL)) - tone_table(real)).max() > 0.03
    with pytest.raises(InputError, match="do not each get lighter"):
        calibrate(preview(step_chart(PANEL)).rotate(180))


def test_a_crop_comes_before_the_turn_and_keeps_its_detail():
    corner = {"crop": "0,0,0.5,0.5", "rotate": 90}
    frame = render(corner_marked((100, 200)), "1bpp", overrides=corner)
    assert frame.size == (100, 50) and frame.levels.all()
    large = encoded(photograph(size=(3200, 1920)), "JPEG")
    assert load_for(large, load_profile(PANEL, {"crop": [0.5, 0, 1, 0.5]})).size == (800, 480)
    assert render(large, PANEL, overrides={"crop": [0.9999999, 0, 1, 1e-300]}).size == (800, 480)
    with pytest.raises(InputError, match="left, top, right and bottom"):
        load_profile(PANEL, {"crop": "0.5,0,0.5,1"})
