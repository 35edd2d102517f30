"""The fields that displays and cutters share."""

from contextlib import suppress
from typing import Literal

from pydantic import Field, field_validator

from einkpipe.profiles.fields import Colour, Section
from einkpipe.profiles.style import StyleOptions
from einkpipe.profiles.tiles import TileOptions

Method = Literal["texture", "dither", "threshold", "ascii", "mosaic", "style"]
WHOLE = (0.0, 0.0, 1.0, 1.0)


class Profile(Section):
    version: Literal[1] = 1
    """The profile format's version."""
    name: str = ""
    """Taken from the file's name."""
    description: str = ""
    """One line, shown by `einkpipe profiles`."""


class PictureProfile(Profile):
    """A profile that turns pictures into something."""

    method: Method = "texture"
    """How the picture is turned into marks."""
    model: str | None = None
    """The method's trained model: a shipped one's name, or a path."""
    strength: float = Field(default=1.0, ge=0, le=2)
    """How strongly colour shows as texture: 0 is none, 2 is bold."""
    seed: int = Field(default=0, ge=0)
    """Seeds the methods that draw at random."""
    page: int = Field(default=1, ge=1)
    """Which page of a document, or frame of an animation, to take."""
    crop: tuple[float, float, float, float] = WHOLE
    """The part to keep, as fractions of the upright picture: left, top, right and bottom."""
    paper: Colour = "#ffffff"
    """What shows through transparency, and fills the margins."""
    auto_contrast: bool = False
    """Stretch the picture's tones to reach black and white."""
    brightness: float = Field(default=1.0, ge=0.1, le=10)
    """Above 1 lightens the mid-tones and below 1 darkens them. Black and white stay."""
    contrast: float = Field(default=1.0, ge=0, le=10)
    """Above 1 pushes tones away from mid-grey."""
    saturation: float = Field(default=1.0, ge=0, le=10)
    """0 is grey, and above 1 is more vivid."""
    sharpen: float = Field(default=0.0, ge=0, le=10)
    """The amount of unsharp mask: 1 doubles fine detail."""
    tiles: TileOptions = Field(default={}, validate_default=True)
    """Settings of the `ascii` and `mosaic` methods."""
    style: StyleOptions = Field(default={}, validate_default=True)
    """Settings of the `style` method."""

    @field_validator("crop", mode="before")
    @classmethod
    def _box(cls, crop: object) -> object:
        sides = crop.split(",") if isinstance(crop, str) else crop
        with suppress(TypeError, ValueError):
            if isinstance(sides, list | tuple):
                left, top, right, bottom = map(float, sides)
                if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
                    return left, top, right, bottom
        raise ValueError("Give left, top, right and bottom, from 0 to 1, as 0.1,0,0.9,1.")

    @property
    def is_adjusted(self) -> bool:
        factors = (self.brightness, self.contrast, self.saturation, self.crop)
        return self.auto_contrast or bool(self.sharpen) or factors != (1, 1, 1, WHOLE)
