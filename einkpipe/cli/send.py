"""`einkpipe send`, `clear` and `test-card`."""

import logging
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from einkpipe.cli.options import Command, display_options, override_options, profile_option
from einkpipe.epaper.delivery import panel_of
from einkpipe.epaper.link import TRACE
from einkpipe.errors import EinkpipeError, InputError
from einkpipe.files import check_output
from einkpipe.pipeline import follow
from einkpipe.pipeline import send as verbs
from einkpipe.pipeline.render import load_display, render
from einkpipe.pipeline.send import Progress, SendOptions, Sent
from einkpipe.profiles.loading import profile_files
from einkpipe.profiles.panel import seconds

Outcomes = Sent | Iterable[Sent | EinkpipeError]


@dataclass(frozen=True)
class Destination:
    ports: tuple[str, ...]
    options: SendOptions
    show_bars: bool

    def serve(self, verb: Callable[..., Outcomes]) -> None:
        """Call a verb for each port, print what comes of it, and exit as the worst of it says."""
        reporter = Reporter(self.ports, self.show_bars)
        codes = [0]

        def job(port: str, progress: verbs.OnProgress) -> None:
            options = self.options if port == verbs.EMULATOR else replace(self.options, screen=None)
            try:
                outcomes = verb(port=port, options=options, progress=progress)
                for outcome in [outcomes] if isinstance(outcomes, Sent) else outcomes:
                    codes.append(reporter.outcome(port, outcome))
            except EinkpipeError as error:
                codes.append(reporter.outcome(port, error))
            finally:
                reporter.close_bar(port)

        verbs.on_each_port(self.ports, job, reporter.progress)
        sys.exit(max(codes))


class Reporter:
    def __init__(self, ports: tuple[str, ...], show_bars: bool) -> None:
        self.ports, self.show_bars = ports, show_bars
        self.bars: dict[str, Any] = {}

    def progress(self, news: Progress) -> None:
        if news.stage == "waiting":
            if news.port not in self.bars:
                self.bars[news.port] = None
                click.echo(f"{news.port}: waiting {news.total} s, to spare the panel.", err=True)
        elif news.stage == "connecting":
            self.close_bar(news.port)
        elif news.stage != "idle" and self.show_bars:
            if self.bars.get(news.port) is None:
                from tqdm import tqdm

                row = self.ports.index(news.port)
                self.bars[news.port] = tqdm(
                    total=news.total or 1, unit="B", unit_scale=True, leave=False, position=row
                )
            bar = self.bars[news.port]
            is_refreshing = news.stage == "refreshing"
            bar.update(news.done - bar.n)
            bar.set_description(f"{news.port}: {news.stage}", refresh=is_refreshing)

    def close_bar(self, port: str) -> None:
        if (bar := self.bars.pop(port, None)) is not None:
            bar.close()

    def outcome(self, port: str, outcome: Sent | EinkpipeError) -> int:
        self.close_bar(port)
        if isinstance(outcome, EinkpipeError):
            click.echo(f"Error: {f'{port}: ' * (len(self.ports) > 1)}{outcome}", err=True)
            return outcome.exit_code
        texts = {
            "unchanged": "unchanged, so not refreshed",
            "superseded": "not shown: a newer picture came while this one waited",
        }
        done = f"{outcome.refresh} refresh, {outcome.bytes_sent:,} bytes, {outcome.seconds:.1f} s"
        click.echo(f"{port}: {texts.get(outcome.refresh, done)}")
        return 0


def destination_options(command: Command) -> Command:
    """Add the options that say where and how to send; the command gets them as `destination`."""

    @click.option(
        "--port",
        "ports",
        required=True,
        multiple=True,
        metavar="PORT",
        help="A serial port, or `emulator`. Repeat it to serve several panels at once.",
    )
    @click.option("--screen", metavar="OUT.png", help="With --port emulator, its screen.")
    @click.option(
        "--unattended/--attended",
        default=None,
        help="Keep to the panel's minimum interval and skip an unchanged frame. "
        "The default is unattended when there is no terminal.",
    )
    @click.option("--baud", type=int, help="The fastest rate to try; 115200 never changes it.")
    @click.option("--trace", is_flag=True, help="Print the traffic.")
    @wraps(command)
    def gathered(
        ports: tuple[str, ...],
        screen: str | None,
        unattended: bool | None,
        baud: int | None,
        trace: bool,
        full: bool = False,
        **given: Any,
    ) -> None:
        if screen and verbs.EMULATOR not in ports:
            raise InputError("--screen goes with --port emulator: a real panel has its own.")
        handler = logging.StreamHandler()
        TRACE.setLevel(logging.DEBUG if trace else logging.NOTSET)
        TRACE.addHandler(handler)
        options = SendOptions(full, unattended, baud, screen)
        show_bars = sys.stderr.isatty() and not trace
        try:
            command(destination=Destination(ports, options, show_bars), **given)
        finally:
            TRACE.removeHandler(handler)

    return gathered


@click.command()
@click.argument("image")
@profile_option
@destination_options
@click.option("--full", is_flag=True, help="Refresh the whole panel, however little changed.")
@click.option("--watch", is_flag=True, help="Stay, and show IMAGE again whenever it changes.")
@click.option(
    "--every", metavar="TIME", help="For a folder: how long each picture stays, as 10min."
)
@click.option("--once", is_flag=True, help="For a folder: stop after its last picture.")
@display_options
def send(
    image: str,
    profile: str,
    destination: Destination,
    watch: bool,
    every: str | None,
    once: bool,
    overrides: Mapping[str, object],
) -> None:
    """Show IMAGE on a panel, over serial. A folder is shown as a slideshow."""
    if Path(image).is_dir():
        try:
            dwell = None if every is None else seconds(every)
        except ValueError as error:
            raise InputError(f"--every: {error}") from error
        show = partial(follow.slideshow, every=dwell, once=once)
        destination.serve(partial(show, image, profile, overrides=overrides))
    elif every or once:
        raise InputError(f"--every and --once are for a slideshow, and {image} is not a folder.")
    elif watch:
        destination.serve(partial(follow.watch, image, profile, overrides=overrides))
    else:
        display = load_display(profile, overrides=overrides)
        panel_of(display)
        if screen := destination.options.screen:
            check_output(screen, [image, *profile_files(profile)])
        destination.serve(partial(verbs.send, render(image, display), display))


@click.command()
@profile_option
@destination_options
@override_options()
def clear(profile: str, destination: Destination, overrides: Mapping[str, object]) -> None:
    """Make a panel white, as it should be for storage."""
    destination.serve(partial(verbs.clear, profile, overrides=overrides))


@click.command("test-card")
@profile_option
@destination_options
@override_options("rotate")
def test_card(profile: str, destination: Destination, overrides: Mapping[str, object]) -> None:
    """Show a card that reveals rotation, mirroring, polarity and greys."""
    destination.serve(partial(verbs.send_test_card, profile, overrides=overrides))
