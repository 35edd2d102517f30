"""Choosing one ink for each pixel, so that each ink covers its share of the area."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

# A divisor, then the weights on this row and the next two. The pixel is in the middle column.
KERNELS = {
    "floyd-steinberg": (16, [[0, 0, 0, 7, 0], [0, 3, 5, 1, 0]]),
    "atkinson": (8, [[0, 0, 0, 1, 1], [0, 1, 1, 1, 0], [0, 0, 1, 0, 0]]),
    "burkes": (32, [[0, 0, 0, 8, 4], [2, 4, 8, 4, 2]]),
    "jarvis": (48, [[0, 0, 0, 7, 5], [3, 5, 7, 5, 3], [1, 3, 5, 3, 1]]),
    "sierra": (32, [[0, 0, 0, 5, 3], [2, 4, 5, 4, 2], [0, 2, 3, 2, 0]]),
    "sierra-lite": (4, [[0, 0, 0, 2, 0], [0, 1, 1, 0, 0]]),
    "stucki": (42, [[0, 0, 0, 8, 4], [2, 4, 8, 4, 2], [1, 2, 4, 2, 1]]),
}
MATRICES = {f"bayer{side}": side for side in (2, 4, 8, 16)}


def choose_inks(shares: Bytes, kernel: str) -> Bytes:
    """From shares of (height, width, inks) that add up to 255, an index for each pixel.

    An ink whose share is nil is never chosen, so white stays clean and pure inks stay solid.
    """
    return _ordered(shares, MATRICES[kernel]) if kernel in MATRICES else _diffused(shares, kernel)


def _ordered(shares: Bytes, side: int) -> Bytes:
    height, width, inks = shares.shape
    threshold = np.tile(_bayer(side), (-(-height // side), -(-width // side)))[:height, :width]
    covered, chosen = np.zeros((2, height, width), np.uint8)
    for ink in range(inks - 1):
        covered += shares[..., ink]
        chosen += covered <= threshold
    return np.asarray(chosen)


@cache
def _bayer(side: int) -> Bytes:
    order = np.zeros((1, 1))
    while len(order) < side:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return ((order + 0.5) * 255 / side**2).astype(np.uint8)


def _diffused(shares: Bytes, kernel: str) -> Bytes:
    """Error diffusion in raster order, computed one slanted line at a time.

    If each row lags the one above by `lag` pixels, a step's pixels depend only on earlier steps,
    so numpy can decide them all at once. `past` is a ring of the last few steps' errors.
    """
    height, width, inks = shares.shape
    lag, gather = _schedule(kernel)
    remembered, rows = gather.shape[:2]
    past = np.zeros((remembered, (height + rows - 1) * inks), np.float32)
    flat, chosen = shares.reshape(-1, inks), np.empty(height * width, np.uint8)
    row_starts, above = np.arange(height) * inks, (rows - 1) * inks
    unwanted = np.where(np.arange(256), 0, -np.inf).astype(np.float32)
    for step in range(width + lag * (height - 1)):
        first, last = max(0, (step - width) // lag + 1), min(height - 1, step // lag)
        count, errors = last - first + 1, past[step % remembered]
        start = first * (width - lag) + step
        line = (
            slice(start, start + (count - 1) * (width - lag) + 1, width - lag)
            if width > lag
            else slice(start, start + count)  # so narrow that a step has one pixel at most
        )
        wanted = flat[line].ravel()
        handed = gather[step % remembered] @ past[:, first * inks : (last + 1) * inks + above]
        due = handed[0, above:] + wanted
        for up in range(1, rows):
            due += handed[up, above - up * inks : -up * inks]
        choice = (due + unwanted.take(wanted)).reshape(count, inks).argmax(axis=1)
        due[row_starts[:count] + choice] -= 255
        chosen[line] = choice
        errors[max(0, first - 1) * inks : first * inks + above] = 0
        errors[first * inks + above : (last + 1) * inks + above] = due
    return chosen.reshape(height, width)


@cache
def _schedule(kernel: str) -> tuple[int, NDArray[np.float32]]:
    """The lag, and for each turn of the ring the weights by (rows up, place in the ring)."""
    divisor, weights = KERNELS[kernel]
    lag = 3 if weights[1][0] else 2
    taps = {
        (up, column - 2 + lag * up): weight / divisor
        for up, row in enumerate(weights)
        for column, weight in enumerate(row)
        if weight
    }
    remembered = max(age for _, age in taps)
    gather = np.zeros((remembered, len(weights), remembered), np.float32)
    for turn in range(remembered):
        for (up, age), weight in taps.items():
            gather[turn, up, (turn - age) % remembered] = weight
    return lag, gather
