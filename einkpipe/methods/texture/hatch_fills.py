"""Flat fills, as in a chart or a poster. Each is hatched by its colour alone, up to its edge."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MOST_FILLS = 24
_LEAST_CHROMA = 24  # the spread of a colour's channels: greys have no hatch of their own
_SAME, _SIMILAR = 3, 16  # levels
_SWATCH = 48  # pixels: wider than the model sees


def fills(
    picture: Image.Image, least_pixels: int, maps_of: Callable[[Image.Image], NDArray[np.float32]]
) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.float32]]]:
    """Each fill's pixels, and the values of the model's maps for a swatch of its colour."""
    channels = np.moveaxis(np.asarray(picture), 2, 0).astype(np.int16, order="C")
    sparse = channels[:, ::3, ::3].reshape(3, -1)
    codes, counts = np.unique(np.array([1 << 16, 1 << 8, 1]) @ sparse, return_counts=True)
    common = np.argsort(-counts)[: 4 * _MOST_FILLS]
    found: list[NDArray[np.int16]] = []
    for code in codes[common[counts[common] * 9 > least_pixels / 2]]:
        colour = np.array([code >> 16, code >> 8 & 255, code & 255], np.int16)
        is_known = any(np.abs(colour - other).max() <= _SIMILAR for other in found)
        if is_known or np.ptp(colour) < _LEAST_CHROMA or len(found) == _MOST_FILLS:
            continue
        distance = np.abs(sparse - colour[:, None]).max(axis=0)
        # In a gradient, such as a sky, most similar pixels are not the same.
        if np.sum(distance <= _SAME) > 0.7 * np.sum(distance <= _SIMILAR):
            found.append(colour)
            maps = maps_of(Image.new("RGB", (_SWATCH, _SWATCH), tuple(colour.tolist())))
            pixels = np.abs(channels - colour[:, None, None]).max(axis=0) <= _SIMILAR
            yield pixels, maps[:, 2:-2, 2:-2].mean(axis=(1, 2))
