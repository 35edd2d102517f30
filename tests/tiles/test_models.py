"""Codebooks from fonts and folders, training, and model files."""

import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image, ImageDraw

from einkpipe import InputError
from einkpipe.methods.tiles.codebook import Codebook
from einkpipe.methods.tiles.measures import SpatialColour
from einkpipe.methods.tiles.model import TileModel, open_model, save_model
from einkpipe.pipeline.mosaic import mosaic
from einkpipe.pipeline.text import text
from einkpipe.pipeline.train_tiles import train_tiles
from einkpipe.training.tiles import designs
from einkpipe.training.tiles.growing import grow_tree

QUICK = {"depth": 6, "examples": 4000}
BITMAP_FONT = """STARTFONT 2.1
FONT -test-two-medium-r-normal--8-80-75-75-c-40-iso10646-1
SIZE 8 75 75
FONTBOUNDINGBOX 4 8 0 -2
STARTPROPERTIES 5
PIXEL_SIZE 8
FONT_ASCENT 6
FONT_DESCENT 2
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 2
STARTCHAR space
ENCODING 32
SWIDTH 500 0
DWIDTH 4 0
BBX 1 1 0 0
BITMAP
00
ENDCHAR
STARTCHAR numbersign
ENCODING 35
SWIDTH 500 0
DWIDTH 4 0
BBX 3 2 0 0
BITMAP
E0
A0
ENDCHAR
ENDFONT
"""


def test_a_font_needs_no_training(monospace, photo):
    art = text(
        photo, columns=30, paper="dark", model=monospace, overrides={"tiles.characters": " .:é#"}
    )
    assert set(str(art)) == set(" .:é#\n")


def test_a_bitmap_font_keeps_its_pixels(tmp_path):
    (path := tmp_path / "two.bdf").write_text(BITMAP_FONT)
    book = open_model(path, " #").codebook
    glyph = book.resized(*book.size_at(book.grain))[1, :, :, 0] // 255
    assert glyph.tolist() == [[0] * 4] * 4 + [[1, 1, 1, 0], [1, 0, 1, 0]] + [[0] * 4] * 2


@pytest.mark.parametrize(
    ("characters", "cause"),
    [("ab漢", "no glyph for '漢'"), ("a\x1b", "not a printable"), (" ", "all blank")],
)
def test_unusable_characters_are_named(monospace, characters, cause):
    with pytest.raises(InputError, match=cause):
        open_model(monospace, characters)


def test_unusable_codebooks_name_the_cause(run, tmp_path, proportional, pictures, tile_folder):
    (tmp_path / "empty").mkdir()
    (tmp_path / "DejaVuSansMono.ttf").write_text("not a font")
    (tile_folder / "broken.png").write_bytes(b"\x89PNG")
    for tiles, examples, cause in (
        ("empty", pictures, "no pictures"),
        ("ascii", "empty", "no pictures"),
        (proportional, pictures, "proportional"),
        ("DejaVuSansMono.ttf", pictures, "as a font"),
        (tile_folder, pictures, "broken.png"),
        ("nowhere", pictures, "nowhere"),
    ):
        result = run("train", "tiles", tiles, examples, "-o", "m.einkmodel")
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "m.einkmodel").exists()


def test_tiles_of_mixed_sizes_train_and_draw(run, tmp_path, tile_folder, pictures):
    options = ("--depth", 6, "--examples", 4000, "--trees", 2)
    result = run("train", "tiles", tile_folder, pictures, "-o", "m.einkmodel", *options)
    assert result.exit_code == 0
    assert "Tree 2: growing" in result.stderr
    flag = np.repeat(np.array([[(255, 0, 0), (0, 0, 0), (255, 255, 255)]], np.uint8), 30, axis=1)
    for model in (tile_folder, tmp_path / "m.einkmodel"):
        drawn = np.asarray(mosaic(flag.repeat(30, axis=0), columns=3, model=model))
        assert drawn[12, 12::24].tolist() == flag[0, ::30].tolist()


def test_black_shapes_on_white_become_motifs(tmp_path):
    for radius in (0, 8, 16):
        tile = Image.new("L", (40, 40), 255)
        ImageDraw.Draw(tile).circle((20, 20), radius, 0)
        tile.save(tmp_path / f"{radius:02}.png")
    book = open_model(tmp_path).codebook
    assert not book.coloured
    assert book.means[:, 0] == pytest.approx([0, 68, 255], abs=6)


def test_training_repeats_with_its_seed(tmp_path, pictures):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train_tiles("motifs", pictures, tmp_path / name, seed=seed, **QUICK)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    trees = [open_model(tmp_path / name).trees[0] for name in "ac"]
    assert not np.array_equal(trees[0].tests, trees[1].tests)


def test_training_spares_its_inputs_and_checks_its_numbers(tmp_path, pictures, tile_folder):
    for output in (pictures / "photo.png", tile_folder / "red.bmp"):
        with pytest.raises(InputError, match="is an input"):
            train_tiles(tile_folder, pictures, output, **QUICK)
    with pytest.raises(InputError, match="depth must be from 1 to 20"):
        train_tiles("ascii", pictures, tmp_path / "m", depth=40)


def test_the_root_takes_the_test_that_removes_all_entropy():
    class ByOneSample(SpatialColour):
        def merits(self, cells, among=None):
            return np.stack([cells[:, 7] <= 90, cells[:, 7] > 90], axis=1).astype(np.float32)

    random = np.random.default_rng(0)
    teacher = ByOneSample(Codebook(np.zeros((2, 3, 3, 3), np.uint8), (3, 3)))
    tree = grow_tree(random.integers(256, size=(5000, 27), dtype=np.uint8), teacher, 1, 27, random)
    assert divmod(tree.tests[1], 256) == (7, 90)
    assert tree.labels.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("name", ["blocks", "braille", "motifs", "shapes"])
def test_shipped_tiles_are_the_designs(name):
    design, shipped = getattr(designs, name)(), open_model(name).codebook
    assert design.characters == shipped.characters
    assert np.abs(design.tiles.astype(int) - shipped.tiles).mean() < 0.05


@pytest.mark.parametrize("name", ["blocks", "braille"])
def test_drawn_glyphs_are_the_ones_that_unicode_names(name):
    from unicodedata import lookup

    book = open_model(name).codebook
    for title, quarters in {
        "blocks": {
            "QUADRANT UPPER RIGHT": [0, 1, 0, 0],
            "QUADRANT UPPER LEFT AND LOWER LEFT AND LOWER RIGHT": [1, 0, 1, 1],
            "LOWER ONE QUARTER BLOCK": [0, 0, 1, 1],
            "LEFT THREE EIGHTHS BLOCK": [1, 0, 1, 0],
        },
        "braille": {
            "BRAILLE PATTERN DOTS-27": [1, 0, 1, 0],
            "BRAILLE PATTERN DOTS-48": [0, 1, 0, 1],
        },
    }[name].items():
        glyph = book.resized(2, 2)[book.characters.index(lookup(title))]
        assert (glyph.ravel() > 0).tolist() == quarters


@pytest.fixture
def small_model(tmp_path):
    book = open_model("ascii", " .:#@").codebook
    random = np.random.default_rng(0)
    cells = random.integers(256, size=(500, 32), dtype=np.uint8)
    tree = grow_tree(cells, SpatialColour(book), 4, 8, random)
    save_model(TileModel("small", book, (tree,)), path := tmp_path / "small.einkmodel", {})
    return path


def altered(path, name, manifest=None, **parts):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_name(name), "w") as new:
        members = {each: old.read(each) for each in old.namelist()}
        members["manifest.json"] = json.dumps(
            json.loads(members["manifest.json"]) | (manifest or {})
        )
        for each, data in (members | parts).items():
            new.writestr(each, data)
    return path.with_name(name)


@pytest.mark.parametrize(
    ("manifest", "parts", "cause"),
    [
        (None, {"tests-0": b"\xff" * 32}, "does not exist"),
        (None, {"labels-0": b"\x01" * 64}, "does not exist"),
        (None, {"tests-0": b"\0" * 31}, "wrong size"),
        ({"depths": [5]}, {}, "wrong size"),
        ({"depths": [60]}, {}, "'depths' is wrong"),
        ({"cell": [400, 400]}, {}, "impossible shape"),
        ({"cell": [1, 1]}, {}, "does not exist"),
        ({"shape": [5, 96, 48]}, {}, "'shape' is wrong"),
        ({"characters": " .:#\x1b"}, {}, "printable"),
        ({"characters": "ab"}, {}, "printable"),
        ({"exponents": [1, -1, None]}, {}, "'exponents' is wrong"),
        ({"version": 2}, {}, "Upgrade"),
    ],
)
def test_a_damaged_model_names_the_damage(small_model, manifest, parts, cause):
    with pytest.raises(InputError, match=cause):
        open_model(altered(small_model, "bad.einkmodel", manifest, **parts))


def test_changed_bytes_give_an_error_or_the_same_text(small_model, photo):
    expected, refused = str(text(photo, columns=12, model=small_model)), 0
    random, whole = np.random.default_rng(0), small_model.read_bytes()
    for trial in range(60):
        data = bytearray(whole)
        data[random.integers(len(data))] ^= 1 << random.integers(8)
        (path := small_model.with_name(str(trial))).write_bytes(data[: None if trial % 6 else -99])
        refused += 1
        with suppress(InputError):
            assert str(text(photo, columns=12, model=path)) == expected
            refused -= 1
    assert refused > 30
