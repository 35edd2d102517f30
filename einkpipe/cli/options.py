"""Options that several commands share."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import click
import yaml

from einkpipe.errors import InputError

Command = Callable[..., None]

profile_option = click.option(
    "-p", "--profile", required=True, help="A profile's name, or the path of a YAML file."
)

# Options that are short for `--set FIELD=VALUE`: what each takes, and its help.
FIELD_OPTIONS = {
    "method": ("NAME", "texture, dither, threshold, ascii, mosaic or style."),
    "model": ("MODEL", "The method's trained model: a shipped one's name, or a file."),
    "strength": ("0..2", "How strongly colour shows as texture: 0 is none, 2 is bold."),
    "seed": ("N", "Seeds the methods that draw at random."),
    "fit": ("contain|cover", "Show the whole picture, or crop it to fill the panel."),
    "rotate": ("0|90|180|270|auto", "Turn the picture clockwise; auto fills the panel best."),
    "dither.kernel": ("NAME", "For dither: floyd-steinberg, atkinson, stucki, bayer8 and others."),
    "clean": (None, "Make text, rules and white paper crisp. On by default."),
    "page": ("N", "Which page of a document, or frame of an animation, counting from 1."),
    "crop": ("L,T,R,B", "The part to keep, as fractions of the picture: 0.1,0,0.9,1."),
    "auto_contrast": (None, "Stretch the picture's tones to reach black and white."),
    "brightness": ("X", "Above 1 lightens the mid-tones, below 1 darkens them."),
    "contrast": ("X", "Above 1 pushes tones away from mid-grey."),
    "saturation": ("X", "0 is grey, above 1 is more vivid."),
    "sharpen": ("X", "0 is none, 1 doubles fine detail."),
}
PICTURE_FIELDS = (
    "page",
    "crop",
    "auto_contrast",
    "brightness",
    "contrast",
    "saturation",
    "sharpen",
)


def override_options(*fields: str) -> Callable[[Command], Command]:
    """Add `--set` and an option for each field; the command gets them all as `overrides`."""
    names = {field: field.rpartition(".")[2] for field in fields}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(*, settings: tuple[str, ...], **given: Any) -> None:
            overrides = dict(map(_setting, settings))
            for field, name in names.items():
                if (value := given.pop(name)) is not None:
                    is_text = isinstance(value, str) and field != "model"
                    overrides[field] = _value(value) if is_text else value
            command(overrides=overrides, **given)

        click.option(
            "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Override any field."
        )(gathered)
        for field, name in reversed(names.items()):
            takes, about = FIELD_OPTIONS[field]
            word = name.replace("_", "-")
            spelling = f"--{word}" if takes else f"--{word}/--no-{word}"
            click.option(spelling, name, default=None, metavar=takes, help=about)(gathered)
        return gathered

    return decorate


def _setting(setting: str) -> tuple[str, object]:
    key, equals, text = setting.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set takes KEY=VALUE, as in --set rotate=90, and got '{setting}'.")
    return key.strip(), _value(text)


def _value(text: str) -> object:
    """Numbers, lists and sections read as in a profile. All else is text, so `#f00` is a colour."""
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?|0x[\da-fA-F]+|true|false|\[.*\]|\{.*\}", text):
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            return yaml.safe_load(text)
    return text


# For every command that makes a frame, and for every one that makes a cut.
display_options = override_options(*FIELD_OPTIONS)
cutter_options = override_options("method", "model", "strength", "seed", *PICTURE_FIELDS)
