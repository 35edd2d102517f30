"""What each panel was last given, and when, kept between runs."""

import io
import time
import warnings
import zipfile
import zlib
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_state_path

from einkpipe.epaper.packing import Levels
from einkpipe.errors import InputError
from einkpipe.files import write_atomic

VERSION = 1


@dataclass(frozen=True, eq=False)
class Shown:
    levels: Levels  # in the controller's rows and columns
    layout: str  # the profile's settings that decide what those levels look like
    mark: bytes  # what the board holds for as long as the glass shows this
    time: float
    partials: int  # since the last full refresh


class Memory:
    """One device's record, for as long as this object lasts."""

    shown: Shown | None = None

    def recall(self) -> Shown | None:
        return self.shown

    def keep(self, shown: Shown) -> bool:
        self.shown = shown
        return True

    def queue(self, ticket: bytes) -> None:
        """Say that this run has the newest picture, so that runs still waiting give way."""

    def is_next(self, ticket: bytes) -> bool:
        return True


class StoredMemory(Memory):
    """The record in a file. It is only ever a help: without it, the next refresh is a full one."""

    def __init__(self, identity: bytes) -> None:
        name = sha256(identity).hexdigest()[:16]
        self.path = user_state_path("einkpipe", appauthor=False) / "panels" / f"{name}.npz"

    def recall(self) -> Shown | None:
        try:
            with self.path.open("rb") as file, np.load(file) as stored:
                if stored["version"] != VERSION:
                    return None
                shown = Shown(
                    stored["levels"],
                    str(stored["layout"]),
                    stored["mark"].tobytes(),
                    float(stored["time"]),
                    int(stored["partials"]),
                )
        except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
            return None
        if shown.time > time.time():  # the clock was set back, as on a Pi with no battery
            shown = replace(shown, time=time.time())
            return shown if self.keep(shown) else None
        return shown

    def keep(self, shown: Shown) -> bool:
        data = io.BytesIO()
        np.savez_compressed(
            data,
            version=VERSION,
            levels=shown.levels,
            layout=shown.layout,
            mark=np.frombuffer(shown.mark, np.uint8),
            time=shown.time,
            partials=shown.partials,
        )
        return _write(self.path, data.getvalue())

    def queue(self, ticket: bytes) -> None:
        _write(self.path.with_suffix(".next"), ticket)

    def is_next(self, ticket: bytes) -> bool:
        try:
            return self.path.with_suffix(".next").read_bytes() == ticket
        except OSError:
            return True


def _write(path: Path, data: bytes) -> bool:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # frames may be private
        write_atomic(path, data)
    except (OSError, InputError) as error:
        warnings.warn(
            "Cannot remember the panel, so refreshes will be full and will not be spaced out. "
            f"Set XDG_STATE_HOME to a folder that can be written. ({error})",
            stacklevel=2,
        )
        return False
    return True
