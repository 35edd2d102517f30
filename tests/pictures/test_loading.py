import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from einkpipe import InputError, render
from einkpipe.picture.loading import load_frames, load_picture
from tests.pictures.pages import difference, encoded, photograph

PHOTO = photograph(size=(96, 64))
STORED_AS = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="2in" height="1in" viewBox="0 0 20 10">
<rect width="10" height="10" fill="red"/></svg>"""


def colour_of(source, **options):
    return load_picture(source, **options).getpixel((0, 0))


def rgb_profile(primaries, gamma):
    """A matrix ICC profile, from its primaries in D50 XYZ."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    curve = b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(gamma * 256))
    tags = {b"wtpt": xyz((0.9642, 1, 0.8249))}
    for name, primary in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags |= {name + b"XYZ": xyz(primary), name + b"TRC": curve}
    table, body = b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    head = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()[4:128]
    rest = head + struct.pack(">I", len(tags)) + table + body
    return struct.pack(">I", len(rest) + 4) + rest


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_orientation_comes_out_upright(orientation, format):
    tags = Image.Exif()
    tags[0x0112] = orientation
    stored = Image.fromarray(STORED_AS[orientation](np.asarray(PHOTO)))
    data = encoded(stored, format, exif=tags, **({} if format == "TIFF" else {"quality": 95}))
    assert difference(load_picture(data), PHOTO) < 5
    assert difference(load_picture(Image.open(io.BytesIO(data))), PHOTO) < 5


@pytest.mark.parametrize("format", ["HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP", "PPM"])
def test_formats_are_told_by_content_under_any_name(format, tmp_path):
    pillow_heif.register_heif_opener()
    path = tmp_path / "фото 写真.JPG"
    path.write_bytes(encoded(PHOTO, format))
    assert difference(load_picture(path), PHOTO) < 8


def test_a_colour_profile_is_applied():
    adobe = [(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)]
    green = Image.new("RGB", (4, 4), (100, 160, 60))
    data = encoded(green, "PNG", icc_profile=rgb_profile(adobe, 2.2))
    # In light, sRGB red is 1.398 R - 0.398 G, and blue is 1.043 B - 0.043 G.
    assert colour_of(data) == pytest.approx((53, 161, 47), abs=2)
    assert colour_of(encoded(green, "PNG", icc_profile=b"rubbish")) == (100, 160, 60)


def test_cmyk_is_not_inverted():
    cyan = encoded(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG")
    assert colour_of(cyan) == pytest.approx((0, 255, 255), abs=3)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "PPM"])
def test_sixteen_bit_grey_is_scaled(format):
    ramp = Image.fromarray(np.array([[0, 257, 32896, 65535]], np.uint16))
    assert np.asarray(load_picture(encoded(ramp, format)))[0, :, 0].tolist() == [0, 1, 128, 255]


def test_auto_contrast_stretches_deep_greys_before_rounding():
    faint = Image.fromarray(np.linspace(300, 700, 64).astype(np.uint16)[None].repeat(8, 0))
    frame = render(encoded(faint, "TIFF"), "4bpp", method="dither", overrides={"auto_contrast": 1})
    assert len(np.unique(frame.levels)) == 16


@pytest.mark.parametrize(
    ("mode", "clear", "options"),
    [
        ("RGBA", (0, 0, 0, 0), {}),
        ("LA", (0, 0), {}),
        ("P", 0, {"transparency": 0}),
        ("L", 7, {"transparency": 7}),
        ("I;16", 700, {"transparency": 700}),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}),
    ],
)
def test_transparency_shows_the_paper(mode, clear, options):
    data = encoded(Image.new(mode, (2, 2), clear), "PNG", **options)
    assert colour_of(data) == (255, 255, 255)
    assert colour_of(data, paper="#102030") == (16, 32, 48)


@pytest.mark.parametrize("format", ["GIF", "TIFF", "PNG", "PDF"])
def test_a_page_can_be_chosen(format):
    first, *rest = (Image.new("RGB", (9, 9), colour) for colour in ("red", "lime", "blue"))
    data = encoded(first, format, save_all=True, append_images=rest)
    assert colour_of(data, page=3) == pytest.approx((0, 0, 255), abs=4)
    with pytest.raises(InputError, match="has 3 pages or frames, so there is no page 4"):
        load_picture(data, page=4)


def test_an_animation_gives_each_frame_and_its_time():
    first, *rest = (Image.new("RGB", (4, 4), colour) for colour in ("red", "lime", "blue"))
    data = encoded(first, "GIF", save_all=True, append_images=rest, duration=[50, 0, 200])
    shown = [(image.getpixel((0, 0)), seconds) for image, seconds in list(load_frames(data))]
    assert shown == [((255, 0, 0), 0.05), ((0, 255, 0), 0.1), ((0, 0, 255), 0.2)]
    assert len(list(load_frames(encoded(PHOTO, "JPEG")))) == 1


def test_documents_are_drawn_at_the_needed_size():
    assert load_picture(SVG).size == (192, 96)
    drawn = load_picture(SVG, needed=(1000, 10))
    assert drawn.size == (1000, 500)
    assert [drawn.getpixel((x, 9)) for x in (499, 500)] == [(255, 0, 0), (255, 255, 255)]
    assert load_picture(encoded(PHOTO, "PDF"), needed=(600, 10)).size == (600, 400)


def test_a_large_jpeg_is_decoded_small():
    data = encoded(PHOTO.resize((1600, 1200)), "JPEG")
    assert load_picture(data, needed=(190, 100)).size == (200, 150)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [18_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(encoded(PHOTO, "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match="limit of 300 megapixels"):
        load_picture(bytes(data))


def test_a_200_megapixel_jpeg_is_within_the_limit():
    data = bytearray(encoded(Image.new("L", (16, 16), 128), "JPEG"))
    size_at = data.index(b"\xff\xc0") + 5
    data[size_at : size_at + 4] = struct.pack(">HH", 12240, 16320)
    assert load_picture(bytes(data), needed=(800, 480)).width >= 800


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF"])
def test_a_file_that_is_cut_short_is_refused(format):
    data = encoded(PHOTO, format)
    with pytest.raises(InputError, match="damaged"):
        load_picture(data[: len(data) * 2 // 3])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "TIFF", "WEBP", "PDF"])
@given(at=st.integers(0, 300), byte=st.integers(0, 255))
def test_a_damaged_file_loads_or_is_refused(format, at, byte):
    data = bytearray(encoded(PHOTO, format))
    data[at] = byte
    with suppress(InputError):
        assert load_picture(bytes(data), needed=(32, 32)).mode == "RGB"


def test_camera_tags_do_not_reach_the_frame(tmp_path):
    tags = Image.Exif()
    tags[0x010F] = "SecretCamera"
    tags.get_ifd(0x8825)[18] = "SecretPlace"
    data = encoded(PHOTO, "JPEG", exif=tags)
    assert b"SecretPlace" in data
    assert load_picture(data).info == {}
    for name in ("a.png", "a.tif"):
        render(data, "1bpp", method="dither").save(tmp_path / name)
        assert b"Secret" not in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    "array",
    [np.full((2, 2), 0.2), np.full((2, 2, 1), 13107, np.uint16), np.full((2, 2, 3), 51, np.int64)],
)
def test_arrays_of_any_usual_type(array):
    assert colour_of(array) == (51, 51, 51)


@pytest.mark.parametrize(
    "source", [np.zeros(4), np.zeros((0, 3)), np.full((2, 2), 200.0), np.full((2, 2), np.nan), 7]
)
def test_what_is_no_picture_is_refused(source):
    with pytest.raises(InputError):
        load_picture(source)


def test_only_an_svg_on_disk_may_link_to_files(tmp_path):
    Image.new("RGB", (4, 4), "red").save(linked := tmp_path / "red.png")
    svg = f'<svg width="4" height="4"><image href="{linked}" width="4" height="4"/></svg>'
    (tmp_path / "a.svg").write_text(svg)
    assert colour_of(tmp_path / "a.svg") == (255, 0, 0)
    assert colour_of(svg.encode()) == (255, 255, 255)
