"""Profiles of e-paper panels and e-readers."""

import re
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.fields import Colour, Section, rgb
from einkpipe.profiles.panel import Panel

Ink = Literal["black", "white", "red", "yellow", "blue", "green", "orange"]
Kernel = Literal[
    "floyd-steinberg",
    "atkinson",
    "burkes",
    "jarvis",
    "sierra",
    "sierra-lite",
    "stucki",
    "bayer2",
    "bayer4",
    "bayer8",
    "bayer16",
]
MAX_SIDE = 16384


class Tone(Section):
    mixing: Literal["coded", "linear"] = "coded"
    """How neighbouring dots average: in linear light, as on a panel, or as coded greys."""
    black: float = Field(default=0.0, ge=0, le=0.5)
    """The light that black ink reflects, as a share of white's: 0.1 is a contrast of 10:1."""
    measured: tuple[Annotated[float, Field(ge=0, le=255)], ...] | None = None
    """The greys that the step chart showed, black first. They replace `mixing` and `black`."""

    @field_validator("measured")
    @classmethod
    def _rising(cls, greys: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if greys is not None and (len(greys) < 2 or any(a >= b for a, b in pairwise(greys))):
            raise ValueError("Give two or more greys, each lighter than the one before.")
        return greys


class Dither(Section):
    kernel: Kernel = "floyd-steinberg"
    """An error-diffusion kernel, or an ordered (Bayer) matrix."""


class FileRules(Section):
    png: Literal["packed", "grey8"] = "packed"
    """A PNG has the fewest bits that hold the levels, or is 8-bit grey, as e-readers need."""
    max_bytes: int | None = Field(default=None, gt=0)
    """The largest picture file that the device takes."""
    delivery: str | None = None
    """How to get a file onto a device that has no serial link."""


class DisplayProfile(PictureProfile):
    kind: Literal["display"] = "display"
    width: int | None = Field(default=None, gt=0, le=MAX_SIDE)
    """Pixels across. Without a size, the picture keeps its own."""
    height: int | None = Field(default=None, gt=0, le=MAX_SIDE)
    """Pixels down."""
    depth: int = Field(default=1, ge=1, le=8)
    """Bits for each grey pixel."""
    inks: dict[Ink, Colour] | None = None
    """A colour panel's inks by name, with their measured colours, in the order of the levels."""
    fit: Literal["contain", "cover"] = "contain"
    """Show the whole picture, or crop it to fill the panel."""
    rotate: Literal[0, 90, 180, 270, "auto"] = 0
    """Degrees to turn the picture clockwise; `auto` fills the panel best."""
    clean: bool = True
    """Make text, rules and white paper crisp. Photographs are left alone."""
    tone: Tone = Field(default={}, validate_default=True)
    """The panel's tone response."""
    dither: Dither = Field(default={}, validate_default=True)
    """Settings of the `dither` method."""
    file: FileRules = Field(default={}, validate_default=True)
    """What the device asks of a picture file."""
    panel: Panel | None = None
    """How to drive it over serial."""

    @field_validator("rotate", mode="before")
    @classmethod
    def _degrees(cls, rotate: object) -> object:
        text = str(rotate).lower().removesuffix("°").removesuffix("deg").strip()
        return int(text) % 360 if re.fullmatch(r"-?\d{1,3}", text) else rotate

    @field_validator("inks")
    @classmethod
    def _has_black_and_white(cls, inks: dict[Ink, str] | None) -> dict[Ink, str] | None:
        if inks is None:
            return None
        if not {"black", "white"} < inks.keys():
            raise ValueError("List black, white and at least one colour.")
        if len(set(inks.values())) < len(inks):
            raise ValueError("Two inks have the same colour.")
        if any(a >= b for a, b in zip(rgb(inks["black"]), rgb(inks["white"]), strict=True)):
            raise ValueError("White must be lighter than black, in red, green and blue.")
        for ink, colour in inks.items():
            if ink not in ("black", "white") and max(rgb(colour)) - min(rgb(colour)) < 8:
                raise ValueError(f"The {ink} ink, {colour}, is a grey.")
        return inks

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.width is None) != (self.height is None):
            raise ValueError("Give both width and height, or neither.")
        if self.inks and self.depth != 1:
            raise ValueError("A panel with 'inks' has no greys, so its depth must be 1.")
        return self

    @property
    def size(self) -> tuple[int, int] | None:
        return (self.width, self.height) if self.width and self.height else None
