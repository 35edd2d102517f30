"""Keeping a panel up to date: with a file that changes, or with a folder's pictures in turn.

Both run unattended, and outlast bad pictures and pulled cables: such errors are yielded.
"""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from einkpipe.epaper.delivery import Progress, Sent, TooSoonError
from einkpipe.errors import DeviceError, EinkpipeError, InputError, ProfileError
from einkpipe.files import StrPath
from einkpipe.frame import Frame
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.render import load_display, render
from einkpipe.pipeline.send import TICK, OnProgress, SendOptions, Target
from einkpipe.profiles.loading import ProfileSource, profile_files

RETRY_SECONDS = 10.0
RECHECK_SECONDS = 3600.0  # so that an unchanged frame is still refreshed when it grows old


def watch(
    path: StrPath,
    profile: ProfileSource,
    port: str,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    options: SendOptions | None = None,
    progress: OnProgress | None = None,
) -> Iterator[Sent | EinkpipeError]:
    """Show a file now and whenever it changes. After a wait, the newest version shows."""
    display = load_display(profile, method, model, overrides)
    target = Target(display, port, _unattended(options), progress, [path, *profile_files(profile)])
    if (seen := _revision(path)) is None:
        raise InputError(f"Cannot watch {path}: there is no such file.")
    rendered = seen
    frame: Frame | None = render(path, display)
    due = not_before = 0.0
    while True:
        now = time.monotonic()
        is_steady, seen = seen == (revision := _revision(path)), revision
        if now >= not_before and is_steady:  # a file that is being written is left to settle
            try:
                if revision is not None and revision != rendered:
                    rendered, frame, due = revision, None, now
                    frame = render(path, display)
                if frame and now >= due:
                    sent = target.show_now(frame)
                    due = now + min(RECHECK_SECONDS, target.panel.max_interval)
                    yield sent
            except TooSoonError as too_soon:
                not_before = time.monotonic() + too_soon.seconds
                target.progress(Progress(port, "waiting", 0, math.ceil(too_soon.seconds)))
            except ProfileError:
                raise
            except EinkpipeError as error:
                if isinstance(error, DeviceError):
                    not_before = time.monotonic() + RETRY_SECONDS
                yield error
        _idle(target, TICK)


def slideshow(
    folder: StrPath,
    profile: ProfileSource,
    port: str,
    *,
    every: float | None = None,
    once: bool = False,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    options: SendOptions | None = None,
    progress: OnProgress | None = None,
) -> Iterator[Sent | EinkpipeError]:
    """Show a folder's pictures by name, each for `every` seconds or the panel's minimum interval.

    The folder is read anew for each round.
    """
    display = load_display(profile, method, model, overrides)
    pictures = find_pictures(Path(folder))
    inputs = [*pictures, *profile_files(profile)]
    target = Target(display, port, _unattended(options), progress, inputs)
    dwell = target.panel.min_interval if every is None else every
    due = 0.0
    while True:
        for picture in pictures:
            try:
                frame = render(picture, display)
                _idle(target, due - time.monotonic())
                sent = target.show(frame)
            except ProfileError:
                raise
            except EinkpipeError as error:
                if isinstance(error, DeviceError) and not once:
                    due = time.monotonic() + RETRY_SECONDS
                yield error
            else:
                due = time.monotonic() + dwell
                yield sent
        if once:
            return
        left = due - time.monotonic()  # none is left if no picture could be read
        _idle(target, left if left > 0 else min(dwell, RETRY_SECONDS) + TICK)
        try:
            pictures = find_pictures(Path(folder))
        except InputError as error:
            pictures = []
            yield error


def _unattended(options: SendOptions | None) -> SendOptions:
    return replace(options or SendOptions(), unattended=True)


def _revision(path: StrPath) -> tuple[int, ...] | None:
    try:
        status = Path(path).stat()
    except OSError:  # some programs delete a file before they write it again
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _idle(target: Target, seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        target.progress(Progress(target.port, "idle"))
        time.sleep(min(left, TICK))
