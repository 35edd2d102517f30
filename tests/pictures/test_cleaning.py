import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from einkpipe import render
from einkpipe.frame import grey_palette
from einkpipe.picture import cleaning
from einkpipe.picture.cleaning import clean_page
from einkpipe.picture.loading import load_picture
from tests.pictures.pages import SAMPLES, difference, encoded, photograph, text_page

MONO, SPECTRA = "waveshare-7in5-v2", "waveshare-7in3-e"
SAVED = [("PNG", {}), ("JPEG", {"quality": 85})]


def shown(page, profile, format="PNG", options=None, **overrides):
    frame = render(encoded(page, format, **(options or {})), profile, overrides=overrides)
    return np.asarray(frame.image().convert("L"))


@pytest.mark.parametrize("profile", [MONO, SPECTRA, "2bpp", "4bpp"])
@pytest.mark.parametrize(("format", "options"), SAVED)
def test_black_text_is_solid_on_clean_white(profile, format, options):
    source = np.asarray((page := text_page()).convert("L"))
    result = shown(page, profile, format, options)
    assert (result[source == 255] == 255).mean() >= 0.999
    assert not result[source <= 8].any()


@pytest.mark.parametrize("size", [24, 48, 160])
def test_headlines_are_as_clean(size):
    page = Image.new("RGB", (800, 480), "white")
    font = ImageFont.load_default(size)
    ImageDraw.Draw(page).text(
        (9, 9), "Wed 21.5°\n08:46 gym", "black", font, stroke_width=size // 24
    )
    source, result = np.asarray(page.convert("L")), shown(page, MONO, *SAVED[1])
    assert (result[source == 255] == 255).mean() >= 0.9999
    assert (result[source == 0] == 0).mean() >= 0.999


def test_without_cleaning_a_jpeg_speckles():
    source = np.asarray((page := text_page()).convert("L"))
    result = shown(page, MONO, "JPEG", {"quality": 85}, clean=False)
    assert (result[source == 255] == 255).mean() < 0.999


@pytest.mark.parametrize("profile", [MONO, SPECTRA])
@pytest.mark.parametrize(("format", "options"), SAVED)
def test_light_text_has_the_shape_of_black_text(profile, format, options):
    black = shown(text_page(), profile) == 0
    light = shown(text_page("#aaa"), profile, format, options) == 0
    assert (black & light).sum() / (black | light).sum() > 0.8


@pytest.mark.parametrize("profile", [MONO, SPECTRA])
@pytest.mark.parametrize(("format", "options"), SAVED)
@pytest.mark.parametrize("colour", ["#aaa", "#ddd"])
def test_one_pixel_rules_are_unbroken(profile, format, options, colour):
    page = Image.new("RGB", (800, 480), "white")
    ImageDraw.Draw(page).rectangle((21, 35, 700, 402), outline=colour)
    is_rule = np.asarray(page.convert("L")) < 255
    assert np.array_equal(shown(page, profile, format, options) == 0, is_rule)


def test_light_text_on_dark_paper_is_solid_too():
    source = np.asarray((page := text_page("#aaa", "black")).convert("L"))
    result = shown(page, MONO)
    assert not result[source == 0].any()
    assert (result[source >= 160] == 255).all()


def test_colour_fringes_leave_no_coloured_dots():
    coverage = np.asarray(text_page().convert("L").resize((2400, 480)), float)
    smeared = sum(np.roll(coverage, shift, axis=1) for shift in (-1, 0, 1)) / 3
    page = Image.fromarray(smeared.reshape(480, 800, 3).astype(np.uint8))
    assert (render(page, SPECTRA, overrides={"clean": False}).levels > 1).mean() > 0.01
    assert (render(page, SPECTRA).levels > 1).mean() < 0.0005


def test_coloured_text_takes_one_ink():
    assert set(np.unique(render(text_page("#d01010"), SPECTRA).levels)) == {1, 3}


def test_chart_lines_fills_and_photographs_keep_their_colours():
    page = load_picture(SAMPLES / "dashboard.png")
    before, after = np.asarray(page), np.asarray(clean_page(page, grey_palette(1)))
    for colour in ((0xD9, 0x73, 0x0D), (0x1F, 0x9B, 0xCF), (0x2F, 0xB3, 0x44)):
        assert (after[(before == colour).all(axis=2)] == colour).all(axis=1).mean() > 0.97
    assert (before != after)[176:348, 518:780].mean() < 0.005


@pytest.mark.parametrize("name", ["coffee", "cat"])
def test_photographs_are_left_alone(name):
    assert clean_page(picture := photograph(name), grey_palette(1)) is picture


def test_a_photograph_with_wide_pure_black_changes_only_beside_it():
    before = np.asarray(photograph("astronaut"), int)
    changed = (before - np.asarray(clean_page(photograph("astronaut"), grey_palette(1)))).any(
        axis=2
    )
    assert not changed[:250].any() and not changed[:, :260].any()


@pytest.mark.parametrize("depth", [1, 4])
def test_flat_fills_and_gradients_keep_their_tones(depth):
    fills = np.random.default_rng(0).integers(10, 245, (5, 8, 3), np.uint8)
    card = Image.fromarray(fills.repeat(48, 0).repeat(50, 1))
    assert difference(clean_page(card, grey_palette(depth)), card) < 0.05
    ramp = Image.linear_gradient("L").convert("RGB")
    assert difference(clean_page(ramp, grey_palette(depth)), ramp) < 0.2


def test_a_changed_clock_changes_only_nearby_pixels():
    page = load_picture(SAMPLES / "dashboard.png")
    later = page.copy()
    later.paste("black", (690, 8, 790, 44))
    ImageDraw.Draw(later).text((784, 26), "11:08", "white", ImageFont.load_default(28), "rm")
    rows, columns = np.nonzero(render(page, MONO).levels != render(later, MONO).levels)
    assert rows.max() < 52 and columns.min() >= 690


def test_bands_join_without_a_seam(monkeypatch):
    page = load_picture(encoded(text_page("#777", size=(200, 1200)), "JPEG", quality=85))
    whole = clean_page(page, grey_palette(1))
    monkeypatch.setattr(cleaning, "BAND_PIXELS", 1)
    assert difference(clean_page(page, grey_palette(1)), whole) == 0


def test_white_text_on_a_coloured_bar_gets_a_clear_outline():
    page = Image.new("RGB", (800, 480), "#03a9f4")
    ImageDraw.Draw(page).line((100, 200, 700, 200), "white", 1)
    assert shown(page, MONO)[199:202, 110:690].mean(axis=1).tolist() == [0, 255, 0]


def test_a_drop_shadow_stays_a_tone():
    page = np.full((200, 300, 3), 255, np.uint8)
    page[100:105, 20:280] = np.array([200, 210, 222, 234, 245])[:, None, None]
    cleaned = np.asarray(clean_page(Image.fromarray(page), grey_palette(1)))
    assert np.array_equal(cleaned[:, 40:260], page[:, 40:260])


def test_a_pale_rule_shows_between_the_bars_of_a_chart():
    page = Image.new("RGB", (320, 200), "white")
    pen = ImageDraw.Draw(page)
    pen.line((10, 100, 310, 100), "#ccc")
    pen.rectangle((80, 40, 139, 180), "#d9730d")
    pen.rectangle((160, 40, 219, 180), "#1f9bcf")
    rule = render(page, "1bpp").levels[100]
    assert not rule[np.r_[12:76, 144:156, 224:308]].any()
