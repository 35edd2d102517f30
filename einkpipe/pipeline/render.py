"""Picture to frame."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.frame import Frame, exact_levels, nominal_palette
from einkpipe.framefile import png_bytes, recorded_frame
from einkpipe.methods import frame_method
from einkpipe.picture.cleaning import clean_page
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import Placed, load_for, place
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.fields import rgb
from einkpipe.profiles.loading import ProfileSource, load_as
from einkpipe.tone import tone_record

# These show a picture as it is. The others redraw it, even if it already suits the display.
FAITHFUL_METHODS = ("texture", "dither", "threshold")


def render(
    picture: PictureSource,
    profile: ProfileSource,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> Frame:
    """Fit a picture to a display and encode it."""
    display = load_display(profile, method, model, overrides)
    return render_loaded(load_for(picture, display), display)


def render_loaded(image: Image.Image, display: DisplayProfile) -> Frame:
    """The rest of `render`, for a picture from `load_for`, which can be kept and used again."""
    if frame := _already_rendered(image, display):
        return frame
    placed = place(image, display)
    frame = _encode(placed, display)
    while _over_file_limit(frame, display):
        display = display.model_copy(update={"depth": display.depth - 1})
        warnings.warn(
            f"The frame is too detailed for the file limit of '{display.name}', "
            f"so it has {2**display.depth} greys.",
            stacklevel=2,
        )
        frame = _encode(placed, display)
    return frame


def load_display(
    profile: ProfileSource,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> DisplayProfile:
    named = {key: value for key, value in (("method", method), ("model", model)) if value}
    return load_as(DisplayProfile, profile, {**(overrides or {}), **named})


def _encode(placed: Placed, display: DisplayProfile) -> Frame:
    palette = nominal_palette(display)
    frame, method = _untouched(placed, display), "none"
    if frame is None:
        if display.clean:
            placed = placed._replace(picture=clean_page(placed.picture, palette))
        method = display.method
        frame = frame_method(method)(placed.whole(display.paper), display)
    levels = frame.levels
    if frame.palette != palette:  # a grey method, on a panel that has more inks
        levels = np.array([palette.index(grey) for grey in frame.palette], np.uint8)[levels]
    made = {
        **frame.made,
        "method": method,
        "rotate": placed.turn,
        "box": list(placed.box),
        "strength": display.strength,
        "tone": tone_record(display),
    }
    return Frame(levels, palette, frame.model, made, display)


def _untouched(placed: Placed, display: DisplayProfile) -> Frame | None:
    """The frame of a picture that has only the display's own colours, nominal or measured."""
    palette = nominal_palette(display)
    if display.method not in FAITHFUL_METHODS or not placed.picture.getcolors(len(palette)):
        return None
    picture = placed.whole(display.paper)
    levels = exact_levels(picture, palette)
    if levels is None and display.inks:
        levels = exact_levels(picture, tuple(map(rgb, display.inks.values())))
    return None if levels is None else Frame(levels, palette)


def _already_rendered(image: Image.Image, display: DisplayProfile) -> Frame | None:
    """A saved frame for this display keeps its record, and is not turned a second time."""
    if image.size != (display.size or image.size) or display.method not in FAITHFUL_METHODS:
        return None
    with suppress(InputError):  # a damaged record leaves an ordinary picture
        frame = recorded_frame(image)
        if frame and frame.palette == nominal_palette(display):
            turns = (0, "auto", frame.made.get("rotate"))
            if display.rotate in turns and not display.is_adjusted:
                return replace(frame, profile=display)
    return None


def _over_file_limit(frame: Frame, display: DisplayProfile) -> bool:
    limit = display.file.max_bytes
    return limit is not None and display.depth > 1 and len(png_bytes(frame, display)) > limit
