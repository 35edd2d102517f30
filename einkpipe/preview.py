"""A frame as the panel really shows it."""

import numpy as np
from PIL import Image

from einkpipe.frame import Frame
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.fields import rgb
from einkpipe.profiles.loading import ProfileSource, load_as
from einkpipe.tone import ink_light, response, to_coded

GREY_PANEL_WHITE = "#dcdcd6"  # e-paper is duller than a screen's white


def preview(frame: Frame, profile: ProfileSource | None = None) -> Image.Image:
    """An RGB image in the panel's own inks. View it at 100%: scaling shifts a dither's tones."""
    display = load_as(DisplayProfile, profile or frame.profile or DisplayProfile())
    if display.inks and not frame.is_grey:
        colours = np.array([rgb(colour) for colour in display.inks.values()])
    elif display.tone.mixing == "linear" or display.tone.measured:
        light = response(display.tone, frame.depth)
        levels = np.array([grey for grey, _, _ in frame.palette]) / 255
        reflected = np.interp(levels, np.linspace(0, 1, len(light)), light)
        colours = to_coded(np.outer(reflected, ink_light(GREY_PANEL_WHITE))) * 255
    else:
        colours = np.array(frame.palette)
    image = frame.indexed()
    image.putpalette(np.rint(colours).astype(np.uint8).tobytes())
    return image.convert("RGB")
