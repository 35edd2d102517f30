"""Minima, maxima and counts over small windows of a byte or boolean plane, at SIMD speed."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Plane = TypeVar("Plane", bound=NDArray[Any])

CELL = 8  # the side of a cell, which is also that of a JPEG block


def highest(plane: Plane, across: int, down: int | None = None) -> Plane:
    """The maximum within this many pixels. See `_window` for the borders."""
    return _window(plane, np.maximum, across, across if down is None else down)


def lowest(plane: Plane, across: int, down: int | None = None) -> Plane:
    return _window(plane, np.minimum, across, across if down is None else down)


def total(plane: NDArray[Any], reach: int) -> NDArray[Any]:
    """The sum within `reach` pixels, right up to the borders. Masks are summed as bytes."""
    summed = _framed(plane.view(np.uint8) if plane.dtype == bool else plane, reach)
    for stride in (1, summed.shape[1]):
        line = summed.ravel().copy()
        for shift in range(stride, (reach + 1) * stride, stride):
            summed.ravel()[shift:] += line[:-shift]
            summed.ravel()[:-shift] += line[shift:]
    return summed[reach:-reach, reach:-reach]


def spread(plane: NDArray[Any], reach: int) -> NDArray[Any]:
    """Like `highest`, but right up to the borders."""
    return highest(_framed(plane, reach), reach)[reach:-reach, reach:-reach]


def per_cell(plane: NDArray[Any], combine: np.ufunc) -> NDArray[np.uint8]:
    """Combine each cell's pixels. The plane's sides are multiples of CELL."""
    rows = plane.view(np.uint8).reshape(-1, CELL, plane.shape[1])
    line = combine.reduce(rows, axis=1, dtype=np.uint8).ravel()
    while len(line) > plane.size // CELL**2:
        line = combine(line[::2], line[1::2])
    return np.asarray(line).reshape(len(rows), -1)


def per_pixel(cells: NDArray[Any]) -> NDArray[Any]:
    """Each cell's byte, at each of its pixels."""
    rows = (cells.view(np.uint8).astype(np.uint64) * 0x0101010101010101).view(cells.dtype)
    return rows.repeat(CELL, axis=0)


def _window(plane: Plane, combine: np.ufunc, across: int, down: int) -> Plane:
    """The plane is treated as one long row, so values within reach of a border mean nothing."""
    is_mask = plane.dtype == bool
    line = plane.ravel().view(np.uint8) if is_mask else plane.ravel()
    shifts = []
    for reach, stride in ((across, 1), (down, plane.shape[1])):
        covered = 1
        while covered <= 2 * reach:
            shifts.append(min(covered, 2 * reach + 1 - covered) * stride)
            covered += shifts[-1] // stride
    result = np.empty_like(line)
    border = sum(shifts) // 2
    result[:border], result[-border:] = line[:border], line[-border:]
    for shift in shifts[:-1]:
        line = combine(line[:-shift], line[shift:])
    combine(line[: -shifts[-1]], line[shifts[-1] :], out=result[border:-border])
    return result.view(plane.dtype).reshape(plane.shape)  # type: ignore[return-value]


def _framed(plane: NDArray[Any], margin: int) -> NDArray[Any]:
    padded = np.zeros((len(plane) + 2 * margin, plane.shape[1] + 2 * margin), plane.dtype)
    padded[margin:-margin, margin:-margin] = plane
    return padded
