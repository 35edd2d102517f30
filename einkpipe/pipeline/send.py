"""Picture to panel."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from threading import Event, Thread

import numpy as np

from einkpipe.epaper.delivery import Delivery, Progress, Sent, TooSoonError, panel_of
from einkpipe.epaper.line import BASE_BAUD, Line, SerialLine
from einkpipe.epaper.memory import Memory, StoredMemory
from einkpipe.errors import EinkpipeError, InputError
from einkpipe.files import StrPath
from einkpipe.frame import Frame, nominal_palette
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.render import load_display, render
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, profile_files

__all__ = ["Progress", "SendOptions", "Sent", "clear", "on_each_port", "send", "send_test_card"]

EMULATOR = "emulator"
MAX_BAUD = 4_000_000
TICK = 0.25  # seconds between progress reports while nothing moves
STOP_GRACE = 3.0  # after this, a board that is still refreshing powers its panel down by itself

OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class SendOptions:
    full: bool = False
    """Refresh the whole panel, however little changed."""
    unattended: bool | None = None
    """Keep to the panel's minimum interval and skip an unchanged frame. None: if no terminal."""
    baud: int | None = None
    """The fastest rate to try. None is 460800, and 115200 never changes the rate."""
    screen: StrPath | None = None
    """With the port `emulator`, the file that shows its screen."""


def send(
    picture: PictureSource | Frame,
    profile: ProfileSource,
    port: str,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    options: SendOptions | None = None,
    progress: OnProgress | None = None,
) -> Sent:
    """Show a picture, or a ready frame, on the panel at `port`.

    An exception from `progress` stops the job. The panel is powered down however it ends.
    """
    display = load_display(profile, method, model, overrides)
    target = Target(display, port, options, progress, [picture, *profile_files(profile)])
    return target.show(picture if isinstance(picture, Frame) else render(picture, display))


def clear(
    profile: ProfileSource,
    port: str,
    *,
    overrides: Mapping[str, object] | None = None,
    options: SendOptions | None = None,
    progress: OnProgress | None = None,
) -> Sent:
    """Make the panel white with a full refresh, as it should be for storage."""
    display = load_display(profile, overrides=overrides)
    target = Target(display, port, options, progress, profile_files(profile), always_full=True)
    palette = nominal_palette(display)
    shape = (display.height or 0, display.width or 0)
    return target.show(Frame(np.full(shape, palette.index((255, 255, 255)), np.uint8), palette))


def send_test_card(
    profile: ProfileSource,
    port: str,
    *,
    overrides: Mapping[str, object] | None = None,
    options: SendOptions | None = None,
    progress: OnProgress | None = None,
) -> Sent:
    """Show a card that reveals rotation, mirroring, polarity and the levels."""
    from einkpipe.epaper.testcard import draw_test_card

    display = load_display(profile, overrides=overrides)
    target = Target(display, port, options, progress, profile_files(profile), always_full=True)
    return target.show(draw_test_card(display))


class Target:
    """A panel at a port. The port is open only while a frame is on its way."""

    def __init__(
        self,
        display: DisplayProfile,
        port: str,
        options: SendOptions | None,
        progress: OnProgress | None,
        inputs: Iterable[object],
        *,
        always_full: bool = False,
    ) -> None:
        options = options or SendOptions()
        self.panel = panel_of(display)
        if options.baud is not None and not BASE_BAUD <= options.baud <= MAX_BAUD:
            raise InputError(f"The baud rate must be between {BASE_BAUD} and {MAX_BAUD}.")
        self.port = port
        self.progress = progress or (lambda _: None)
        self._open: Callable[[], Line] = lambda: SerialLine(port)
        memory_of: Callable[[bytes], Memory] = StoredMemory
        if port == EMULATOR:
            from einkpipe.epaper.emulator.lines import VirtualLine
            from einkpipe.pipeline.emulate import emulated_device

            device = emulated_device(display, options.screen, [*inputs, display.model])
            memory = Memory()
            self._open, memory_of = lambda: VirtualLine(device), lambda _: memory
        elif options.screen is not None:
            raise InputError("--screen goes with --port emulator: a real panel has its own.")
        self._delivery = Delivery(
            display,
            full=options.full or always_full,
            unattended=not _at_a_terminal() if options.unattended is None else options.unattended,
            baud=options.baud,
            memory_of=memory_of,
            progress=self.progress,
            hurry_emulator=options.unattended is None,
        )

    def show_now(self, frame: Frame) -> Sent:
        """Raises TooSoonError in place of waiting."""
        self._delivery.check(frame)
        with closing(self._open()) as line:
            return self._delivery.deliver(frame, line)

    def show(self, frame: Frame) -> Sent:
        """Wait for the panel's turn if need be, unless a later run brings a newer frame."""
        while True:
            try:
                return self.show_now(frame)
            except TooSoonError as too_soon:
                ticket = os.urandom(8)
                too_soon.memory.queue(ticket)
                start = time.monotonic()
                while (waited := time.monotonic() - start) < too_soon.seconds:
                    total = math.ceil(too_soon.seconds)
                    self.progress(Progress(self.port, "waiting", int(waited), total))
                    time.sleep(min(TICK, too_soon.seconds - waited))
                    if not too_soon.memory.is_next(ticket):
                        return Sent(self.port, "superseded")


def _at_a_terminal() -> bool:
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


class _StoppedError(Exception):
    pass


def on_each_port(
    ports: Iterable[str],
    job: Callable[[str, OnProgress], object],
    progress: OnProgress | None = None,
) -> dict[str, EinkpipeError]:
    """Run `job(port, progress)` for all ports at once, and return the errors of those that fail.

    A job must pass on the `progress` that it is given: that is how Ctrl-C reaches it.
    """
    stop = Event()
    failures: dict[str, EinkpipeError] = {}
    bugs: list[Exception] = []

    def report(news: Progress) -> None:
        if stop.is_set():
            raise _StoppedError
        if progress:
            progress(news)

    def serve(port: str) -> None:
        try:
            job(port, report)
        except EinkpipeError as error:
            failures[port] = error
        except Exception as error:
            bugs.append(error)

    # Two names for one device would have it fight with itself for the port.
    distinct = {os.path.realpath(port): port for port in ports}.values()
    threads = [Thread(target=serve, args=[port], daemon=True) for port in distinct]
    try:
        for thread in threads:
            thread.start()
        while any(thread.is_alive() for thread in threads):
            time.sleep(0.01)  # an interrupted join() loses track of its thread
    finally:
        stop.set()
        deadline = time.monotonic() + STOP_GRACE
        for thread in filter(Thread.is_alive, threads):
            thread.join(max(0, deadline - time.monotonic()))
    if bugs:
        raise bugs[0]
    return failures
