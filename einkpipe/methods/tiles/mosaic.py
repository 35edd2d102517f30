"""A picture rebuilt from tiles, in full colour."""

import numpy as np
from PIL import Image, ImageOps

from einkpipe.methods.tiles.codebook import Bytes, as_image, assemble, cell_means
from einkpipe.methods.tiles.matching import Matcher


def draw_mosaic(
    picture: Image.Image, matcher: Matcher, columns: int, rows: int, width: int
) -> Image.Image:
    """The whole picture on a grid of tiles `width` pixels wide. One-colour tiles are black."""
    book = matcher.codebook
    if book.coloured:
        return paint(np.asarray(matcher.sample(picture, columns, rows)), matcher, width)
    ink = ImageOps.invert(matcher.sample(picture.convert("L"), columns, rows))
    tiles = 255 - book.resized(*book.size_at(width))
    return as_image(assemble(tiles, matcher.arrange(np.asarray(ink)))).convert("RGB")


def paint(plane: Bytes, matcher: Matcher, width: int) -> Image.Image:
    """Colour tiles for an RGB plane."""
    book, labels = matcher.codebook, matcher.arrange(plane)
    used, places = np.unique(labels, return_inverse=True)
    tiles = book.subset(used.astype(np.intp)).resized(*book.size_at(width))
    pixels = assemble(tiles, places.astype(np.uint16))
    if tint := matcher.options.tint:
        shifts = np.rint(tint * (cell_means(plane, book.cell) - book.means[labels]))
        bands = pixels.reshape(len(labels), -1, labels.shape[1], width, 3).copy()
        for band, shift in zip(bands, shifts.astype(np.int16), strict=True):
            band[:] = (band + shift[:, None]).clip(0, 255)
        pixels = bands.reshape(pixels.shape)
    return as_image(pixels)
