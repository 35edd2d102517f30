"""SVG that every cutter's software reads alike: sized paths of M, L, C and Z, and nothing else."""

import numpy as np

from einkpipe.cutting.curves import Curves
from einkpipe.cutting.piece import Piece
from einkpipe.cutting.rings import as_pairs, starts_of
from einkpipe.profiles.cutter import MachineProfile
from einkpipe.units import MM_PER_UNIT

_UNITS_PER_MM = {"mm": 1.0, "pt": 72 / 25.4, "px": 96 / 25.4}
_HAIRLINE_MM = 0.01


def to_svg(piece: Piece, machine: MachineProfile) -> str:
    scale = _UNITS_PER_MM[machine.svg_unit]
    unit = "mm" if machine.svg_unit == "mm" else "in"
    width, height = (f"{round(side / MM_PER_UNIT[unit], 5):.10g}{unit}" for side in piece.page)
    view = " ".join(f"{round(side * scale, 3):.10g}" for side in piece.page)
    loops = _path_data(piece.curves, scale)
    if machine.tool == "blade":  # one compound path, so that the software keeps the layout
        paths = [_path(" ".join(loops), {"fill": "#000000", "fill-rule": "evenodd"})]
    else:
        colours = [machine.inner_colour] * (len(loops) - 1) + [machine.outline_colour]
        line = f"{_HAIRLINE_MM * scale:.3g}"
        paths = [
            _path(loop, {"fill": "none", "stroke": colour.upper(), "stroke-width": line})
            for loop, colour in zip(loops, colours, strict=True)
        ]
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{width}" '
        f'height="{height}" viewBox="0 0 {view}">\n{"".join(paths)}</svg>\n'
    )


def _path(data: str, paint: dict[str, str]) -> str:
    """Some importers read only attributes, and some only `style`."""
    attributes = " ".join(f'{name}="{value}"' for name, value in paint.items())
    style = ";".join(f"{name}:{value}" for name, value in paint.items())
    return f'<path {attributes} style="{style}" d="{data}"/>\n'


def _path_data(curves: Curves, scale: float) -> list[str]:
    starts = starts_of(curves.counts)
    ends = starts + curves.counts - 1
    written = np.ones((len(curves.controls), 4), bool)
    written[:, 0] = False
    written[starts, 0] = True
    written[curves.straight, 1:3] = False
    written[ends, 3] = ~curves.straight[ends]  # Z draws a last line

    point = "%.3f,%.3f"
    commands = np.where(curves.straight, f" L{point}", f" C{point} {point} {point}").astype(object)
    commands[ends] = np.where(curves.straight[ends], "", commands[ends]) + " Z\n"
    commands[starts] = f"M{point}" + commands[starts]
    numbers = np.maximum(as_pairs(curves.controls[written] * scale), 0).ravel().tolist()
    return ("".join(commands) % tuple(numbers)).splitlines()
