"""`einkpipe cut` and `einkpipe coupon`."""

import click

from einkpipe.cli.options import cutter_options, override_options, profile_option
from einkpipe.cutting.job import CutJob, engraving_path
from einkpipe.pipeline.coupon import coupon as make_coupon
from einkpipe.pipeline.cut import cut as make_cut

output_option = click.option(
    "-o", "--output", required=True, metavar="FILE", help="The cut file: .svg or .dxf."
)
machine_option = click.option(
    "--machine", metavar="NAME", help="A machine's profile: its bed, units and shape limit."
)
preview_option = click.option(
    "--preview",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Also draw the finished piece as a PNG, bridges in red. [default: OUTPUT-preview.png]",
)


@click.command()
@click.argument("picture")
@profile_option
@click.option(
    "--width",
    required=True,
    metavar="LENGTH",
    help="The piece's width with its border: 200mm, 8in.",
)
@output_option
@machine_option
@preview_option
@click.option("--border", metavar="LENGTH", help="The frame round the picture.")
@click.option(
    "--openings",
    type=click.Choice(["light", "dark"]),
    help="How openings look: light if backlit, dark over a dark backing or as a spray stencil.",
)
@click.option("--rotate", type=click.Choice([0, 90, 180, 270]), help="Turn the picture clockwise.")
@click.option("--mirror/--no-mirror", default=None, help="Flip left and right.")
@click.option(
    "--compensate-kerf/--no-compensate-kerf",
    default=None,
    help="Allow for the kerf here, or leave it to the cutter's software.",
)
@click.option("--tracer", type=click.Choice(["native", "potrace"]), help="What draws the curves.")
@cutter_options
def cut(
    picture: str,
    profile: str,
    width: str,
    output: str,
    machine: str | None,
    preview: str | None,
    overrides: dict[str, object],
    **fields: object,
) -> None:
    """Make a file for a laser or vinyl cutter, at its true size and safe to cut."""
    overrides |= {key: value for key, value in fields.items() if value is not None}
    preview = _preview_path(preview, output)
    job = make_cut(
        picture, profile, width, output, machine=machine, preview=preview, overrides=overrides
    )
    _report(job, output, preview)


@click.command()
@profile_option
@output_option
@machine_option
@preview_option
@override_options()
def coupon(
    profile: str,
    output: str,
    machine: str | None,
    preview: str | None,
    overrides: dict[str, object],
) -> None:
    """Make a test piece that measures a material's kerf, minimum web and minimum hole."""
    preview = _preview_path(preview, output)
    job = make_coupon(profile, output, machine=machine, preview=preview, overrides=overrides)
    _report(job, output, preview)


def _preview_path(preview: str | None, output: str) -> str | None:
    return f"{output.rpartition('.')[0]}-preview.png" if preview == "" else preview


def _report(job: CutJob, output: str, preview: str | None) -> None:
    files = [output, job.engraving and str(engraving_path(output)), preview]
    click.echo(f"{job.report}\n{'Wrote':<11} {', '.join(name for name in files if name)}")
