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
from einkpipe.methods.texture.hatch_fills import fills
from einkpipe.methods.texture.hatch_flow import CELLS, Lines, flow_lines
from einkpipe.methods.texture.hatch_solids import with_blank_areas, with_dark_marks
from einkpipe.methods.texture.hatch_strokes import Gouge, carve
from einkpipe.methods.texture.hatch_tone import Plane, blur, resized, sample, tones_of
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Drawing

_PIXELS_PER_PITCH = 4  # so the model gives one set of values to a square pitch
_WAVE_SLOPE = 0.55  # radians, at the waviest
_TREND = 0.7
_LIGHT_PULL = 0.25

# In pitches.
_OVERRUN = 3  # lines run past the picture, so that none ends just inside it
_NEAR, _AROUND, _FAR = 1.5, 4.0, 10.0
_WAVE_LENGTH = 7.0
_LEAST_FILL = 8  # square pitches


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Drawing:
    pitch, size = profile.line_pitch, (width_mm, height_mm)
    across, down = max(round(width_mm / pitch), 2), max(round(height_mm / pitch), 2)
    cosine, sine, wave, chop = _character(picture, profile, across, down)

    tones = tones_of(picture, profile, *size)
    corner = complex(across - width_mm / pitch, down - height_mm / pitch) / 2 + _OVERRUN * (1 + 1j)
    towards_light = _light_ridges(tones.accented, size)
    lines = flow_lines(
        _directions(cosine, sine, wave),
        pull=lambda points: towards_light((points - corner) * pitch),
    )
    lines = Lines(lines.points - corner, lines.counts).halved()

    gouge = Gouge.within(Limits.of(profile).with_margin(), pitch)
    slots = carve(lines, tones, chop, size, gouge, profile.seed)
    slots = with_dark_marks(slots, tones, profile, size, gouge.web)
    return Drawing(with_blank_areas(slots, picture, profile, size, gouge.web), *size)


def _character(picture: Image.Image, profile: CutterProfile, across: int, down: int) -> Plane:
    """The model's four maps, made ready to draw, on the grid of the flow."""
    model = load_texture_model(profile.model)

    def maps_of(image: Image.Image) -> Plane:
        maps = model.hatch_maps(
            Image.blend(image.convert("L").convert("RGB"), image, profile.strength)
        )
        if len(maps) != 4 or not np.isfinite(maps).all():
            raise InputError(
                f"The model {profile.model} has no usable cutter exit. Train it again."
            )
        return maps

    small = resized(picture, across, down, 1 / CELLS)
    cosine, sine, wave, chop = maps_of(resized(small, across, down, 1 / _PIXELS_PER_PITCH))
    planes = *_calmed(cosine, sine), blur(wave, _NEAR), blur(chop, 1)
    enlarged = (Image.fromarray(p).resize(small.size, Image.Resampling.BICUBIC) for p in planes)
    maps = np.stack([np.asarray(plane, np.float32) for plane in enlarged])
    for pixels, values in fills(small, _LEAST_FILL * CELLS**2, maps_of):
        maps[:, pixels] = values[:, None]
    return maps


def _calmed(cosine: Plane, sine: Plane) -> list[Plane]:
    """Keep a direction that its surroundings agree with, and elsewhere take the broad trend.

    Lines that curl round every small feature hide it. A face reads best under calm ones.
    """
    agreed = np.hypot(blur(cosine, _AROUND), blur(sine, _AROUND))
    trust = (agreed / (blur(np.hypot(cosine, sine), _AROUND) + 1e-6)) ** 3
    return [blur(plane * trust, _NEAR) + _TREND * blur(plane, _FAR) for plane in (cosine, sine)]


def _directions(cosine: Plane, sine: Plane, wave: Plane) -> Points:
    """Unit vectors on the grid of the flow, from maps of twice the lines' angle."""

    angle = np.pad(np.arctan2(sine, cosine) / 2, _OVERRUN * CELLS, "edge")
    wave = np.pad(wave, _OVERRUN * CELLS, "edge")
    turn = np.float32(2 * np.pi / _WAVE_LENGTH / CELLS)
    y, x = (np.sin(np.arange(cells, dtype=np.float32) * turn) for cells in angle.shape)
    level = np.cos(angle) ** 2
    angle += _WAVE_SLOPE * wave * (level * x + (1 - level) * y[:, None])
    return np.asarray(np.cos(angle) + 1j * np.sin(angle), np.complex128)


def _light_ridges(tone: Plane, size: tuple[float, float]) -> Callable[[Points], Points]:
    """A pull, in pitches, that draws slots onto fine light detail and leaves webs on the dark."""
    fine = blur(tone, 1.2)
    down, across = np.gradient(_LIGHT_PULL * (fine - blur(fine, 2.5)))
    return lambda points: sample(across, points, size) + 1j * sample(down, points, size)
