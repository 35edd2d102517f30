"""What a run tells the operator."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from einkpipe.cutting.order import travel
from einkpipe.cutting.piece import Piece
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.units import MM_PER_UNIT

_TRAVEL_MM_PER_S = 100
_SECONDS_PER_SHAPE = 0.25  # to pierce, or to lower and lift the blade
_ENGRAVING_MM_PER_S = 200
_MANY_SHAPES = 5000
_MANY_NODES = 32_000


@dataclass(frozen=True)
class CutReport:
    """Lengths are in mm. `str()` gives the text that the command prints."""

    method: str
    chosen: str  # how the picture was treated, and why, in words
    width_mm: float  # the finished piece
    height_mm: float
    file_width_mm: float  # what the cutter's software should show after import
    file_height_mm: float
    shapes: int
    nodes: int
    cut_length_mm: float
    travel_mm: float
    seconds: float
    bridges: int
    repairs: Mapping[str, int]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        inches = " x ".join(
            f"{mm / MM_PER_UNIT['in']:.2f}" for mm in (self.width_mm, self.height_mm)
        )
        size = f"{self.width_mm:.1f} x {self.height_mm:.1f} mm ({inches} in)"
        if self.file_width_mm != self.width_mm:
            size += (
                f"; with kerf the file is {self.file_width_mm:.2f} x {self.file_height_mm:.2f} mm"
            )
        repairs = {"bridges added": self.bridges, **self.repairs}
        rows = [
            ("Method", self.chosen),
            ("Size", size),
            ("Shapes", f"{self.shapes}, with {self.nodes} nodes"),
            ("Cut length", f"{self.cut_length_mm / 1000:.2f} m"),
            ("Time", f"about {max(round(self.seconds / 60), 1)} min"),
            ("Repairs", ", ".join(f"{what}: {n}" for what, n in repairs.items() if n) or "none"),
            *(("Note", note) for note in self.notes),
        ]
        return "\n".join(f"{label:<11} {text}" for label, text in rows)


def report_on(
    piece: Piece,
    profile: CutterProfile,
    machine: MachineProfile,
    chosen: str,
    notes: tuple[str, ...] = (),
) -> CutReport:
    shapes, nodes = len(piece.curves.counts), len(piece.curves.controls)
    length, moves = float(np.abs(piece.curves.flattened(0.02).edges).sum()), travel(piece.curves)
    seconds = length / profile.speed + moves / _TRAVEL_MM_PER_S + shapes * _SECONDS_PER_SHAPE
    if profile.operation == "engrave":
        seconds += piece.width * piece.height / profile.dot_pitch / _ENGRAVING_MM_PER_S
    advice = {
        "Mirrored already: do not mirror it again in the cutter's software.": profile.mirror,
        "Kerf is compensated already: leave the software's kerf offset at 0.": piece.kerf,
        f"Kerf is not compensated: offset by {profile.kerf / 2:g} mm in the software.": (
            profile.kerf and not piece.kerf
        ),
        f"Some software refuses more than {_MANY_SHAPES} shapes: see max_shapes.": (
            shapes > _MANY_SHAPES
        ),
        f"Illustrator drops a path of more than {_MANY_NODES} nodes, as this is.": (
            profile.tool == "blade" and nodes > _MANY_NODES
        ),
        machine.note: machine.note,
    }
    return CutReport(
        profile.method,
        chosen,
        piece.width,
        piece.height,
        *piece.page,
        shapes,
        nodes,
        length,
        moves,
        seconds,
        len(piece.bridges),
        piece.repairs,
        (*notes, *(text for text, applies in advice.items() if applies)),
    )
