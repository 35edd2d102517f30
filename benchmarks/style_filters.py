"""Filters with a known answer, and the scores that say how well a learned style imitates them."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import convolve, gaussian_filter, median_filter
from scipy.spatial import KDTree

Grey = NDArray[np.floating]  # 0 is black and 1 is white
Filter = Callable[[Grey, np.random.Generator], Grey]


def invert(grey: Grey, _: np.random.Generator) -> Grey:
    return 1 - grey


def solarise(grey: Grey, _: np.random.Generator) -> Grey:
    return np.where(grey < 0.5, grey, 1 - grey) * 2


def emboss(grey: Grey, _: np.random.Generator) -> Grey:
    return 0.5 + convolve(grey, np.array([[-1, -1, 0], [-1, 0, 1], [0, 1, 1]]), mode="nearest")


def grain(grey: Grey, random: np.random.Generator) -> Grey:
    """Film grain, strongest in the mid-tones."""
    return grey + _noise(grey, 0.6, random) * (0.03 + 0.36 * grey * (1 - grey))


def sponge(grey: Grey, random: np.random.Generator) -> Grey:
    """Darker dabs on a picture that has lost its finest detail."""
    dabs = (_noise(grey, 1.3, random) * 3).clip(-1, 1)
    return median_filter(grey, 3) * (0.9 - 0.12 * dabs)


def cracks(grey: Grey, random: np.random.Generator) -> Grey:
    """Craquelure: dark fissures between cells, each with a lit edge."""
    seeds = random.random((grey.size // 220, 2)) * grey.shape
    gaps, nearest = KDTree(seeds).query(np.indices(grey.shape).reshape(2, -1).T, 2)
    apart = np.linalg.norm(seeds[nearest[:, 0]] - seeds[nearest[:, 1]], axis=1)
    to_border = (gaps[:, 1] ** 2 - gaps[:, 0] ** 2) / (2 * apart)
    fissure = (1 - to_border.reshape(grey.shape)).clip(0, 1)
    return grey * (1 - 0.6 * fissure) + 0.15 * np.roll(fissure, (1, 1), (0, 1))


def hatching(grey: Grey, _: np.random.Generator) -> Grey:
    """Diagonal lines, crossed by a second set in the shadows."""
    y, x = np.indices(grey.shape)
    first, second = (abs((phase / 7) % 1 * 2 - 1) for phase in (x + y, x - y))
    light = (0.5 + 2.5 * (first - np.minimum(1 - grey, 0.5) * 1.2 + 0.1)).clip(0, 1)
    return light * (0.5 + 2.5 * (second - (1 - 2 * grey) * 1.4 + 0.2)).clip(0, 1)


def halftone(grey: Grey, _: np.random.Generator) -> Grey:
    """Round dots on a 45 degree screen."""
    y, x = np.indices(grey.shape) * (2 * np.pi / 8)
    screen = 0.5 + (np.cos(x + y) + np.cos(x - y)) / 4
    return 0.5 + 4 * (grey * 1.25 - 0.125 - screen)


def patchwork(grey: Grey, _: np.random.Generator) -> Grey:
    """Bevelled tiles, 8 pixels wide and 10 high, each of one grey."""
    height, width = grey.shape
    padded = np.pad(grey, ((0, -height % 10), (0, -width % 8)), "edge")
    tiles = padded.reshape(-1, 10, padded.shape[1] // 8, 8).mean(axis=(1, 3), keepdims=True)
    bevel = np.zeros((10, 1, 8))
    bevel[0], bevel[..., 0], bevel[-1], bevel[..., -1] = 0.12, 0.12, -0.2, -0.2
    return np.asarray(tiles + bevel).reshape(padded.shape)[:height, :width]


PLAIN: list[Filter] = [invert, solarise, emboss]
TEXTURED: list[Filter] = [grain, sponge, cracks, hatching, halftone, patchwork]


def filtered(effect: Filter, picture: NDArray[np.uint8], seed: int) -> NDArray[np.uint8]:
    grey = effect(picture / 255, np.random.default_rng(seed))
    return np.rint(grey.clip(0, 1) * 255).astype(np.uint8)


def psnr(made: NDArray[np.uint8], truth: NDArray[np.uint8], blur: float = 0) -> float:
    error = gaussian_filter(made.astype(float) - truth, blur)
    return float(10 * np.log10(255**2 / max(np.mean(error**2), 1e-4)))


def spectrum_distance(made: NDArray[np.uint8], truth: NDArray[np.uint8]) -> float:
    """The RMS gap, in grey levels, between two textures' mean amplitude spectra.

    A texture is a picture less its blur. Spectra are two-dimensional, so direction counts.
    """
    return float(np.sqrt(np.mean((_spectrum(made) - _spectrum(truth)) ** 2)))


def _spectrum(picture: NDArray[np.uint8]) -> Grey:
    texture = picture - gaussian_filter(picture.astype(float), 4)
    window = np.outer(np.hanning(64), np.hanning(64))
    tiles = sliding_window_view(texture, (64, 64))[::32, ::32] * window
    return np.sqrt((abs(np.fft.fft2(tiles)) ** 2).mean(axis=(0, 1)) / (window**2).sum())


def _noise(like: Grey, blur: float, random: np.random.Generator) -> Grey:
    noise = gaussian_filter(random.standard_normal(like.shape), blur)
    return np.asarray(noise / noise.std())
