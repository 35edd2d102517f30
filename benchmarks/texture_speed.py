"""Time `render` in process, beside epaper-dithering and the paper's architecture.

    python benchmarks/texture_speed.py PICTURE

The paper's network runs through the same `render` and ONNX Runtime, untrained: its weights do not
change its speed. Needs the train extra.
"""

import argparse
import os
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import epaper_dithering as peer
from PIL import Image
from texture_quality import heading, row

import einkpipe
from einkpipe.training.texture.export import export
from einkpipe.training.texture.hatch import HatchExit
from einkpipe.training.texture.objective import Autoencoder
from einkpipe.training.texture.recipe import load_recipe

SIZES = ((250, 122), (800, 480), (1872, 1404))
SCHEMES = {1: peer.ColorScheme.MONO, 4: peer.ColorScheme.GRAYSCALE_16}


def milliseconds(job: Callable[[], object], repeat: int) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeat)) * 1000


def paper_model(path: Path) -> Path:
    recipe = load_recipe("paper", {})
    export(Autoencoder(recipe), HatchExit(recipe.channels), "paper", path)
    return path


def main(source: Image.Image, paper: Path) -> None:
    heading(
        "Size", "Bits", "`texture`", "One thread", "epaper-dithering", "Its direct binary search"
    )
    for size in SIZES:
        picture = source.resize(size)
        for depth, scheme in SCHEMES.items():
            job = partial(einkpipe.render, picture, f"{depth}bpp")
            ours = milliseconds(job, 20)
            with mock.patch.dict(os.environ, EINKPIPE_THREADS="1"):
                alone = milliseconds(job, 10)
            plain = milliseconds(partial(peer.dither_image, picture, scheme), 10)
            search = milliseconds(partial(peer.dither_image, picture, scheme, dbs=True), 1)
            row(
                "x".join(map(str, size)),
                depth,
                f"{ours:.2f} ms",
                f"{alone:.2f} ms",
                f"{plain:.2f} ms ({plain / ours:.1f}x)",
                f"{search:.0f} ms ({search / ours:.0f}x)",
            )

    job = partial(einkpipe.render, source.resize((800, 480)), "1bpp")
    ours, theirs = milliseconds(job, 20), milliseconds(partial(job, model=paper), 2)
    print(f"\nThe paper's architecture, 800x480: {theirs / 1000:.1f} s, or {theirs / ours:.0f}x.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        photograph = Image.open(parser.parse_args().picture).convert("RGB")
        main(photograph, paper_model(Path(folder, "paper.einkmodel")))
