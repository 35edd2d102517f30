"""The `einkpipe` command: a thin face over the public API."""

import sys
import warnings
from pkgutil import resolve_name
from typing import Any

import click

from einkpipe.errors import EinkpipeError

# Each command's place and summary. Only the command that runs is imported.
COMMANDS = {
    "render": ("render:render", "Turn pictures into frames for a display."),
    "compare": ("render:compare", "Make a contact sheet of all methods."),
    "restore": ("restore:restore", "Recover the colours from a frame."),
    "send": ("send:send", "Show a picture on a panel, over serial."),
    "clear": ("send:clear", "Blank a panel."),
    "test-card": ("send:test_card", "Show a card that reveals rotation, polarity and greys."),
    "emulate": ("emulate:emulate", "Stand in for a board and its panel."),
    "ports": ("bridge:ports", "List serial ports, without opening them."),
    "bridge": ("bridge:bridge", "Put the bridge firmware on a MicroPython board."),
    "cut": ("cut:cut", "Make a file for a laser or vinyl cutter."),
    "coupon": ("cut:coupon", "Make a test piece that measures a material."),
    "text": ("tiles:text", "Turn a picture into text, or play it in the terminal."),
    "mosaic": ("tiles:mosaic", "Make a full-colour mosaic."),
    "stylise": ("stylise:stylise", "Apply a style at full depth, in grey or in colour."),
    "profiles": ("profiles:profiles", "List, show, create and check profiles."),
    "train": ("train:train", "Train a model of your own."),
    "studio": ("studio:studio", "Do it all in the browser."),
}


class LazyGroup(click.Group):
    def __init__(self, *args: Any, table: dict[str, tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.table:
            return None
        command: click.Command = resolve_name(f"{__name__}.{self.table[cmd_name][0]}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in self.table.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: click.echo(f"Note: {message}", err=True)
                warnings.filterwarnings("ignore", module=r"PIL\.")  # about metadata that we drop
                return super().invoke(ctx)
        except EinkpipeError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(error.exit_code)
        except OSError as error:
            if error.filename is None:  # such as a closed pipe, which click handles
                raise
            click.echo(f"Error: {error.filename}: {error.strerror}.", err=True)
            sys.exit(EinkpipeError.exit_code)


@click.group(
    "einkpipe",
    cls=LazyGroup,
    table=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="einkpipe")
def main() -> None:
    """Put any picture on an e-paper panel or a laser or vinyl cutter."""
