"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
import yaml

Command = Callable[..., None]

profile_option = click.option(
    "-p", "--profile", required=True, help="A profile's name, or the path of a YAML file."
)

# Options that are short for `--set FIELD=VALUE`, with their help.
FIELD_OPTIONS = {
    "method": "texture, dither, threshold, ascii, mosaic or style.",
    "model": "The method's trained model: a shipped one's name, or a file.",
    "strength": "How strongly colour shows as texture: 0 is none, 2 is bold.",
    "seed": "Seeds the methods that draw at random.",
    "fit": "contain shows the whole picture; cover crops it to fill the panel.",
    "rotate": "0, 90, 180 or 270 degrees clockwise, or auto.",
}


def override_options(*fields: str) -> Callable[[Command], Command]:
    """Add `--set` and an option for each field; the command gets them all as `overrides`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(*, settings: tuple[str, ...], **given: Any) -> None:
            texts = dict(setting.partition("=")[::2] for setting in settings)
            texts |= {name: text for name in fields if (text := given.pop(name)) is not None}
            command(overrides={key: yaml.safe_load(text) for key, text in texts.items()}, **given)

        click.option(
            "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Override a field."
        )(gathered)
        for name in reversed(fields):
            click.option(f"--{name}", help=FIELD_OPTIONS[name])(gathered)
        return gathered

    return decorate


# For every command that makes a frame, and for every one that makes a cut.
display_options = override_options("method", "model", "strength", "seed", "fit", "rotate")
cutter_options = override_options("method", "model", "strength", "seed")
