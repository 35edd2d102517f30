"""`einkpipe ports` and `einkpipe bridge`."""

import click

from einkpipe.epaper.boards import BOARDS, SIGNALS, parse_pins
from einkpipe.pipeline import bridge as verbs

port_option = click.option("--port", required=True, metavar="PORT", help="The board's port.")


@click.command()
def ports() -> None:
    """List serial ports, likeliest first, without opening any."""
    found = verbs.ports()
    width = max((len(port.name) for port in found), default=0)
    for port in found:
        click.echo(f"{port.name:{width}}  {port.usb_id or '':9}  {port.description}")
    if not found:
        click.echo(
            "No serial ports. Plug the board in with a cable that carries data; a new Pico has "
            "no port until it has MicroPython. To try without a board, use --port emulator.",
            err=True,
        )


@click.group()
def bridge() -> None:
    """Put the bridge firmware on a MicroPython board, or take it off."""


@bridge.command()
@port_option
@click.option("--board", required=True, metavar="BOARD", help=f"{', '.join(BOARDS)}.")
@click.option(
    "--pins",
    multiple=True,
    metavar="NAME=GPIO,...",
    help=f"Wiring that differs from the board's: {', '.join(SIGNALS)}.",
)
def install(port: str, board: str, pins: tuple[str, ...]) -> None:
    """Copy the bridge to a board that has MicroPython. Its main.py is kept as a backup."""
    backup = verbs.install_bridge(port, board, parse_pins(",".join(pins)))
    if backup:
        click.echo(f"The board's own main.py is now {backup}, on the board.")
    click.echo(f"The bridge is running on {port}.")
    click.echo(f"Next: einkpipe test-card -p PROFILE --port {port}", err=True)


@bridge.command()
@port_option
def remove(port: str) -> None:
    """Take the bridge off a board, and put its own main.py back."""
    backup = verbs.remove_bridge(port)
    click.echo(f"The bridge is gone from {port}." + f" {backup} is main.py again." * bool(backup))
