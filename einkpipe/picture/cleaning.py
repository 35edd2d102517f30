"""Making pages crisp."""

from PIL import Image

from einkpipe.frame import Palette


def clean_page(picture: Image.Image, palette: Palette) -> Image.Image:
    return picture
