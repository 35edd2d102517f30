"""`einkpipe train tiles`."""

from typing import Any

import click
from tqdm import tqdm

from einkpipe.methods.tiles.folders import TILE_WIDTH
from einkpipe.pipeline import train_tiles as api
from einkpipe.training.tiles.training import Settings


@click.command("tiles", context_settings={"show_default": True})
@click.argument("tiles")
@click.argument("pictures")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--characters", help="Which of a font's characters. By default, printable ASCII.")
@click.option("--size", default=TILE_WIDTH, help="The width in pixels at which to store pictures.")
@click.option("--depth", default=Settings.depth, help="Tests from the root to a leaf.")
@click.option("--trees", default=Settings.trees, help="More than one makes a forest.")
@click.option("--examples", default=Settings.examples, help="Cells to learn each tree from.")
@click.option("--candidates", default=Settings.candidates, help="Samples that each node tries.")
@click.option("--exponents", type=float, nargs=3, help="SSIM's exponents. Else 10 0.1 0.1.")
@click.option("--blocks", type=int, help="Compare colour over this many blocks each way. Else 3.")
@click.option("--seed", default=Settings.seed, help="The same seed gives the same model.")
def train_tiles(tiles: str, pictures: str, output: str, **options: Any) -> None:
    """Train a tree for a font or a folder of tiles.

    TILES is a monospace font, a folder of tile pictures or an existing model. PICTURES is a
    folder of pictures like those that the model will be used on.
    """
    bars: dict[str, tqdm[Any]] = {}

    def show(work: str, done: int, total: int) -> None:
        if not done:
            bars[work] = tqdm(desc=work, total=total, mininterval=0.5)
        bars[work].update(done - bars[work].n)
        if done == total:
            bars[work].close()

    try:
        model = api.train_tiles(tiles, pictures, output, progress=show, **options)
    finally:
        for bar in bars.values():
            bar.close()
    click.echo(f"{output}: {len(model.codebook)} tiles, depth {model.trees[0].depth}")
