"""What the encoder is trained towards. All pictures are (batch, planes, height, width) in 0..1."""

import math
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

from einkpipe.training.texture.colour import to_rgb

# Eight line directions, in cycles for each 8 pixels across and down. None is coarser than
# period 4, which would show as a change of tone.
_CARRIERS = ((2, 2), (1, 2), (0, 2), (-1, 2), (-2, 2), (-2, 1), (2, 0), (2, 1))
# Skin gets the first, a diagonal, which is the finest; sky, opposite it, gets the other one.
_SKIN_HUE = math.radians(128)
# The most that a line of each depth swings, as a share of the range from black to white.
_SWING = {1: 0.64, 2: 0.28, 3: 0.18, 4: 0.135}
_FOLD = (16, 8)  # a period of every regular pattern that the encoder can make


def reconstruction(restored: Tensor, planes: Tensor, crop: int) -> Tensor:
    """Squared error in RGB. Above 27 dB it counts in full; a hopeless crop cannot rule a batch."""
    knee = 2e-3
    errors = F.avg_pool2d(to_rgb(restored - planes).square().mean(1, keepdim=True), crop)
    return knee * torch.log1p(errors / knee).mean()


def relative_intensity(frame: Tensor, tone: Tensor) -> Tensor:
    """The paper's equation 1: pairs of 8 x 8 regions differ in the frame as in the picture."""
    ours, theirs = (F.adaptive_avg_pool2d(each, 8).flatten(1) for each in (frame, tone))
    ours, theirs = (torch.tanh(means[:, :, None] - means[:, None]) for means in (ours, theirs))
    return (ours - theirs).abs().mean()


def continuity(pattern: Tensor, pattern_of_changed_copy: Tensor) -> Tensor:
    """The paper's equation 2."""
    return (pattern - pattern_of_changed_copy).abs().mean()


def blurred_power(error: Tensor, sigma: float) -> Tensor:
    """The squared error that is left for an eye that blurs."""
    down, across = (_blur_matrix(size, sigma).to(error) for size in error.shape[2:])
    return (down @ error @ across.T).square().mean()


def regular_power(error: Tensor, crop: int) -> Tensor:
    """The visible part of the error that repeats within a crop: a grid, or the wrong lines."""
    rows, columns = _FOLD
    crops = error.reshape(-1, crop // rows, rows, error.shape[3] // crop, crop // columns, columns)
    spectrum = torch.fft.fft2(crops.mean((1, 4)).transpose(1, 2), norm="forward")
    frequency = torch.fft.fftfreq(rows)[:, None] ** 2 + torch.fft.fftfreq(columns) ** 2
    seen = torch.exp(-((2 * math.pi * 0.6) ** 2) * frequency).to(error)
    power: Tensor = (torch.view_as_real(spectrum).square().sum(-1) * seen).sum((2, 3))
    return power.mean()


@torch.no_grad()
def guide_edges(tone: Tensor, depth: int) -> Tensor:
    """The sharpening that should show, to make up for the detail that coarse dots hide."""
    down, across = (_blur_matrix(size, 1.0).to(tone) for size in tone.shape[2:])
    blurred = down @ tone @ across.T / torch.outer(down.sum(1), across.sum(1))
    gain: float = 2.2 / (2**depth - 1) ** 0.8
    return (tone + (tone - blurred) * gain).clamp(0, 1) - tone


@torch.no_grad()
def guide_lines(tone: Tensor, saturation: Tensor, depth: int) -> Tensor:
    """The lines that should show: hue turns them, and saturation makes them bolder.

    A decoder reads faint patterns that the eye cannot, so reconstruction alone leaves colours
    looking alike. The encoder is free wherever the eye sees little.
    """
    blue, red = F.avg_pool2d(saturation, 3, 1, 1, count_include_pad=False).chunk(2, 1)
    count = len(_CARRIERS)
    turn = (torch.atan2(red, blue) - _SKIN_HUE) * count / (2 * math.pi)
    away = (turn - torch.arange(count).to(tone)[:, None, None] + count / 2) % count - count / 2
    # Faint lines can blend more directions without looking blotchy, and then turn more evenly.
    blend = 1.35 if depth > 2 else 1.0
    shares = torch.cos((away.abs() / blend).clamp(max=1) * math.pi / 2) / blend**0.5
    # A pale colour can hold little chroma, so a little counts for more. Not so in skin.
    paleness = F.avg_pool2d((tone + 0.1) / (1.1 - tone), 2).clamp(1, 3)
    unlike_skin = (away[:, :1].abs() - 0.3).clamp(0.25, 1)
    vivid = 0.39 if depth == 1 else 0.35  # one bit swings furthest, so it starts later
    boldness = torch.tanh((torch.hypot(blue, red) * paleness**unlike_skin / vivid) ** 1.4)

    across, down = torch.tensor(_CARRIERS).to(tone).T[:, :, None, None]
    y, x = (torch.arange(size).to(tone) for size in tone.shape[2:])
    # Off-centre by half a step, so that lines thicken one pixel at a time.
    waves = torch.cos((across * x + down * y[:, None] + 0.5) * math.pi / 4)
    if depth > 2:  # where there is room, the coarser lines swing less and look as strong
        waves = waves * torch.exp(0.11 * (across**2 + down**2 - 8))
    lines = (F.interpolate(shares * boldness, scale_factor=2.0) * waves).sum(1, keepdim=True)
    room = _SWING[1] * torch.sin(math.pi * tone)
    return lines * room.clamp(max=_SWING[min(depth, 4)])


@cache
def _blur_matrix(size: int, sigma: float) -> Tensor:
    steps = torch.arange(size)
    weights = torch.exp(-((steps[:, None] - steps) ** 2) / (2 * sigma**2))
    return weights / weights.sum(1).max()
