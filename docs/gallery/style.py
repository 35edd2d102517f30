"""Rebuild the pictures of docs/styles.md: python docs/gallery/style.py"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from sheets import IMAGES, sample, sheet

from einkpipe import cut, render
from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import luminance, to_image
from einkpipe.pipeline.stylise import stylise
from einkpipe.pipeline.train_style import train_style
from einkpipe.preview import preview
from einkpipe.training.style.network import fit_network
from einkpipe.training.style.shipped import STYLES

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))
from benchmarks.style_filters import PLAIN, TEXTURED, filtered  # noqa: E402


def shipped() -> Image.Image:
    picture = sample("astronaut.jpg", (432, 432))
    cells = [(name, render(picture, "1bpp", method="style", model=name).image()) for name in STYLES]
    large = render(picture, "1bpp", method="style", model="stipple", overrides={"style.scale": 1.6})
    return sheet([*cells, ("stipple, style.scale=1.6", large.image())], 2, "1")


def devices() -> Image.Image:
    size, cells = (432, 288), []
    coffee = sample("coffee.jpg", size)
    cells.append(("stylise --colour", stylise(coffee, model="cross-hatch", colour=True)))
    bare = {"panel": "null", "width": size[0], "height": size[1]}
    frame = render(coffee, "waveshare-7in3-e", method="style", model="woodcut", overrides=bare)
    cells.append(("a six-ink panel, simulated", preview(frame, frame.profile).resize(size)))
    for name in ("engraving", "woodcut"):
        job = cut(
            sample("coffee.jpg", (600, 400)), "laser-card", "280mm", method="style", model=name
        )
        cells.append(
            (f"{name}, cut from card", ImageOps.pad(job.preview(864, mark_bridges=False), size))
        )
    return sheet(cells, 2, "RGB").quantize(128, dither=Image.Dither.NONE)


def imitations() -> tuple[Image.Image, Image.Image]:
    before = sample("astronaut.jpg", (512, 512)).convert("L")
    picture = sample("coffee.jpg", (280, 190)).convert("L")
    truths, learned, textured = [], [], []
    for effect in PLAIN + TEXTURED:
        after = Image.fromarray(filtered(effect, np.asarray(before), 0))
        with tempfile.TemporaryDirectory() as folder:
            train_style(before, after, Path(folder, "style"))
            made = "learned", stylise(picture, model=Path(folder, "style"))
        truth = f"true {effect.__name__}", Image.fromarray(filtered(effect, np.asarray(picture), 1))
        if effect in PLAIN:
            truths.append(truth)
            learned.append(made)
        else:
            network = fit_network(luminance(before), luminance(after), 0)
            alone = to_image(apply_network(network, luminance(picture)))
            textured += [truth, ("the network alone", alone), made]
    return sheet(truths + learned, 3, "L"), sheet(textured, 3, "L")


if __name__ == "__main__":
    shipped().save(IMAGES / "styles-shipped.png", optimize=True)
    devices().save(IMAGES / "styles-devices.png", optimize=True)
    plain, textures = imitations()
    plain.save(IMAGES / "styles-plain.jpg", quality=88)
    textures.save(IMAGES / "styles-textured.jpg", quality=88)
