"""Draw the pairs that the shipped styles are learned from, and learn them.

python -m einkpipe.training.style.shipped einkpipe/models/style
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from einkpipe.methods.style.planes import to_image
from einkpipe.modelfile import SUFFIX
from einkpipe.training.style.learn import learn_style

Grey = NDArray[np.float64]  # 0 is black and 1 is white
Random = np.random.Generator

SIDE = 512
_Y, _X = np.indices((SIDE, SIDE), np.float64)


@cache
def scene() -> Grey:
    """Wide areas of every tone, then overlapping shaded shapes for edges of every kind."""
    random = np.random.default_rng(1)
    grey = (_Y / SIDE * 1.2 - 0.1 + 0.03 * _noise(40, random)).clip(0, 1)
    for radius in np.geomspace(80, 3, 420):
        along, across = _turned(random.uniform(0, 180))
        centre = random.integers(SIDE), random.integers(int(SIDE * 0.42 + radius), SIDE)
        along, across = (along - along[centre]) / radius, (across - across[centre]) / radius
        thinness = random.choice([1, 1, 2, radius])
        outside = (np.hypot(along, across * thinness) - 1) * radius / thinness
        shading = random.uniform(-0.15, 1.15) + random.uniform(0, 0.3) * (along - across**2)
        softness = random.choice([1.2, 1.2, 4])
        grey += (0.5 - outside / softness).clip(0, 1) * (shading.clip(0, 1) - grey)
    return grey


def engraving(grey: Grey, random: Random) -> Grey:
    """Swelling lines that flow in gentle waves, crossed by a second set in the shadows."""
    dark = 1 - _crisp(grey, 0.8)
    along, across = _turned(-24)
    flow = across + 2.0 * np.sin(along * (2 * np.pi / 110))
    lines = _stripes(flow, 4.8, np.minimum(dark, 0.5 + 0.55 * (dark - 0.5)))
    left = 1 - (1 - dark) / (0.5 - 0.55 * (dark - 0.5))
    crossing = _stripes(_turned(38)[1], 4.8, np.where(dark > 0.5, left, 0))
    return lines * crossing * _outlines(grey, 0.05)


def cross_hatch(grey: Grey, random: Random) -> Grey:
    """Pen strokes of one weight, in more directions as the tone deepens, inside outlines."""
    dark = 1 - _crisp(grey, 0.7)
    paper = np.ones_like(grey)
    tremor = 0.35 * _noise(9, random)
    for degrees, offset, begins, full in (
        (-48, 0, 0.02, 0.17),
        (-48, 4, 0.17, 0.34),
        (36, 0, 0.34, 0.46),
        (36, 4, 0.46, 0.58),
    ):
        pressure = ((dark - begins) / (full - begins)).clip(0, 1)
        weight = 0.17 * pressure + 0.34 * ((dark - 0.58) / 0.42).clip(0, 1) ** 1.4
        paper *= _stripes(_turned(degrees)[1] + offset + tremor, 8, weight)
    return np.where(dark > 0.99, 0, paper) * _outlines(grey, 0.045)


def stipple(grey: Grey, random: Random) -> Grey:
    """Dots of nearly one size, thrown so that they keep a distance that depends on the tone."""
    dark = 1 - _crisp(grey, 1.2)
    spacing = 1.75 / np.sqrt(dark.clip(0.015, 0.3))
    throws = random.uniform(0, SIDE - 1, (grey.size, 2))
    throws = throws[dark[*throws.round().astype(int).T] > 0.015]
    tree, taken = KDTree(throws), np.zeros(len(throws), bool)
    dots = []
    for number, (y, x) in enumerate(throws):
        if not taken[number]:
            dots.append((y, x))
            taken[tree.query_ball_point((y, x), spacing[round(y), round(x)])] = True
    distance = KDTree(dots).query(np.dstack([_Y, _X]))[0]
    radius = np.ones_like(grey)
    for _ in range(12):  # in the shadows, dots swell until they have the tone
        paper = (0.5 + distance - radius - 1.0 * (dark - gaussian_filter(dark, 1.5))).clip(0, 1)
        radius = (radius + gaussian_filter(paper + dark - 1, 2.5)).clip(1.1, 3.5)
    return np.where(dark > 0.97, 0, paper) * _outlines(grey, 0.06)


def woodcut(grey: Grey, random: Random) -> Grey:
    """Solid blacks and whites, with tapering gouges between them and bold outlines."""
    dark = (1 - (_crisp(grey, 1.0) - 0.14) / 0.68).clip(0, 1)
    along, across = _turned(-62)
    grain = across + 3.2 * _noise(26, random) + 0.25 * _noise(3, random)
    stroke = np.floor(grain / 7 + 0.5).astype(int)
    swell = np.sin(along * (2 * np.pi / 44) + random.uniform(0, 7, 512)[stroke])
    return _stripes(grain, 7, dark + 0.7 * swell * dark * (1 - dark)) * _outlines(grey, 0.035)


def newsprint(grey: Grey, random: Random) -> Grey:
    """Round dots on a slanted screen, which join into a chequer and then leave white dots."""
    along, across = _turned(45)
    pitch = 4 * np.sqrt(2)
    screen = np.cos(along * (2 * np.pi / pitch)) + np.cos(across * (2 * np.pi / pitch) + 0.4)
    return np.asarray(0.5 + 3.5 * (_crisp(grey, 0.8) * 1.26 - 0.13 - (0.5 + screen / 4))).clip(0, 1)


STYLES: dict[str, Callable[[Grey, Random], Grey]] = {
    "engraving": engraving,
    "cross-hatch": cross_hatch,
    "stipple": stipple,
    "woodcut": woodcut,
    "newsprint": newsprint,
}


def draw_pair(name: str) -> tuple[Image.Image, Image.Image]:
    before = scene()
    after = STYLES[name](before, np.random.default_rng(2))
    return to_image(before.astype(np.float32)), to_image(after.astype(np.float32))


def _noise(blur: float, random: Random) -> Grey:
    noise = gaussian_filter(random.standard_normal((SIDE, SIDE)), blur)
    return np.asarray(noise / noise.std())


def _turned(degrees: float) -> tuple[Grey, Grey]:
    """Each pixel's position along and across a direction."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return _X * cosine + _Y * sine, _Y * cosine - _X * sine


def _crisp(grey: Grey, amount: float) -> Grey:
    """Sharpened, as a hand exaggerates the contrast at an edge."""
    return np.asarray(grey + amount * (grey - gaussian_filter(grey, 1.5))).clip(0, 1)


def _stripes(position: Grey, pitch: float, share: Grey) -> Grey:
    """Smooth-edged black lines that cover `share` of the paper."""
    away = abs((position / pitch + 0.5) % 1 - 0.5) * pitch
    half = share.clip(0, 1) * pitch / 2

    def overlap(gap: Grey) -> Grey:
        return np.asarray(np.minimum(gap + 0.5, half) - np.maximum(gap - 0.5, -half)).clip(0, 1)

    return np.asarray(1 - overlap(away) - overlap(pitch - away))


def _outlines(grey: Grey, threshold: float) -> Grey:
    """Black along the dark side of each strong edge."""
    hollow = gaussian_filter(grey, 1.6) - gaussian_filter(grey, 0.8)
    return np.asarray(2.5 - 2 * hollow / threshold).clip(0, 1)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, exists=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(STYLES)))
@click.option("--pairs", is_flag=True, help="Save the pairs, and learn nothing.")
def main(folder: Path, names: tuple[str, ...], pairs: bool) -> None:
    for name in names or STYLES:
        before, after = draw_pair(name)
        if pairs:
            before.save(folder / "before.png")
            after.save(folder / f"{name}.png")
        else:
            learn_style(before, after).save(folder / f"{name}{SUFFIX}")


if __name__ == "__main__":
    main()
