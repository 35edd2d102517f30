import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

from benchmarks import style_filters as filters
from benchmarks.style_filters import filtered, psnr, spectrum_distance
from einkpipe.methods.style.model import load_style
from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import luminance, to_image
from einkpipe.pipeline.stylise import stylise
from einkpipe.pipeline.train_style import train_style
from einkpipe.training.style import measures, shipped
from einkpipe.training.style.network import fit_network
from einkpipe.training.style.pair import richest_window


def truth_of(effect, picture):
    return filtered(effect, np.asarray(picture.convert("L")), 1)


@pytest.mark.parametrize("effect", filters.PLAIN)
def test_a_plain_filter_needs_only_the_network(effect, model_of, photo):
    assert load_style(model_of(effect)).case == "network alone"
    assert psnr(np.asarray(stylise(photo, model=model_of(effect))), truth_of(effect, photo)) > 35


@pytest.mark.parametrize("effect", filters.TEXTURED)
def test_a_texture_is_imitated_far_better_than_by_the_network(effect, model_of, before, photo):
    truth = truth_of(effect, photo)
    weights = fit_network(luminance(before), (truth_of(effect, before) / 255).astype("f4"), 0, 1500)
    alone = np.asarray(to_image(apply_network(weights, luminance(photo))))
    made = np.asarray(stylise(photo, model=model_of(effect)))
    assert 2 * spectrum_distance(made, truth) < spectrum_distance(alone, truth)
    assert psnr(made, truth, blur=2) > 28


def test_the_sparser_difference_decides_the_case(model_of):
    assert load_style(model_of(filters.cracks)).case == "texture alone"
    assert load_style(model_of(filters.halftone)).case == "network and texture"


@pytest.mark.parametrize(
    ("effect", "look"),
    [(filters.hatching, "ink"), (filters.grain, "grain"), (filters.patchwork, "sparse")],
)
def test_the_look_is_recognised(effect, look, model_of):
    assert load_style(model_of(effect)).texture.facts.look == look


def test_a_grid_larger_than_the_finest_patch_stays_in_step(model_of):
    flat = Image.new("L", (640, 400), 140)
    made = np.asarray(stylise(flat, model=model_of(filters.patchwork)), float)
    assert (made.mean(axis=0).reshape(-1, 8).argmin(axis=1) == 7).all()
    assert (made.mean(axis=1).reshape(-1, 10).argmin(axis=1) == 9).all()


def test_waves_are_found_in_a_grid_and_not_in_noise():
    y, x = np.indices((200, 240))
    noise = np.random.default_rng(0).normal(0, 0.1, y.shape).astype(np.float32)
    grid = (0.1 * np.cos(2 * np.pi * (y / 7.3 + x / 11.9))).astype(np.float32)
    assert measures.waves_of(noise) == ()
    strongest = measures.waves_of(noise + grid)[0]
    assert np.abs(strongest[:2]) == pytest.approx([1 / 7.3, 1 / 11.9], abs=2e-4)


def test_grey_ink_on_off_white_paper_keeps_its_greys(before, photo, tmp_path):
    def faded(grey, random):
        return 0.2 + 0.7 * filters.hatching(grey, random)

    style = train_style(before, truth_of(faded, before), tmp_path / "style")
    assert style.texture.facts.look == "ink"
    made = np.asarray(stylise(photo, model=tmp_path / "style"))
    assert psnr(made, truth_of(faded, photo), blur=2) > 28


def test_a_seed_repeats_a_model(before, tmp_path):
    small = before.resize((64, 64))
    for name, seed in ("a", 3), ("b", 3), ("c", 4):
        train_style(small, truth_of(filters.halftone, small), tmp_path / name, seed=seed)
    first, again, other = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != other


def test_a_large_example_keeps_its_richest_part():
    before = np.zeros((900, 3000), np.float32)
    before[:, 2300:] = np.linspace(0, 1, 700)
    kept = before[richest_window(before)]
    assert kept.shape == (768, 768)
    assert kept.max() == 1


def test_a_pair_of_one_shape_and_two_sizes_works(run, before):
    before.resize((512, 512)).save("before.jpg")
    Image.fromarray(truth_of(filters.invert, before)).save("after.png")
    assert run("train", "style", "before.jpg", "after.png", "-o", "mine").exit_code == 0
    assert np.asarray(stylise(Image.new("L", (32, 32), 40), model="mine")).mean() > 200


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda a, other: (a, a.resize((256, 200))), "256x256 and AFTER is 256x200"),
        (lambda a, other: (a, other.resize(a.size)), "does not look like a styled copy"),
        (lambda a, other: (a.resize((64, 64)), other.resize((64, 64))), "does not look like"),
        (lambda a, other: (a, ImageOps.mirror(a)), "does not look like a styled copy"),
        (lambda a, other: (Image.new("L", a.size, 90), a), "BEFORE is one flat tone"),
        (lambda a, other: (a, Image.new("L", a.size, 255)), "AFTER is one flat tone"),
        (lambda a, other: (a.resize((20, 20)),) * 2, "at least 64 pixels"),
    ],
)
def test_a_bad_pair_names_the_cause(spoil, cause, run, before, photo, tmp_path):
    for name, picture in zip(("a.png", "b.png"), spoil(before, photo), strict=True):
        picture.save(name)
    result = run("train", "style", "a.png", "b.png", "-o", "mine")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "mine").exists()


def test_the_pair_is_never_written_over(run, before):
    before.save("a.png")
    assert "is an input" in run("train", "style", "a.png", "a.png", "-o", "a.png").stderr


@pytest.mark.parametrize("name", shipped.STYLES)
def test_a_shipped_style_was_learned_from_the_drawn_pair(name):
    texture = load_style(name).texture
    drawn = luminance(shipped.draw_pair(name)[1])
    assert np.mean((texture.after > 0.5) == (drawn > 0.5)) > 0.99


def test_learning_and_applying_need_no_torch():
    code = (
        "import sys, einkpipe.pipeline.train_style, einkpipe.pipeline.stylise, "
        "einkpipe.methods.style.synthesis; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
