"""Settings of the `style` method."""

from typing import Literal

from pydantic import Field

from einkpipe.profiles.fields import Section


class StyleOptions(Section):
    scale: float = Field(1.0, ge=0.5, le=8)
    """The size of the marks: 1 is the example's on a display, and the finest that a cut holds."""
    continuity: float = Field(1.0, ge=0.01, le=100)
    """Above 1, strokes run on further; below 1, they follow the picture more closely."""
    dither: bool | Literal["auto"] = "auto"
    """Dither the styled picture. `auto` does so only if its texture cannot carry the tones."""
