"""The pictures that the page has sent. They are held in memory, and never written to disk."""

import re
import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock
from typing import Generic, TypeVar

from einkpipe.errors import InputError

MAX_UPLOAD_BYTES = 100 * 2**20
MAX_NAME = 120
KEPT_UPLOADS = 4  # enough for a few tabs

Kept = TypeVar("Kept")


@dataclass(frozen=True, eq=False)
class Upload:
    name: str  # only ever shown: in the command, and in the names of downloads
    data: bytes

    @property
    def stem(self) -> str:
        """The start of a file name that is safe on any system."""
        stem = self.name.rpartition(".")[0] or self.name
        return re.sub(r"\W+", "-", stem).strip("-")[:40] or "picture"


class Recent(Generic[Kept]):
    """The last few values that were used, for any thread."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._values: dict[Hashable, Kept] = {}

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            value = self._values.get(key)
        if value is None:
            value = make()
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return value


class ForgottenError(InputError):
    """Newer pictures have taken this one's place. The page answers by sending it again."""


class Uploads:
    def __init__(self) -> None:
        self._recent: Recent[Upload] = Recent(KEPT_UPLOADS)

    def add(self, name: str, data: bytes) -> str:
        name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))[-MAX_NAME:]
        key = secrets.token_hex(8)
        self._recent.get(key, lambda: Upload(name or "picture", data))
        return key

    def __getitem__(self, key: str) -> Upload:
        def forgotten() -> Upload:
            raise ForgottenError("The studio no longer has that picture. Choose it again.")

        return self._recent.get(key, forgotten)
