"""A finished cut job, in each form that it can be saved in."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image, ImageOps

from einkpipe.cutting.dxf import to_dxf
from einkpipe.cutting.piece import Piece
from einkpipe.cutting.preview import DARK, LIGHT, draw_piece
from einkpipe.cutting.report import CutReport
from einkpipe.cutting.svg import to_svg
from einkpipe.errors import InputError
from einkpipe.files import StrPath, check_output, check_png_output, png_of, write_atomic
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.units import MM_PER_UNIT


def check_outputs(
    output: StrPath | None, preview: StrPath | None, engraves: bool, inputs: tuple[object, ...]
) -> None:
    """Refuse the names of a job's files before any of them is written."""
    if output is not None and Path(output).suffix.lower() not in (".svg", ".dxf"):
        raise InputError(f"Cannot write {output}: a cut file's name must end in .svg or .dxf.")
    if preview is not None:
        check_png_output(preview, inputs)
    engraving = engraving_path(output) if engraves and output is not None else None
    if engraving and preview and engraving.resolve() == Path(preview).resolve():
        raise InputError(f"Cannot write the preview to {preview}: the engraving goes there.")
    for path in (output, engraving):
        if path is not None:
            check_output(path, inputs)


def engraving_path(output: StrPath) -> Path:
    return Path(output).with_name(f"{Path(output).stem}-engrave.png")


@dataclass(frozen=True, eq=False)
class CutJob:
    """Its geometry has passed the material's checks."""

    report: CutReport
    piece: Piece
    profile: CutterProfile
    machine: MachineProfile
    engraving: Image.Image | None = None  # 1-bit, black where the laser fires; covers the piece
    inputs: tuple[object, ...] = ()  # files that saving must not replace

    @cached_property
    def svg(self) -> str:
        return to_svg(self.piece, self.machine)

    @cached_property
    def dxf(self) -> str:
        return to_dxf(self.piece)

    @cached_property
    def engraving_png(self) -> bytes | None:
        """The engraving, with the DPI that gives it the piece's size."""
        if self.engraving is None:
            return None
        sides = zip(self.engraving.size, (self.piece.width, self.piece.height), strict=True)
        packed = io.BytesIO()
        self.engraving.save(
            packed, "PNG", dpi=[dots / mm * MM_PER_UNIT["in"] for dots, mm in sides]
        )
        return packed.getvalue()

    def preview(self, longest_side: int = 1600, *, mark_bridges: bool = True) -> Image.Image:
        """The finished piece as it lies on the machine, with the added bridges in red."""
        if self.engraving is None:
            return draw_piece(self.piece, self.profile, longest_side, mark_bridges)
        burn, bare = (DARK, LIGHT) if self.profile.openings == "dark" else (LIGHT, DARK)
        dots = ImageOps.contain(self.engraving.convert("L"), (longest_side, longest_side))
        return ImageOps.colorize(dots, burn, bare)

    def save(self, output: StrPath | None, *, preview: StrPath | None = None) -> list[Path]:
        """Write the SVG or DXF that `output` names, any engraving beside it, and a preview."""
        check_outputs(output, preview, self.engraving is not None, self.inputs)
        files = {}
        if output is not None:
            is_dxf = Path(output).suffix.lower() == ".dxf"
            files[Path(output)] = (self.dxf if is_dxf else self.svg).encode()
            if self.engraving_png:
                files[engraving_path(output)] = self.engraving_png
        if preview is not None:
            files[Path(preview)] = png_of(self.preview())
        for path, data in files.items():
            write_atomic(path, data, self.inputs)
        return list(files)
