"""Rebuild the pictures of docs/tiles.md."""

import numpy as np
from PIL import Image, ImageDraw
from sheets import IMAGES, SAMPLES, sample, sheet

import einkpipe
from einkpipe.methods.tiles.codebook import as_image, assemble
from einkpipe.methods.tiles.model import open_model
from einkpipe.pipeline.mosaic import mosaic
from einkpipe.pipeline.text import text
from einkpipe.preview import preview


def save(name, panels, columns, colours):
    page = sheet(panels.items(), columns)
    page = page.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    page.save(IMAGES / f"tiles-{name}.png", optimize=True)


def as_a_terminal_shows(art, model, width=6):
    book = open_model(model).codebook
    labels = np.vectorize(lambda code: book.characters.index(chr(code)))(art.codes)
    cover = as_image(assemble(book.resized(*book.size_at(width)), labels))
    ink, paper = ("white", "black") if art.paper == "dark" else ("black", "white")
    layers = [
        Image.new("RGB", cover.size, plain)
        if layer is None
        else Image.fromarray(layer).resize(cover.size, Image.Resampling.NEAREST)
        for layer, plain in ((art.colours, ink), (art.grounds, paper))
    ]
    return Image.composite(*layers, cover)


def displays():
    size = {"width": 480, "height": 336}
    picture, panels = sample("astronaut.jpg", (480, 336)), {}
    for title, profile, method, model in (
        ("ascii, 1 bit", "1bpp", "ascii", None),
        ("ascii with --model braille", "1bpp", "ascii", "braille"),
        ("ascii, Spectra 6", "waveshare-7in3-e", "ascii", None),
        ("mosaic, 1 bit", "1bpp", "mosaic", None),
        ("mosaic, 4 bits", "4bpp", "mosaic", None),
        ("mosaic, Spectra 6", "waveshare-7in3-e", "mosaic", None),
    ):
        display = einkpipe.load_profile(profile, size)
        frame = einkpipe.render(picture, display, method=method, model=model)
        panels[title] = preview(frame, display) if display.inks else frame.image()
    save("displays", panels, 3, 64)


def terminals():
    picture, panels = sample("coffee.jpg", (600, 400)), {}
    for model, colour in (("ascii", False), ("ascii", True), ("braille", False), ("blocks", True)):
        art = text(picture, paper="dark", model=model, colour=colour)
        panels[model + ", colour" * colour] = as_a_terminal_shows(art, model)
    save("terminal", panels, 2, 200)


def circles():
    disc = Image.new("L", (960, 960), 255)
    ImageDraw.Draw(disc).circle((480, 480), 415, 0)
    panels = {}
    for matcher in ("mean", "exact", "tree"):
        art = text(disc, columns=40, overrides={"tiles.matcher": matcher})
        panels[matcher] = as_a_terminal_shows(art, "ascii", 8)
    save("circle", panels, 3, 8)


def mosaics():
    drawn = mosaic(SAMPLES / "cat.jpg", columns=60, overrides={"tiles.size": 16})
    drawn.save(IMAGES / "tiles-mosaic.jpg", quality=85)


def cuts():
    picture, panels = sample("astronaut.jpg", (512, 336)), {}
    for method in ("mosaic", "ascii"):
        job = einkpipe.cut(picture, "laser-card", "300mm", method=method)
        panels[f"{method}, 300 mm of card"] = job.preview(720, mark_bridges=False)
    save("cuts", panels, 2, 16)


if __name__ == "__main__":
    for make in (displays, terminals, circles, mosaics, cuts):
        make()
