"""Pictures as stacks of small planes, on which convolutions are cheap.

A *cell* is 4 x 4 pixels; a *block* is a column of cells. Either layout has one plane for each
pixel's place, in reading order.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

CELL = 4


def unshuffle(pixels: Tensor, side: int = CELL) -> Tensor:
    """`pixel_unshuffle`, moving one axis at a time: ONNX Runtime is much faster at that."""
    batch, planes, _, width = pixels.shape
    columns = pixels.reshape(batch * planes, -1, side).transpose(1, 2)
    places = columns.reshape(batch * planes, -1, side, width // side).transpose(1, 2)
    return places.reshape(batch, planes * side * side, -1, width // side)


def cells_to_blocks(cells: Tensor, rows: int) -> Tensor:
    batch, places, _, across = cells.shape
    stacked = cells.reshape(batch, places, -1, rows // CELL, across).permute(0, 3, 1, 2, 4)
    return stacked.reshape(batch, rows * CELL, -1, across)


def pixels_to_blocks(pixels: Tensor, rows: int) -> Tensor:
    return cells_to_blocks(unshuffle(pixels), rows)


def blocks_to_pixels(blocks: Tensor, rows: int) -> Tensor:
    batch, _, down, across = blocks.shape
    lines = blocks.reshape(batch * rows, CELL, -1).transpose(1, 2)
    pixels = lines.reshape(batch, rows, down, across * CELL).transpose(1, 2)
    return pixels.reshape(batch, 1, down * rows, across * CELL)


def repeated(tile: Tensor, like: Tensor) -> Tensor:
    """`tile`, repeated from the top left corner to the height and width of `like`."""
    down, across = like.shape[2:]
    tile_down, tile_across = tile.shape[2:]
    return tile.repeat(1, 1, down // tile_down + 1, across // tile_across + 1)[..., :down, :across]


def alternating(count: int) -> Tensor:
    """1, -1, 1, ...: with these a network of cells can draw patterns of period 8."""
    return 1.0 - 2.0 * (torch.arange(count) % 2)


class MatrixConv(nn.Module):
    """A convolution whose weight is a matrix, which the Muon optimiser needs."""

    def __init__(
        self, inputs: int, outputs: int, gain: float = 1.0, *, size: int = 3, pads: bool = True
    ) -> None:
        super().__init__()
        self.shape, self.padding = (outputs, size, size, inputs), size // 2 * pads
        fan_in = size * size * inputs
        self.matrix = nn.Parameter(torch.randn(outputs, fan_in) * gain / fan_in**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    @property
    def weight(self) -> Tensor:
        return self.matrix.reshape(self.shape).permute(0, 3, 1, 2)

    def forward(self, planes: Tensor) -> Tensor:
        return F.conv2d(planes, self.weight, self.bias, padding=self.padding)


def cell_kernel(kernel: Tensor) -> Tensor:
    """A 9 x 9 filter on pixels, as the equal 3 x 3 convolution on cells."""
    shifted = [
        F.pad(kernel, (x, CELL - 1 - x, y, CELL - 1 - y)) for y in range(CELL) for x in range(CELL)
    ]
    by_place = torch.stack(shifted).reshape(CELL * CELL, 3, CELL, 3, CELL).permute(0, 2, 4, 1, 3)
    return by_place.reshape(CELL * CELL, CELL * CELL, 3, 3)


def gaussian(sigma: float) -> Tensor:
    """A 9 x 9 blur."""
    weights = torch.exp(-(torch.arange(-CELL, CELL + 1) ** 2) / (2 * sigma**2))
    return torch.outer(weights, weights) / weights.sum() ** 2


def detail_filter() -> Tensor:
    """What a slight blur takes away, as a convolution on cells."""
    return cell_kernel(gaussian(0.01) - gaussian(1.0))
