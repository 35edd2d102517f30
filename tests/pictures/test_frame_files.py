import io
import re
import shutil
import struct
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from einkpipe import Frame, InputError, load_profile, render
from einkpipe.frame import grey_palette, nominal_palette
from einkpipe.framefile import encode_frame, read_frame
from tests.pictures.pages import encoded, photograph

PROFILES = ["1bpp", "2bpp", "3bpp", "4bpp", "e-reader", "waveshare-2in9b-v4"]


def small_frame(name):
    return render(photograph(size=(37, 21)), name, method="dither")


@pytest.mark.parametrize(
    ("name", "levels", "expected"),
    [
        ("1bpp", [[1, 0, 1, 1, 0, 0, 0, 1, 1, 1], [0] * 9 + [1]], "b1 c0 00 40"),
        ("2bpp", [[0, 1, 2, 3, 2], [3, 3, 0, 0, 1]], "1b 80 f0 40"),
        ("3bpp", [[7, 0, 5]], "70 50"),
        ("4bpp", [[15, 1, 10], [0, 9, 3]], "f1 a0 09 30"),
        ("waveshare-7in5-v2", [[1, 0, 0, 1, 1, 1, 1, 1, 0, 1]], "60 80"),
        ("waveshare-2in13-v4", [[1, 0, 0, 1, 1, 1, 1, 1, 0, 1]], "9f 40"),
        ("waveshare-7in5b-v2", [[0, 1, 2]], "60 20"),
        ("waveshare-7in3-g", [[0, 1, 2, 3, 3]], "1b c0"),
        ("waveshare-7in3-e", [[0, 1, 2, 3, 4, 5, 4]], "01 23 56 50"),
    ],
)
def test_raw_and_c_bytes(name, levels, expected):
    frame = Frame(np.array(levels, np.uint8), nominal_palette(load_profile(name)))
    assert encode_frame(frame, "raw", name).hex(" ") == expected
    assert re.findall(r"0x(\w\w),", encode_frame(frame, "c", name).decode()) == expected.split()


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("name", ["2024 cat.c", "int.h", "写真.c", 'a"; #error.c'])
def test_c_source_compiles_under_any_file_name(name, tmp_path):
    small_frame("1bpp").save(tmp_path / name)
    subprocess.run(["cc", "-fsyntax-only", tmp_path / name], check=True, capture_output=True)


@pytest.mark.parametrize("name", PROFILES)
def test_a_png_holds_the_levels_and_the_record(name):
    frame = replace(small_frame(name), model="texture-1")
    read = read_frame(encode_frame(frame, "png"))
    assert np.array_equal(read.levels, frame.levels)
    assert (read.palette, read.model, read.made) == (frame.palette, "texture-1", frame.made)


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize("format", ["bmp", "gif", "tif"])
def test_a_file_with_no_record_is_read_with_its_profile(name, format):
    data = encode_frame(frame := small_frame(name), format)
    assert np.array_equal(read_frame(data, name).levels, frame.levels)
    with pytest.raises(InputError, match="Give the profile"):
        read_frame(data)


def test_what_is_not_a_frame_is_refused():
    with pytest.raises(InputError, match="not a frame of '1bpp'"):
        read_frame(photograph(), "1bpp")


def with_record(text):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("einkpipe", text)
    return encoded(Image.new("L", (2, 1), 255), "PNG", pnginfo=notes)


def test_a_version_1_record_opens():
    frame = read_frame(
        with_record(
            '{"version":1,"model":"texture-1","depth":1,"palette":["000000","ffffff"],'
            '"made":{"rotate":90}}'
        )
    )
    assert (frame.palette, frame.model, frame.made) == (
        grey_palette(1),
        "texture-1",
        {"rotate": 90},
    )


@pytest.mark.parametrize(
    ("text", "cause"), [('{"version":2}', "Upgrade"), ("[1]", "damaged"), ("{", "damaged")]
)
def test_a_bad_record_is_named_but_the_picture_still_renders(text, cause):
    with pytest.raises(InputError, match=cause):
        read_frame(with_record(text))
    assert render(with_record(text), "1bpp").levels.all()


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("kindle-paperwhite-5", (1236, 1648)),
        ("kobo-clara-hd", (1072, 1448)),
        ("remarkable-2", (1404, 1872)),
    ],
)
def test_readers_get_8_bit_grey_at_their_exact_size(name, size):
    data = encode_frame(render(photograph(), name, method="dither"), "png")
    assert struct.unpack(">IIBB", data[16:26]) == (*size, 8, 0)
    assert np.unique(Image.open(io.BytesIO(data))).tolist() == list(range(0, 256, 17))


def test_trmnl_files_follow_its_rules():
    frame = render(photograph(), "trmnl", method="dither")
    bmp = encode_frame(frame, "bmp")
    assert len(bmp) == 48062
    assert struct.unpack("<iiHHII", bmp[18:38]) == (800, 480, 1, 1, 0, 48000)
    assert bmp[54:62].hex() == "00000000ffffff00"
    assert encode_frame(frame, "png")[24:26] == bytes([1, 0])
    grey = render(photograph(), "trmnl-grey", method="dither")
    assert encode_frame(grey, "png")[24:26] == bytes([2, 0])
    with pytest.raises(InputError, match="90,000 at most"):
        encode_frame(grey, "bmp")


def test_noise_still_fits_trmnls_limit():
    noise = np.random.default_rng(0).integers(0, 4, (480, 800), np.uint8) * 85
    with pytest.warns(UserWarning, match="2 greys"):
        frame = render(noise, "trmnl-grey", method="dither")
    assert len(encode_frame(frame, "png")) <= 90_000
