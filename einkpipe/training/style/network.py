"""Fit the style's network by back-propagation of the squared error."""

import numpy as np

from einkpipe.methods.style.network import (
    OUTPUT_RANGE,
    WEIGHT_COUNT,
    activations,
    layers,
    neighbourhoods,
)
from einkpipe.methods.style.planes import Plane

STEPS = 16_000
_PATTERNS = 2**18
_BATCH = 256
_LEARNING_RATE = 0.006
_CENTRE = 4
# Neighbours are nearly equal, so the network learns far sooner from their differences to the
# centre. This is a linear map, which is folded into the first layer afterwards.
_DIFFERENCES = 2 * np.eye(9, dtype=np.float32)
_DIFFERENCES[:, _CENTRE] = -2
_DIFFERENCES[_CENTRE, _CENTRE] = 2


def fit_network(before: Plane, after: Plane, seed: int, steps: int = STEPS) -> Plane:
    """The weights, as one flat array. Adam on small batches, with a cosine schedule."""
    random = np.random.default_rng(seed)
    rows, columns = np.divmod(
        np.resize(random.permutation(before.size), _PATTERNS), before.shape[1]
    )
    inputs = _DIFFERENCES @ neighbourhoods(before)[:, :, rows, columns].reshape(9, -1)
    targets = (after[rows, columns] - 0.5) / OUTPUT_RANGE
    limit = np.float32(0.5 / OUTPUT_RANGE)
    # An output beyond black or white is clipped to it, so there it is no error.
    least = np.where(targets >= limit - 1e-6, np.inf, 0).astype(np.float32)
    most = np.where(targets <= 1e-6 - limit, -np.inf, 0).astype(np.float32)

    weights, gradient, momentum, power = np.zeros((4, WEIGHT_COUNT), np.float32)
    network, slopes = layers(weights), layers(gradient)
    for matrix, bias in network:
        matrix[:] = random.normal(0, 0.8 / np.sqrt(matrix.shape[1]), matrix.shape)
        bias[:] = random.normal(0, 0.2, bias.shape)
    network[0][0][:, np.arange(9) != _CENTRE] *= 0.2  # begin near a plain tone curve

    for step in range(steps):
        start = int(random.integers(_PATTERNS - _BATCH))
        batch = slice(start, start + _BATCH)
        values = activations(network, inputs[:, batch])
        error = values[-1] - targets[batch]
        error -= error.clip(most[batch], least[batch])
        for depth in reversed(range(len(network))):
            error *= 1 - values[depth + 1] ** 2
            np.matmul(error, values[depth].T, out=slopes[depth][0])
            error.sum(axis=1, keepdims=True, out=slopes[depth][1])
            error = network[depth][0].T @ error
        momentum += 0.1 * (gradient - momentum)
        power += max(0.002, 1 / (step + 1)) * (gradient**2 - power)
        rate = _LEARNING_RATE * float(np.cos(step / steps * np.pi / 2)) ** 2
        weights -= rate * momentum / (np.sqrt(power) + 1e-8)
    network[0][0][:] = network[0][0] @ _DIFFERENCES
    return weights
