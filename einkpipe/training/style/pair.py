"""Check a before-and-after pair, and bring it to one size."""

from itertools import pairwise

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from einkpipe.errors import InputError
from einkpipe.methods.style.model import LARGEST_EXAMPLE
from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import Plane, luminance
from einkpipe.training.style.network import fit_network

SMALLEST = 64  # pixels along a side
_SHAPE_TOLERANCE = 0.02
_QUICK_STEPS = 2000
_FLAT = 2 / 255
_RELATED = 0.3  # the least correlation, in some band of detail, between a true pair


def registered(before: Image.Image, after: Image.Image) -> tuple[Plane, Plane]:
    """Both pictures' luminance at the size of `after`, whose texture must not be resampled."""
    sizes = "BEFORE is {}x{} and AFTER is {}x{}".format(*before.size, *after.size)
    if min(*before.size, *after.size) < SMALLEST:
        raise InputError(f"{sizes}. A style needs at least {SMALLEST} pixels along each side.")
    if abs(before.width * after.height / (before.height * after.width) - 1) > _SHAPE_TOLERANCE:
        raise InputError(f"{sizes}, so they do not line up. Crop both to the same view.")
    pair = luminance(before.resize(after.size, Image.Resampling.LANCZOS)), luminance(after)
    for name, plane in zip(("BEFORE", "AFTER"), pair, strict=True):
        if plane.std() < _FLAT:
            raise InputError(
                f"{name} is one flat tone, so it cannot show how a style treats light and dark. "
                "Use a picture with tones from black to white."
            )
    return pair


def richest_window(before: Plane) -> tuple[slice, slice]:
    """The part of a large example that a model keeps: the one with the most even mix of tones."""

    def spans(side: int) -> list[slice]:
        starts = np.unique(np.linspace(0, max(0, side - LARGEST_EXAMPLE), 7).astype(int))
        return [slice(start, start + LARGEST_EXAMPLE) for start in starts]

    def evenness(window: tuple[slice, slice]) -> float:
        return float(np.sqrt(np.histogram(before[window][::4, ::4], 16, (0, 1))[0]).sum())

    height, width = before.shape
    return max(((down, across) for down in spans(height) for across in spans(width)), key=evenness)


def check_related(before: Plane, after: Plane) -> None:
    """Refuse a pair in which nothing of one picture can be found in the other."""
    if _relatedness(before, after) >= _RELATED:
        return
    # A network can memorise a small pair, so each half is predicted by one that never saw it.
    halves = zip(np.array_split(before, 2), np.array_split(after, 2), strict=True)
    upper, lower = (fit_network(*half, seed=0, steps=_QUICK_STEPS) for half in halves)
    top, bottom = np.array_split(before, 2)
    predicted = np.vstack([apply_network(lower, top), apply_network(upper, bottom)])
    if _relatedness(predicted, after) < _RELATED:
        raise InputError(
            "AFTER does not look like a styled copy of BEFORE: their shapes do not line up. "
            "Give the same picture twice, without and with the style, neither moved nor turned."
        )


def _relatedness(imitation: Plane, after: Plane) -> float:
    """The best correlation over bands of detail. Any two pictures may share a bright top."""

    def bands(plane: Plane) -> list[Plane]:
        blurs = [gaussian_filter(plane, sigma) for sigma in (0, 1.5, 3, 6)]
        return [fine - coarse for fine, coarse in pairwise(blurs)]

    return max(
        float(np.vdot(ours, theirs) / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9))
        for ours, theirs in zip(bands(imitation), bands(after), strict=True)
    )
