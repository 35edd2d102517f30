from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from einkpipe import load_profile, render
from einkpipe.frame import NOMINAL_INKS
from einkpipe.methods.dithering.dots import KERNELS, MATRICES, choose_inks
from einkpipe.preview import preview
from einkpipe.profiles.display import Kernel
from einkpipe.profiles.fields import rgb
from einkpipe.tone import LUMINANCE, to_coded, to_linear
from tests.pictures.pages import photograph

COLOUR_PANELS = ["waveshare-7in5b-v2", "waveshare-7in3-g", "waveshare-7in3-f", "waveshare-7in3-e"]
ANY_SIZE = {"width": "null", "height": "null", "panel": "null"}


def flat(colour, profile, **overrides):
    picture = Image.new("RGB", (64, 64), colour)
    return render(picture, profile, method="dither", overrides=ANY_SIZE | overrides)


def textbook_diffusion(shares, kernel):
    divisor, weights = KERNELS[kernel]
    height, width, inks = shares.shape
    error, chosen = np.zeros((height + 2, width + 4, inks)), np.zeros((height, width), int)
    for y, x in np.ndindex(height, width):
        due = shares[y, x] + error[y, x + 2]
        chosen[y, x] = np.where(shares[y, x] > 0, due, -np.inf).argmax()
        due[chosen[y, x]] -= 255
        error[y : y + len(weights), x : x + 5] += np.multiply.outer(weights, due) / divisor
    return chosen


def test_the_profile_offers_every_kernel():
    assert set(get_args(Kernel)) == {*KERNELS, *MATRICES}


@pytest.mark.parametrize("kernel", KERNELS)
@given(height=st.integers(1, 12), width=st.integers(1, 12), seed=st.integers(0, 99))
def test_slanted_diffusion_equals_a_raster_scan(kernel, height, width, seed):
    random = np.random.default_rng(seed)
    mixes = random.dirichlet([0.4] * 3, (height, width))
    shares = random.multinomial(255, mixes).astype(np.uint8)
    assert np.array_equal(choose_inks(shares, kernel), textbook_diffusion(shares, kernel))


@pytest.mark.parametrize("kernel", sorted({*KERNELS, "bayer8", "bayer16"} - {"atkinson"}))
@pytest.mark.parametrize("depth", [1, 2, 3, 4, 8])
def test_kernels_keep_a_greys_mean_at_any_depth(kernel, depth):
    for grey in (0, 70, 200, 255):
        shown = flat((grey,) * 3, "1bpp", **{"depth": depth, "dither.kernel": kernel}).image()
        assert np.mean(shown) == pytest.approx(grey, abs=2.5 if 0 < grey < 255 else 0)


@pytest.mark.parametrize("name", COLOUR_PANELS)
@pytest.mark.parametrize("kernel", ["floyd-steinberg", "bayer8"])
def test_exact_inks_stay_solid_within_a_photograph(name, kernel):
    profile = load_profile(name, ANY_SIZE | {"dither.kernel": kernel})
    assert profile.method == "dither"
    patches = [(level, NOMINAL_INKS[ink]) for level, ink in enumerate(profile.inks)]
    patches += list(enumerate(map(rgb, profile.inks.values())))[2:]
    picture = photograph(size=(240, 40))
    for place, (_, colour) in enumerate(patches):
        picture.paste(colour, (20 * place, 10, 20 * place + 16, 26))
    levels = render(picture, profile).levels
    for place, (level, _) in enumerate(patches):
        assert (levels[10:26, 20 * place : 20 * place + 16] == level).all()


@pytest.mark.parametrize("name", COLOUR_PANELS)
def test_greys_get_no_coloured_dots(name):
    assert np.unique(flat((120, 120, 120), name).levels).tolist() == [0, 1]


@pytest.mark.parametrize("name", COLOUR_PANELS)
@pytest.mark.parametrize("colour", [(200, 150, 120), (90, 120, 160), (80, 110, 60)])
def test_muted_colours_are_as_light_as_their_greys(name, colour):
    def seen(frame):
        return to_coded(to_linear(np.asarray(preview(frame)) / 255).mean(axis=(0, 1)) @ LUMINANCE)

    grey = Image.new("RGB", (1, 1), colour).convert("L").getpixel((0, 0))
    assert seen(flat(colour, name)) == pytest.approx(seen(flat((grey,) * 3, name)), abs=0.012)


@pytest.mark.parametrize(
    ("colour", "inks"),
    [("#ff8000", {"red", "yellow"}), ("#c000c0", {"red", "blue"}), ("#00c0c0", {"blue", "green"})],
)
def test_hues_between_inks_mix_their_neighbours(colour, inks):
    frame = flat(colour, "waveshare-7in3-e")
    used = {list(frame.profile.inks)[level] for level in np.unique(frame.levels)}
    assert used - {"black", "white"} == inks


def test_a_hue_that_the_panel_lacks_becomes_grey():
    assert np.unique(flat("#3070e0", "waveshare-7in5b-v2").levels).tolist() == [0, 1]


def test_threshold_takes_the_nearest_level_or_ink():
    greys = np.array([[0, 42, 43, 127, 128, 255]], np.uint8)
    plain = {"method": "threshold", "clean": False}
    assert render(greys, "2bpp", overrides=plain).levels.tolist() == [[0, 0, 1, 1, 2, 3]]
    colours = np.array([[(230, 30, 20), (40, 40, 40), (220, 220, 220), (20, 40, 220)]], np.uint8)
    frame = render(colours, "waveshare-7in3-e", overrides=ANY_SIZE | plain)
    assert frame.levels.tolist() == [[3, 0, 1, 4]]
