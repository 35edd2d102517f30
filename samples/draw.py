"""Draw the chart, dashboard, map, logo and painting in this folder: `python samples/draw.py`."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

HERE = Path(__file__).parent
SIZE = (800, 480)
# Much alike in brightness, so that a plain dither cannot tell them apart.
SOURCES = {
    "Solar": "#d9730d",
    "Wind": "#1f9bcf",
    "Hydro": "#2fb344",
    "Gas": "#e649a8",
    "Other": "#8a72f0",
}
SHARES = (31, 26, 18, 15, 10)


def write(
    page: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int = 16,
    colour: str = "black",
    anchor: str = "lm",
) -> None:
    ImageDraw.Draw(page).text(at, text, colour, ImageFont.load_default(size), anchor)


def legend(page: Image.Image, left: int, top: int, colours: dict[str, str]) -> None:
    for row, (name, colour) in enumerate(colours.items()):
        y = top + 34 * row
        ImageDraw.Draw(page).rectangle((left, y, left + 39, y + 25), colour, "black")
        write(page, (left + 48, y + 13), name)


def chart() -> Image.Image:
    page = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(page)
    write(page, (24, 32), "Where the power comes from", 28)
    write(page, (24, 62), "Made-up figures", 14, "#888")
    start = -90.0
    for colour, share in zip(SOURCES.values(), SHARES, strict=True):
        draw.pieslice((24, 110, 344, 430), start, start + share * 3.6, colour, "white", 2)
        start += share * 3.6
    legend(page, 670, 30, SOURCES)
    for step in range(5):
        y = 430 - 50 * step
        draw.line((410, y, 776, y), "#ccc" if step else "black")
        write(page, (402, y), str(10 * step), 14, anchor="rm")
    for column, (name, share) in enumerate(zip(SOURCES, SHARES, strict=True)):
        x = 422 + 71 * column
        draw.rectangle((x, 430 - 5 * share, x + 55, 429), SOURCES[name])
        write(page, (x + 28, 446), name, 14, anchor="mm")
    return page


def dashboard() -> Image.Image:
    page = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, 799, 51), "black")
    write(page, (16, 26), "Kitchen", 28, "white")
    write(page, (784, 26), "07:45", 28, "white", "rm")
    tiles = [("Inside", "21.5°"), ("Outside", "8.0°"), ("Humidity", "46%"), ("Solar", "1.8 kW")]
    for column, (label, value) in enumerate(tiles):
        x = 16 + 195 * column
        draw.rounded_rectangle((x, 66, x + 182, 156), 8, outline="#bbb")
        write(page, (x + 12, 86), label, 14, "#777")
        write(page, (x + 12, 124), value, 38)
    write(page, (16, 180), "Power, last 24 hours", 18)
    for step in range(5):
        y = 420 - 52 * step
        draw.line((40, y, 480, y), "#ddd" if step else "black")
        write(page, (32, y), str(step), 12, anchor="rm")
        write(page, (40 + 110 * step, 432), f"{6 * step:02}:00", 12, anchor="mm")
    for row, name in enumerate(list(SOURCES)[:3]):
        points = [
            (40 + x, 318 + 18 * row - (85 - 22 * row) * math.sin(x / (90 - 22 * row) + 2 * row))
            for x in range(0, 441, 4)
        ]
        draw.line(points, SOURCES[name], 6, "curve")
        draw.line((40 + 120 * row, 460, 84 + 120 * row, 460), SOURCES[name], 6)
        write(page, (92 + 120 * row, 460), name, 14)
    page.paste(Image.open(HERE / "coffee.jpg").resize((270, 180)), (514, 172))
    agenda = ["08:30  Bins out", "12:00  Lunch at the market", "18:15  Swimming"]
    for row, entry in enumerate(agenda):
        write(page, (514, 372 + 28 * row), entry, 14)
        draw.line((514, 386 + 28 * row, 783, 386 + 28 * row), "#ccc")
    write(page, (514, 460), "Updated 3 minutes ago", 12, "#aaa")
    return page


def island_map() -> Image.Image:
    grounds = {
        "Sea": "#7db8f0",
        "Beach": "#e6b450",
        "Fields": "#96cd50",
        "Forest": "#28aa78",
        "Heath": "#d778c8",
    }
    bumps = np.random.default_rng(7).normal(size=(7, 11)).astype(np.float32)
    y, x = np.mgrid[:480, :800]
    height = np.asarray(Image.fromarray(bumps).resize(SIZE, Image.Resampling.BICUBIC)) * 0.22
    height = height + 1.15 - np.hypot((x - 340) / 270, (y - 240) / 185)
    bands = np.digitize(height, [0, 0.2, 0.5, 0.85])
    page = Image.new("RGB", SIZE)
    for band, colour in enumerate(grounds.values()):
        page.paste(colour, mask=Image.fromarray(bands == band))
    borders = (
        np.diff(bands, axis=0, prepend=bands[:1]) | np.diff(bands, prepend=bands[:, :1])
    ) != 0
    page.paste("black", mask=Image.fromarray(borders))
    draw = ImageDraw.Draw(page)
    towns = {"Westhaven": (170, 270), "Highmoor": (340, 190), "Eastwick": (500, 290)}
    draw.line(list(towns.values()), "black", 7, "curve")
    draw.line(list(towns.values()), "white", 3, "curve")
    for name, (across, down) in towns.items():
        draw.circle((across, down), 7, "white", "black", 3)
        draw.rectangle((across - 46, down - 36, across + 46, down - 13), "white", "black")
        write(page, (across, down - 24), name, anchor="mm")
    draw.rectangle((660, 284, 788, 468), "white", "black")
    legend(page, 672, 295, grounds)
    return page


def logo() -> Image.Image:
    """Black on clear, with islands that a stencil must tie on."""
    ink = Image.new("L", (2400, 1600))
    draw = ImageDraw.Draw(ink)
    draw.circle((1200, 560), 460, outline=255, width=70)
    draw.polygon([(880, 760), (1110, 380), (1250, 610), (1340, 490), (1520, 760)], 255)
    draw.circle((1370, 340), 70, 255)
    font = ImageFont.load_default(420)
    draw.text((1200, 1290), "einkpipe", 255, font, "mm", stroke_width=12)
    page = Image.new("LA", (800, 534))
    page.putalpha(ink.reduce(3))
    return page.convert("RGBA")


def painting() -> Image.Image:
    """Hills under an evening sun, laid on in short strokes."""
    rng, (width, height) = np.random.default_rng(4), (1600, 1200)
    y, x = np.mgrid[:height, :width] / height
    radius = np.hypot(x - 0.9, y - 0.29)
    sky = ["#fffbe0", "#f7c948", "#f08a3c", "#d9679f", "#7f8fe8", "#3f9fd8", "#2a5fae"]
    layer = np.digitize(radius, [0.11, 0.18, 0.27, 0.39, 0.54, 0.76])
    slope = np.arctan2(y - 0.29, x - 0.9) + np.pi / 2
    hills = {"#43307a": (0.5, 4, 2.6), "#4fb54a": (0.63, 5, 0), "#e3b53a": (0.75, 4, 3.4)}
    hills["#c8402f"] = (0.88, 5, 0.6)
    for number, (level, waves, phase) in enumerate(hills.values(), len(sky)):
        below = y > level + 0.06 * np.sin(waves * x + phase)
        layer[below], slope[below] = number, 0.06 * waves * np.cos(waves * x + phase)[below]
    for at, foot, tall in ((0.22, 0.86, 0.66), (0.37, 0.8, 0.42)):
        up = ((foot - y) / tall).clip(0, 1)
        tree = abs(x - at - 0.008 * np.sin(30 * y)) < 0.17 * tall * up**0.35 * (1 - up)
        layer[tree], slope[tree] = len(sky) + len(hills), np.pi / 2
    colours = np.array([ImageColor.getrgb(each) for each in (*sky, *hills, "#10301f")])[layer]
    page = Image.fromarray(colours.astype(np.uint8))
    draw = ImageDraw.Draw(page)
    for across, down in rng.integers(0, (width, height), (16000, 2)):
        reach = 15 * np.array([np.cos(slope[down, across]), np.sin(slope[down, across])])
        paint = (colours[down, across] + rng.normal(0, 7) + rng.normal(0, 4, 3)).clip(0, 255)
        ends = np.add((across, down), [-reach, reach]).ravel().tolist()
        draw.line(ends, tuple(paint.astype(int)), 8)
    return page.reduce(2)


if __name__ == "__main__":
    for name, make in {
        "chart": chart,
        "dashboard": dashboard,
        "map": island_map,
        "logo": logo,
    }.items():
        make().save(HERE / f"{name}.png", optimize=True)
    painting().save(HERE / "painting.jpg", quality=90)
