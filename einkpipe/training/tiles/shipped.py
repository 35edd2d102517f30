"""Rebuilds the shipped models.

    python -m einkpipe.training.tiles.shipped PICTURES FONT OUT [NAME...]

FONT is DejaVuSansMono-Bold.ttf, whose licence goes with the models.
"""

import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from einkpipe.methods.tiles.codebook import Codebook
from einkpipe.methods.tiles.fonts import font_codebook
from einkpipe.methods.tiles.model import TileModel, save_model
from einkpipe.modelfile import SUFFIX
from einkpipe.picture.folders import find_pictures
from einkpipe.training.tiles import designs
from einkpipe.training.tiles.training import Settings, train


def rebuild(pictures: Path, font: Path, out: Path, names: list[str]) -> None:
    models: dict[str, tuple[Callable[[], Codebook], Settings]] = {
        "ascii": (lambda: font_codebook(font), Settings(trees=3, examples=6_000_000)),
        "blocks": (designs.blocks, Settings(examples=3_000_000)),
        "braille": (designs.braille, Settings(examples=3_000_000)),
        "lettering": (lambda: designs.lettering(font), Settings(depth=14, examples=1_000_000)),
        "motifs": (designs.motifs, Settings(examples=2_000_000)),
        "shapes": (designs.shapes, Settings(trees=2, examples=6_000_000)),
    }
    for name in names or models:
        design, settings = models[name]
        model = train(TileModel(name, design()), find_pictures(pictures), settings)
        save_model(model, out / f"{name}{SUFFIX}", asdict(settings))


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
