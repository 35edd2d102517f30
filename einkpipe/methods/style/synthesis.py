"""The local part of a style: grow the example's texture over another picture, coarse to fine.

Large patches go down first and settle where strokes and grids lie. Each later level halves the
patch, and follows the picture more closely while keeping to those strokes. Candidates come from
the two indexes and from continuing earlier patches; nothing is searched at random.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from einkpipe.methods.style import kernels
from einkpipe.methods.style.index import NEIGHBOURS, Index, build_index, principal_axes
from einkpipe.methods.style.kernels import Places
from einkpipe.methods.style.model import FINEST, Example, Search
from einkpipe.methods.style.planes import Plane

_COMPONENTS = 7
_COMPONENT_SAMPLE = 1024  # patches from which principal components are estimated
_MOST_INDEXED = 2**19  # patches in a level's index, times their side
_COARSER_TRUST = 0.3  # the weight of texture from the coarser level, against the causal part's
_LUCK = 0.1


class _Catalogue(NamedTuple):
    places: Places
    axes: Plane
    keys: Plane


def synthesise(example: Example, search: Search, base: Plane, seed: int) -> Places:
    """For each site of the finest grid over `base`, the place of its patch in the example."""
    padding = [
        (0, max(search.largest - side, -side % (search.largest // 2))) for side in base.shape
    ]
    guide = _guide(np.pad(base, padding, "edge"), example.waves)
    canvas = _interleave(guide, np.zeros_like(guide))
    random = np.random.default_rng(seed)
    places = np.zeros((0, 0, 2), np.int32)
    size: int = search.largest
    while size >= FINEST:
        coarsest = size == search.largest
        # Coarse levels cannot follow the picture's detail anyway, so continuity counts for more.
        balance = search.balance * (size / FINEST) ** 2
        trust = np.where(_causal(size), balance, balance * _COARSER_TRUST)
        places = kernels.choose_places(
            _source(example),
            canvas,
            places,
            _interleave(np.ones((size, size), np.float32), trust.astype(np.float32)),
            _feather(size),
            _catalogue(example, size, coarsest).axes,
            *_indexes(example, size, coarsest, balance, search.keys),
            1 + _LUCK * random.random(8191, np.float32),
        )
        size //= 2
    return places


def assemble(layer: Plane, places: Places, shape: tuple[int, ...], *, blend: bool) -> Plane:
    """Copy a layer of the example into a picture. Blending hides seams, but flattens noise."""
    edge = np.sin((np.arange(FINEST, dtype=np.float32) + 0.5) * np.float32(np.pi / FINEST))
    window = np.outer(edge, edge) ** (2 if blend else 16)
    return kernels.assemble(layer, places, window)[: shape[0], : shape[1]]


def _guide(base: Plane, waves: Plane) -> Plane:
    """The base with the texture's grid laid over it, so that like patches are also in step.

    A wave is cycles per pixel down and across, then its amplitude and its phase in radians.
    """
    if not len(waves):
        return base
    down, across, amplitude, phase = waves.T.astype(np.float64)
    rows = amplitude * np.exp(1j * (2 * np.pi * np.outer(np.arange(len(base)), down) + phase))
    columns = np.exp(2j * np.pi * np.outer(across, np.arange(base.shape[1])))
    grid: Plane = (rows.astype(np.complex64) @ columns.astype(np.complex64)).real
    return base + grid


@lru_cache(maxsize=8)
def _source(example: Example) -> Plane:
    return _interleave(_guide(example.base, example.waves), example.texture)


def _interleave(base: Plane, texture: Plane) -> Plane:
    return np.stack([base, texture], axis=-1).reshape(len(base), -1)


def _causal(size: int) -> NDArray[np.bool_]:
    """The part of a patch that the sites above and to the left have already painted."""
    early = np.arange(size) < size // 2
    return early[:, None] | early


def _feather(size: int) -> Plane:
    """A patch takes over from its neighbours half way across their overlap."""
    inward = np.minimum(np.arange(size), np.arange(size)[::-1]) + 0.5
    edge = (0.5 + (inward - size / 4) / (size / 4)).clip(0, 1).astype(np.float32)
    return np.outer(edge, edge)


@lru_cache(maxsize=32)
def _catalogue(example: Example, size: int, causal_only: bool) -> _Catalogue:
    """An even sample of the example's patches, with their keys."""
    rows, columns = (side - size + 1 for side in example.base.shape)
    count = max(NEIGHBOURS, min(_MOST_INDEXED // size, 1 << (rows * columns).bit_length() - 1))
    chosen = np.resize(np.random.default_rng(0).permutation(rows * columns), count)
    tops, lefts = np.divmod(chosen[:_COMPONENT_SAMPLE], columns)
    axes = np.zeros((2, 1 + _COMPONENTS, size * size), np.float32)
    source = _source(example)
    for channel in range(2):
        plane = source[:, channel::2]
        seen = _causal(size).ravel() | (channel == 0 or not causal_only)
        patches = sliding_window_view(plane, (size, size))[tops, lefts].reshape(len(tops), -1)
        axes[channel, 0, seen] = seen.sum() ** -0.5
        axes[channel, 1:][:, seen] = principal_axes(patches[:, seen], _COMPONENTS)
    places = np.stack(np.divmod(np.sort(chosen), columns), axis=1).astype(np.int32)
    return _Catalogue(places, axes, kernels.describe_all(source, places, size, axes))


@lru_cache(maxsize=64)
def _indexes(
    example: Example, size: int, causal_only: bool, balance: float, keys: str
) -> tuple[Index, Index]:
    """The paper's H1, by appearance, and H2, by the texture around."""
    catalogue = _catalogue(example, size, causal_only)
    parts = np.ones(2 + _COMPONENTS, np.float32)
    if keys == "mean-variance":
        parts[2:] = 0
    none = np.zeros_like(parts)
    appearance = np.concatenate([parts, none])
    # With components there is room in the key to ask that the neighbours look alike as well.
    neighbourhood = np.concatenate([parts if keys == "components" else none, parts * balance])
    return (
        build_index(catalogue.keys, appearance, catalogue.places),
        build_index(catalogue.keys, neighbourhood, catalogue.places),
    )
