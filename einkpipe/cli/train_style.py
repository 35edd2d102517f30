"""`einkpipe train style`."""

from functools import partial

import click

from einkpipe.pipeline.train_style import train_style


@click.command()
@click.argument("before")
@click.argument("after")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--seed", default=0, help="The same seed gives the same model.")
def style(before: str, after: str, output: str, seed: int) -> None:
    """Learn a style from a before-and-after pair.

    BEFORE is a picture with tones from black to white, and AFTER is the same view in the style.
    Use the result with --method style --model MODEL. It holds a grey copy of the pair.
    """
    learned = train_style(before, after, output, seed=seed, progress=partial(click.echo, err=True))
    click.echo(f"{output}: {learned.case}")
