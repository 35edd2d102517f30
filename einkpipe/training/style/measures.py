"""What can be measured in an example's texture."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from einkpipe.methods.style.imitate import screened
from einkpipe.methods.style.model import LARGEST_EXAMPLE, RELIEF_LIMIT, Marks
from einkpipe.methods.style.planes import Plane, local_mean

Wave = tuple[float, float, float, float]

_NEARLY_PURE = 0.06
_LEAST_CONTRAST = 0.4
_TWO_TONE = 0.42  # of the variance that pure black and white would have
_TONE_ERROR = 0.05
_GAIN_TONES = 17
_LEAST_GAIN = 0.3
_LIMIT_TONES = 52
_MOST_WAVES = 16
_WAVE_PROMINENCE = 12  # a peak's amplitude over its surroundings'
_GRID_STRENGTH = 0.15  # in the guide, as RMS on the scale from black to white
_LONGEST_WAVE = 64  # pixels


def ink_and_paper(after: Plane) -> tuple[float, float] | None:
    """The two greys of an example that is drawn in only two."""
    ink, paper = np.quantile(after, (0.02, 0.98)).round(3).tolist()
    if paper - ink < _LEAST_CONTRAST:
        return None
    stretched = ((after - ink) / (paper - ink)).clip(0, 1)
    mean = local_mean(stretched, 6)
    middle = _mid_tones(mean)
    variance, most = ((stretched - mean) ** 2)[middle].sum(), (mean * (1 - mean))[middle].sum()
    return (ink, paper) if variance > _TWO_TONE * most else None


def carries_tone(after: Plane, pitch: float) -> bool:
    """Whether the texture alone, cut to black and white, keeps the example's mid-tones."""
    error = local_mean(np.rint(screened(after, 1, pitch).clip(0, 1)) - after, max(4, round(pitch)))
    return bool(np.mean(error[_mid_tones(local_mean(after, 6))] ** 2) < _TONE_ERROR**2)


def marks_of(after: Plane) -> Marks:
    mean = local_mean(after, 6)
    middle = _mid_tones(mean)
    paper = after > mean
    down, across = paper[1:, 1:] != paper[:-1, 1:], paper[1:, 1:] != paper[1:, :-1]
    # Each mark has two edges, and an edge in any direction crosses 4/pi steps for each pixel.
    edges = (down.astype(int) + across)[middle[1:, 1:]].mean() * np.pi / 4
    ink_pieces, paper_pieces = (ndimage.label(part & middle)[1] for part in (~paper, paper))
    return Marks(
        pitch=round(float(np.clip(2 / max(edges, 1e-6), 2, LARGEST_EXAMPLE / 16)), 2),
        connected="ink" if ink_pieces < paper_pieces else "paper",
    )


def relief_of(after: Plane, pitch: float) -> Plane:
    """The signed distance to the nearest edge of a mark, in half pitches, around one half."""
    reach = int(RELIEF_LIMIT * pitch / 2) + 2
    cone = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1])

    def into_paper(plane: Plane) -> Plane:
        # A grey pixel is one that an edge crosses, and its grey says where.
        edges = np.where(plane < 1 - _NEARLY_PURE, plane - 0.5, reach)
        return np.asarray(ndimage.grey_erosion(edges, structure=-cone))

    distance = np.where(after > 0.5, into_paper(after), -into_paper(1 - after))
    return np.asarray(0.5 + (distance * 2 / pitch).clip(-RELIEF_LIMIT, RELIEF_LIMIT), np.float32)


def gains_of(base: Plane, difference: Plane) -> tuple[float, ...]:
    """The texture's typical strength over each tone of the base, as a share of its greatest."""
    tones = np.rint(base * (_GAIN_TONES - 1)).astype(int).ravel()
    counts = np.bincount(tones, minlength=_GAIN_TONES)
    common = np.flatnonzero(counts > 0.1 * tones.size / _GAIN_TONES)
    strength = np.bincount(tones, abs(difference).ravel(), _GAIN_TONES)[common] / counts[common]
    gains = np.interp(range(_GAIN_TONES), common, strength / max(strength.max(), 1e-6))
    return tuple(gains.clip(_LEAST_GAIN, 1).round(3).tolist())


def limits_of(base: Plane, after: Plane) -> tuple[tuple[float, float], ...]:
    """The darkest and the lightest that the style makes each tone of the base."""
    tones = np.rint(base * (_LIMIT_TONES - 1))
    limits = []
    for tone in range(_LIMIT_TONES):
        made = after[tones == tone]
        rare = 0.1 if tone in (0, _LIMIT_TONES - 1) else 0.005  # black and white stay pure
        low, high = np.quantile(made, (rare, 1 - rare)) if made.size > 200 else (-1, 2)
        limits.append((round(float(low), 3), round(float(high), 3)))
    return tuple(limits)


def waves_of(texture: Plane) -> tuple[Wave, ...]:
    """The sharp peaks of the spectrum, which a regular grid has and a random texture has not."""
    height, width = texture.shape
    detail = texture - local_mean(texture, 8)
    limit = np.quantile(abs(detail), 0.8)  # so that the picture's edges do not drown the grid
    windowed = detail.clip(-limit, limit) * np.outer(np.hanning(height), np.hanning(width))
    spectrum = abs(fft.fft2(windowed, (2 * height, 2 * width))) + 1e-9
    surroundings = np.exp(ndimage.uniform_filter(np.log(spectrum), 33, mode="wrap"))
    peaks = spectrum == ndimage.maximum_filter(spectrum, 25, mode="wrap")
    peaks &= spectrum > np.maximum(_WAVE_PROMINENCE * surroundings, spectrum.max() / 10)
    peaks &= np.hypot(*np.ix_(*map(fft.fftfreq, spectrum.shape))) > 1 / _LONGEST_WAVE
    found = []
    # A real wave has two peaks, at opposite frequencies. Using both only doubles it.
    for y, x in sorted(np.argwhere(peaks), key=lambda at: -spectrum[*at])[: 2 * _MOST_WAVES]:
        down, across = _summit(spectrum[:, x], y), _summit(spectrum[y], x)
        wave = (
            np.exp(-2j * np.pi * down * np.arange(height))
            @ windowed
            @ np.exp(-2j * np.pi * across * np.arange(width))
        )
        found.append((down, across, float(abs(wave)), float(np.angle(wave))))
    total = np.sqrt(sum(wave[2] ** 2 for wave in found))
    return tuple((y, x, float(size * _GRID_STRENGTH / total), at) for y, x, size, at in found)


def mismatch(made: Plane, truth: Plane) -> float:
    """The gap between local amplitude spectra: tone, marks and their regularity, but not phase."""
    side = min(32, *made.shape)
    window = np.outer(np.hanning(side), np.hanning(side)).astype(np.float32)

    def spectra(plane: Plane) -> Plane:
        tiles = sliding_window_view(plane, window.shape)[:: side // 2, :: side // 2]
        amplitudes: Plane = abs(fft.rfft2(tiles * window))
        # One tile's spectrum is noisy, and a texture that is too faint would be nearer to it.
        return np.asarray(np.sqrt(ndimage.uniform_filter(amplitudes**2, (3, 3, 1, 1)).clip(0)))

    return float(np.mean((spectra(made) - spectra(truth)) ** 2))


def _mid_tones(mean: Plane) -> NDArray[np.bool_]:
    """Where the tone is near one half, or failing that, as near as this example comes."""
    away = abs(mean - 0.5)
    return away <= max(0.25, float(np.quantile(away, 0.05)))


def _summit(line: NDArray[np.float64], at: int) -> float:
    """The frequency of a peak between its samples, from the parabola through three of them."""
    low, top, high = np.log(line.take([at - 1, at, at + 1], mode="wrap"))
    shift = 0.5 * (low - high) / min(low - 2 * top + high, -1e-9)
    return float(((at + shift) / len(line) + 0.5) % 1 - 0.5)
