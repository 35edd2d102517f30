"""`einkpipe studio`."""

import signal
import webbrowser
from threading import Thread

import click

from einkpipe.errors import needs_extra


@click.command()
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print where.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="NUMBER",
    help="The TCP port to listen on. By default, any free one.",
)
def studio(browser: bool, port: int) -> None:
    """Choose a look by eye, then send it or save it, on a page that only this computer can open."""
    with needs_extra("studio", "The studio"):
        from einkpipe.studio.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        click.echo("The studio is running at that address. Ctrl-C stops it.", err=True)
        if browser:  # some browsers do not return until they are closed
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(port, announce)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    click.echo("Stopping, once any work in hand is done. Ctrl-C again does not wait.", err=True)
