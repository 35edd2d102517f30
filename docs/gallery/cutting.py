"""Rebuild the pictures of first-cut.md and cutting.md. Needs the potrace extra."""

import numpy as np
import potrace
import shapely
from PIL import Image, ImageDraw, ImageFont, ImageOps
from sheets import IMAGES, SAMPLES, sample, sheet

from einkpipe.cutting.curves import Curves
from einkpipe.cutting.potrace import curve_segments
from einkpipe.cutting.preview import BRIDGE, DARK, LIGHT
from einkpipe.cutting.rings import Rings
from einkpipe.pipeline.coupon import coupon
from einkpipe.pipeline.cut import cut

SIDE = 520
WIDTH_MM, BORDER_MM = 200, 5


def by_potrace(name: str, picture: Image.Image, dots_per_mm: int, dither: Image.Dither):
    """The same framed piece by potrace's defaults, with what falls out of it in red."""
    inside = (WIDTH_MM - 2 * BORDER_MM) * dots_per_mm
    grey = ImageOps.contain(picture.convert("L"), (inside, 10 * inside))
    dots = ImageOps.expand(grey.convert("1", dither=dither), BORDER_MM * dots_per_mm, fill=0)
    curves = potrace.Bitmap((~np.asarray(dots)).astype(np.uint8)).trace().curves
    loops = [curve_segments(curve) for curve in curves]
    controls, straight = (np.concatenate(part) for part in zip(*loops, strict=True))
    rings = Curves(controls, straight, np.array([len(loop) for loop, _ in loops])).flattened(0.02)

    scale = 3 * SIDE / dots.width
    outlines = Rings(rings.points * scale, rings.counts).linear_rings()
    areas = rings.areas()
    is_material = np.sign(areas) == np.sign(areas[0])
    image = Image.new("RGB", (3 * SIDE, round(dots.height * scale)), DARK)
    for index in np.argsort(-np.abs(areas))[1:]:
        points = shapely.get_coordinates(outlines[index]).ravel().tolist()
        ImageDraw.Draw(image).polygon(points, BRIDGE if is_material[index] else LIGHT)
    return f"{name} + potrace: {is_material.sum() - 1} loose pieces", image.reduce(3)


def comparison():
    for picture in (sample("cat.jpg", (451, 300)), sample("astronaut.jpg", (512, 340))):
        job = cut(picture, "laser-card", WIDTH_MM)
        loose = np.sum(job.piece.curves.flattened(0.02).areas() > 0) - 1
        yield f"einkpipe: {loose} loose pieces", job.preview(SIDE, mark_bridges=False)
        yield by_potrace("threshold", picture, 4, Image.Dither.NONE)
        yield by_potrace("dither", picture, 1, Image.Dither.FLOYDSTEINBERG)


def hues():
    card = Image.new("YCbCr", (600, 400))
    for step in range(6):
        chroma = 55 * np.exp(1j * np.pi * step / 3)
        left, top = step % 3 * 200, step // 3 * 200
        colour = 140, round(128 + chroma.real), round(128 + chroma.imag)
        card.paste(colour, (left, top, left + 200, top + 200))
    card = card.convert("RGB")
    yield "Six hues of one luma", ImageOps.contain(card, (SIDE, SIDE))
    yield "laser-card, 200 mm", cut(card, "laser-card", WIDTH_MM).preview(SIDE)


def kinds():
    lettering = Image.new("L", (900, 600), 255)
    ImageDraw.Draw(lettering).text(
        (450, 290), "ROAD\n8 & Bay", 0, ImageFont.load_default(230), "mm", align="center"
    )
    logo, coffee = SAMPLES / "logo.png", SAMPLES / "coffee.jpg"
    for caption, job in {
        "A logo in laser-card, bridges in red": cut(logo, "laser-card", 200),
        "A spray stencil in laser-mylar": cut(lettering, "laser-mylar", 200),
        "vinyl-heat-transfer, with its weeding border": cut(logo, "vinyl-heat-transfer", 200),
        "--openings dark": cut(coffee, "laser-card", 250, overrides={"openings": "dark"}),
        "--method dither": cut(coffee, "laser-card", 250, method="dither"),
        "The coupon": coupon("laser-plywood-3mm"),
    }.items():
        yield caption, job.preview(SIDE)


def save(name: str, image: Image.Image, colours: int = 16) -> None:
    image.quantize(colours, dither=Image.Dither.NONE).save(
        IMAGES / f"cut-{name}.png", optimize=True
    )


if __name__ == "__main__":
    save("cat", cut(SAMPLES / "cat.jpg", "laser-card", 280).preview(1000), 8)
    save("comparison", sheet(comparison(), 3))
    save("hues", sheet(hues(), 2), 48)
    save("kinds", sheet(kinds(), 3), 32)
