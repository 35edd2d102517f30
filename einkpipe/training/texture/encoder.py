"""The fast encoder: a shared pre-encoder, then a ladder from 8 bits down, with trained exits."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from einkpipe.training.texture.layout import (
    CELL,
    MatrixConv,
    alternating,
    blocks_to_pixels,
    cells_to_blocks,
    detail_filter,
    pixels_to_blocks,
    repeated,
    unshuffle,
)
from einkpipe.training.texture.quantiser import FeedbackQuantiser, rounded

NOISE_PERIOD = 64
_PLACES = CELL * CELL
_CARRIED = _PLACES + 8
_KNEE = 0.25  # the saturation that reaches the network as one half
_PURE = 0.003  # tones this close to black or white are pinned there


class Encoder(nn.Module):
    """What the trainer and the exporter need of an architecture."""

    channels: int  # of the pre-encoder's output
    halo: tuple[int, int]  # how far a pixel's value can reach, down and across, in pixels

    def pre_encode(self, tone: Tensor, saturation: Tensor) -> Tensor:
        """Features, from a tone in 0..1 and a saturation of half its size."""
        raise NotImplementedError

    def descend(self, features: Tensor, tone: Tensor, depth: int) -> Tensor:
        """The levels at `depth` bits. The stages below it do not run."""
        raise NotImplementedError

    def pattern(self, features: Tensor, tone: Tensor, depth: int) -> Tensor:
        """The chosen texture, which similar colours should share."""
        return self.descend(features, tone, depth) / ((1 << depth) - 1)

    def cell_features(self, features: Tensor) -> Tensor:
        """The features, one set for each cell."""
        return features


class LadderEncoder(Encoder):
    halo = (16, 144)

    def __init__(self, channels: int, depths: Iterable[int], use_ladder: bool) -> None:
        super().__init__()
        self.channels, self.use_ladder = channels, use_ladder
        gather = MatrixConv(_PLACES + 12, channels, 0.6, pads=False)
        mix = MatrixConv(channels, channels, size=1)
        self.trunk = nn.Sequential(
            nn.ReplicationPad2d(1), gather, nn.LeakyReLU(0.1), mix, nn.LeakyReLU(0.1)
        )
        # The first channels start out as each pixel's detail and colour, which every exit needs.
        carried = torch.zeros(_CARRIED, _CARRIED, 3, 3)
        carried[..., 1, 1] = 0.5 * torch.eye(_CARRIED)
        carried[:_PLACES, :_PLACES] = 2 * detail_filter()
        _start_with(gather, carried, 1.0)
        _start_with(mix, torch.eye(_CARRIED)[..., None, None], 0.0)
        self.top_rung = nn.Conv2d(channels, _PLACES, 1)
        self.rung_codes = nn.Parameter(torch.zeros(8, _PLACES, 1, 1))
        self.exits = nn.ModuleDict({str(depth): Exit(channels, depth) for depth in depths})

    def pre_encode(self, tone: Tensor, saturation: Tensor) -> Tensor:
        blue, red = torch.split(saturation, 1, 1)
        radius = (blue * blue + red * red).sqrt()
        # Bounded, so that no strength takes the network outside what it has seen.
        colour = torch.cat([saturation, radius], 1) * (2 / (radius + _KNEE))
        cells = [(unshuffle(tone) - 0.5) * 3, unshuffle(colour, 2)]
        features: Tensor = self.trunk(torch.cat(cells, 1))
        return features

    def descend(self, features: Tensor, tone: Tensor, depth: int) -> Tensor:
        cells = unshuffle(tone)
        offset = self.pattern(features, tone, depth)
        if self.use_ladder and depth < 8:
            offset = offset + self._exit(depth).rung_gain * self._rung(features, cells, depth + 1)
        return self._exit(depth).decide(cells, offset)

    def pattern(self, features: Tensor, tone: Tensor, depth: int) -> Tensor:
        return self._exit(depth).pattern(features)

    def _exit(self, depth: int) -> "Exit":
        found = self.exits[str(depth)]
        assert isinstance(found, Exit)
        return found

    def _rung(self, features: Tensor, cells: Tensor, depth: int) -> Tensor:
        """The ladder's picture at `depth` bits, less the tone. Each rung drops one bit."""
        levels = rounded(((cells + self.top_rung(features)) * 255).clamp(0, 255))
        for bits in range(7, depth - 1, -1):
            shrink = (2**bits - 1) / (2 ** (bits + 1) - 1)
            levels = rounded(levels * shrink + 0.49 * torch.tanh(self.rung_codes[bits]))
        return levels * (1 / ((1 << depth) - 1)) - cells


class Exit(nn.Module):
    """Leaves the ladder at one depth: its own channel of the features moves the thresholds."""

    noise: Tensor

    def __init__(self, channels: int, depth: int) -> None:
        super().__init__()
        self.top = 2**depth - 1
        self.rows = {1: 16, 2: 8}.get(depth, 4)  # finer levels leave less error to pass on
        self.least_noise = 0.16 if depth <= 2 else 0.5  # in levels, so fine ones can afford more
        steady = nn.Conv2d(channels, _PLACES, 1)
        first_guess = torch.cat([0.3 / depth * torch.eye(_PLACES), 0.25 * _colour_mosaic()], 1)
        _start_with(steady, first_guess[..., None, None], -first_guess.sum(1))
        self.heads = nn.ModuleList([steady, *(nn.Conv2d(channels, _PLACES, 1) for _ in range(2))])
        self.rung_gain = nn.Parameter(torch.zeros(1))
        # Early places in a block get less feedback than late ones; these even out the result.
        self.place_gain = nn.Parameter(torch.ones(self.rows * CELL, 1, 1))
        self.place_slope = nn.Parameter(torch.zeros(self.rows * CELL, 1, 1))
        self.quantiser = FeedbackQuantiser(self.rows, self.top)
        noise = pixels_to_blocks(_blue_noise()[None, None], self.rows)
        self.register_buffer("noise", noise, persistent=False)

    def pattern(self, features: Tensor) -> Tensor:
        steady, by_column, by_row = (head(features) for head in self.heads)
        down, across = (alternating(count).to(features) for count in features.shape[2:])
        pattern: Tensor = steady + by_column * across + by_row * down[:, None]
        return pattern

    def decide(self, cells: Tensor, offset: Tensor) -> Tensor:
        tone = cells_to_blocks(cells, self.rows)
        centred = tone - 0.5
        # Without noise a flat colour settles into a short cycle, and sparse dots into rows. Its
        # gain is fixed: a straight-through gradient sees only its cost, and would remove it.
        squared = centred * centred
        noise = repeated(self.noise, tone) * (self.least_noise + 4 * (squared * squared))
        pin = (tone.clamp(_PURE, 1 - _PURE) - tone) * 1e5
        shift = cells_to_blocks(offset, self.rows) * (self.place_gain * self.top**0.5)
        thresholds = noise + pin + centred * self.place_slope + (0.5 - shift)
        target = tone if self.top == 1 else tone * self.top
        return blocks_to_pixels(self.quantiser(target, thresholds), self.rows)


@torch.no_grad()
def _start_with(layer: nn.Conv2d | MatrixConv, weights: Tensor, bias: float | Tensor) -> None:
    """Make the layer's first outputs depend on its first inputs alone."""
    assert layer.bias is not None
    outputs, inputs = weights.shape[:2]
    layer.weight[:outputs] = 0
    layer.weight[:outputs, :inputs] = weights
    layer.bias[:outputs] = bias


def _colour_mosaic() -> Tensor:
    """Blue and red as the finest patterns, as in a camera's sensor: the eye hardly sees them."""
    quarters = torch.eye(4).reshape(2, 2, 4).repeat_interleave(2, 0).repeat_interleave(2, 1)
    across, down = alternating(CELL)[:, None], alternating(CELL)[:, None, None]
    patterns = [quarters * (across - down) / 2, quarters * across * down]
    return torch.cat(patterns, 2).reshape(_PLACES, 8)


@cache
def _blue_noise() -> Tensor:
    """A tile of thresholds in -0.5..0.5, ranked by filling the largest void again and again."""
    steps = np.arange(NOISE_PERIOD)
    distance = np.minimum(steps, NOISE_PERIOD - steps)
    bump = np.exp(-(distance[:, None] ** 2 + distance**2) / (2 * 1.5**2))
    crowding = np.random.default_rng(0).random(bump.shape) * 1e-3
    ranks = np.zeros(bump.shape, np.float32)
    for rank in range(ranks.size):
        void = divmod(int(crowding.argmin()), NOISE_PERIOD)
        ranks[void] = (rank + 0.5) / ranks.size - 0.5
        crowding += np.roll(bump, void, (0, 1))
        crowding[void] = np.inf
    return torch.from_numpy(ranks)
