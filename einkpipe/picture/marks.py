"""Finding the marks on a page: text, rules and lines, as opposed to fills and dirt."""

from dataclasses import dataclass

import numpy as np

from einkpipe.picture.paper import CLEAN, DIRTY, PALE, WHITE, Paper
from einkpipe.picture.windows import (
    Bytes,
    Mask,
    highest,
    lowest,
    per_cell,
    per_pixel,
    spread,
    total,
)

STROKE = 3  # a mark is thin if paper lies within this many pixels on both sides
TOLERANCE = 12  # how far JPEG and scaling move the level of paper
SOLID = 56  # a stroke this dark counts as black
BLURRED_PAPER = 150
TINTED_PAPER = 216
BOLD = 64  # the least contrast of a mark on paper of a middle tone
LOUDEST_RINGING = 46  # at JPEG's usual qualities
TEXT_PIXELS = 190  # more strokes than this in 5x5 cells are more than one line


@dataclass(frozen=True)
class Marks:
    lightness: Bytes
    ink: Mask  # the body of each mark
    thin: Mask  # where there is paper on both sides
    blank: Mask  # paper, with its dirt and the marks' soft edges
    white: Mask  # where the paper is meant to be white
    tinted: Mask  # where the marks have a colour of their own
    hairline: Mask  # where they are too thin to carry a texture
    line: Mask  # a chart's coloured lines, soft edges included
    colour: list[Bytes]  # that of the nearest mark


def find_marks(lightness: Bytes, channels: list[Bytes], paper: Paper, faintest: int) -> Marks:
    """Dark marks on light paper. `faintest` is the least contrast that counts as one."""
    is_page = per_pixel(paper.is_page)
    darker, lighter = (per_pixel(level - TOLERANCE) for level in (paper.darkest, paper.lightest))

    def is_paper(plane: Bytes) -> Mask:
        is_darker = (plane >= darker) & (plane - darker <= 2 * TOLERANCE)
        return np.asarray(is_page & ((plane >= lighter) | is_darker))

    nearby = highest(lightness, STROKE)
    ground = lowest(nearby, STROKE)  # the picture with its thin marks closed over
    # Small, blurred letters have no true paper left inside them, but there is some all round.
    enclosed = lowest(highest(is_paper(lightness), 7), 7) & is_page
    thin = is_paper(ground) | (enclosed & (ground >= BLURRED_PAPER))
    thin |= is_page & (ground >= TINTED_PAPER)  # a table's stripes are too narrow to be found
    depth = (ground - lightness) * thin

    visible = (depth >= BOLD) | ((depth >= faintest) & (ground >= PALE))
    # JPEG rings around strong marks, so on dirty paper a faint mark must be a straight rule.
    is_dirty = spread(per_cell(depth - np.uint8(1) < 8, np.add), 1) >= 10
    if is_dirty.any():
        ringing = spread(per_cell(nearby - lightness, np.maximum), 1) // 5 + 4
        ruled = highest(lowest(visible, 3, 0), 3, 0) | highest(lowest(visible, 0, 3), 0, 3)
        visible &= ruled | (depth >= per_pixel(np.minimum(ringing, LOUDEST_RINGING) * is_dirty))
    half = highest(depth, 1) // 2
    ink = visible & (depth > half - half // 8)

    # Thick black strokes are solid too, and their rims are sharp. What borders a fill is its own.
    is_dark, thick = lightness <= SOLID, is_page & ~thin
    rim = solid = thick & is_dark
    if solid.any():
        rim = thick & highest(solid, 1) & highest(lightness >= 232, 1)
        solid = (solid & enclosed) | (rim & (lightness < 128))
    # A long, wide, faint mark is a drop shadow or a bar, and a tone suits it better than black.
    faint = (depth >= 6) & (half < BOLD // 2)
    shade = highest(lowest(faint, 6, 1) | lowest(faint, 1, 6), 7)
    shade &= highest(half, 2) < BOLD // 2
    fills = highest(lowest(thick & ~is_dark, 1), STROKE) | shade
    blank = (thin & ~ink & ~shade) | (rim & ~solid & ~fills)
    ink = (ink | solid) & ~fills

    # Under a colour fringe, each channel is dark somewhere close by. Under a colour, one is not.
    colour = [lowest(channel, 1) for channel in channels]
    palest, deepest = _extremes(colour)
    tint = palest - deepest
    tinted = (tint > ~deepest // 3) & (tint > 24)
    palest, deepest = _extremes(channels)
    white = (ground >= CLEAN) | ((lighter >= WHITE - TOLERANCE) & (ground > DIRTY))
    white |= rim & (nearby >= CLEAN)
    least = np.where(paper.is_stained, 232, CLEAN).astype(np.uint8)
    white &= highest(deepest >= per_pixel(least), STROKE)  # which cream is not
    blank &= ~white | (palest - deepest < 160)  # a yellow line is hardly darker than its paper
    strokes = tinted & visible & (depth > half // 2) & ~fills
    hairline, lone = _stroke_kinds(strokes)
    line = strokes & lone & ~hairline & highest(ink, 1)
    return Marks(lightness, ink, thin, blank, white, tinted, hairline & thin, line, colour)


def _stroke_kinds(strokes: Mask) -> tuple[Mask, Mask]:
    """Where strokes are under about 1.5 pixels wide, and where they are too sparse to be text."""
    wide = np.zeros_like(strokes)
    pairs = strokes[1:] & strokes[:-1]
    np.logical_and(pairs[:, 1:], pairs[:, :-1], out=wide[1:, 1:])
    squares, pixels = (total(per_cell(m, np.add).astype(np.uint16), 2) for m in (wide, strokes))
    is_text = spread(pixels, 1) >= TEXT_PIXELS
    is_hairline = (squares * 20 < pixels * np.where(is_text, 8, 7)) | (pixels < 24)
    return per_pixel(is_hairline), per_pixel(~is_text)


def _extremes(channels: list[Bytes]) -> tuple[Bytes, Bytes]:
    red, green, blue = channels
    return np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
