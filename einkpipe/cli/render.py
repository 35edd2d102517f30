"""`einkpipe render` and `einkpipe compare`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from einkpipe.cli.options import display_options, profile_option
from einkpipe.errors import InputError
from einkpipe.files import check_png_output, write_png

if TYPE_CHECKING:
    from einkpipe.pipeline.batch import Batch

preview_option = click.option(
    "--preview", is_flag=True, help="Write the panel's real look, in its own inks, as a PNG."
)


@click.command()
@click.argument("pictures", nargs=-1, required=True)
@profile_option
@click.option("-o", "--output", required=True, help="A file, a folder, or - for standard output.")
@display_options
@preview_option
@click.option(
    "--format", help="png, bmp, raw, c, h and others. By default, the output's extension, or png."
)
@click.option("-j", "--jobs", type=click.IntRange(1), help="How many pictures to render at once.")
def render(
    pictures: tuple[str, ...],
    profile: str,
    output: str,
    overrides: dict[str, object],
    preview: bool,
    format: str | None,
    jobs: int | None,
) -> None:
    """Turn pictures into frames for a display.

    PICTURES are files, folders, or - for standard input. With several, the output is a folder.
    """
    from einkpipe.framefile import FORMATS
    from einkpipe.pipeline.batch import Batch, render_bytes, render_file
    from einkpipe.pipeline.render import load_display

    if not output:
        raise InputError("The output's name is empty.")
    format = format and format.lower().removeprefix(".")
    is_many = len(pictures) > 1 or Path(pictures[0]).is_dir()
    is_folder = Path(output).is_dir() or output.endswith(("/", "\\"))
    if is_many and not is_folder and (output == "-" or Path(output).suffix[1:].lower() in FORMATS):
        raise InputError(f"With several pictures the output is a folder, and {output} is not one.")
    if output == "-":
        display = load_display(profile, overrides=overrides)
        data = render_bytes(pictures[0], display, format or "png", preview=preview)
        click.echo(data, nl=False)
    elif is_many or is_folder:
        batch = Batch(
            pictures,
            output,
            profile,
            overrides=overrides,
            format=format or "png",
            preview=preview,
            jobs=jobs,
        )
        _run(batch)
    else:
        render_file(
            pictures[0], output, profile, overrides=overrides, format=format, preview=preview
        )
        click.echo(click.format_filename(output))


def _run(batch: "Batch") -> None:
    failures = 0
    for number, (source, output, error) in enumerate(batch, 1):
        progress = f"[{number}/{len(batch)}] {click.format_filename(source)}"
        click.echo(f"{progress}: {error}" if error else progress, err=True)
        if error:
            failures += 1
        else:
            click.echo(click.format_filename(output))
    if failures:
        click.echo(f"Error: {failures} of {len(batch)} could not be rendered.", err=True)
        sys.exit(InputError.exit_code)


@click.command()
@click.argument("picture")
@profile_option
@click.option("-o", "--output", required=True, help="The contact sheet, a PNG.")
@display_options
@preview_option
def compare(
    picture: str, profile: str, output: str, overrides: dict[str, object], preview: bool
) -> None:
    """Make one contact sheet of PICTURE by every method."""
    from einkpipe.pipeline.compare import compare as make_sheet
    from einkpipe.profiles.loading import profile_files

    check_png_output(output, [picture, overrides.get("model"), *profile_files(profile)])
    write_png(output, make_sheet(picture, profile, overrides=overrides, preview=preview))
    click.echo(click.format_filename(output))
