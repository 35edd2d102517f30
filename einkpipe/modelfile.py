"""The one container for trained models: a zip of `manifest.json` and data, never code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from einkpipe.errors import InputError, suggestion
from einkpipe.files import StrPath, write_atomic

SUFFIX = ".einkmodel"
MAX_UNPACKED_BYTES = 512 * 2**20
_MANIFEST = "manifest.json"
_SHIPPED = Path(__file__).parent / "models"


@dataclass(frozen=True, eq=False)
class ModelFile:
    """Hashed by identity, so that what is built from a model can be cached on it."""

    path: Path
    manifest: Mapping[str, Any]
    members: Mapping[str, bytes]

    def damaged(self, cause: object) -> InputError:
        return InputError(f"The model {self.path} is damaged: {cause}")


@cache
def shipped_models(kind: str) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (_SHIPPED / kind).glob(f"*{SUFFIX}")))


def read_model(name_or_path: StrPath, kind: str, version: int) -> ModelFile:
    """Open a shipped model by name, or any by path. `version` is the newest the caller reads."""
    names = shipped_models(kind)
    if name_or_path in names:
        path = _SHIPPED / kind / f"{name_or_path}{SUFFIX}"
    elif not (path := Path(name_or_path)).is_file():
        raise InputError(
            f"No {kind} model '{name_or_path}': it is not a file, nor one of "
            f"{', '.join(names)}.{suggestion(str(name_or_path), names)}"
        )
    status = path.stat()
    model = _opened(path, (status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size))
    if (found := model.manifest.get("kind")) != kind:
        raise InputError(f"{path} is a {found} model, and this method needs a {kind} model.")
    if model.manifest.get("version") not in range(1, version + 1):
        raise InputError(
            f"{path} has format version {model.manifest.get('version')}, and this einkpipe "
            f"reads up to {version}. Upgrade einkpipe."
        )
    return model


def write_model(
    path: StrPath, kind: str, version: int, facts: Mapping[str, Any], members: Mapping[str, bytes]
) -> None:
    """Equal content gives equal bytes: the archive carries no dates."""
    manifest = json.dumps({"kind": kind, "version": version, **facts}, indent=1).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in {_MANIFEST: manifest, **members}.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    write_atomic(path, packed.getvalue())


@lru_cache(maxsize=16)
def _opened(path: Path, _revision: tuple[int, ...]) -> ModelFile:
    with _reading(path):
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise _too_large(path)
        archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _too_large(path)
        return ModelFile(path, dict(json.loads(archive.read(_MANIFEST))), _Members(path, archive))


class _Members(Mapping[str, bytes]):
    """Unpacked on use: rendering a frame should not wait for the decoder's weights."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        self._entries = {each.filename: each for each in archive.infolist()}
        del self._entries[_MANIFEST]

    def __getitem__(self, name: str) -> bytes:
        entry = self._entries[name]
        with _reading(self._path):
            return self._archive.read(entry)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def _too_large(path: Path) -> InputError:
    return InputError(f"The model {path} is over {MAX_UNPACKED_BYTES >> 20} MB.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{path} is damaged or is not an einkpipe model: {error}") from error
