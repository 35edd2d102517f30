"""`einkpipe restore`."""

import click

from einkpipe.cli.options import override_options
from einkpipe.files import check_png_output, write_png
from einkpipe.pipeline import restore as api
from einkpipe.profiles.loading import profile_files


@click.command()
@click.argument("frame")
@click.option("-p", "--profile", help="The profile that made it. A frame PNG needs none.")
@click.option("-o", "--output", required=True, metavar="OUT.png", help="The picture to write.")
@click.option("--model", help="The model file that made it, if that was your own.")
@override_options("strength", "rotate")
def restore(
    frame: str, profile: str | None, output: str, model: str | None, overrides: dict[str, object]
) -> None:
    """Recover the colours from a frame that the texture method made."""
    inputs = [frame, model, *(profile_files(profile) if profile else [])]
    check_png_output(output, inputs)
    write_png(output, api.restore(frame, profile, model=model, overrides=overrides), inputs)
