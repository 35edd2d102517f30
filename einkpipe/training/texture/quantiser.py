"""Rounding to a few levels, with the error handed on to pixels that are still undecided."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from einkpipe.training.texture.layout import CELL

_SOFTNESS = 1.6


def rounded(value: Tensor) -> Tensor:
    """The nearest whole number, with the gradient passed straight through."""
    return value + (value.round() - value).detach() if value.requires_grad else value.round()


def quantise(value: Tensor, threshold: Tensor, top: int) -> Tensor:
    """The level in 0..top, stepping up at `threshold` past each level (0.5 is plain rounding).

    The gradient passes straight through, and fades beyond the end levels.
    """
    if top == 1:
        level = (value > threshold).float()
    else:
        level = (value - threshold).detach().ceil().clamp(0, top)
    if not threshold.requires_grad:
        return level
    excess = value - threshold
    inside = excess.clamp(0, top - 1)
    soft = inside + torch.tanh(_SOFTNESS * (excess - inside)) / _SOFTNESS
    return level + (soft - soft.detach())


class FeedbackQuantiser(nn.Module):
    """Error diffusion within every block of `rows` x 4 pixels at once.

    The pixels of a block are decided in reading order, so a whole picture takes one step of array
    arithmetic for each place in a block. Unlike raster error diffusion this is local: big pictures
    tile exactly, and a small edit changes only nearby pixels. The weights are learned. A block's
    last pixel has nowhere to put its error, so taller blocks give truer tone.
    """

    def __init__(self, rows: int, top: int) -> None:
        super().__init__()
        self.rows, self.top = rows, top
        self.from_rows = nn.ParameterList(
            _starting_weights(min(row, 2), row == rows - 1) for row in range(1, rows)
        )
        # From the pixel to the left, for columns 1 to 3; then from the right, for column 3.
        self.along_row = nn.Parameter(torch.tensor([0.43, 0.63, 0.5, 0.36]).repeat(rows, 1))

    def forward(self, target: Tensor, thresholds: Tensor) -> Tensor:
        """Levels whose local mean is `target`, in the pattern that `thresholds` asks for.

        All three are in levels, with a plane for each place in a block.
        """
        levels: list[Tensor] = []
        row_errors: list[Tensor] = []
        threshold_at, along = (
            torch.split(thresholds, 1, 1),
            torch.split(self.along_row.flatten(), 1),
        )
        for row, wanted in enumerate(torch.split(target, CELL, 1)):
            if row:
                sources = row_errors[-2:]
                if row == self.rows - 1:  # the block below begins right under this row
                    sources = [*sources, F.pad(row_errors[0], (0, 0, -1, 1))]
                spread = F.conv2d(torch.cat(sources, 1), self.from_rows[row - 1], padding=(0, 1))
                wanted = wanted + spread
            errors: list[Tensor] = []
            for column, value in enumerate(torch.split(wanted, 1, 1)):
                place = row * CELL + column
                if column:
                    value = value + along[place - 1] * errors[-1]
                if column == CELL - 1:
                    value = value + along[place] * F.pad(errors[0], (-1, 1))
                levels.append(quantise(value, threshold_at[place], self.top))
                errors.append(value - levels[-1])
            row_errors.append(torch.cat(errors, 1))
        return torch.cat(levels, 1)


def _starting_weights(rows_above: int, is_last: bool) -> nn.Parameter:
    """Floyd and Steinberg's spread from the adjoining rows, as a kernel over three blocks."""
    weights = torch.zeros(CELL, rows_above + is_last, CELL, 3)
    for column in range(CELL):
        for step, share in ((-1, 0.1), (0, 0.28), (1, 0.14)):
            block, place = divmod(column + step, CELL)
            weights[column, rows_above - 1 :, place, block + 1] = share
    return nn.Parameter(weights.reshape(CELL, -1, 1, 3))
