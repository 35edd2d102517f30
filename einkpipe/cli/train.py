"""`einkpipe train`."""

import click

from einkpipe.cli import LazyGroup

KINDS = {
    "texture": ("train_texture:texture", "Train the texture encoder on a folder of pictures."),
    "tiles": ("train_tiles:train_tiles", "Train a tree for a font or a folder of tiles."),
    "style": ("train_style:style", "Learn a style from a before-and-after pair."),
}


@click.group(cls=LazyGroup, table=KINDS)
def train() -> None:
    """Train a model of your own."""
