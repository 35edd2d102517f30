"""Example cells, cut from pictures at many scales and tones, and from drawn shapes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw, ImageOps

from einkpipe.methods.tiles.codebook import Bytes, Codebook
from einkpipe.picture.loading import load_picture

_DRAWN_SHARE = 0.06  # photographs have few clean edges and flat areas
_MIN_VIEWS = 512  # however few the pictures are
_COLUMNS = (40, 160)  # the grids that pictures are likely to be shown on


def gather_cells(
    pictures: Sequence[Path],
    codebook: Codebook,
    count: int,
    random: np.random.Generator,
    advance: Callable[[], object] = lambda: None,
) -> Bytes:
    """(count, samples). `advance` is called once for each picture."""
    cells = np.empty((count, codebook.samples.shape[1]), np.uint8)
    drawn, taken = np.split(cells, [int(count * _DRAWN_SHARE)])
    mode = "RGB" if codebook.coloured else "L"
    for part in np.array_split(drawn, 48):
        part[:] = _cut(_drawing(random).convert(mode), codebook, len(part), random)
    views = max(2, -(-_MIN_VIEWS // len(pictures)))
    for path, share in zip(pictures, np.array_split(taken, len(pictures)), strict=True):
        picture = load_picture(path, needed=(960, 960)).convert(mode)
        picture.thumbnail((1280, 1280))
        for part in np.array_split(share, views):
            part[:] = _cut(_varied(picture, random), codebook, len(part), random)
        advance()
    return cells


def _varied(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    """Mirrored and with another tone curve. Ink may stand for light or for dark."""
    gamma = np.exp(random.normal(0, 0.25))
    curve = np.rint(255 * np.linspace(0, 1, 256) ** gamma).astype(int)
    if picture.mode == "L" and random.random() < 0.5:
        curve = 255 - curve
    picture = picture.point(curve.tolist() * len(picture.mode))
    return ImageOps.mirror(picture) if random.random() < 0.5 else picture


def _cut(
    picture: Image.Image, codebook: Codebook, count: int, random: np.random.Generator
) -> Bytes:
    width, height = codebook.cell
    step = max(picture.size) / np.exp(random.uniform(*np.log(_COLUMNS)))
    size = (
        max(width, round(picture.width / step * width)),
        max(height, round(picture.height / (step * codebook.aspect) * height)),
    )
    plane = np.atleast_3d(np.asarray(picture.resize(size, Image.Resampling.BILINEAR)))
    windows = sliding_window_view(plane, (height, width, plane.shape[2]))[:, :, 0]
    down, across = (random.integers(limit, size=count) for limit in windows.shape[:2])
    return windows[down, across].reshape(count, windows[0, 0].size)


def _drawing(random: np.random.Generator) -> Image.Image:
    """Discs, boxes, rings and lines, in black and white or in flat colours."""
    side, two_tone = 640, random.random() < 0.6

    def colour() -> tuple[int, ...]:
        return (255 * int(random.integers(2)),) * 3 if two_tone else tuple(random.bytes(3))

    drawing = Image.new("RGB", (side, side), colour())
    pen = ImageDraw.Draw(drawing)
    for _ in range(120):
        x, y, far_x, far_y = random.integers(side, size=4).tolist()
        radius, stroke = int(random.integers(8, 70)), int(random.integers(1, 9))
        match random.integers(6):
            case 0:
                pen.line((x, y, far_x, far_y), colour(), stroke)
            case 1:
                pen.circle((x, y), radius, outline=colour(), width=stroke)
            case 2:
                pen.rectangle((x, y, x + radius, y + far_y // 6), colour())
            case _:
                pen.circle((x, y), radius, colour())
    return drawing
