"""One picture by every method, on one sheet."""

import math
import textwrap
from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods import METHODS
from einkpipe.picture.limits import check_size
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import load_for, place
from einkpipe.pipeline.render import load_display, render_loaded
from einkpipe.preview import preview as as_seen
from einkpipe.profiles.loading import ProfileSource

GAP = 16
CAPTION = 28
LEAST_CELL = 120  # room for a caption


def compare(
    picture: PictureSource,
    profile: ProfileSource,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    preview: bool = False,
) -> Image.Image:
    """A contact sheet of the original and each method's frame, dot for dot.

    `method` says only which method `model` is for. `preview` shows the panel's real inks.
    """
    display = load_display(profile, method, model, overrides)
    loaded = load_for(picture, display)
    original = place(loaded, display).whole(display.paper)
    check_size((original.width * len(METHODS), original.height), "The contact sheet")
    cells: dict[str, Image.Image | InputError] = {"original": original}
    for name in METHODS:
        try:
            frame = render_loaded(loaded, load_display(display, name))
            cells[name] = as_seen(frame) if preview else frame.image()
        except InputError as error:
            if name == display.method:
                raise
            cells[name] = error  # such as a display too small for one character
    return _sheet(cells, original.size)


def _sheet(cells: Mapping[str, Image.Image | InputError], size: tuple[int, int]) -> Image.Image:
    columns = 3 if size[0] > size[1] else 4
    across, down = max(size[0], LEAST_CELL) + GAP, size[1] + CAPTION + GAP
    rows = math.ceil(len(cells) / columns)
    sheet = Image.new("RGB", (columns * across + GAP, rows * down + GAP), "#444444")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for index, (name, cell) in enumerate(cells.items()):
        left, top = GAP + index % columns * across, GAP + index // columns * down
        draw.text((left, top), name, "white", font)
        if isinstance(cell, InputError):
            draw.text((left, top + CAPTION), textwrap.fill(str(cell), (across - GAP) // 6), "white")
        else:
            sheet.paste(cell, (left, top + CAPTION))
    return sheet
