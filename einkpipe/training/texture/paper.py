"""The networks of Baluja's "Texture for Colors" (2021), Table 2: the speed baseline."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from einkpipe.training.texture.colour import planes_of_inputs, to_rgb, to_ycc
from einkpipe.training.texture.encoder import Encoder
from einkpipe.training.texture.layout import CELL
from einkpipe.training.texture.quantiser import rounded

_KERNEL = 6
_REACH = _KERNEL // 2
_PRE_ENCODER_LAYERS = 10


def _convolution(inputs: int, outputs: int) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, _KERNEL)
    nn.init.kaiming_normal_(layer.weight, nonlinearity="relu" if outputs > 3 else "linear")
    return nn.Sequential(nn.ZeroPad2d((_REACH - 1, _REACH, _REACH - 1, _REACH)), layer)


def _stack(inputs: int, channels: int, layers: int) -> nn.Sequential:
    widths = [inputs] + [channels] * (layers - 1)
    return nn.Sequential(*(nn.Sequential(_convolution(w, channels), nn.ReLU()) for w in widths))


class PaperEncoder(Encoder):
    halo = (_REACH * (_PRE_ENCODER_LAYERS + 8),) * 2

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.channels = channels
        self.trunk = _stack(3, channels, _PRE_ENCODER_LAYERS)
        self.rungs = nn.ModuleList(_convolution(width, 1) for width in [channels] + [1] * 7)

    def pre_encode(self, tone: Tensor, saturation: Tensor) -> Tensor:
        features: Tensor = self.trunk(to_rgb(planes_of_inputs(tone, saturation)) * 2 - 1)
        return features

    def descend(self, features: Tensor, tone: Tensor, depth: int) -> Tensor:
        for bits, rung in zip(range(8, depth - 1, -1), self.rungs, strict=False):
            half = (2**bits - 1) / 2
            levels = rounded((torch.tanh(rung(features)) + 1) * half)
            features = levels / half - 1
        return levels

    def cell_features(self, features: Tensor) -> Tensor:
        return F.avg_pool2d(features, CELL)


class PaperDecoder(nn.Module):
    """Two layers make the paper's small decoder, and ten its large one."""

    def __init__(self, channels: int, layers: int) -> None:
        super().__init__()
        self.halo = _REACH * layers
        self.layers = nn.Sequential(_stack(1, channels, layers - 1), _convolution(channels, 3))
        self.depth_bias = nn.Parameter(torch.zeros(8, 3, 1, 1))

    def forward(self, frame: Tensor, depth: Tensor) -> Tensor:
        rgb = self.layers(frame * 2 - 1).float() + self.depth_bias.index_select(0, depth - 1)
        with torch.autocast(frame.device.type, enabled=False):
            return to_ycc((torch.tanh(rgb) + 1) / 2)
