"""What a method makes for a display."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Rgb = tuple[int, int, int]


def grey_palette(depth: int) -> tuple[Rgb, ...]:
    """Evenly spaced greys from black to white."""
    top = 2**depth - 1
    return tuple((round(level * 255 / top),) * 3 for level in range(top + 1))


@dataclass(frozen=True, eq=False)
class Frame:
    """One device level for each pixel, the way up that the panel shows it."""

    levels: NDArray[np.uint8]  # (height, width), indices into `palette`
    palette: tuple[Rgb, ...]  # the nominal colour of each level; for greys, 0 is black
    model: str | None = None  # names the trained model that made it

    # How it was made, as JSON values. A PNG stores them, and `restore` reads them.
    made: Mapping[str, object] = field(default_factory=dict)

    def image(self) -> Image.Image:
        colours = np.array(self.palette, np.uint8)
        is_grey = (colours == colours[:, :1]).all()
        return Image.fromarray((colours[:, 0] if is_grey else colours)[self.levels])
