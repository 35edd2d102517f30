"""`einkpipe emulate`."""

from collections.abc import Mapping
from contextlib import suppress

import click

from einkpipe.cli.options import override_options, profile_option
from einkpipe.pipeline.emulate import emulate as serve


@click.command()
@profile_option
@click.option("--screen", required=True, metavar="OUT.png", help="Rewritten at each refresh.")
@click.option(
    "--real-time",
    is_flag=True,
    help="Refresh as slowly as glass does, and pass for a real panel.",
)
@override_options()
def emulate(profile: str, screen: str, real_time: bool, overrides: Mapping[str, object]) -> None:
    """Stand in for a board and its panel. Prints a port for `send`, then serves until stopped."""
    with suppress(KeyboardInterrupt):
        serve(profile, screen, click.echo, overrides=overrides, real_time=real_time)
