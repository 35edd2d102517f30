"""Making pages crisp: clean paper, solid text and visible rules.

Halftoning suits areas and ruins thin marks. So wherever there is paper, light or dark, the marks on
it are decided here and painted in the display's own levels, which the methods keep. Fills, wide
coloured lines and photographs are left for the method. Every decision is local.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.frame import Palette
from einkpipe.picture.paper import PALE, WHITE, Paper, find_paper
from einkpipe.picture.windows import (
    CELL,
    highest,
    lowest,
    per_cell,
    per_pixel,
    spread,
    total,
)

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MARGIN = 16  # more than the windows reach, one after another
STROKE = 3  # a mark is thin if paper lies within this many pixels on both sides
TOLERANCE = 12  # how far JPEG and scaling move the level of paper
SOLID = 56  # without greys, a stroke this dark is better black
BLACK = 28  # with them, only one this dark is
CLEAN = 248  # paper this light is meant to be white
FAINTEST = {"light": 14, "dark": 28}  # the least contrast of a mark, by its paper
BOLD = 64  # the same, on paper of a middle tone
BAND_PIXELS = 4_000_000
BAND_OVERLAP = 128  # more than any decision reaches


def clean_page(picture: Image.Image, palette: Palette) -> Image.Image:
    """A picture with no paper in it comes back itself."""
    rows = max(BAND_PIXELS // picture.width // CELL * CELL, 4 * BAND_OVERLAP)
    if picture.height <= rows:
        return _clean(picture, palette)
    cleaned = Image.new("RGB", picture.size)
    for top in range(0, picture.height, rows):
        start, stop = max(0, top - BAND_OVERLAP), min(picture.height, top + rows + BAND_OVERLAP)
        band = _clean(picture.crop((0, start, picture.width, stop)), palette)
        cleaned.paste(band.crop((0, top - start, band.width, band.height)), (0, top))
    return cleaned


def _clean(picture: Image.Image, palette: Palette) -> Image.Image:
    luma = _padded(picture.convert("L"))
    top, low = per_cell(luma, np.maximum), per_cell(luma, np.minimum)
    papers = {"light": find_paper(luma, top, low), "dark": find_paper(~luma, ~low, ~top)}
    channels = None
    for kind, paper in papers.items():
        if paper is None:
            continue
        # A flat cell needs nothing, unless it is nearly white or nearly black.
        nearly = ((low >= CLEAN) & (low < 255)) | ((top <= 255 - CLEAN) & (top > 0))
        busy = (paper.lightest > 0) & ((low < top) | nearly)
        if not busy.any():
            continue
        channels = channels or [_padded(band) for band in picture.split()]
        cells = _bounds(busy)
        area = tuple(slice(side.start * CELL, side.stop * CELL) for side in cells)
        # Light marks on dark paper are dark marks on light paper, in the negative.
        flip = np.uint8(255 * (kind == "dark"))
        parts = [channel[area] ^ flip for channel in channels]
        paper = Paper(paper.darkest[cells], paper.lightest[cells])
        marks = _find_marks(luma[area] ^ flip, parts, paper, FAINTEST[kind])
        _paint(parts, marks, palette, in_colour=kind == "light")
        inner = (slice(MARGIN, -MARGIN),) * 2
        for channel, part in zip(channels, parts, strict=True):
            np.bitwise_xor(part[inner], flip, out=channel[area][inner])
    if channels is None:
        return picture
    stride = luma.shape[1]
    bands = [
        Image.frombuffer("L", picture.size, plane[MARGIN:].ravel()[MARGIN:], "raw", "L", stride, 1)
        for plane in channels
    ]
    return Image.merge("RGB", bands)


@dataclass(frozen=True)
class _Marks:
    lightness: Bytes
    ink: Mask  # the body of each mark
    thin: Mask  # where there is paper on both sides
    blank: Mask  # paper, with its dirt and the marks' soft edges
    white: Mask  # where the paper is meant to be white
    tinted: Mask  # where the marks have a colour of their own
    hairline: Mask  # where they are too thin to carry a texture
    line: Mask  # a chart's coloured lines, soft edges included
    colour: list[Bytes]  # that of the nearest mark


def _find_marks(lightness: Bytes, channels: list[Bytes], paper: Paper, faintest: int) -> _Marks:
    is_page = per_pixel(paper.lightest > 0)
    lighter, darker = (per_pixel(side - np.uint8(TOLERANCE)) for side in reversed(paper))

    def is_paper(plane: Bytes) -> Mask:
        is_darker = (plane >= darker) & (plane - darker <= 2 * TOLERANCE)
        return is_page & ((plane >= lighter) | is_darker)

    nearby = highest(lightness, STROKE)
    ground = lowest(nearby, STROKE)  # the picture with its thin marks closed over
    thin = is_paper(ground)
    depth = (ground - lightness) * thin

    # JPEG rings around strong marks, so on dirty paper a faint mark must be a straight rule.
    floor = np.where(paper.darkest >= PALE, faintest, BOLD).astype(np.uint8)
    visible = depth >= per_pixel(floor)
    is_dirty = spread(per_cell(depth - np.uint8(1) < 8, np.add), 1) >= 10
    if is_dirty.any():
        ringing = spread(per_cell(nearby - lightness, np.maximum), 1) // 5 + 4
        ruled = highest(lowest(visible, 3, 0), 3, 0) | highest(lowest(visible, 0, 3), 0, 3)
        visible &= ruled | (depth >= per_pixel(np.minimum(ringing, 46) * is_dirty))
    half = highest(depth, 1) // 2
    ink = visible & (depth > half - half // 8)

    # Thick black strokes are solid too, and their rims are sharp. What borders a fill is its own.
    is_dark, thick = lightness <= SOLID, is_page & ~thin
    rim = solid = thick & is_dark
    if solid.any():
        rim = thick & highest(solid, 1) & is_paper(highest(lightness, 1))
        solid = (solid & lowest(highest(is_paper(lightness), 7), 7)) | (rim & (lightness < 128))
    fills = highest(lowest(thick & ~is_dark, 1), STROKE)
    blank = (thin & ~ink) | (rim & ~solid & ~fills)
    ink = (ink | solid) & ~fills

    # Under a colour fringe, each channel is dark somewhere close by. Under a colour, one is not.
    colour = [lowest(channel, 1) for channel in channels]
    palest, deepest = _extremes(colour)
    tint = palest - deepest
    tinted = (tint > ~deepest // 3) & (tint > 24)
    palest, deepest = _extremes(channels)
    white = (ground >= CLEAN) | ((lighter >= WHITE - TOLERANCE) & (ground >= 243))
    white |= rim & (nearby >= CLEAN)
    white &= highest(deepest >= 232, STROKE)  # which pale yellow is not
    blank &= palest - deepest < 160  # a yellow line is hardly darker than its paper
    strokes = tinted & visible & (depth > half // 2) & ~fills
    hairline, lone = _stroke_kinds(strokes)
    line = strokes & lone & ~hairline & highest(ink, 1)
    return _Marks(lightness, ink, thin, blank, white, tinted, hairline & thin, line, colour)


def _stroke_kinds(strokes: Mask) -> tuple[Mask, Mask]:
    """Where strokes are under about 1.5 pixels wide, and where they are too sparse to be text."""
    wide = np.zeros_like(strokes)
    pairs = strokes[1:] & strokes[:-1]
    np.logical_and(pairs[:, 1:], pairs[:, :-1], out=wide[1:, 1:])
    squares, pixels = (total(per_cell(m, np.add).astype(np.uint16), 2) for m in (wide, strokes))
    is_text = spread(pixels, 1) >= 190
    is_hairline = (squares * 20 < pixels * np.where(is_text, 8, 7)) | (pixels < 24)
    return per_pixel(is_hairline), per_pixel(~is_text)


def _paint(channels: list[Bytes], marks: _Marks, palette: Palette, *, in_colour: bool) -> None:
    steps = sum(red == green == blue for red, green, blue in palette) - 1
    neutral = marks.ink & ~marks.tinted
    if steps == 1:
        lines = marks.ink & marks.tinted & marks.hairline
        # On paper that is itself dotted, a clear outline keeps the dots off the strokes.
        clear = marks.blank & (marks.white | highest(neutral | lines, 1))
        keep, whiten = _bytes(~(neutral | lines)), _bytes(clear)
        # A line needs all of its width, in its full colour, to show which texture it has.
        beside_line = _bytes(~marks.line)
        for channel, colour in zip(channels, marks.colour, strict=True):
            channel &= keep
            channel |= whiten
            np.minimum(channel, colour | beside_line, out=channel)
        if in_colour and len(palette) > 2:
            _colour_lines(channels, np.flatnonzero(lines), marks.colour, palette)
        return

    # With greys to spare, marks keep their soft edges, each pixel at its nearest level.
    neutral &= marks.thin | (marks.lightness <= BLACK)
    edge = highest(marks.ink, 1) & (marks.lightness < 232)
    whiten = _bytes(marks.blank & marks.white & ~edge)
    at = np.flatnonzero(neutral | (edge & marks.blank & marks.white & ~marks.tinted))
    lightness = marks.lightness.take(at)
    level = np.minimum(np.rint(lightness * (steps / 255)), steps - neutral.take(at))
    grey = np.rint(level * (255 / steps)) * (lightness > BLACK + 12)
    for channel in channels:
        channel |= whiten
        channel.put(at, grey.astype(np.uint8))


def _colour_lines(
    channels: list[Bytes], at: NDArray[np.intp], colour: list[Bytes], palette: Palette
) -> None:
    """Give coloured text and hairlines the one ink that is nearest in hue, or else black."""
    hues = np.array([channel.take(at) for channel in colour], np.float32)
    hues -= hues.min(axis=0)
    hues *= 255 / hues.max(axis=0)
    inks = np.array(sorted(ink for ink in palette if min(ink) < 255), np.uint8)
    distance = np.square(hues - inks[..., None]).sum(axis=1)
    distance[0] = 200**2  # black
    for channel, values in zip(channels, inks[distance.argmin(axis=0)].T, strict=True):
        channel.put(at, values)


def _extremes(channels: list[Bytes]) -> tuple[Bytes, Bytes]:
    red, green, blue = channels
    return np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)


def _bytes(mask: Mask) -> Bytes:
    return -mask.view(np.uint8)


def _bounds(busy: Mask) -> tuple[slice, slice]:
    """The cells that need work, with enough around them to decide it."""
    extra = 3 + MARGIN // CELL
    rows, columns = (np.flatnonzero(busy.any(axis=axis)) for axis in (1, 0))
    return (
        slice(max(0, rows[0] - extra), rows[-1] + extra + 1),
        slice(max(0, columns[0] - extra), columns[-1] + extra + 1),
    )


def _padded(band: Image.Image) -> Bytes:
    """With MARGIN or more of mirrored picture on every side, up to whole cells."""
    extra = [(MARGIN, MARGIN + -side % CELL) for side in (band.height, band.width)]
    return np.pad(np.asarray(band), extra, mode="reflect")
