"""What the page may ask for. Nothing here can name a file: only things that the studio lists."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

# The profile fields that the page has controls for. The profile itself checks their values.
Setting = Literal[
    "method",
    "model",
    "strength",
    "contrast",
    "brightness",
    "saturation",
    "sharpen",
    "page",
    "crop",
    "rotate",
    "fit",
    "dither.kernel",
    "tiles.size",
    "style.scale",
    "border",
    "openings",
    "mirror",
]
Value = bool | int | float | str | tuple[float, float, float, float]


class Choices(BaseModel):
    """The whole state of the page, which each request carries: no answer rests on an older one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    picture: str  # the key that its upload was given
    device: str
    settings: dict[Setting, Value] = Field(default_factory=dict)
    machine: str | None = None
    width: str = "200mm"
    format: str | None = None  # of the file to save; None is the device's first
    port: str | None = None


class BoardChoice(BaseModel):
    port: str
    board: str
    pins: str = ""  # as for `bridge install --pins`
