"""Moving pictures as text in a terminal."""

import io
import shutil
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import IO, Literal

import numpy as np
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods.tiles.grids import fit_grid
from einkpipe.methods.tiles.matching import glyph_matcher
from einkpipe.methods.tiles.text import to_text
from einkpipe.methods.tiles.textart import Paper
from einkpipe.picture.loading import STDIN, PictureSource, load_frames, read_stream
from einkpipe.pipeline.prepare import read_picture
from einkpipe.pipeline.tile_profile import tile_profile
from einkpipe.profiles.loading import ProfileSource

Shot = tuple[Image.Image, float]  # a frame, and the seconds for which it shows
Colours = Literal["true", "256", "none"]

MAX_RAW_SIDE = 8192
_MOVING = ("GIF", "PNG", "WEBP", "AVIF")
_DETAIL = (1024, 512)  # pixels; more than any terminal's grid samples
_SHIMMER_SECONDS = 1 / 20
_SHIMMER_CELLS = 0.35  # the greatest shift each way
_MAX_LAG_SECONDS = 0.5
_HOME, _CLEAR = "\x1b[H", "\x1b[2J"
_HIDE_CURSOR, _RESTORE = "\x1b[?25l", "\x1b[0m\x1b[?25h"


def play(
    frames: Iterable[Shot],
    profile: ProfileSource | None = None,
    *,
    columns: int | None = None,
    rows: int | None = None,
    paper: Paper = "dark",
    colours: Colours = "true",
    shimmer: bool = False,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    terminal: IO[bytes] | None = None,
) -> None:
    """Show frames in turn, skipping those that are late. By default they fill the terminal.

    With `shimmer`, each is redrawn with small random shifts, which the eye averages into more
    detail than one grid has.
    """
    settings = tile_profile("ascii", profile, model, overrides)
    matcher, random = glyph_matcher(settings), np.random.default_rng(settings.seed)
    settings = settings.model_copy(update={"page": 1})
    screen = terminal or sys.stdout.buffer
    shown, due = None, time.monotonic()
    try:
        for frame, seconds in _repeated(frames) if shimmer else frames:
            now = time.monotonic()
            due = (now if shown is None or now - due > _MAX_LAG_SECONDS else due) + seconds
            if seconds and now > due:
                continue
            limits = (columns, rows) if columns or rows else terminal_grid()
            grid = fit_grid(frame.size, matcher.codebook.aspect, *limits)
            shift = random.uniform(-_SHIMMER_CELLS, _SHIMMER_CELLS, 2) * shimmer
            # Stretching each frame's tones by itself would flicker.
            art = to_text(
                read_picture(frame, settings),
                matcher,
                grid,
                paper,
                colour=colours != "none",
                stretch=False,
                shift=(shift[0], shift[1]),
            )
            opening = _HOME if grid == shown else _HIDE_CURSOR + _CLEAR + _HOME
            shown = grid
            screen.write((opening + art.ansi("256" if colours == "256" else "true")).encode())
            screen.flush()
            time.sleep(max(due - time.monotonic(), 0))
    finally:
        if shown:
            screen.write(_RESTORE.encode())
            screen.flush()


def terminal_grid() -> tuple[int, int]:
    """Columns and rows, less one row for the prompt."""
    columns, lines = shutil.get_terminal_size()
    return columns, max(lines - 1, 1)


def file_frames(
    source: PictureSource, loops: int | None = 1, paper: str = "#ffffff"
) -> Iterator[Shot]:
    """An animation's frames, or a still picture's one, `loops` times over; None is for ever."""
    if isinstance(source, str) and source == STDIN:
        source = read_stream(sys.stdin.buffer)
    shots: list[Shot] = []
    for _ in islice(count(), loops):
        # A long animation would not fit in memory, so only a still picture is kept.
        again = shots if len(shots) == 1 else load_frames(source, needed=_DETAIL, paper=paper)
        shots = []
        for shot in again:
            shots = [*shots[:1], shot]
            yield shot


def is_animated(source: StrPath | bytes) -> bool:
    """Whether a file has several frames to play. A document's pages are not frames."""
    readable = isinstance(source, bytes) or Path(source).is_file()  # a pipe reads only once
    with suppress(OSError, ValueError, EOFError, Image.DecompressionBombError):
        if readable:
            file = io.BytesIO(source) if isinstance(source, bytes) else source
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(file, formats=_MOVING) as image,
            ):
                return bool(getattr(image, "is_animated", False))
    return False


def raw_frames(stream: IO[bytes], size: tuple[int, int]) -> Iterator[Shot]:
    """Frames of packed RGB, as `ffmpeg -f rawvideo -pix_fmt rgb24` writes them, to show at once."""
    if not 0 < min(size) <= max(size) <= MAX_RAW_SIDE:
        raise InputError(f"A raw frame's sides must be from 1 to {MAX_RAW_SIDE} pixels.")
    length, shown = size[0] * size[1] * 3, 0
    while len(data := stream.read(length)) == length:
        shown += 1
        yield Image.frombytes("RGB", size, data), 0.0
    if data or not shown:
        raise InputError(
            f"The video ended {len(data):,} bytes into frame {shown + 1}, which needs {length:,}. "
            f"Check that it is rgb24 at {size[0]}x{size[1]}."
        )


def _repeated(frames: Iterable[Shot]) -> Iterator[Shot]:
    for frame, seconds in frames:
        times = max(1, round(seconds / _SHIMMER_SECONDS))
        yield from [(frame, seconds / times)] * times
