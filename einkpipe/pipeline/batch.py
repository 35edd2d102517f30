"""Rendering to files, one or many."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from einkpipe.errors import InputError
from einkpipe.files import StrPath, check_output, png_of, write_atomic
from einkpipe.framefile import FORMATS, check_format, encode_frame
from einkpipe.picture.folders import find_pictures
from einkpipe.picture.loading import PictureSource, is_picture
from einkpipe.pipeline.prepare import load_for, place
from einkpipe.pipeline.render import load_display, render
from einkpipe.preview import preview as as_seen
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, profile_files

TEXT_FORMATS = ("txt", "ans", "html", "htm")
MOST_JOBS = 8  # by default: each job holds a decoded picture


class Rendered(NamedTuple):
    source: StrPath
    output: Path
    error: InputError | None = None


def render_bytes(
    picture: PictureSource,
    display: DisplayProfile,
    format: str,
    *,
    name: str = "frame",
    preview: bool = False,
) -> bytes:
    """The file for one picture. With `preview`, it is a PNG of the panel's real look."""
    _check_format(format, preview)
    if format in TEXT_FORMATS:
        from einkpipe.pipeline.text import text_document

        fitted = place(load_for(picture, display), display).whole(display.paper)
        return text_document(fitted, display, f".{format}")
    frame = render(picture, display)
    return png_of(as_seen(frame)) if preview else encode_frame(frame, format, name=name)


def render_file(
    picture: PictureSource,
    output: StrPath,
    profile: ProfileSource,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    format: str | None = None,
    preview: bool = False,
) -> None:
    """Render one picture into a file, in `format` or else the one that its extension names."""
    display = load_display(profile, method, model, overrides)
    check_output(output, [picture, display.model, *profile_files(profile)])
    path = Path(output)
    format = format or path.suffix.lower().removeprefix(".")
    write_atomic(path, render_bytes(picture, display, format, name=path.stem, preview=preview))


class Batch:
    """Many pictures, or folders of them, rendered into one folder.

    Iterating does the work, and gives each file's result in order. A bad file is reported in its
    result and stops nothing. Threads suffice, since decoding and the encoder release the GIL.
    """

    def __init__(
        self,
        pictures: Iterable[StrPath],
        folder: StrPath,
        profile: ProfileSource,
        *,
        method: str | None = None,
        model: StrPath | None = None,
        overrides: Mapping[str, object] | None = None,
        format: str = "png",
        preview: bool = False,
        jobs: int | None = None,
    ) -> None:
        _check_format(format, preview)
        self._display = load_display(profile, method, model, overrides)
        self._format, self._preview = format, preview
        self._jobs = jobs or min(os.cpu_count() or 1, MOST_JOBS)
        self._kept = [self._display.model, *profile_files(profile)]
        if Path(folder).exists() and not Path(folder).is_dir():
            raise InputError(f"Several pictures go into a folder, and {folder} is a file.")
        self._tasks = _plan(list(_expand(pictures, Path(folder))), Path(folder), format)

    def __len__(self) -> int:
        return len(self._tasks)

    def __iter__(self) -> Iterator[Rendered]:
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                yield from pool.map(self._render, self._tasks)
            finally:
                pool.shutdown(cancel_futures=True)

    def _render(self, task: Rendered) -> Rendered:
        source, output, _ = task
        if task.error:
            return task
        try:
            data = render_bytes(
                source, self._display, self._format, name=output.stem, preview=self._preview
            )
            output.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(output, data, [source, *self._kept])
        except InputError as error:
            return task._replace(error=error)
        except OSError as error:
            return task._replace(error=InputError(f"Cannot write {output}: {error.strerror}."))
        return task


def _check_format(format: str, preview: bool) -> None:
    check_format(format, (*FORMATS, *TEXT_FORMATS))
    if preview and format != "png":
        raise InputError("A preview is a picture to look at, so write it as a .png file.")


def _expand(pictures: Iterable[StrPath], folder: Path) -> Iterator[Rendered]:
    """Each file, with its place under the output folder. A folder's subfolders are mirrored."""
    for source in pictures:
        if not (path := Path(source)).is_dir():
            yield Rendered(source, Path("stdin" if source == "-" else path.name))
            continue
        try:
            if path.resolve() == folder.resolve():
                raise InputError(f"{path} holds the pictures. Choose another output folder.")
            found = find_pictures(path, is_picture)
        except InputError as error:
            yield Rendered(source, Path(), error)
            continue
        # An output folder inside this one holds the frames of an earlier run.
        is_inside = folder.resolve().is_relative_to(path.resolve())
        for file in found:
            if not (is_inside and file.resolve().is_relative_to(folder.resolve())):
                yield Rendered(file, file.relative_to(path))


def _plan(tasks: Sequence[Rendered], folder: Path, format: str) -> list[Rendered]:
    """Number the outputs that would replace an input or each other: a.png, a-2.png, ..."""

    def key(path: Path) -> str:  # as macOS and Windows compare names
        return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()

    natural = [folder / task.output.parent / f"{task.output.stem}.{format}" for task in tasks]
    taken = {key(Path(task.source)) for task in tasks}
    reserved = set(map(key, natural))
    numbers: dict[str, Iterator[int]] = {}
    planned = []
    for task, path in zip(tasks, natural, strict=True):
        numbered = (
            path.with_stem(f"{path.stem}-{n}") for n in numbers.setdefault(key(path), count(2))
        )
        spare = (other for other in numbered if key(other) not in reserved)
        output = next(name for name in chain([path], spare) if key(name) not in taken)
        taken.add(key(output))
        planned.append(task._replace(output=output))
    return planned
