"""`einkpipe text` and `einkpipe mosaic`."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from einkpipe.cli.options import PICTURE_FIELDS, Command, override_options
from einkpipe.errors import InputError
from einkpipe.files import check_output, write_atomic
from einkpipe.methods.tiles.model import model_files
from einkpipe.methods.tiles.textart import Paper, check_suffix
from einkpipe.picture.loading import STDIN, read_stream
from einkpipe.pipeline import mosaic as mosaic_api
from einkpipe.pipeline import play as live
from einkpipe.pipeline import text as text_api
from einkpipe.pipeline.tile_profile import NO_DEVICE, tile_profile
from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.loading import profile_files

_MOSAIC_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_MAX_JPEG_SIDE = 65500
_COUNT = click.IntRange(min=1)


def _shared_options(command: Command) -> Command:
    matchers = click.Choice(["tree", "forest", "exact", "mean"])
    options: list[Callable[[Command], Command]] = [
        click.argument("image"),
        click.option("-p", "--profile", help="Take the model and settings from this profile."),
        click.option("--columns", type=_COUNT, help="How many across."),
        click.option("--matcher", type=matchers, help="How to choose tiles. By default, tree."),
        click.option("--vary", is_flag=True, default=None, help="Make neighbours differ."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@_shared_options
@click.option("--rows", type=_COUNT, help="How many down, at most.")
@click.option("-o", "--output", help="A .txt, .ans or .html file. By default, the terminal.")
@click.option("--characters", help="Use only these.")
@click.option(
    "--paper",
    type=click.Choice(["dark", "light"]),
    help="What the text will be seen on. By default light for .txt, and otherwise dark.",
)
@click.option(
    "--colour",
    "--color",
    type=click.Choice(["true", "256", "none"]),
    help="24-bit, xterm's 256 or none. By default, what the terminal or the file can show.",
)
@click.option("--play/--still", default=None, help="By default, animations play on a terminal.")
@click.option("--loops", type=_COUNT, help="Times to play. By default, until Ctrl-C.")
@click.option("--raw", metavar="WxH", help="IMAGE is raw rgb24 video of this size.")
@click.option("--fps", type=click.FloatRange(0.01, 1000), help="Frames a second.")
@click.option("--shimmer", is_flag=True, help="Play with small random shifts, for finer detail.")
@override_options("model", "seed", *PICTURE_FIELDS)
def text(
    image: str,
    profile: str | None,
    output: str | None,
    colour: live.Colours | None,
    paper: Paper | None,
    play: bool | None,
    loops: int | None,
    raw: str | None,
    fps: float | None,
    shimmer: bool,
    columns: int | None,
    rows: int | None,
    overrides: dict[str, object],
    **tiles: object,
) -> None:
    """Turn a picture into text, or play it in the terminal.

    IMAGE is a file, or - for stdin. --model takes ascii, blocks, braille, a trained model or a
    monospace font.
    """
    suffix = Path(output).suffix.lower() if output else None
    paper = paper or ("light" if suffix == ".txt" else "dark")
    colour = "none" if suffix == ".txt" else colour or ("true" if output else _terminal_colours())
    settings = tile_profile("ascii", profile, None, _with_tiles(overrides, tiles))
    look: dict[str, Any] = {"columns": columns, "rows": rows, "paper": paper}
    if raw or shimmer or loops:
        play = True
    if output:
        if play:
            raise InputError("Only a terminal can play a picture. Leave out -o.")
        check_suffix(suffix or output)
        inputs = _inputs(image, profile, settings)
        check_output(output, inputs)
        art = text_api.text(image, settings, colour=colour != "none", **look)
        document = art.ansi("256").encode() if (suffix, colour) == (".ans", "256") else None
        write_atomic(output, document or art.encode(suffix or ""), inputs)
        return

    on_terminal = sys.stdout.isatty()
    picture: str | bytes = image
    if image == STDIN and not raw:
        picture = read_stream(sys.stdin.buffer)
    if play is None:
        play = on_terminal and "page" not in overrides and live.is_animated(picture)
    if play:
        loops = loops or (None if on_terminal else 1)
        frames = _raw(image, raw) if raw else live.file_frames(picture, loops, settings.paper)
        timed = ((frame, 1 / fps if fps else seconds) for frame, seconds in frames)
        with suppress(KeyboardInterrupt):
            live.play(timed, settings, colours=colour, shimmer=shimmer, **look)
        return
    if on_terminal and not (columns or rows):
        look["columns"], look["rows"] = live.terminal_grid()
    art = text_api.text(picture, settings, colour=colour != "none", **look)
    click.echo(art.ansi("256" if colour == "256" else "true").encode(), nl=False)


@click.command()
@_shared_options
@click.option("-o", "--output", required=True, help="A .png or .jpg file.")
@click.option("--size", type=int, help="A tile's width in pixels. By default, 24.")
@click.option("--tint", type=float, help="0 to 1: shift each tile towards its cell's colour.")
@override_options("model", *PICTURE_FIELDS)
def mosaic(
    image: str,
    profile: str | None,
    output: str,
    columns: int | None,
    overrides: dict[str, object],
    **tiles: object,
) -> None:
    """Make a full-colour mosaic.

    IMAGE is a file, or - for stdin. --model takes shapes, motifs, a trained model or a folder of
    your own pictures.
    """
    if not (kind := _MOSAIC_FORMATS.get(Path(output).suffix.lower())):
        raise InputError(f"Cannot write {output}: a mosaic is a .png or a .jpg file.")
    settings = tile_profile("mosaic", profile, None, _with_tiles(overrides, tiles))
    inputs = _inputs(image, profile, settings)
    check_output(output, inputs)
    picture, encoded = mosaic_api.mosaic(image, settings, columns=columns), io.BytesIO()
    if kind == "JPEG" and max(picture.size) > _MAX_JPEG_SIDE:
        raise InputError(f"A JPEG is at most {_MAX_JPEG_SIDE} pixels long. Write a .png file.")
    picture.save(encoded, kind, quality=92, compress_level=1)
    write_atomic(output, encoded.getvalue(), inputs)


def _with_tiles(overrides: dict[str, object], tiles: dict[str, object]) -> dict[str, object]:
    return overrides | {f"tiles.{key}": value for key, value in tiles.items() if value is not None}


def _inputs(image: str, profile: str | None, settings: PictureProfile) -> list[object]:
    return [image, *profile_files(profile or NO_DEVICE), *model_files(settings.model)]


def _terminal_colours() -> live.Colours:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return "none"
    return "true" if os.environ.get("COLORTERM") in ("truecolor", "24bit") else "256"


def _raw(image: str, raw: str) -> Iterator[live.Shot]:
    if not (size := re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", raw.strip())):
        raise InputError(f"--raw takes the frames' size, as in 640x360, and got '{raw}'.")
    try:
        with click.open_file(image, "rb") as stream:
            yield from live.raw_frames(stream, (int(size[1]), int(size[2])))
    except OSError as error:
        raise InputError(f"Cannot read {image}: {error.strerror}.") from error
