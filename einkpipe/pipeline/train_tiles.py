"""Training trees for a font or a set of tiles."""

from dataclasses import asdict, replace
from pathlib import Path

from einkpipe.errors import InputError
from einkpipe.files import StrPath, check_output
from einkpipe.methods.tiles.folders import TILE_WIDTH
from einkpipe.methods.tiles.matching import Matcher
from einkpipe.methods.tiles.model import TileModel, model_files, open_model, save_model
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.tile_profile import tile_profile
from einkpipe.training.tiles.training import Progress, Settings, train


def train_tiles(
    tiles: StrPath,
    pictures: StrPath,
    output: StrPath,
    *,
    characters: str | None = None,
    size: int = TILE_WIDTH,
    exponents: tuple[float, float, float] | None = None,
    blocks: int | None = None,
    depth: int = Settings.depth,
    trees: int = Settings.trees,
    examples: int = Settings.examples,
    candidates: int = Settings.candidates,
    seed: int = Settings.seed,
    progress: Progress | None = None,
) -> TileModel:
    """Teach trees to choose among `tiles` for cells like those of the folder `pictures`.

    `tiles` is a monospace font, a folder of pictures (stored `size` pixels wide), or a model whose
    tiles are to be used again. The model is written to `output`.
    """
    settings = Settings(depth, trees, examples, candidates, seed)
    if not 8 <= size <= 256:
        raise InputError(f"size must be from 8 to 256 pixels, and is {size}.")
    measure = {"tiles.exponents": exponents, "tiles.blocks": blocks}
    options = tile_profile("mosaic", None, None, measure).tiles
    paths = find_pictures(Path(pictures))
    check_output(output, [*paths, *model_files(tiles)])
    teacher = Matcher(open_model(tiles, characters, size), options)
    untrained = replace(teacher.model, codebook=teacher.codebook, exponents=teacher.exponents)
    model = train(untrained, paths, settings, progress)
    save_model(model, output, asdict(settings))
    return model
