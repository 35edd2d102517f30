from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import gaussian_filter

import einkpipe
from einkpipe.files import shipped
from einkpipe.methods.texture import tiling
from einkpipe.methods.texture.model import load_texture_model

DEPTHS = [1, 2, 3, 4]
EQUAL_LUMA = [
    (228, 77, 128),
    (178, 84, 223),
    (78, 135, 223),
    (28, 179, 128),
    (78, 172, 33),
    (178, 121, 33),
]


@pytest.fixture(scope="module")
def photograph():
    return Image.open(shipped("samples") / "coffee.jpg").convert("RGB")


def flat(colour, depth, size=(96, 96), **overrides):
    frame = einkpipe.render(Image.new("RGB", size, colour), f"{depth}bpp", overrides=overrides)
    return frame.levels / (2**depth - 1)


def lines(patch):
    """The strength of each pattern of period 8 that the eye can see."""
    folded = gaussian_filter(patch, 0.6, mode="wrap").reshape(12, 8, 12, 8).mean((0, 2))
    return np.abs(np.fft.fft2(folded - folded.mean())) / 64 * 255


@pytest.mark.parametrize("depth", DEPTHS)
def test_tone_follows_the_picture(photograph, depth):
    frame = einkpipe.render(photograph, f"{depth}bpp")
    assert len(np.unique(frame.levels)) == 2**depth
    error = np.asarray(frame.image(), float) - np.asarray(photograph.convert("L"))
    assert gaussian_filter(error, 2).std() < 3.5 / depth


@pytest.mark.parametrize(("depth", "least"), [(1, 20), (4, 5)])
def test_colours_of_equal_luma_look_different(depth, least):
    patches = [flat(colour, depth) for colour in [*EQUAL_LUMA, (128, 128, 128)]]
    assert min(np.linalg.norm(lines(a) - lines(b)) for a, b in combinations(patches, 2)) > least
    assert np.ptp([patch.mean() for patch in patches]) < 4 / 255


def test_a_colour_looks_the_same_wherever_it_is(photograph):
    picture = photograph.copy()
    picture.paste(EQUAL_LUMA[3], (121, 43, 241, 163))
    inside = einkpipe.render(picture, "1bpp").levels[55:151, 133:229].astype(float)
    alone = lines(flat(EQUAL_LUMA[3], 1))
    assert np.linalg.norm(lines(inside) - alone) < np.linalg.norm(alone) / 5


def test_strength_runs_from_none_to_bold():
    none, usual, bold = (flat((170, 115, 100), 1, strength=strength) for strength in (0, 1, 2))
    assert (
        np.linalg.norm(lines(none)) < 6 < np.linalg.norm(lines(usual)) < np.linalg.norm(lines(bold))
    )


@pytest.mark.parametrize("profile", ["1bpp", "2bpp", "4bpp", "epaper"])
def test_pure_white_and_black_stay_pure_among_colours(profile):
    rng = np.random.default_rng(1)
    pixels = rng.integers(0, 256, (80, 120, 3), np.uint8)
    which = rng.integers(0, 3, (80, 120))
    pixels[which == 0], pixels[which == 1] = 0, 255
    frame = einkpipe.render(pixels, profile, overrides={"clean": False})
    assert (frame.levels[which == 0] == 0).all()
    assert (frame.levels[which == 1] == len(frame.palette) - 1).all()


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_tiles_leave_no_seams(photograph, monkeypatch, depth):
    picture = photograph.resize((731, 309))
    monkeypatch.setenv("EINKPIPE_THREADS", "1")
    results = []
    for step in ((4096, 4096), (64, 128)):
        monkeypatch.setattr(tiling, "_LARGEST_STEP", step)
        frame = einkpipe.render(picture, f"{depth}bpp")
        maps = load_texture_model().hatch_maps(picture)
        results.append((frame.levels, np.asarray(einkpipe.restore(frame), int), maps))
    whole, tiled = results
    assert (whole[0] == tiled[0]).all()
    assert np.abs(whole[1] - tiled[1]).max() <= 1
    assert np.allclose(whole[2], tiled[2], atol=1e-4)


@given(st.integers(1, 5000), st.integers(1, 5000), st.integers(0, 40))
def test_tiles_cover_each_pixel_once(height, width, quarter_halo):
    tiles = []
    tiling.for_each_tile(
        (height, width), (quarter_halo * 4,) * 2, lambda *spans: tiles.append(spans)
    )
    covered = np.zeros((height, width), np.uint8)
    for rows, columns in tiles:
        covered[rows.write, columns.write] += 1
        assert rows.read.start % tiling.PERIOD == columns.read.start % tiling.PERIOD == 0
    assert (covered == 1).all()


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from(DEPTHS))
def test_any_size_goes_there_and_back(width, height, depth):
    frame = einkpipe.render(Image.new("RGB", (width, height), (40, 160, 90)), f"{depth}bpp")
    assert frame.size == einkpipe.restore(frame).size == (width, height)


def test_a_small_edit_changes_only_nearby_pixels(photograph):
    edited = photograph.copy()
    edited.paste("red", (280, 200, 290, 210))
    before, after = (einkpipe.render(each, "1bpp").levels for each in (photograph, edited))
    rows, columns = np.nonzero(before != after)
    assert np.ptp(rows) < 48
    assert np.ptp(columns) < 300


def test_renders_may_run_side_by_side(photograph):
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda _: einkpipe.render(photograph, "2bpp").levels, range(4)))
    assert all((frame == frames[0]).all() for frame in frames)


def test_a_depth_with_no_exit_is_refused(photograph):
    with pytest.raises(einkpipe.InputError, match="none at 6"):
        einkpipe.render(photograph, "4bpp", overrides={"depth": 6})
