"""The cutter exit: which way a cut picture's lines run, and their character.

It gives four maps. The first two are the cosine and sine of twice the lines' angle, scaled by how
sure it is; the others say how wavy and how choppy the strokes are, from 0 to 1.

No hatching is shown to it. Lines should cross as little contrast as they can, bend slowly, and let
a decoder tell the colour. A weak anchor picks one of the many codes that would do, so that blue
lies level and ripples, and green is choppy, in every model.
"""

import cmath

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_WIDTH = 32
_FILTERS = 8
_FAINT_EDGE = 0.022  # levels in a pixel: an edge of this slope pulls half as hard as the firmest
_VIVID = 0.09  # chroma that counts as full colour
_COLOUR_PULL = 0.22  # against 1 for a firm edge
_GREY_PULL = 0.06 * cmath.exp(2j * -0.55)  # greys rise to the right; y is down
_BLUE, _GREEN = cmath.exp(-0.6j), cmath.exp(-2.3j)  # as Cb + i Cr


class HatchExit(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        # Orientation is in the energy of oriented filters, so their responses are squared.
        self.filters = nn.Conv2d(3, _FILTERS, 4, stride=2, bias=False)
        self.from_energy = nn.Conv2d(_FILTERS, _WIDTH, 1)
        self.from_features = nn.Conv2d(channels, _WIDTH, 1)
        self.from_colour = nn.Conv2d(3, _WIDTH, 1)
        self.near = nn.Conv2d(_WIDTH, _WIDTH, 3, padding=1, padding_mode="replicate")
        self.mix = nn.Conv2d(_WIDTH, _WIDTH, 1)
        self.maps = nn.Conv2d(_WIDTH, 4, 1)
        self.decoder = nn.Sequential(nn.Conv2d(4, 16, 1), nn.GELU(), nn.Conv2d(16, 2, 1))
        nn.init.zeros_(self.from_features.weight)  # their scale is not ours to know

    def forward(self, features: Tensor, planes: Tensor) -> Tensor:
        weights = self.filters.weight - self.filters.weight.mean((2, 3), keepdim=True)
        responses = F.conv2d(
            F.pad(planes, (1, 1, 1, 1), "replicate"), weights / _FAINT_EDGE, stride=2
        )
        energy = _blurred(F.avg_pool2d(responses * responses, 2))
        energy = _FILTERS * energy / (energy.sum(1, keepdim=True) + _FILTERS / 2)
        hidden = self.from_energy(energy) + self.from_colour(_colour(planes))
        hidden = hidden + self.from_features(0.1 * torch.tanh(features))
        hidden = hidden + self.near(F.relu(hidden))
        hidden = hidden + self.mix(F.relu(hidden))
        maps = self.maps(hidden)
        return torch.cat([0.3 * maps[:, :2], torch.sigmoid(maps[:, 2:] - 1)], 1)

    def loss(self, features: Tensor, planes: Tensor) -> Tensor:
        maps, planes = self(features, planes).float(), planes.float()
        with torch.no_grad(), torch.autocast(planes.device.type, enabled=False):
            colour = _colour(planes)
            chroma, vividness = torch.complex(colour[:, 0], colour[:, 1]), colour[:, 2]
            # Hue goes once round as the lines turn half way round.
            pull = _edge_pull(planes) + _COLOUR_PULL * vividness * chroma / _BLUE
            pull = pull + _GREY_PULL * (1 - vividness**2)
            character = torch.stack([(chroma / hue).real for hue in (_BLUE, _GREEN)], 1)
            character = ((character - 0.3) / 0.6).clamp(0, 1)
            # Only the angle is drawn, so where the pull is weak the same error matters more.
            weight = 1 / (pull.abs() + 0.15)

        flow = maps[:, :2]
        strain = (flow - torch.stack([pull.real, pull.imag], 1)).square().sum(1)
        bending = flow.diff(dim=2).square().mean() + flow.diff(dim=3).square().mean()
        read = self.decoder(torch.cat([flow * weight[:, None], maps[:, 2:]], 1)).float()
        loss: Tensor = (
            (weight * strain).mean()
            + 0.5 * bending
            + 0.05 * F.mse_loss(read, colour[:, :2])
            + 0.5 * F.mse_loss(maps[:, 2:], character)
        )
        return loss


def _colour(planes: Tensor) -> Tensor:
    """Each cell's Cb and Cr, squeezed into the unit disc, and their length."""
    chroma = F.avg_pool2d(planes[:, 1:], 4)
    squared = (chroma * chroma).sum(1, keepdim=True)
    return torch.cat([chroma, (squared + 1e-8).sqrt()], 1) / (squared + _VIVID**2).sqrt()


def _edge_pull(planes: Tensor) -> Tensor:
    """The doubled direction in which the picture changes least, as long as that is clear."""
    smooth = F.pad(_blurred(planes), (1, 1, 1, 1), "replicate")
    across = (smooth[..., 1:-1, 2:] - smooth[..., 1:-1, :-2]) / 2
    down = (smooth[..., 2:, 1:-1] - smooth[..., :-2, 1:-1]) / 2
    terms = (down * down - across * across, -2 * across * down, down * down + across * across)
    tensor = _blurred(F.avg_pool2d(torch.stack([term.sum(1) for term in terms], 1), 4))
    return torch.complex(tensor[:, 0], tensor[:, 1]) / (tensor[:, 2] + _FAINT_EDGE**2)


def _blurred(planes: Tensor) -> Tensor:
    padded = F.pad(planes, (1, 1, 1, 1), "replicate")
    return F.avg_pool2d(F.avg_pool2d(padded, 2, stride=1), 2, stride=1)
