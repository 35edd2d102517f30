"""Settings of the `ascii` and `mosaic` methods."""

from typing import Annotated, Literal

from pydantic import Field

from einkpipe.profiles.fields import Section

Exponent = Annotated[float, Field(ge=0, le=100)]


class TileOptions(Section):
    matcher: Literal["tree", "forest", "exact", "mean"] = "tree"
    """How a cell's tile is chosen. A font or folder has no tree, so it is matched exactly."""
    characters: str | None = Field(None, min_length=1)
    """Use only these characters, matched exactly."""
    size: int | None = Field(None, ge=2, le=256)
    """A tile's width in pixels, on a display or in a mosaic. By default it suits the picture."""
    reverse: bool = True
    """On a display, draw dark cells light on dark, since no glyph is dense enough to be black."""
    diffuse: bool | None = None
    """Pass each cell's error in tone to its neighbours. By default, for everything but text."""
    vary: bool = False
    """Alternate the best and second-best tiles on a checkerboard, so that neighbours differ."""
    tint: float = Field(0.0, ge=0, le=1)
    """How far each colour tile is shifted towards its cell's colour."""
    exponents: tuple[Exponent, Exponent, Exponent] | None = None
    """SSIM's luminance, contrast and structure exponents, matched exactly. Else 10, 0.1, 0.1."""
    blocks: int | None = Field(None, ge=1, le=9)
    """Compare colour tiles over this many blocks each way, matched exactly. Else 3."""
