import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from einkpipe import render
from einkpipe.methods import METHODS
from tests.pictures.pages import encoded, photograph

QUICK = ("-p", "1bpp", "--method", "dither")
JPEG = encoded(photograph(size=(48, 32)), "JPEG")


def put(name, data=JPEG):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


def files(folder="."):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gone.jpg -p 1bpp -o out.png", "There is no file gone.jpg"),
        ("typo.yaml -p 1bpp -o out.png", "typo.yaml is not a picture"),
        ("empty.png -p 1bpp -o out.png", "empty.png is empty"),
        ("a.jpg -p 1bp -o out.png", "No profile '1bp'. Did you mean '1bpp'?"),
        ("a.jpg -p typo.yaml -o out.png", "line 2: Unknown key 'rotat'. Did you mean 'rotate'?"),
        ("a.jpg -p laser-card -o out.png --fit cover", "'laser-card' is a cutter profile"),
        ("a.jpg -p 1bpp -o out.png --method dithr", "Did you mean 'dither'?"),
        ("a.jpg -p 1bpp -o out.png --strength 1,5", "has a comma"),
        ("a.jpg -p 1bpp -o out.png --set depth", "KEY=VALUE"),
        ("a.jpg -p 1bpp -o out.png --page 2", "no page 2"),
        ("a.jpg -p 1bpp -o out.jpg", "JPEG would smear"),
        ("a.jpg -p 1bpp -o out", "no extension"),
        ("a.jpg -p 1bpp -o out.raw --preview", "write it as a .png"),
        ("a.jpg -p 1bpp -o no/out.png", "there is no folder"),
        ("a.jpg a.jpg -p 1bpp -o out.png", "the output is a folder"),
        ("a.jpg -p 1bpp -o a.jpg --format png", "is an input"),
        ("a.jpg -p mine.yaml -o mine.yaml --format raw", "is an input"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, words, message):
    inputs = {
        "a.jpg": JPEG,
        "empty.png": b"",
        "mine.yaml": b"extends: 1bpp\n",
        "typo.yaml": b"extends: 1bpp\nrotat: 90\n",
    }
    for name, data in inputs.items():
        put(name, data)
    result = run("render", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert {name: Path(name).read_bytes() for name in files()} == inputs


def test_from_standard_input_to_standard_output(run):
    result = run("render", "-", *QUICK, "-o", "-", "--kernel", "bayer4", stdin=JPEG)
    expected = render(JPEG, "1bpp", method="dither", overrides={"dither.kernel": "bayer4"})
    assert np.array_equal(Image.open(io.BytesIO(result.stdout_bytes)), expected.levels)


def test_a_preview_is_in_the_measured_inks(run):
    put("a.png", encoded(Image.new("RGB", (128, 296), "red"), "PNG"))
    run("render", "a.png", "-p", "waveshare-2in9b-v4", "-o", "seen.png", "--preview")
    assert Image.open("seen.png").getcolors() == [(128 * 296, (0x55, 0x18, 0x0E))]


def test_a_bad_file_does_not_stop_a_batch(run):
    for name in ("in/a.JPG", "in/deep/b.jpg", "in/no-extension", "in/.hidden.jpg"):
        put(name)
    put("in/bad.jpg", JPEG[:700])
    put("in/notes.txt", b"not a picture")
    result = run("render", "in", "gone.jpg", *QUICK, "-o", "out", "--format", "bmp")
    assert result.exit_code == 2
    assert files("out") == ["a.bmp", "deep/b.bmp", "no-extension.bmp"]
    assert "bad.jpg is damaged" in result.stderr and "2 of 5" in result.stderr


def test_equal_names_overwrite_neither_each_other_nor_an_input(run):
    names = ["x/a.jpg", "y/A.jpg", "y/a-2.jpg", "out/b.png", "x/b.jpg"]
    for width, name in enumerate(names, 1):
        put(name, encoded(photograph(size=(width, 4)), "PNG"))
    kept = Path("out/b.png").read_bytes()
    outputs = run("render", *names, *QUICK, "-o", "out").stdout.split()
    assert [Path(path).stem for path in outputs] == ["a", "A-3", "a-2", "b-2", "b-3"]
    assert [Image.open(path).width for path in outputs] == [1, 2, 3, 4, 5]
    assert Path("out/b.png").read_bytes() == kept


def test_a_second_run_does_not_take_in_its_own_output(run):
    put("a.jpg")
    for _ in range(2):
        assert run("render", ".", *QUICK, "-o", "out").exit_code == 0
    assert files() == ["a.jpg", "out/a.png"]
    assert "Choose another output folder" in run("render", ".", *QUICK, "-o", ".").stderr


def test_compare_shows_every_method(run):
    put("a.jpg", encoded(photograph(size=(144, 96)), "JPEG"))
    assert run("compare", "a.jpg", "-p", "1bpp", "-o", "sheet.png").exit_code == 0
    sheet = np.asarray(Image.open("sheet.png").convert("L"))
    for place, method in enumerate(METHODS, 1):
        left, top = 16 + place % 3 * 160, 44 + place // 3 * 140
        cell = sheet[top : top + 96, left : left + 144]
        assert np.array_equal(cell, render("a.jpg", "1bpp", method=method).image())
