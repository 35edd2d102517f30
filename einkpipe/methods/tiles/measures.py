"""The exact measures of how well a tile stands for a cell: 1 is perfect and 0 is worthless."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from einkpipe.methods.tiles.codebook import Bytes, Codebook, Floats, Labels

PAPER_EXPONENTS = (10.0, 0.1, 0.1)
# The stabilisers of Wang et al. (2004). Without them a flat cell scores 0 against every glyph.
_STEADY_MEAN = (0.01 * 255) ** 2
_STEADY_VARIANCE = (0.03 * 255) ** 2
_SCORES_IN_CACHE = 2**16


class Measure(ABC):
    def __init__(self, tiles: Floats) -> None:
        self._tiles = np.ascontiguousarray(tiles, np.float32)
        self._columns = np.ascontiguousarray(self._tiles.T)

    @abstractmethod
    def merits(self, cells: Bytes, among: Labels | None = None) -> Floats:
        """(cells, tiles), in the order of the scores but cheaper to compute.

        `among` gives each cell its own few tiles, as (cells, candidates).
        """

    def scores(self, cells: Bytes, among: Labels | None = None) -> Floats:
        return self.merits(cells, among)

    def best(self, cells: Bytes, second: bool = False) -> Labels:
        """Search the whole codebook for each cell's best, or second-best, tile."""
        labels = np.empty(len(cells), np.uint16)
        for part in _batches(len(cells), len(self._tiles)):
            merits = self.merits(cells[part])
            if second:
                merits[np.arange(len(merits)), merits.argmax(axis=1)] = -np.inf
            labels[part] = merits.argmax(axis=1)
        return labels

    def best_among(self, cells: Bytes, among: Labels, second: bool = False) -> Labels:
        labels = np.empty(len(cells), np.uint16)
        for part in _batches(len(cells), among.shape[1] * 4):
            choice = among[part]
            merits, each = self.merits(cells[part], choice), np.arange(len(choice))
            if second:
                merits[choice == choice[each, merits.argmax(axis=1), None]] = -np.inf
            labels[part] = choice[each, merits.argmax(axis=1)]
        return labels

    def _products(self, cells: Floats, among: Labels | None) -> Floats:
        if among is None:
            return cells @ self._columns
        products: Floats = np.einsum("cs,cts->ct", cells, self._tiles.take(among, axis=0))
        return products


class Ssim(Measure):
    """Luminance, contrast and structure, each to its exponent. Opposed structure scores 0."""

    def __init__(self, codebook: Codebook, exponents: tuple[float, float, float]) -> None:
        samples = codebook.samples
        self._exponents = exponents
        self._gain = np.float32(codebook.densest)
        self._mean, self._variance = samples.mean(axis=1), samples.var(axis=1)
        super().__init__((samples - self._mean[:, None]) * (2 / samples.shape[1]))

    def merits(self, cells: Bytes, among: Labels | None = None) -> Floats:
        luminance_power, contrast_power, structure_power = self._exponents
        tile_mean, tile_variance = _of(self._mean, among), _of(self._variance, among)
        ink = cells * self._gain
        share = np.full((ink.shape[1], 1), 1 / ink.shape[1], np.float32)
        mean = ink @ share
        variance = np.maximum((ink * ink) @ share - mean * mean, 0)

        # Contrast times structure has no square roots, and is all that equal exponents need.
        spread = (variance + _STEADY_VARIANCE) + tile_variance
        merits = self._products(ink, among)
        merits += _STEADY_VARIANCE
        merits /= spread
        np.log(np.maximum(merits, 1e-37, out=merits), out=merits)
        merits *= structure_power
        if contrast_power != structure_power:
            contrast = (2 * np.sqrt(variance * tile_variance) + _STEADY_VARIANCE) / spread
            merits += (contrast_power - structure_power) * np.log(contrast)

        luminance = (2 * mean) * tile_mean
        luminance += _STEADY_MEAN
        luminance /= (mean * mean + _STEADY_MEAN) + tile_mean * tile_mean
        np.log(luminance, out=luminance)
        luminance *= luminance_power
        merits += luminance
        return merits

    def scores(self, cells: Bytes, among: Labels | None = None) -> Floats:
        # The floor keeps out subnormal numbers, which are slow.
        return np.exp(np.maximum(self.merits(cells, among), -60))


class SpatialColour(Measure):
    """2 r·t / (r·r + t·t) over the cell's blocks. Adding 1 to both lets black prefer dark tiles."""

    def __init__(self, codebook: Codebook) -> None:
        self._energy = np.square(codebook.samples).sum(axis=1) + 1
        super().__init__(2 * codebook.samples)

    def merits(self, cells: Bytes, among: Labels | None = None) -> Floats:
        colours = cells.astype(np.float32)
        merits = self._products(colours, among)
        merits += 1
        merits /= np.einsum("cs,cs->c", colours, colours)[:, None] + _of(self._energy, among)
        return merits


class NearestMean(Measure):
    """The baseline: mean luminance or colour alone. It ranks tiles, and gives no scores."""

    def __init__(self, codebook: Codebook) -> None:
        self._energy = np.square(codebook.means).sum(axis=1)
        super().__init__(2 * codebook.means)

    def merits(self, cells: Bytes, among: Labels | None = None) -> Floats:
        channels = self._tiles.shape[1]
        blocks = cells.shape[1] // channels
        means = cells.astype(np.float32) @ np.tile(
            np.eye(channels, dtype=np.float32) / blocks, (blocks, 1)
        )
        merits = self._products(means, among)
        merits -= _of(self._energy, among)
        return merits


def exact_measure(codebook: Codebook, exponents: tuple[float, float, float]) -> Measure:
    return SpatialColour(codebook) if codebook.coloured else Ssim(codebook, exponents)


def _batches(count: int, scores_each: int) -> Iterator[slice]:
    """Runs of cells whose scores fit the processor's cache."""
    step = max(32, _SCORES_IN_CACHE // max(scores_each, 32))
    return (slice(start, start + step) for start in range(0, count, step))


def _of(values: Floats, among: Labels | None) -> Floats:
    return values if among is None else values.take(among)
