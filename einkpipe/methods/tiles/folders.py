"""Codebooks from a folder of pictures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import MAX_TILES, Bytes, Codebook, stacked
from einkpipe.picture.loading import load_picture

PAPER_BLOCKS = 3
TILE_WIDTH = 48
MAX_CODEBOOK_BYTES = 400 * 2**20


def folder_codebook(paths: Sequence[Path], width: int = TILE_WIDTH) -> Codebook:
    """Pictures of any size are cropped to the median shape. Black-on-white ones become motifs."""
    if len(paths) > MAX_TILES:
        raise InputError(f"There are {len(paths)} tiles, and a codebook takes {MAX_TILES} at most.")
    _check_size(len(paths), width, width // 2)
    pictures = []
    for path in paths:
        picture = load_picture(path, needed=(2 * width, 2 * width))
        pictures.append(picture.reduce(max(1, min(picture.size) // (2 * width))))
    shapes = sorted(picture.height / picture.width for picture in pictures)
    height = round(width * min(max(shapes[len(shapes) // 2], 0.5), 2))
    _check_size(len(paths), width, height)
    sharp = Image.Resampling.LANCZOS
    tiles = stacked(ImageOps.fit(picture, (width, height), sharp) for picture in pictures)
    if all(map(_is_two_tone, tiles)) and tiles.min() < 128:
        return Codebook(255 - tiles[..., 1:2], (4, round(4 * height / width)))
    return Codebook(tiles, (PAPER_BLOCKS, PAPER_BLOCKS))


def _check_size(count: int, width: int, height: int) -> None:
    if count * width * height * 3 > MAX_CODEBOOK_BYTES:
        raise InputError(
            f"{count} tiles, {width} pixels wide, take over {MAX_CODEBOOK_BYTES >> 20} MB. "
            "Use fewer or smaller tiles."
        )


def _is_two_tone(tile: Bytes) -> bool:
    greys = tile[..., 1]
    return bool(np.ptp(tile, axis=2).max() < 24 and np.mean((greys > 40) & (greys < 215)) < 0.3)
