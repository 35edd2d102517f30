"""From a frame of the `texture` method back to colours."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from einkpipe.methods.texture.colour import DARK, YCC_TO_RGB
from einkpipe.methods.texture.model import TextureModel

_FINE_STEPS = 4095  # the inverse tone curve is a table this fine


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
