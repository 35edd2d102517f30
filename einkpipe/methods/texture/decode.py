"""From a frame of the `texture` method back to colours."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.methods.texture.colour import DARK, YCC_TO_RGB
from einkpipe.methods.texture.model import TextureModel
from einkpipe.methods.texture.tiling import PERIOD

_FINE_STEPS = 4095  # the inverse tone curve is a table this fine
_SAMPLE = 512  # pixels each way, of the part that is checked
_LEAST_AGREEMENT = 0.45  # our frames reach 0.5 and more, and dithered photographs about 0.3
_LEAST_AGREEMENT_AT_1_BIT = 0.18  # there, 0.3 and 0.1


def to_picture(
    model: TextureModel,
    levels: NDArray[np.uint8],
    depth: int,
    tones: NDArray[np.float32],
    strength: float,
) -> Image.Image:
    """Undo `TextureModel.encode`, given the same tone table and strength."""
    lumas = np.interp(np.linspace(0, 1, _FINE_STEPS + 1), tones, np.linspace(0, 1, 256))
    to_luma = lumas.astype(np.float32)
    to_rgb = np.array(YCC_TO_RGB, np.float32).T * 255

    def finish(planes: NDArray[np.float32]) -> NDArray[np.uint8]:
        tone = np.nan_to_num(planes[0]).clip(0, 1)
        luma = to_luma.take((tone * _FINE_STEPS + 0.5).astype(np.int32))
        gain = (luma + DARK) / (tone + DARK) * (1 / strength if strength else 0)
        rgb = np.stack([luma, planes[1] * gain, planes[2] * gain], axis=-1) @ to_rgb
        return np.asarray((rgb + 0.5).clip(0, 255), np.uint8)

    return Image.fromarray(model.decode(levels, depth, finish))


def is_own_frame(
    model: TextureModel,
    levels: NDArray[np.uint8],
    depth: int,
    tones: NDArray[np.float32],
    strength: float,
) -> bool:
    """Whether restoring the frame's middle and encoding it again brings its dots back."""
    top, left = (max(0, size - _SAMPLE) // 2 // PERIOD * PERIOD for size in levels.shape)
    sample = levels[top : top + _SAMPLE, left : left + _SAMPLE]
    picture = to_picture(model, sample, depth, tones, strength)
    tone = tones.take(np.asarray(picture.convert("L"))) * (2**depth - 1)
    found, again = sample - tone, model.encode(picture, depth, tones, strength) - tone
    if np.mean(found**2) < 0.01:  # nearly blank, so there is nothing to misread
        return True
    least = _LEAST_AGREEMENT_AT_1_BIT if depth == 1 else _LEAST_AGREEMENT
    return bool(np.mean(found * again) >= least * found.std() * again.std())
