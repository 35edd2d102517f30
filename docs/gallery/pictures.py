"""Draw the pictures of pictures.md and displays.md."""

import io
from pathlib import Path

from PIL import Image

from einkpipe import render
from einkpipe.preview import preview

DOCS = Path(__file__).parents[1]
SAMPLES = DOCS.parent / "samples"
GAP = 12


def save(name: str, cells: list[Image.Image]) -> None:
    width, height = cells[0].size
    sheet = Image.new("RGB", (len(cells) * (width + GAP) - GAP, height), "#888")
    for place, cell in enumerate(cells):
        sheet.paste(cell, (place * (width + GAP), 0))
    sheet.quantize(len(sheet.getcolors())).save(DOCS / "images" / name, optimize=True)


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    Image.open(SAMPLES / "dashboard.png").save(jpeg := io.BytesIO(), "JPEG", quality=85)
    frames = [render(jpeg.getvalue(), "trmnl", overrides={"clean": on}) for on in (False, True)]
    save("cleaning.png", [frame.image().crop((400, 56, 800, 480)) for frame in frames])
    square = {"width": 272, "height": 272}
    panels = ("waveshare-7in5b-v2", "waveshare-7in3-g", "waveshare-7in3-e")
    frames = [render(SAMPLES / "astronaut.jpg", panel, overrides=square) for panel in panels]
    save("colour-panels.png", [preview(frame) for frame in frames])
