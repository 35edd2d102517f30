"""The decoder, which recovers luma and chroma from a frame alone."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from einkpipe.training.texture.layout import (
    CELL,
    MatrixConv,
    alternating,
    cell_kernel,
    gaussian,
    repeated,
)

_PLACES = CELL * CELL


class CellDecoder(nn.Module):
    """One residual network for all depths, each of which has a few weights of its own."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.halo = CELL * (2 * blocks + 3)
        # A plain filter makes the first guess at the tone; the network corrects it.
        self.filters = nn.Parameter(
            torch.stack([gaussian(1.3 / depth**0.7) for depth in range(1, 9)])
        )
        self.stem = MatrixConv(2 * _PLACES, channels)
        self.depth_gains = nn.Parameter(torch.ones(8, channels, 1, 1))
        self.depth_biases = nn.Parameter(torch.zeros(8, blocks, channels, 1, 1))
        # Signs that alternate from cell to cell turn a pattern of period 8 into a steady signal.
        signs = torch.ones(1, channels, 2, 2)
        signs[:, : channels // 8] = alternating(2)
        signs[:, channels // 8 : channels // 4] = alternating(2)[:, None]
        self.signs_in, self.signs_out = nn.Parameter(signs.clone()), nn.Parameter(signs.clone())
        self.firsts = nn.ModuleList(MatrixConv(channels, channels, 1.4) for _ in range(blocks))
        self.seconds = nn.ModuleList(MatrixConv(channels, channels, 0.2) for _ in range(blocks))
        self.head = MatrixConv(channels, 3 * _PLACES, 0.1)

    def forward(self, frame: Tensor, depth: Tensor) -> Tensor:
        """Tone, Cb and Cr, from a frame in 0..1 and its depth in bits."""
        kernel, gains, biases = (
            weights.index_select(0, depth - 1)[0]
            for weights in (self.filters, self.depth_gains, self.depth_biases)
        )
        cells = F.pixel_unshuffle(frame - 0.5, CELL).contiguous(memory_format=torch.channels_last)
        with torch.autocast(frame.device.type, enabled=False):
            guess = F.conv2d(cells, cell_kernel(kernel / kernel.sum()), padding=1)
        hidden = self.stem(torch.cat([guess * 3, (cells - guess) * (2 * depth**1.5)], 1))
        hidden = hidden * repeated((self.signs_in * gains).to(hidden), hidden)
        for block, (first, second) in enumerate(zip(self.firsts, self.seconds, strict=True)):
            hidden = hidden + second(F.silu(first(hidden) + biases[block].to(hidden)))
        hidden = hidden * repeated(self.signs_out.to(hidden), hidden)
        tone, chroma = (self.head(hidden).float() * 0.05).split([_PLACES, 2 * _PLACES], 1)
        return F.pixel_shuffle(torch.cat([tone + guess + 0.5, chroma], 1), CELL)
