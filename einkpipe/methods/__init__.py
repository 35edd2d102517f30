"""The ways to turn a fitted RGB picture into a Frame or a Stencil. One table names them."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from einkpipe.errors import InputError, suggestion

if TYPE_CHECKING:
    from PIL import Image

    from einkpipe.frame import Frame
    from einkpipe.profiles.cutter import CutterProfile
    from einkpipe.profiles.display import DisplayProfile
    from einkpipe.stencil import Drawing, Stencil

    # The picture has the frame's size.
    FrameMethod = Callable[[Image.Image, DisplayProfile], Frame]
    # The picture has the shape of the area to fill, whose width and height in mm follow.
    StencilMethod = Callable[[Image.Image, CutterProfile, float, float], Stencil | Drawing]


class Method(NamedTuple):
    """Where a method's functions live. They are imported on use: some are slow to load."""

    frame: str
    stencil: str


METHODS = {
    "texture": Method("texture.encode:to_frame", "texture.hatch:to_stencil"),
    "dither": Method("dither:to_frame", "halftone:to_stencil"),
    "threshold": Method("threshold:to_frame", "outline:to_stencil"),
    "ascii": Method("tiles.frames:ascii_frame", "tiles.stencils:ascii_stencil"),
    "mosaic": Method("tiles.frames:mosaic_frame", "tiles.stencils:mosaic_stencil"),
    "style": Method("style.outputs:to_frame", "style.outputs:to_stencil"),
}


def frame_method(name: str) -> FrameMethod:
    return _load(_named(name).frame)


def stencil_method(name: str) -> StencilMethod:
    return _load(_named(name).stencil)


def _named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(
            f"No method '{name}'. The methods are {', '.join(METHODS)}.{suggestion(name, METHODS)}"
        )
    return METHODS[name]


def _load(place: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(f"{__name__}.{place}")
    return function
