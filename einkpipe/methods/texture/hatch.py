"""`texture` for cutters: a woodcut of flowing slots.

The model's cutter exit says which way the lines run and how wavy and choppy they are. The tone
sets their width, and the material their pitch.
"""

import numpy as np
from PIL import Image

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Points
from einkpipe.methods.texture.hatch_flow import CELLS, Lines, flow_lines
from einkpipe.methods.texture.hatch_strokes import Gouge, carve
from einkpipe.methods.texture.hatch_tone import Plane, blur, openness, resized
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Drawing

_PIXELS_PER_PITCH = 4  # so the model gives one set of values to a square pitch
_OVERRUN = 3  # pitches by which lines run past the picture, so that none ends just inside it
_FLOW_BLUR = 1.4  # pitches
_WAVE_LENGTH = 7.0  # pitches
_WAVE_SLOPE = 0.5  # radians, at the waviest


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Drawing:
    pitch, size = profile.line_pitch, (width_mm, height_mm)
    across, down = max(round(width_mm / pitch), 2), max(round(height_mm / pitch), 2)
    seen = resized(picture, across, down, 1 / _PIXELS_PER_PITCH)
    seen = Image.blend(seen.convert("L").convert("RGB"), seen, profile.strength)
    cosine, sine, wave, chop = load_texture_model(profile.model).hatch_maps(seen)

    directions = _directions(cosine, sine, wave)
    lines = flow_lines(directions, complex(across / 2 + _OVERRUN, down / 2 + _OVERRUN))
    centring = complex(width_mm / pitch - across, height_mm / pitch - down) / 2
    lines = Lines(lines.points - _OVERRUN * (1 + 1j) + centring, lines.counts).halved()

    gouge = Gouge.within(Limits.of(profile).with_margin(), pitch)
    tone = openness(picture, profile, *size)
    return Drawing(carve(lines, tone, blur(chop, 1), size, gouge, profile.seed), *size)


def _directions(cosine: Plane, sine: Plane, wave: Plane) -> Points:
    """Unit vectors on the grid of the flow, from maps of twice the lines' angle.

    The maps are longer where the model is surer, so a blur spreads a firm edge's direction.
    """

    def enlarged(plane: Plane) -> Plane:
        image = Image.fromarray(blur(np.pad(plane, _OVERRUN, "edge"), _FLOW_BLUR))
        size = image.width * CELLS, image.height * CELLS
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC))

    angle = np.arctan2(enlarged(sine), enlarged(cosine)) / 2
    y, x = (
        np.sin(np.arange(n, dtype=np.float32) * (2 * np.pi / _WAVE_LENGTH / CELLS))
        for n in angle.shape
    )
    level = np.cos(angle) ** 2
    angle += _WAVE_SLOPE * enlarged(wave) * (level * x + (1 - level) * y[:, None])
    return np.asarray(np.cos(angle) + 1j * np.sin(angle), np.complex128)
