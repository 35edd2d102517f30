"""Any picture, as upright, opaque 8-bit sRGB."""

import io
import os
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.frame import RECORD_KEY
from einkpipe.picture.colour import eight_bit, from_array, opaque_srgb
from einkpipe.picture.folders import PICTURE_SUFFIXES
from einkpipe.picture.limits import (
    MAX_PIXELS,
    MAX_STREAM_BYTES,
    Needed,
    check_size,
    covering,
    no_such_page,
    too_large,
)

PictureSource = StrPath | bytes | BinaryIO | Image.Image | NDArray[Any]
STDIN = "-"

# Pillow opens more, but EPS and others start outside programs. The first five load quickest.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "JPEG2000", "ICO", "QOI")
_HEAD_BYTES = 4096
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# What Pillow's decoders raise for bad data.
_DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    RuntimeError,
    TypeError,
    IndexError,
    KeyError,
)


class NotAPictureError(InputError):
    """A file of some other kind, as opposed to a damaged picture."""


def load_picture(
    source: PictureSource,
    *,
    needed: Needed = None,
    page: int = 1,
    paper: str = "#ffffff",
    stretch: bool = False,
) -> Image.Image:
    """An RGB image with no camera data. It may be `source` itself, so do not draw on it.

    With `needed`, a large picture may come back smaller, but still covers it. `stretch` spreads
    16-bit greys over the whole range before they lose their depth.
    """
    if isinstance(source, np.ndarray):
        source = from_array(source)
    if isinstance(source, Image.Image):
        with _decoding("The picture"):
            _seek(source, "The picture", page)
            return _finish(source, "The picture", needed, paper, stretch, own=False)
    with _stream(source) as (file, name), _decoding(name):
        image = _open(file, name, page, needed)
        return _finish(image, name, needed, paper, stretch, own=True)


def load_frames(
    source: PictureSource, *, needed: Needed = None, paper: str = "#ffffff"
) -> Iterator[tuple[Image.Image, float]]:
    """Each frame of an animation, with the seconds to show it. A still picture is one frame."""
    if isinstance(source, np.ndarray):
        source = from_array(source)
    with ExitStack() as stack:
        if isinstance(source, Image.Image):
            image, name = source, "The picture"
        else:
            file, name = stack.enter_context(_stream(source))
            with _decoding(name):
                image = _open(file, name, 1, needed)
        for index in count():
            with _decoding(name):
                try:
                    image.seek(index)
                except EOFError:
                    return
                picture = _finish(image, name, needed, paper, False, own=image is not source)
            # Browsers slow anything of 10 ms or less to 100 ms, and files are made to suit them.
            milliseconds = image.info.get("duration", 0)
            yield picture.copy(), milliseconds / 1000 if milliseconds > 10 else 0.1
            if image.format == "MPO":  # a photograph, followed by its depth or gain map
                return


def is_picture(path: Path) -> bool:
    """Whether a file claims to be a picture, by its name or else by its first bytes."""
    if path.suffix.lower() in PICTURE_SUFFIXES | {".pdf", ".svg"}:
        return True
    try:
        with _stream(path) as (file, name), _decoding(name):
            _open(file, name, 1, (1, 1))
    except InputError as error:
        return not isinstance(error, NotAPictureError)
    return True


def read_stream(file: BinaryIO, name: str = "Standard input") -> bytes:
    data = io.BytesIO()
    while block := file.read(2**20):
        if data.write(block) and data.tell() > MAX_STREAM_BYTES:
            raise InputError(f"{name} is over {MAX_STREAM_BYTES >> 20} MB. Give a file instead.")
    return data.getvalue()


@contextmanager
def _stream(source: StrPath | bytes | BinaryIO) -> Iterator[tuple[BinaryIO, str]]:
    if isinstance(source, bytes):
        yield io.BytesIO(source), "The picture"
    elif source == STDIN:
        yield io.BytesIO(read_stream(sys.stdin.buffer)), "Standard input"
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            file = Path(name).open("rb")  # noqa: SIM115
        except FileNotFoundError as error:
            cure = " Download it first." if re.match(r"https?:/", name) else ""
            raise InputError(f"There is no file {name}.{cure}") from error
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        with file:
            yield file if file.seekable() else io.BytesIO(read_stream(file, name)), name
    elif hasattr(source, "read"):
        yield io.BytesIO(read_stream(source, "The picture")), "The picture"
    else:
        raise InputError(
            f"A {type(source).__name__} is not a picture. Give a path, a Pillow image or an array."
        )


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    # Pillow's own guard is global, and would refuse a 200-megapixel phone photograph.
    if Image.MAX_IMAGE_PIXELS is not None and Image.MAX_IMAGE_PIXELS < MAX_PIXELS:
        Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large(name) from error
    except MemoryError as error:
        raise InputError(f"There is not enough memory to read {name}.") from error
    except (*_DAMAGE, struct.error) as error:
        raise InputError(f"{name} is damaged or cut short: {str(error).strip()}") from error


def _open(file: BinaryIO, name: str, page: int, needed: Needed) -> Image.Image:
    """The kind of file is told by its content, never by its name."""
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    if not head:
        raise NotAPictureError(f"{name} is empty.")
    try:
        image = Image.open(file, formats=_formats(head))
    except UnidentifiedImageError as error:
        from einkpipe.picture import documents

        file.seek(0)
        if b"%PDF-" in head[:1024]:
            return documents.draw_pdf(file, name, page, needed)
        if re.search(rb"<(\w+:)?svg[\s>]", (head := head.replace(b"\0", b""))) and (
            b"<html" not in head.lower()
        ):
            return documents.draw_svg(file, name, page, needed)
        raise NotAPictureError(
            f"{name} is not a picture that einkpipe can read, or its start is damaged. It reads "
            "JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF, BMP, PDF and SVG."
        ) from error
    _seek(image, name, page)
    return image


def _formats(head: bytes) -> tuple[str, ...]:
    if head[4:8] != b"ftyp" or b"avi" in head[8:32]:
        return _FORMATS
    import pillow_heif

    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _seek(image: Image.Image, name: str, page: int) -> None:
    if page > 1:
        if page > (pages := getattr(image, "n_frames", 1)):
            raise no_such_page(name, page, pages)
        image.seek(page - 1)


def _finish(
    image: Image.Image, name: str, needed: Needed, paper: str, stretch: bool, *, own: bool
) -> Image.Image:
    """Shrink first, so that the other steps have less to do."""
    check_size(image.size, name)
    if image.format == "TIFF":
        image.load()  # which turns it upright, and drops the tag
    orientation = _orientation(image)
    is_sideways = orientation > 4
    least = (
        covering(image.size[::-1], needed)[::-1] if is_sideways else covering(image.size, needed)
    )
    if own and needed:
        image.draft(None, least)
    image.load()
    info = image.info
    picture = eight_bit(image, stretch=stretch)
    if (factor := min(picture.width // least[0], picture.height // least[1]) // 2) > 1:
        picture = picture.reduce(factor)
    if orientation in _UPRIGHT:
        picture = picture.transpose(_UPRIGHT[orientation])
    picture = opaque_srgb(picture, info.get("icc_profile"), paper)
    kept: dict[Any, Any] = {key: value for key, value in info.items() if key == RECORD_KEY}
    if picture is image and (info != kept or type(image) is not Image.Image):
        picture = picture.copy()  # without the file or its tags
    if picture is not image:
        picture.info = kept
    return picture


def _orientation(image: Image.Image) -> int:
    if not image.info and image.format is None:
        return 1
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):
        return 1  # viewers show a picture whose tags are broken
    return orientation if isinstance(orientation, int) and orientation in _UPRIGHT else 1
