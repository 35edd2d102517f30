"""Profiles of materials and of the machines that cut them."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from einkpipe.profiles.base import PictureProfile, Profile
from einkpipe.profiles.fields import Colour, Length

Tool = Literal["laser", "blade", "waterjet"]

SMALLEST_FEATURE_MM = 0.1
_LASER_HAZARDS = {
    r"pvc|vinyl": "PVC gives off chlorine, which harms you and the machine",
    r"\babs\b": "ABS melts, burns and gives off toxic fumes",
    r"polycarbonate|lexan": "polycarbonate burns and gives off toxic fumes",
}


def laser_hazard(material: str) -> str | None:
    """Why a material must never go in a laser, if its name says so."""
    found = (why for words, why in _LASER_HAZARDS.items() if re.search(words, material.lower()))
    return next(found, None)


class CutterProfile(PictureProfile):
    kind: Literal["cutter"] = "cutter"
    material: str = ""
    """What is cut. A laser is refused if this names PVC, vinyl, ABS or polycarbonate."""
    tool: Tool = "laser"
    """What cuts it. Blades get filled shapes; the others get hairlines."""
    operation: Literal["cut", "engrave"] = "cut"
    """Cut the picture through, or engrave it as dots and cut only the outline."""
    min_web: Length
    """The narrowest strip of material that may be left."""
    min_hole: Length
    """The smallest opening."""
    bridge: Length | None = None
    """The width of a strip that holds an island. Without it, 1.5 times `min_web`."""
    max_span: Length | None = None
    """How far a slender strip may run unsupported. Without it, 40 times `min_web`."""
    sturdy_web: Length | None = None
    """A strip this wide is not slender, and may be any length. Without it, twice `min_web`."""
    backed: bool = False
    """A backing holds loose pieces, as with vinyl: no bridges, and the border is for weeding."""
    kerf: Length = 0.0
    """The width of the cut itself."""
    compensate_kerf: bool = True
    """Move each line by half the kerf. Turn off if the cutter's own software does that."""
    openings: Literal["light", "dark"] = "light"
    """Whether openings read as light (backlit) or dark (dark backing, spray stencil)."""
    border: Length = 5.0
    """The frame round the picture, counted in the piece's width."""
    rotate: Literal[0, 90, 180, 270] = 0
    """Degrees to turn the picture clockwise."""
    mirror: bool = False
    """Flip left and right, for material that is cut from the back."""
    pitch: Length | None = None
    """The distance between hatch lines or dots. Without it, it follows from web and hole."""
    detect_two_tone: bool = True
    """Cut a logo or lettering as outlines where `method` is `texture`."""
    tracer: Literal["native", "potrace"] = "native"
    """What turns outlines into curves. `potrace` needs the extra of that name."""
    max_shapes: int | None = Field(default=None, ge=10)
    """The most closed shapes in a file. A texture is made coarser until it keeps within this."""
    dot_pitch: Length = 0.1
    """The distance between engraved dots."""
    speed: float = Field(default=20.0, gt=0)
    """Cutting speed in mm a second, used only to estimate the time."""

    @model_validator(mode="after")
    def _can_be_cut(self) -> Self:
        if self.tool == "laser" and (hazard := laser_hazard(self.material)):
            raise ValueError(f"Never put {self.material} in a laser: {hazard}.")
        if self.operation == "engrave" and self.tool != "laser":
            raise ValueError(f"Engraving needs a laser, and the tool is a {self.tool}.")
        if min(self.min_web, self.min_hole) < SMALLEST_FEATURE_MM:
            raise ValueError(f"min_web and min_hole must be at least {SMALLEST_FEATURE_MM}mm.")
        if self.min_hole <= self.kerf:
            raise ValueError("min_hole must be more than kerf: no hole is narrower than the cut.")
        if self.max_span is not None and self.max_span < 5 * self.bridge_width:
            raise ValueError(f"max_span must be at least 5 bridges, {5 * self.bridge_width:g}mm.")
        if self.pitch is not None and self.pitch < self.min_web + self.min_hole:
            raise ValueError("pitch must be at least min_web plus min_hole.")
        if self.dot_pitch < 0.01:
            raise ValueError("dot_pitch must be at least 0.01mm.")
        return self

    @property
    def bridge_width(self) -> float:
        return max(self.bridge or 1.5 * self.min_web, self.min_web)

    @property
    def longest_span(self) -> float:
        return self.max_span or max(40 * self.min_web, 5 * self.bridge_width)

    @property
    def line_pitch(self) -> float:
        """Wide enough that a line's opening can vary over a good range of tones."""
        return self.pitch or max(
            2.45 * self.min_web + 0.3 * self.min_hole, 1.3 * self._finest_pitch
        )

    @property
    def _finest_pitch(self) -> float:
        return self.min_web + self.min_hole


class MachineProfile(Profile):
    kind: Literal["machine"] = "machine"
    tool: Tool = "laser"
    """What it cuts with. The material's profile must name the same tool."""
    bed_width: Length | None = None
    """The widest job."""
    bed_height: Length | None = None
    """The tallest job. A machine that takes a roll has none."""
    svg_unit: Literal["mm", "pt", "px"] = "mm"
    """The SVG's user unit, for software that ignores the stated size: 1 mm, 1/72 or 1/96 in."""
    max_shapes: int | None = Field(default=None, ge=10)
    """The most closed shapes that its software imports."""
    inner_colour: Colour = "#ff0000"
    """The stroke of cuts inside the piece."""
    outline_colour: Colour = "#ff0000"
    """The stroke of the last cut, which frees the piece."""
    note: str = ""
    """Advice for the operator, printed with each run."""
