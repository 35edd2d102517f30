"""The general part of a style: a small tanh network from a 3x3 neighbourhood to one pixel."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from einkpipe.methods.style.planes import Plane

WIDTHS = (9, 21, 17, 13, 9, 1)
WEIGHT_COUNT = sum((inputs + 1) * outputs for inputs, outputs in pairwise(WIDTHS))
# A tanh never reaches its limits, so they lie beyond black and white, which then come out pure.
OUTPUT_RANGE = 0.6
_PIXELS_AT_ONCE = 4096  # keeps the activations in the processor's cache

Layer = tuple[Plane, Plane]


def layers(weights: Plane) -> list[Layer]:
    """Each layer's matrix and bias column, as views of the one flat array."""
    views, start = [], 0
    for inputs, outputs in pairwise(WIDTHS):
        middle = start + inputs * outputs
        matrix, bias = weights[start:middle], weights[middle : middle + outputs]
        views.append((matrix.reshape(outputs, inputs), bias[:, None]))
        start = middle + outputs
    return views


def neighbourhoods(grey: Plane) -> Plane:
    """A (3, 3, height, width) view of the network's inputs, which run from -1 to 1."""
    return sliding_window_view(np.pad(2 * grey - 1, 1, "edge"), grey.shape)


def activations(network: list[Layer], inputs: Plane) -> list[Plane]:
    """The inputs, then each layer's outputs, with a column for each pixel."""
    values = [inputs]
    for matrix, bias in network:
        sums = matrix @ values[-1]
        sums += bias
        values.append(np.tanh(sums, out=sums))
    return values


def apply_network(weights: Plane, grey: Plane) -> Plane:
    network, inputs = layers(weights), neighbourhoods(grey)
    height, width = grey.shape
    outputs = np.empty_like(grey)
    rows = max(1, _PIXELS_AT_ONCE // width)
    for top in range(0, height, rows):
        band = inputs[:, :, top : top + rows].reshape(9, -1)
        outputs[top : top + rows] = activations(network, band)[-1].reshape(-1, width)
    return (0.5 + OUTPUT_RANGE * outputs).clip(0, 1)
