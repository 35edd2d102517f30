"""`einkpipe train texture`."""

import os
from typing import Any

import click
from tqdm import tqdm

from einkpipe.cli.options import override_options
from einkpipe.pipeline.train_texture import train_texture


@click.command()
@click.argument("pictures")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--recipe", default="default", help="default, quick, paper, or a YAML file.")
@click.option("--steps", type=int, help="Steps for the encoder and decoder.")
@click.option("--resume", is_flag=True, help="Go on from MODEL.checkpoint.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="By default, CUDA if present.")
@override_options("seed")
def texture(
    pictures: str, output: str, steps: int | None, overrides: dict[str, object], **options: Any
) -> None:
    """Train the texture encoder on a folder of pictures. --set changes a field of the recipe."""
    bars: list[tqdm[Any]] = []

    def show(done: int, total: int, loss: float) -> None:
        if not bars:
            bars.append(tqdm(desc="Training", initial=done, total=total, mininterval=2))
        bars[0].set_postfix_str(f"loss {loss:.5f}", refresh=False)
        bars[0].update(done - bars[0].n)

    try:
        train_texture(
            pictures, output, overrides={"steps": steps} | overrides, progress=show, **options
        )
    finally:
        for bar in bars:
            bar.close()
    if os.environ.get("RANK", "0") == "0":
        click.echo(output)
