"""Profiles of e-paper panels and e-readers."""

from typing import Literal

from pydantic import Field

from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.fields import Section
from einkpipe.profiles.panel import Panel


class Tone(Section):
    mixing: Literal["coded", "linear"] = "coded"
    """How neighbouring dots average: in linear light, as on a panel, or as coded greys."""


class DisplayProfile(PictureProfile):
    kind: Literal["display"] = "display"
    width: int | None = Field(None, gt=0)
    """Pixels across. Without a size, the picture keeps its own."""
    height: int | None = Field(None, gt=0)
    """Pixels down."""
    depth: int = Field(1, ge=1, le=8)
    """Bits for each pixel."""
    inks: dict[str, str] | None = None
    """A colour panel's inks by name, with their measured colours, in the order of the levels."""
    fit: Literal["contain", "cover"] = "contain"
    """Show the whole picture, or crop it to fill the panel."""
    rotate: Literal[0, 90, 180, 270, "auto"] = 0
    """Degrees to turn the picture clockwise; `auto` fills the panel best."""
    tone: Tone = Field(default_factory=Tone)
    """The panel's tone response."""
    panel: Panel | None = None
    """How to drive it over serial."""
