"""Picture to cut file."""

from collections.abc import Mapping
from math import ceil, sqrt

from PIL import Image, ImageOps

from einkpipe.cutting.job import CutJob, check_outputs
from einkpipe.cutting.layout import Layout, check_bed, check_tool, lay_out
from einkpipe.cutting.piece import Piece, make_piece, plain_piece
from einkpipe.cutting.report import report_on
from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods import frame_method, stencil_method
from einkpipe.methods.outline import is_two_tone
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import read_picture
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, load_as, profile_files
from einkpipe.units import millimetres

MOST_ENGRAVED_DOTS = 100_000_000
_PIXELS_PER_WEB = 8  # no method reads finer detail than this
_COARSENINGS = 8
_TREATMENTS = {
    "texture": "hatched lines",
    "threshold": "outlines",
    "dither": "a screen of round holes",
    "ascii": "stencil lettering",
    "mosaic": "perforated motifs",
    "style": "a learned style",
}


def cut(
    picture: PictureSource,
    profile: ProfileSource,
    width: str | float,
    output: StrPath | None = None,
    *,
    machine: ProfileSource | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    preview: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> CutJob:
    """Turn a picture into a piece that the material can hold.

    `width` is the finished piece's, border included: a length such as "8in", or a number of mm.
    Nothing is written unless `output` (.svg or .dxf) or `preview` (.png) is given.
    """
    named = {key: value for key, value in {"method": method, "model": model}.items() if value}
    changes = {**(overrides or {}), **named}
    cutter, target, inputs = load_setup(profile, machine, changes)
    inputs += (picture, cutter.model)
    engraves = cutter.operation == "engrave"
    check_outputs(output, preview, engraves, inputs)

    width_mm = _width_in_mm(width)
    detail = cutter.dot_pitch if engraves else cutter.min_web / _PIXELS_PER_WEB
    image = read_picture(picture, cutter, needed=(ceil(width_mm / detail),) * 2)
    image = image.rotate(-cutter.rotate, expand=True)
    layout = lay_out(image.size, width_mm, cutter)
    check_bed(layout, cutter, target)

    may_choose = cutter.method == "texture" and cutter.detect_two_tone and not changes.get("method")
    reason = ""
    if may_choose and is_two_tone(image):
        cutter = cutter.model_copy(update={"method": "threshold", "model": None})
        reason = ", as the picture is two-tone art (--method texture would texture it)"

    notes: tuple[str, ...] = ()
    if engraves:
        piece, engraving = plain_piece(layout, cutter), _engrave(image, layout, cutter)
        treatment = f"engraved dots {cutter.dot_pitch:g} mm apart"
    else:
        (piece, notes), engraving = _within_shape_limit(image, layout, cutter, target), None
        treatment = _TREATMENTS[cutter.method]
    report = report_on(piece, cutter, target, f"{cutter.method}: {treatment}{reason}", notes)
    job = CutJob(report, piece, cutter, target, engraving, inputs)
    job.save(output, preview=preview)
    return job


def load_setup(
    profile: ProfileSource, machine: ProfileSource | None, overrides: Mapping[str, object] | None
) -> tuple[CutterProfile, MachineProfile, tuple[object, ...]]:
    """A material, a machine that suits it, and the files that they were read from."""
    cutter = load_as(CutterProfile, profile, overrides)
    if machine is None:
        return cutter, MachineProfile(tool=cutter.tool), (*profile_files(profile),)
    target = load_as(MachineProfile, machine)
    check_tool(cutter, target)
    return cutter, target, (*profile_files(profile), *profile_files(machine))


def _width_in_mm(width: str | float) -> float:
    try:
        return millimetres(width if isinstance(width, str) else f"{width:f}mm")
    except ValueError as error:
        raise InputError(f"The width: {error}") from error


def _within_shape_limit(
    image: Image.Image, layout: Layout, cutter: CutterProfile, machine: MachineProfile
) -> tuple[Piece, tuple[str, ...]]:
    """Make the piece as if for an ever coarser material, until it has few enough shapes."""
    limit = min(filter(None, (cutter.max_shapes, machine.max_shapes)), default=None)
    coarseness = 1.0
    for _ in range(_COARSENINGS):
        lengths = {"min_web": cutter.min_web, "min_hole": cutter.min_hole, "pitch": cutter.pitch}
        scaled = {key: mm * coarseness for key, mm in lengths.items() if mm}
        coarse = cutter.model_copy(update={**scaled, "max_span": cutter.longest_span})
        stencil = stencil_method(cutter.method)(
            image, coarse, layout.picture_width, layout.picture_height
        )
        piece = make_piece(stencil, layout, cutter)
        shapes = len(piece.curves.counts)
        if limit is None or shapes <= limit:
            note = f"The texture is {coarseness:.1f} times coarser, to keep within {limit} shapes."
            return piece, (note,) if coarseness > 1 else ()
        if cutter.method == "threshold":
            break
        coarseness *= 1.08 * sqrt(shapes / limit)
    raise InputError(
        f"The picture makes {shapes} shapes, and the limit is {limit}. "
        f"Use a smaller --width or a simpler picture, or raise max_shapes."
    )


def _engrave(image: Image.Image, layout: Layout, cutter: CutterProfile) -> Image.Image:
    """The whole piece as dots, black where the laser fires."""
    size = round(layout.width / cutter.dot_pitch), round(layout.height / cutter.dot_pitch)
    if size[0] * size[1] > MOST_ENGRAVED_DOTS:
        raise InputError(
            f"The engraving would have {size[0]} x {size[1]} dots, and the limit is "
            f"{MOST_ENGRAVED_DOTS // 10**6} million. Use a smaller --width or a larger dot_pitch."
        )
    border = round(layout.border / cutter.dot_pitch)
    inside = max(size[0] - 2 * border, 1), max(size[1] - 2 * border, 1)
    shared = ("method", "model", "strength", "seed", "tiles", "style")
    display = DisplayProfile(depth=1).model_copy(
        update={key: getattr(cutter, key) for key in shared}
    )
    dots = frame_method(cutter.method)(
        image.resize(inside, Image.Resampling.LANCZOS), display
    ).image()
    if cutter.openings == "light":  # the laser's mark is lighter than the surface, as on slate
        dots = ImageOps.invert(dots)
    dots = ImageOps.expand(ImageOps.mirror(dots) if cutter.mirror else dots, border, fill=255)
    return dots.convert("1", dither=Image.Dither.NONE)
