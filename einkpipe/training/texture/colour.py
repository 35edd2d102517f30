"""How the networks see colour: a tone, and a saturation that no tone curve changes."""

import torch
import torch.nn.functional as F
from torch import Tensor

from einkpipe.methods.texture.colour import DARK, RGB_TO_YCC, YCC_TO_RGB


def to_ycc(rgb: Tensor) -> Tensor:
    return _mixed(rgb, torch.tensor(RGB_TO_YCC))


def to_rgb(ycc: Tensor) -> Tensor:
    return _mixed(ycc, torch.tensor(YCC_TO_RGB))


def saturation_of(ycc: Tensor) -> Tensor:
    return ycc[:, 1:] / (ycc[:, :1] + DARK)


def planes_of(tone: Tensor, saturation: Tensor) -> Tensor:
    """Luma and chroma, from a tone and a saturation of its size."""
    return torch.cat([tone, saturation * (tone + DARK)], 1)


def planes_of_inputs(tone: Tensor, half_size_saturation: Tensor) -> Tensor:
    return planes_of(tone, F.interpolate(half_size_saturation, scale_factor=2.0))


def _mixed(planes: Tensor, matrix: Tensor) -> Tensor:
    batch, _, height, width = planes.shape
    return (matrix.to(planes) @ planes.flatten(2)).reshape(batch, 3, height, width)
