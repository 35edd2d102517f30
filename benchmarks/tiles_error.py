"""Figure 5 of Markuš et al.: how near trees come to the exact measure. It takes some minutes.

    python benchmarks/tiles_error.py TRAINING SCORING [--plot OUT.png] [--tiles FOLDER]

Depth 16 is the shipped tree; the other depths are trained here, on as many examples. A cell's
error is (1 - score) / 2, by SSIM for glyphs and by spatial colour similarity for colour tiles.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from einkpipe.methods.tiles.codebook import cells_of
from einkpipe.methods.tiles.matching import Matcher
from einkpipe.methods.tiles.model import open_model
from einkpipe.picture.folders import find_pictures
from einkpipe.profiles.tiles import TileOptions
from einkpipe.training.tiles.training import Settings, train

COLOURS = {
    "mean": "#777777",
    "depth 8": "#e69f00",
    "depth 12": "#009e73",
    "depth 16": "#d5005e",
    "depth 20": "#0072b2",
    "forest": "#56b4e9",
    "exact": "#000000",
}
PANEL = (520, 380)
MARGIN = 48


def errors(model, kind, pictures):
    """Every cell's error, with each picture at its own size and tiles 6 or 8 pixels wide."""
    matcher, judge = Matcher(model, TileOptions(matcher=kind)), Matcher(model, TileOptions())
    book, scores = model.codebook, []
    width, height = book.size_at(8 if book.coloured else 6)
    for picture in pictures:
        picture = picture.convert("RGB" if book.coloured else "L")
        plane = np.asarray(
            matcher.sample(picture, picture.width // width, picture.height // height)
        )
        labels = matcher.choose(plane).reshape(-1, 1)
        scores.append(judge.measure.scores(cells_of(plane, book.cell), labels))
    return (1 - np.concatenate(scores).ravel()) / 2


def curves_for(name, depths, training, pictures):
    model = open_model(name)
    curves = {"mean": errors(model, "mean", pictures)}
    for depth in depths:
        if depth == 16 and model.trees:
            trained = model
        else:
            trained = train(replace(model, trees=()), training, Settings(depth, examples=6_000_000))
        curves[f"depth {depth}"] = errors(trained, "tree", pictures)
    if len(model.trees) > 1:
        curves["forest"] = errors(model, "forest", pictures)
    return curves | {"exact": errors(model, "exact", pictures)}


def plot(title, curves):
    """The share of cells whose error is at most x."""
    panel = Image.new("RGB", (2 * PANEL[0], 2 * PANEL[1]), "white")
    pen, font = ImageDraw.Draw(panel), ImageFont.load_default(24)
    left, top, right, bottom = 2 * MARGIN, 2 * 30, panel.width - 50, panel.height - 2 * MARGIN
    limit = float(f"{np.percentile(curves['mean'], 96):.1g}")
    for share in np.linspace(0, 1, 6):
        x, y = left + share * (right - left), bottom - share * (bottom - top)
        pen.line((left, y, right, y), "#dddddd")
        pen.line((x, top, x, bottom), "#dddddd")
        pen.text((left - 8, y), f"{share:.0%}", "black", font, anchor="rm")
        pen.text((x, bottom + 8), f"{share * limit:.3g}", "black", font, anchor="mt")
    pen.text((left, 18), f"{title}: cells with at most this error", "black", font)
    pen.text(((left + right) / 2, bottom + 46), "(1 - score) / 2", "black", font, anchor="mt")
    steps = np.linspace(0, 1, 300)
    for row, (name, values) in enumerate(curves.items()):
        shares = np.searchsorted(np.sort(values), steps * limit, "right") / len(values)
        points = np.column_stack([left + steps * (right - left), bottom - shares * (bottom - top)])
        pen.line(points.ravel().tolist(), COLOURS[name], 3)
        pen.text((right - 150, bottom - 42 - 30 * row), name, COLOURS[name], font)
    return panel.reduce(2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path)
    parser.add_argument("scoring", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--tiles", help="also score this folder of tiles, at depth 16")
    parser.add_argument("--depths", type=int, nargs="+", default=[8, 12, 16, 20])
    arguments = parser.parse_args()
    training = find_pictures(arguments.training)
    pictures = [Image.open(path) for path in find_pictures(arguments.scoring)]
    cases = {"ascii": arguments.depths, "shapes": arguments.depths}
    cases |= {arguments.tiles: [16]} if arguments.tiles else {}

    print("| Tiles | Matcher | Mean error | Gap closed |\n|---|---|---|---|")
    figure = Image.new("RGB", (2 * PANEL[0], PANEL[1]))
    for index, (name, depths) in enumerate(cases.items()):
        curves = curves_for(name, depths, training, pictures)
        worst, best = curves["mean"].mean(), curves["exact"].mean()
        for kind, values in curves.items():
            closed = (worst - values.mean()) / (worst - best)
            print(f"| {name} | {kind} | {values.mean():.5f} | {closed:.1%} |", flush=True)
        if arguments.plot:
            figure.paste(plot(name, curves), (index * PANEL[0], 0))
    if arguments.plot:
        figure.quantize(128).save(arguments.plot, optimize=True)


if __name__ == "__main__":
    main()
