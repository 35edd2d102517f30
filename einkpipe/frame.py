"""What a method makes for a display."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

if TYPE_CHECKING:
    from einkpipe.files import StrPath
    from einkpipe.profiles.display import DisplayProfile
    from einkpipe.profiles.loading import ProfileSource

Rgb = tuple[int, int, int]
Palette = tuple[Rgb, ...]

RECORD_KEY = "einkpipe"  # the PNG text chunk that says how a frame was made
NOMINAL_INKS: dict[str, Rgb] = {
    "black": (0, 0, 0),
    "white": (255, 255, 255),
    "red": (255, 0, 0),
    "yellow": (255, 255, 0),
    "blue": (0, 0, 255),
    "green": (0, 255, 0),
    "orange": (255, 128, 0),
}


@cache
def grey_palette(depth: int) -> Palette:
    """Evenly spaced greys from black to white."""
    top = 2**depth - 1
    return tuple((round(level * 255 / top),) * 3 for level in range(top + 1))


def nominal_palette(profile: DisplayProfile) -> Palette:
    """The palette of every frame that is rendered for this display."""
    if profile.inks:
        return tuple(NOMINAL_INKS[ink] for ink in profile.inks)
    return grey_palette(profile.depth)


def exact_levels(picture: Image.Image, palette: Palette) -> NDArray[np.uint8] | None:
    """The levels of an RGB picture that has only the palette's colours, or else None."""
    used = picture.getcolors(len(palette))
    if used is None or any(colour not in palette for _, colour in used):
        return None
    lumas = np.asarray(Image.fromarray(np.array([palette], np.uint8)).convert("L"))[0]
    if len(set(lumas)) == len(palette):
        table = np.zeros(256, np.uint8)
        table[lumas] = range(len(palette))
        return np.asarray(picture.convert("L").point(table.tolist()))
    pixels = np.asarray(picture)
    matches = [(pixels == colour).all(axis=2) for colour in palette]
    return np.asarray(np.argmax(matches, axis=0), np.uint8)


@dataclass(frozen=True, eq=False)
class Frame:
    """One device level for each pixel, the way up that the panel shows it."""

    levels: NDArray[np.uint8]  # (height, width), indices into `palette`
    palette: Palette  # the nominal colour of each level; for greys, 0 is black
    model: str | None = None  # names the trained model that made it

    # How it was made, as JSON values. A PNG stores them, and `restore` reads them.
    made: Mapping[str, object] = field(default_factory=dict, repr=False)
    # The display that it was rendered for, whose file rules and layout `save` follows.
    profile: DisplayProfile | None = field(default=None, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.levels.shape[1], self.levels.shape[0]

    @property
    def depth(self) -> int:
        """The bits that a level takes."""
        return (len(self.palette) - 1).bit_length()

    @property
    def is_grey(self) -> bool:
        return all(red == green == blue for red, green, blue in self.palette)

    def image(self) -> Image.Image:
        """In the nominal colours: mode L for greys, and otherwise RGB."""
        return self.indexed().convert("L" if self.is_grey else "RGB")

    def indexed(self) -> Image.Image:
        image = Image.fromarray(self.levels).copy()
        image.putpalette([channel for colour in self.palette for channel in colour])
        return image

    def save(
        self,
        path: StrPath,
        profile: ProfileSource | None = None,
        *,
        inputs: Iterable[object] = (),
    ) -> None:
        """Write the format that the extension names, whole or not at all, and never over `inputs`.

        `profile` is needed only for a frame that did not come from `render`.
        """
        from einkpipe.framefile import save_frame  # which is built on this module

        save_frame(self, path, profile, inputs=inputs)
