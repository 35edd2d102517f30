"""`einkpipe stylise`."""

import click

from einkpipe.cli.options import PICTURE_FIELDS, override_options
from einkpipe.files import check_png_output, write_png
from einkpipe.pipeline import stylise as api
from einkpipe.profiles.loading import profile_files


@click.command()
@click.argument("image")
@click.option("-p", "--profile", help="A profile to take the model and the `style` settings from.")
@click.option("-o", "--output", required=True, metavar="OUT.png", help="The picture to write.")
@click.option("--colour", "--color", is_flag=True, help="Keep the picture's colours.")
@override_options("model", "seed", *PICTURE_FIELDS)
def stylise(
    image: str, profile: str | None, output: str, colour: bool, overrides: dict[str, object]
) -> None:
    """Apply a style at full depth, in grey or in colour.

    IMAGE is a file, or - for stdin. --model takes engraving, cross-hatch, stipple, woodcut,
    newsprint or a file from `einkpipe train style`.
    """
    settings = api.style_profile(profile, None, overrides)
    inputs = [image, settings.model, *profile_files(profile or api.NO_DEVICE)]
    check_png_output(output, inputs)
    write_png(output, api.stylise(image, settings, colour=colour), inputs)
