"""Codebooks of glyphs from a monospace font."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes, Codebook

PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))
MAX_CHARACTERS = 4096
_CELL_WIDTH = 4  # samples; with more, each of a tree's few tests tells it less
_ENLARGEMENT = 12  # of the stored glyphs over the cell, so that they also cut and scale smoothly
_STRIKE_WIDTHS = range(6, 13)
_NO_CHARACTER = "\uffff"


def font_codebook(path: Path, characters: str | None = None) -> Codebook:
    characters = "".join(dict.fromkeys(characters or PRINTABLE_ASCII))
    if unusable := [each for each in characters if not each.isprintable()]:
        raise InputError(f"{unusable[0]!r} is not a printable character.")
    if len(characters) > MAX_CHARACTERS:
        raise InputError(f"A codebook takes at most {MAX_CHARACTERS} characters.")
    try:
        font = _open(path)
        advance = _advance(font, characters, path)
        aspect = min(max(sum(font.getmetrics()) / advance, 0.5), 4)
        cell = (_CELL_WIDTH, round(_CELL_WIDTH * aspect))
        size = (cell[0] * _ENLARGEMENT, cell[1] * _ENLARGEMENT)
        strikes = {}
        if _is_scalable(font):
            for width in _STRIKE_WIDTHS:
                small = font.font_variant(size=font.size * width / advance)
                height = round(width * cell[1] / cell[0])
                strikes[width] = _draw(small, characters, (width, height), "1")
            large = font.font_variant(size=font.size * size[0] / advance)
            tiles, grain = _draw(large, characters, size, "L"), _STRIKE_WIDTHS[0]
        else:
            grain = round(advance)
            tiles = _draw(font, characters, (grain, sum(font.getmetrics())), "1")
            tiles = tiles.repeat(4, axis=1).repeat(4, axis=2)
    except OSError as error:
        raise InputError(f"Cannot read {path} as a font: {error}.") from error
    if not tiles.any():
        raise InputError(f"The characters {characters!r} are all blank in {path}.")
    return Codebook(tiles, cell, characters, grain, strikes, " ".join(filter(None, font.getname())))


def _open(path: Path) -> ImageFont.FreeTypeFont:
    # Not ImageFont.truetype, which falls back on any system font of the same name.
    for size in (256, *range(32, 4, -1)):  # a bitmap font opens only at a size that it has
        with suppress(OSError):
            return ImageFont.FreeTypeFont(path, size, layout_engine=ImageFont.Layout.BASIC)
    raise OSError("it is damaged, or not TrueType, OpenType, PCF or BDF")


def _is_scalable(font: ImageFont.FreeTypeFont) -> bool:
    return font.size == 256


def _advance(font: ImageFont.FreeTypeFont, characters: str, path: Path) -> float:
    """The one width of all the characters."""
    box = (2 * int(font.size),) * 2
    absent = _draw(font, _NO_CHARACTER, box, "1")
    if absent.any() and (
        missing := "".join(
            c for c in characters if np.array_equal(_draw(font, c, box, "1"), absent)
        )
    ):
        raise InputError(f"{path} has no glyph for {missing[:20]!r}.")
    narrow, wide = min(characters, key=font.getlength), max(characters, key=font.getlength)
    if font.getlength(narrow) < 0.98 * font.getlength(wide) or not font.getlength(wide):
        raise InputError(
            f"{path} is proportional: {wide!r} is wider than {narrow!r}, so text would not line "
            "up. Use a monospace font, and characters of one width."
        )
    return font.getlength(wide)


def _draw(font: ImageFont.FreeTypeFont, characters: str, size: tuple[int, int], mode: str) -> Bytes:
    ascent, descent = font.getmetrics()
    baseline = ascent + (size[1] - ascent - descent) // 2
    glyphs = []
    for character in characters:
        glyph = Image.new(mode, size)
        ImageDraw.Draw(glyph).text((0, baseline), character, "white", font, anchor="ls")
        glyphs.append(np.asarray(glyph.convert("L")))
    return np.stack(glyphs)[..., None]
