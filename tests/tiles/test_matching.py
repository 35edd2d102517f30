"""The measures against the paper's formulas, and the trees against the measures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from einkpipe.methods.tiles import compiled
from einkpipe.methods.tiles.codebook import Codebook, assemble, cell_means, cells_of
from einkpipe.methods.tiles.matching import Matcher
from einkpipe.methods.tiles.measures import NearestMean, SpatialColour, Ssim
from einkpipe.methods.tiles.model import open_model
from einkpipe.methods.tiles.tree import Tree, _layout, walk_arrays
from einkpipe.profiles.tiles import TileOptions


def matcher(name, **options):
    return Matcher(open_model(name), TileOptions(**options))


def plane_of(photo, chosen, columns=64):
    mode = "RGB" if chosen.codebook.coloured else "L"
    rows = round(columns / chosen.codebook.aspect)
    return np.asarray(chosen.sample(photo.convert(mode), columns, rows))


def plain_ssim(cell, glyph, exponents):
    c1, c2 = 2.55**2, 7.65**2
    covariance = np.mean((cell - cell.mean()) * (glyph - glyph.mean()))
    luminance = (2 * cell.mean() * glyph.mean() + c1) / (cell.mean() ** 2 + glyph.mean() ** 2 + c1)
    contrast = (2 * cell.std() * glyph.std() + c2) / (cell.var() + glyph.var() + c2)
    structure = (covariance + c2 / 2) / (cell.std() * glyph.std() + c2 / 2)
    return np.prod(np.power([luminance, contrast, max(structure, 0)], exponents))


@pytest.mark.parametrize("exponents", [(10, 0.1, 0.1), (1, 1, 1), (2, 0.5, 1.5), (1, 1, 0)])
def test_ssim_is_the_product_of_its_three_terms(photo, exponents):
    book = open_model("ascii").codebook
    cells = cells_of(plane_of(photo, matcher("ascii")), book.cell)[::170]
    expected = [
        [plain_ssim(cell * book.densest, glyph.astype(float), exponents) for glyph in book.samples]
        for cell in cells
    ]
    assert Ssim(book, exponents).scores(cells) == pytest.approx(np.array(expected), abs=2e-3)


def test_spatial_colour_is_the_papers_ratio_and_sees_what_the_mean_cannot():
    left = np.zeros((6, 6, 3), np.uint8)
    left[:, :2] = 200, 40, 10
    book = Codebook(np.stack([left, left[:, ::-1], 0 * left]), (3, 3))
    cell = book.samples[1:2].astype(np.uint8) // 2
    assert SpatialColour(book).scores(cell)[0] == pytest.approx([0, 0.8, 0], abs=1e-3)
    assert SpatialColour(book).best(0 * cell)[0] == 2
    assert np.ptp(NearestMean(book).merits(cell)[0, :2]) == 0


@given(st.integers(0, 2**32), st.integers(1, 9), st.sampled_from([(4, 8, 1), (3, 3, 3), (1, 1, 1)]))
def test_both_walks_follow_the_tests_one_by_one(seed, depth, shape):
    random, (width, height, channels) = np.random.default_rng(seed), shape
    tests = random.integers(width * height * channels * 256, size=2**depth, dtype=np.uint16)
    labels = np.arange(2**depth, dtype=np.uint16)
    rows, columns = random.integers(1, 9, 2)
    plane = random.integers(256, size=(rows * height, columns * width, channels), dtype=np.uint8)
    expected = []
    for cell in cells_of(plane, (width, height)):
        node = 1
        while node < len(tests):
            node = 2 * node + int(cell[tests[node] // 256] > tests[node] % 256)
        expected.append(node - len(tests))
    for walk in (walk_arrays, compiled.walk):
        layout = _layout(rows, height, columns, width, channels)
        assert walk(plane.ravel(), *layout, tests, labels, depth).tolist() == expected


def test_any_bytes_as_tests_stay_inside_the_plane():
    """numpy checks its indices, so this would raise where machine code would stray."""
    tests = np.random.default_rng(0).integers(2**16, size=2**10, dtype=np.uint16)
    tree, plane = Tree(tests, np.stack([tests, tests])), np.full((8, 4), 99, np.uint8)
    checked = walk_arrays(plane.ravel(), *_layout(1, 8, 1, 4, 1), tests, tests, 10)
    assert tree.choose(plane, (4, 8)).ravel().tolist() == checked.tolist()


@pytest.mark.parametrize(("name", "least"), [("ascii", 0.75), ("shapes", 0.7), ("braille", 0.7)])
def test_shipped_trees_close_most_of_the_gap_and_forests_more(photo, name, least):
    judge = matcher(name)
    plane = plane_of(photo, judge)
    cells, score = cells_of(plane, judge.codebook.cell), {}
    for kind in ("mean", "tree", "forest", "exact"):
        labels = matcher(name, matcher=kind).choose(plane)
        score[kind] = judge.measure.scores(cells, labels.reshape(-1, 1)).mean()
    assert score["mean"] < score["tree"] < score["forest"] <= score["exact"]
    assert (score["tree"] - score["mean"]) / (score["exact"] - score["mean"]) > least


def test_a_circle_gets_a_smoother_outline_than_by_luminance():
    """The paper's Figure 6. Rough glyphs put ink outside the circle."""
    disc = Image.new("L", (40 * 48, 20 * 96))
    ImageDraw.Draw(disc).circle((960, 960), 830, 255)
    stray = {}
    for kind in ("mean", "tree", "exact"):
        chosen = matcher("ascii", matcher=kind)
        labels = chosen.choose(np.asarray(chosen.sample(disc, 40, 20)))
        stray[kind] = assemble(chosen.codebook.tiles, labels)[np.asarray(disc) == 0].mean()
    assert max(stray["tree"], stray["exact"]) < 0.8 * stray["mean"]


@pytest.mark.parametrize("kind", ["tree", "forest", "exact", "mean"])
def test_vary_makes_neighbours_differ(kind):
    plane = np.full((30, 30, 3), (90, 140, 200), np.uint8)
    assert len(np.unique(matcher("shapes", matcher=kind, diffuse=False).arrange(plane))) == 1
    labels = matcher("shapes", matcher=kind, diffuse=False, vary=True).arrange(plane)
    assert (labels[1:] != labels[:-1]).all()
    assert (labels[:, 1:] != labels[:, :-1]).all()


def test_diffusion_brings_areas_nearer_their_tone(photo):
    errors = []
    for diffuse in (False, True):
        chosen = matcher("blocks", diffuse=diffuse)
        plane = plane_of(photo, chosen)
        error = chosen.codebook.means[chosen.arrange(plane)] - cell_means(plane, (4, 8))
        errors.append(np.abs(error.reshape(8, 4, 16, 4).mean(axis=(1, 3))).mean())
    assert errors[1] < 0.7 * errors[0]


def test_another_measure_than_the_trees_is_matched_exactly(photo):
    for name, option in (("ascii", {"exponents": (1, 1, 1)}), ("shapes", {"blocks": 5})):
        chosen, exact = matcher(name, **option), matcher(name, matcher="exact", **option)
        plane = plane_of(photo, chosen, 16)
        assert np.array_equal(chosen.choose(plane), exact.choose(plane))
