"""What the gallery scripts share."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

SAMPLES = Path(__file__).parents[2] / "samples"
IMAGES = Path(__file__).parents[1] / "images"
_GAP, _CAPTION = 8, 22


def sample(name: str, size: tuple[int, int]) -> Image.Image:
    """Cropped to `size`, keeping the top, where the faces are."""
    return ImageOps.fit(Image.open(SAMPLES / name).convert("RGB"), size, centering=(0.5, 0.1))


def sheet(cells: Iterable[tuple[str, Image.Image]], columns: int, mode: str = "RGB") -> Image.Image:
    """Captioned pictures in a grid, dot for dot."""
    cells = list(cells)
    width = max(picture.width for _, picture in cells) + _GAP
    height = max(picture.height for _, picture in cells) + _CAPTION + _GAP
    page = Image.new(mode, (columns * width - _GAP, -(-len(cells) // columns) * height), "white")
    for number, (caption, picture) in enumerate(cells):
        left, top = number % columns * width, number // columns * height
        ImageDraw.Draw(page).text((left, top + 2), caption, "black", font_size=15)
        page.paste(picture, (left, top + _CAPTION))
    return page
