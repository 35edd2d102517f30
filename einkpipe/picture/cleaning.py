"""Making pages crisp: clean paper, solid text and visible rules.

Halftoning suits areas and ruins thin marks. So wherever there is paper, light or dark, the marks on
it are decided here and painted in the display's own levels, which the methods keep. Fills, wide
coloured lines and photographs are left for the method. Every decision is local.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.frame import Palette
from einkpipe.picture.marks import Marks, find_marks
from einkpipe.picture.paper import find_paper
from einkpipe.picture.windows import CELL, Bytes, Mask, highest, per_cell

MARGIN = 16  # more than the windows reach, one after another
BLACK = 28  # with greys to spare, only a stroke this dark is meant to be black
FAINTEST = {"light": 14, "dark": 28}  # the least contrast of a mark, by its paper
BAND_PIXELS = 4_000_000
BAND_OVERLAP = 192  # more than any decision reaches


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
    channels: list[Bytes] = []
    # Light marks on dark paper are dark marks on light paper, in the negative.
    for kind, flip, extremes in (("light", 0, (top, low)), ("dark", 255, (~low, ~top))):
        lightness = ~luma if flip else luma
        if (paper := find_paper(lightness, *extremes)) is None:
            continue
        for cells in _areas(paper.needs_work):
            channels = channels or _channels(picture)
            area = tuple(slice(side.start * CELL, side.stop * CELL) for side in cells)
            parts = [channel[area] ^ np.uint8(flip) for channel in channels]
            marks = find_marks(
                np.ascontiguousarray(lightness[area]), parts, paper.within(cells), FAINTEST[kind]
            )
            _paint(parts, marks, palette, in_colour=not flip)
            inner = (slice(MARGIN, -MARGIN),) * 2
            for channel, part in zip(channels, parts, strict=True):
                np.bitwise_xor(part[inner], np.uint8(flip), out=channel[area][inner])
    if not channels:
        return picture
    stride = luma.shape[1]
    bands = [
        Image.frombuffer("L", picture.size, plane[MARGIN:].ravel()[MARGIN:], "raw", "L", stride, 1)
        for plane in channels
    ]
    return Image.merge("RGB", bands)


def _channels(picture: Image.Image) -> list[Bytes]:
    # Once glibc has freed one large block, it keeps smaller ones for reuse. Until then, the many
    # planes made here would each be fresh pages, which doubles the time.
    np.empty(24 * 2**20, np.uint8)
    return [_padded(band) for band in picture.split()]


def _paint(channels: list[Bytes], marks: Marks, palette: Palette, *, in_colour: bool) -> None:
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


def _bytes(mask: Mask) -> Bytes:
    return -mask.view(np.uint8)


def _areas(busy: Mask) -> Iterator[tuple[slice, slice]]:
    """Boxes of cells round each run of busy rows, with enough beyond them to decide those."""
    extra = 1 + MARGIN // CELL
    rows = np.flatnonzero(busy.any(axis=1))
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * extra) + 1) if len(rows) else ():
        columns = np.flatnonzero(busy[run].any(axis=0))
        yield (
            slice(max(0, run[0] - extra), run[-1] + extra + 1),
            slice(max(0, columns[0] - extra), columns[-1] + extra + 1),
        )


def _padded(band: Image.Image) -> Bytes:
    """With MARGIN or more of mirrored picture on every side, up to whole cells."""
    extra = [(MARGIN, MARGIN + -side % CELL) for side in (band.height, band.width)]
    return np.pad(np.asarray(band), extra, mode="reflect")
