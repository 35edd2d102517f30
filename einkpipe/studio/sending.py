"""Sending a frame, told to the page line by line as it goes."""

import asyncio
import base64
import json
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from einkpipe.errors import EinkpipeError
from einkpipe.frame import Frame
from einkpipe.pipeline.send import EMULATOR, Progress, SendOptions, send
from einkpipe.profiles.display import DisplayProfile
from einkpipe.studio.catalogue import Json


class _CancelledError(Exception):
    pass


async def news_of_sending(frame: Frame, display: DisplayProfile, port: str) -> AsyncIterator[str]:
    """Lines of JSON. The last has `sent` or `error`. A reader that leaves cancels the job."""
    loop, left = asyncio.get_running_loop(), Event()
    news: asyncio.Queue[Json | None] = asyncio.Queue()

    def tell(line: Json | None) -> None:
        if not left.is_set():
            loop.call_soon_threadsafe(news.put_nowait, line)

    def on_progress(progress: Progress) -> None:
        if left.is_set():
            raise _CancelledError
        tell(progress._asdict())

    def work() -> None:
        try:
            tell(_send(frame, display, port, on_progress))
        except EinkpipeError as error:
            tell({"error": str(error)})
        except _CancelledError:
            pass
        finally:
            tell(None)

    # Not a daemon: even after Ctrl-C, the process waits until the panel is powered down.
    Thread(target=work, daemon=False).start()
    try:
        while (line := await news.get()) is not None:
            yield json.dumps(line) + "\n"
    finally:
        left.set()


def _send(
    frame: Frame, display: DisplayProfile, port: str, progress: Callable[[Progress], None]
) -> Json:
    with TemporaryDirectory(prefix="einkpipe-") as folder:
        screen = Path(folder, "screen.png") if port == EMULATOR else None
        options = SendOptions(unattended=False, screen=screen)
        sent = send(frame, display, port, options=options, progress=progress)
        shown = screen and base64.b64encode(screen.read_bytes()).decode()
    return {"sent": sent._asdict(), "screen": shown}
