"""Frames as files: PNG, BMP, packed bytes and C source."""

import io
import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin

from einkpipe.epaper.packing import pack
from einkpipe.errors import InputError
from einkpipe.files import StrPath, write_atomic
from einkpipe.frame import RECORD_KEY, Frame, Palette, exact_levels, grey_palette, nominal_palette
from einkpipe.picture.loading import PictureSource, load_picture
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, load_as

RECORD_VERSION = 1
FORMATS = ("png", "bmp", "raw", "bin", "c", "h", "gif", "tif", "tiff", "pbm", "pgm")


def check_format(format: str, known: Sequence[str] = FORMATS) -> None:
    if format not in known:
        cause = "JPEG would smear the dots" if format in ("jpg", "jpeg") else ""
        cause = cause or (f"Cannot write .{format}" if format else "The output has no extension")
        raise InputError(f"{cause}. The formats are .{', .'.join(known)}.")


def save_frame(
    frame: Frame,
    path: StrPath,
    profile: ProfileSource | None = None,
    *,
    inputs: Iterable[object] = (),
) -> None:
    format = Path(path).suffix.lower().removeprefix(".")
    write_atomic(path, encode_frame(frame, format, profile, name=Path(path).stem), inputs)


def encode_frame(
    frame: Frame, format: str, profile: ProfileSource | None = None, *, name: str = "frame"
) -> bytes:
    """The bytes of a file in one of `FORMATS`. `name` is the array's, in C source."""
    display = load_as(DisplayProfile, profile or frame.profile or DisplayProfile())
    check_format(format)
    if format in ("raw", "bin"):
        return pack(frame, display)
    if format in ("c", "h"):
        return _c_source(frame, pack(frame, display), name, is_header=format == "h")
    data = png_bytes(frame, display) if format == "png" else _pillow_bytes(frame, format)
    if (limit := display.file.max_bytes) and len(data) > limit:
        cure = "Lower the depth." if format == "png" else "Write a PNG, which is smaller."
        raise InputError(
            f"This {format.upper()} takes {len(data):,} bytes, and '{display.name}' accepts "
            f"{limit:,} at most. {cure}"
        )
    return data


def png_bytes(frame: Frame, display: DisplayProfile) -> bytes:
    """Not by Pillow, which writes no 2-bit or 4-bit grey and whose filters swell a dither."""
    width, height = frame.size
    bits = next(bits for bits in (1, 2, 4, 8) if frame.depth <= bits)
    is_grey = frame.is_grey
    if is_grey and (display.file.png == "grey8" or frame.palette != grey_palette(bits)):
        bits, packed = 8, frame.image().tobytes()
    else:
        packed = frame.indexed().tobytes("raw", f"P;{bits}" if bits < 8 else "P")
    rows = np.pad(np.frombuffer(packed, np.uint8).reshape(height, -1), ((0, 0), (1, 0)))
    record = {
        "version": RECORD_VERSION,
        "model": frame.model,
        "depth": frame.depth,
        "palette": [bytes(colour).hex() for colour in frame.palette],
        "made": dict(frame.made),
    }
    file = io.BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    layout = bytes([bits, 0 if is_grey else 3, 0, 0, 0])
    PngImagePlugin.putchunk(file, b"IHDR", width.to_bytes(4), height.to_bytes(4), layout)
    if not is_grey:
        PngImagePlugin.putchunk(file, b"PLTE", *map(bytes, frame.palette))
    text = f"{RECORD_KEY}\0{json.dumps(record, separators=(',', ':'))}"
    PngImagePlugin.putchunk(file, b"tEXt", text.encode())
    # Past level 3, a dither takes much longer to pack and gets little smaller.
    effort = 9 if display.file.max_bytes else 3
    PngImagePlugin.putchunk(file, b"IDAT", zlib.compress(rows.data, effort))
    PngImagePlugin.putchunk(file, b"IEND")
    return file.getvalue()


def read_frame(source: PictureSource | Frame, profile: ProfileSource | None = None) -> Frame:
    """Read a saved frame. A file with no record, such as a BMP, needs its profile."""
    if isinstance(source, Frame):
        return source
    picture = load_picture(source)
    name = source if isinstance(source, str | Path) else "The picture"
    display = None if profile is None else load_as(DisplayProfile, profile)
    if frame := recorded_frame(picture, str(name)):
        return replace(frame, profile=display)
    if display is None:
        raise InputError(f"{name} does not say how it was made. Give the profile that made it.")
    palette = nominal_palette(display)
    if (levels := exact_levels(picture, palette)) is None:
        raise InputError(
            f"{name} is not a frame of '{display.name}': it has colours other than that profile's "
            f"{len(palette)} levels. A frame must not be resized, edited or saved as JPEG."
        )
    return Frame(levels, palette, profile=display)


def recorded_frame(picture: Image.Image, name: str = "The picture") -> Frame | None:
    """The frame in a loaded picture that carries a record and still has the recorded levels."""
    if RECORD_KEY not in picture.info:
        return None
    try:
        record: dict[str, Any] = json.loads(picture.info[RECORD_KEY])
        if record["version"] > RECORD_VERSION:
            raise InputError(
                f"{name} has frame format version {record['version']}, and this einkpipe reads up "
                f"to {RECORD_VERSION}. Upgrade einkpipe."
            )
        palette: Palette = tuple((r, g, b) for r, g, b in map(bytes.fromhex, record["palette"]))
        model, made = record["model"], record["made"]
        if not (isinstance(model, str | None) and isinstance(made, Mapping)):
            raise TypeError("its model or its settings have the wrong type")
        if not 2 <= len(palette) <= 256:
            raise ValueError("its palette has the wrong length")
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name} has a damaged einkpipe record: {error}") from error
    levels = exact_levels(picture, palette)
    return None if levels is None else Frame(levels, palette, model, made)


def _pillow_bytes(frame: Frame, format: str) -> bytes:
    is_bilevel = frame.palette == grey_palette(1)
    if (format == "pbm" and not is_bilevel) or (format == "pgm" and not frame.is_grey):
        raise InputError(f"A .{format} file cannot hold this frame's levels. Write a PNG.")
    if is_bilevel and format != "pgm":
        image = Image.fromarray(frame.levels.astype(bool))
    else:
        image = frame.image() if frame.is_grey else frame.indexed()
    file = io.BytesIO()
    image.save(file, {"tif": "tiff", "pbm": "ppm", "pgm": "ppm"}.get(format, format))
    return file.getvalue()


def _c_source(frame: Frame, data: bytes, name: str, *, is_header: bool) -> bytes:
    # The prefix keeps a file named 2024, int or main from breaking the build.
    array = "image_" + (re.sub(r"[^0-9A-Za-z]+", "_", name).strip("_") or "data")
    rows = (data[start : start + 16].hex(" ") for start in range(0, len(data), 16))
    lines = [
        f"/* {frame.size[0]}x{frame.size[1]} pixels, {len(frame.palette)} levels, "
        "in the panel's own layout. Made by einkpipe. */",
        *(["#pragma once"] if is_header else []),
        "#include <stdint.h>",
        "",
        f"#define {array.upper()}_WIDTH {frame.size[0]}",
        f"#define {array.upper()}_HEIGHT {frame.size[1]}",
        "",
        f"{'static ' * is_header}const uint8_t {array}[{len(data)}] = {{",
        *(f"  0x{row.replace(' ', ', 0x')}," for row in rows),
        "};\n",
    ]
    return "\n".join(lines).encode()
