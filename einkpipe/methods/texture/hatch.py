"""`texture` for cutters: a woodcut of flowing slots.

The model's cutter exit says which way the lines run and how wavy and choppy they are. The tone
sets their width, and the material their pitch.
"""

from collections.abc import Callable

import numpy as np
from PIL import Image

from einkpipe.cutting.limits import Limits
from einkpipe.cutting.rings import Points
from einkpipe.errors import InputError
from einkpipe.methods.texture.hatch_blank import with_blank_areas
from einkpipe.methods.texture.hatch_flow import CELLS, Lines, flow_lines
from einkpipe.methods.texture.hatch_strokes import Gouge, carve
from einkpipe.methods.texture.hatch_tone import Plane, blur, resized, sample, tones_of
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Drawing

_PIXELS_PER_PITCH = 4  # so the model gives one set of values to a square pitch
_WAVE_SLOPE = 0.55  # radians, at the waviest
_LIGHT_PULL = 0.5

# In pitches.
_OVERRUN = 3  # lines run past the picture, so that none ends just inside it
_NEAR, _AROUND, _FAR = 1.5, 3.0, 10.0
_WAVE_LENGTH = 7.0


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Drawing:
    pitch, size = profile.line_pitch, (width_mm, height_mm)
    across, down = max(round(width_mm / pitch), 2), max(round(height_mm / pitch), 2)
    seen = resized(picture, across, down, 1 / _PIXELS_PER_PITCH)
    seen = Image.blend(seen.convert("L").convert("RGB"), seen, profile.strength)
    maps = load_texture_model(profile.model).hatch_maps(seen)
    if len(maps) != 4 or not np.isfinite(maps).all():
        raise InputError(f"The model {profile.model} has no usable cutter exit. Train it again.")
    cosine, sine, wave, chop = maps

    tones = tones_of(picture, profile, *size)
    corner = complex(across - width_mm / pitch, down - height_mm / pitch) / 2 + _OVERRUN * (1 + 1j)
    towards_light = _light_ridges(tones.accented, size)
    lines = flow_lines(
        _directions(*_calmed(cosine, sine), wave),
        pull=lambda points: towards_light((points - corner) * pitch),
    )
    lines = Lines(lines.points - corner, lines.counts).halved()

    gouge = Gouge.within(Limits.of(profile).with_margin(), pitch)
    slots = carve(lines, tones, blur(chop, 1), size, gouge, profile.seed)
    return Drawing(with_blank_areas(slots, picture, profile, size, gouge.web), *size)


def _calmed(cosine: Plane, sine: Plane) -> list[Plane]:
    """Keep a direction that its surroundings agree with, and elsewhere take the broad trend.

    Lines that curl round every small feature hide it. A face reads best under calm ones.
    """
    agreed = np.hypot(blur(cosine, _AROUND), blur(sine, _AROUND))
    trust = (agreed / (blur(np.hypot(cosine, sine), _AROUND) + 1e-6)) ** 3
    return [blur(plane * trust, _NEAR) + 0.45 * blur(plane, _FAR) for plane in (cosine, sine)]


def _directions(cosine: Plane, sine: Plane, wave: Plane) -> Points:
    """Unit vectors on the grid of the flow, from maps of twice the lines' angle."""

    def enlarged(plane: Plane) -> Plane:
        image = Image.fromarray(np.pad(plane, _OVERRUN, "edge"))
        size = image.width * CELLS, image.height * CELLS
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC))

    angle = np.arctan2(enlarged(sine), enlarged(cosine)) / 2
    turn = np.float32(2 * np.pi / _WAVE_LENGTH / CELLS)
    y, x = (np.sin(np.arange(cells, dtype=np.float32) * turn) for cells in angle.shape)
    level = np.cos(angle) ** 2
    angle += _WAVE_SLOPE * enlarged(blur(wave, _NEAR)) * (level * x + (1 - level) * y[:, None])
    return np.asarray(np.cos(angle) + 1j * np.sin(angle), np.complex128)


def _light_ridges(tone: Plane, size: tuple[float, float]) -> Callable[[Points], Points]:
    """A pull, in pitches, that draws slots onto fine light detail and leaves webs on the dark."""
    fine = blur(tone, 1.2)
    down, across = np.gradient(_LIGHT_PULL * (fine - blur(fine, 2.5)))
    return lambda points: sample(across, points, size) + 1j * sample(down, points, size)
