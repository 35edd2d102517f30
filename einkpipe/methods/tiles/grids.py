"""How many tiles a picture gets, and how large they are."""

import numpy as np

from einkpipe.errors import InputError
from einkpipe.methods.tiles.matching import Matcher

# About how many tiles go along a frame's longer side.
_GLYPHS_ALONG, _MOTIFS_ALONG, _PICTURES_ALONG = 130, 100, 72
_MIN_WIDTH = 6  # pixels


def fit_grid(
    size: tuple[int, int], aspect: float, columns: int | None, rows: int | None
) -> tuple[int, int]:
    """The largest grid within the limits given that has the picture's shape."""
    if any(limit is not None and limit < 1 for limit in (columns, rows)):
        raise InputError("There must be at least one column and one row.")
    rows_per_column = size[1] / size[0] / aspect
    across = min(columns or np.inf, (rows or np.inf) / rows_per_column)
    return max(1, round(across)), max(1, round(across * rows_per_column))


def tile_width(matcher: Matcher, size: tuple[int, int]) -> int:
    book = matcher.codebook
    if matcher.options.size:
        return matcher.options.size
    if book.characters:
        return book.grain * max(1, round(max(size) / _GLYPHS_ALONG / book.grain))
    return max(_MIN_WIDTH, round(max(size) / (_PICTURES_ALONG if book.coloured else _MOTIFS_ALONG)))
