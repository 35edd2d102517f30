"""Measuring a panel's tone response from a photograph of a step chart."""

from dataclasses import replace

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.frame import Frame
from einkpipe.picture.loading import PictureSource, load_picture
from einkpipe.pipeline.render import render
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, load_as
from einkpipe.tone import LUMINANCE, to_coded, to_linear

SIDE = 4  # the chart is 4 by 4 patches, from black to white in reading order
STEPS = SIDE * SIDE
LEAST_CONTRAST = 1.5


def step_chart(profile: ProfileSource) -> Frame:
    """Sixteen evenly spaced mixes of the display's levels, with no tone curve applied."""
    display = load_as(DisplayProfile, profile)
    if display.inks:
        raise InputError(f"'{display.name}' is a colour panel: measure its `inks` instead.")
    steps = np.linspace(0, 255, STEPS).round().astype(np.uint8).reshape(SIDE, SIDE)
    chart = Image.fromarray(steps).resize(display.size or (800, 480), Image.Resampling.NEAREST)
    plain = DisplayProfile(depth=display.depth, method="dither", clean=False)
    frame = render(chart, plain)
    # Recorded as already turned, so that `send` shows it as it is.
    return replace(frame, made={**frame.made, "rotate": display.rotate}, profile=display)


def calibrate(photograph: PictureSource) -> list[float]:
    """The values for `tone.measured`, from an upright photograph cropped to the step chart."""
    # Dots must be averaged as light, so only a photograph that is far too large is scaled down.
    pixels = np.asarray(load_picture(photograph, needed=(2000, 2000)))
    if min(pixels.shape[:2]) < 8 * SIDE:
        raise InputError("The photograph is too small to measure.")
    as_light = to_linear(np.arange(256) / 255)
    patches = [
        patch for row in np.array_split(pixels, SIDE) for patch in np.array_split(row, SIDE, 1)
    ]
    middles = [p[len(p) // 4 : -len(p) // 4, p.shape[1] // 4 : -p.shape[1] // 4] for p in patches]
    light = np.array([as_light[middle].mean(axis=(0, 1)) @ LUMINANCE for middle in middles])
    greys = (to_coded(light) * 255).round(1)
    if light[-1] < LEAST_CONTRAST * light[0] or (np.diff(greys) <= 0).any():
        raise InputError(
            f"The {STEPS} patches do not each get lighter: they read {greys.tolist()}. Photograph "
            "the step chart in even light, crop to its edges, and keep black at the top left."
        )
    return [float(grey) for grey in greys]
