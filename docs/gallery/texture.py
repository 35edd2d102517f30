"""Rebuild the pictures of the README and docs/methods.md: python docs/gallery/texture.py"""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw
from sheets import IMAGES, sample, sheet

import einkpipe
from einkpipe.methods import METHODS

Cell = tuple[str, Image.Image]
SIZE = WIDTH, HEIGHT = 288, 176


def from_ycc(luma: np.ndarray, hue: np.ndarray, chroma: float) -> Image.Image:
    planes = np.broadcast_arrays(luma, 128 + chroma * np.cos(hue), 128 + chroma * np.sin(hue))
    return Image.merge("YCbCr", [Image.fromarray(p.astype(np.uint8)) for p in planes]).convert(
        "RGB"
    )


def hard_cases() -> Iterator[Cell]:
    """Drawn after Figure 10 of the paper."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    sea = np.where((y > 90 + 4 * np.sin(x / 14))[..., None], (128, 164, 170), (150, 160, 196))
    yield "low contrast", Image.fromarray(sea.astype(np.uint8))

    stripes = Image.new("RGB", SIZE, (140, 100, 60))
    pen = ImageDraw.Draw(stripes)
    pen.ellipse((40, 28, 248, 148), (205, 110, 25))
    for left in range(70, 220, 28):
        pen.arc((left - 30, 40, left + 20, 136), -60, 60, (95, 60, 35), 6)
    yield "orange on brown", stripes

    rng, source = np.random.default_rng(0), np.asarray(sample("coffee.jpg", SIZE), int)
    dotted = Image.fromarray(source.astype(np.uint8))
    pen = ImageDraw.Draw(dotted)
    for across, down in rng.integers(0, SIZE, (9000, 2)):
        colour = (source[down, across] + rng.normal(0, 40, 3)).clip(0, 255)
        pen.circle((across, down), 2, tuple(colour.astype(int)))
    yield "pointillism", dotted

    numbers = Image.fromarray((x * 255 // WIDTH).astype(np.uint8)).convert("RGB")
    for place, grey in enumerate(range(0, 256, 51)):
        for left in (14, 114, 214):
            ImageDraw.Draw(numbers).text((left, place * 28), str(grey), (grey,) * 3, font_size=28)
    yield "numbers on a gradient", numbers

    hue = x / WIDTH * 2 * np.pi
    yield "a smooth ramp", from_ycc(170 - y * 90 / HEIGHT, hue, 55)
    yield "an abrupt ramp", from_ycc(170 - y // 44 * 30, x // 36 * np.pi / 4, 55)


def skin_tones() -> Image.Image:
    """One face, from darker to lighter, by a power curve."""
    face = sample("astronaut.jpg", (640, 640)).crop((190, 60, 382, 268))
    faces = [
        face.point(lambda v, g=g: 255 * (v / 255) ** g * min(1, 1.6 / g)) for g in (3, 2, 1, 0.7)
    ]
    return sheet([("", each) for each in faces] + [("", frame(each)) for each in faces], 4)


def frame(picture: Image.Image, profile: str = "1bpp", method: str = "texture") -> Image.Image:
    return einkpipe.render(picture, profile, method=method).image()


def colour_chart() -> Image.Image:
    """Six hues and a grey, all of one brightness."""
    y, x = np.mgrid[-450:450, -600:600]
    sixth = np.floor(np.arctan2(y, x) / np.pi * 3)
    chart = from_ycc(np.full(x.shape, 140), sixth * np.pi / 3 + 0.45, 66)
    pen = ImageDraw.Draw(chart)
    pen.circle((600, 450), 170, (140, 140, 140))
    return chart


def headline() -> Iterator[Cell]:
    size = (320, 240)
    for picture in (colour_chart(), sample("painting.jpg", (800, 600))):
        shown = picture.resize(size, Image.Resampling.LANCZOS)
        job = einkpipe.cut(picture, "laser-card", "250mm", method="texture")
        yield "original", shown
        yield "dithered", frame(shown, method="dither")
        yield "einkpipe, 1 bit", frame(shown)
        sheet_of_card = job.preview(960, mark_bridges=False)
        yield "einkpipe, cut from card", sheet_of_card.resize(size, Image.Resampling.LANCZOS)


def beside_others(picture: Image.Image) -> Iterator[Cell]:
    yield "original", picture
    yield "dithered", frame(picture, method="dither")
    yield "texture", frame(picture)
    yield "restored from the texture", einkpipe.restore(einkpipe.render(picture, "1bpp"))


def save(name: str, picture: Image.Image) -> None:
    picture.save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    save("headline.png", sheet(headline(), 4))
    cases = [
        (name if caption == "original" else caption, cell)
        for name, picture in hard_cases()
        for caption, cell in beside_others(picture)
    ]
    save("hard-cases.png", sheet(cases, 4))
    save("skin-tones.png", skin_tones())
    coffee = sample("coffee.jpg", (384, 256))
    save("methods.png", sheet([(name, frame(coffee, method=name)) for name in METHODS], 3, "L"))
    save("depths.png", sheet([(f"{d}bpp", frame(coffee, f"{d}bpp")) for d in (1, 2, 4)], 3, "L"))
