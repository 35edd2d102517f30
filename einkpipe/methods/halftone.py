"""`dither` for cutters. Pixel dithers fall apart, so this is a screen of round holes."""

import numpy as np
import shapely
from PIL import Image

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import as_pairs
from einkpipe.methods.texture.hatch_tone import CELLS_PER_PITCH, blur, sample, tones_of
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Drawing

_SIDES = 20


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Drawing:
    """Holes on a hexagonal grid, with areas that follow the tone."""
    aims = Limits.of(profile).with_margin()
    pitch = profile.pitch or 1.15 * profile.line_pitch
    smallest = 1.03 * (aims.hole + aims.kerf)
    largest = max(pitch - aims.web + aims.kerf - 0.01, smallest)

    row_step = pitch * np.sqrt(3) / 2
    rows = max(int((height_mm - largest) / row_step), 0) + 1
    columns = max(int((width_mm - largest) / pitch - 0.5), 0) + 1
    row, column = np.mgrid[:rows, :columns]
    centres = (column + row % 2 / 2 - (columns - 0.5) / 2) * pitch + width_mm / 2
    centres = centres + 1j * ((row - (rows - 1) / 2) * row_step + height_mm / 2)

    tone = blur(tones_of(picture, profile, width_mm, height_mm).accented, CELLS_PER_PITCH / 4)
    wanted = sample(tone, centres, (width_mm, height_mm)) * (largest / smallest) ** 2
    # Below the smallest hole, an ordered dither leaves some holes out.
    threshold = 0.25 + 0.25 * ((column - row // 2 - row) % 3)
    is_cut = wanted > threshold
    radii = smallest / 2 * np.sqrt(np.maximum(wanted[is_cut], 1))
    circle = np.exp(2j * np.pi * np.arange(_SIDES) / _SIDES)
    holes = shapely.polygons(as_pairs(centres[is_cut][:, None] + radii[:, None] * circle))
    return Drawing(np.asarray(holes), width_mm, height_mm)
