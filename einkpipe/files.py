"""Writing files without losing any, and finding the ones that ship with einkpipe."""

import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from einkpipe.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

StrPath = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """A top-level folder of the repository, which a wheel carries inside the package."""
    package = Path(__file__).parent
    in_wheel = package / "_shipped" / folder
    return in_wheel if in_wheel.is_dir() else package.parent / folder


def check_output(path: StrPath, inputs: Iterable[object] = ()) -> None:
    """Refuse an output that cannot be written or is one of `inputs`, before any slow work.

    Inputs that are not paths, such as arrays, are passed over.
    """
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder. Give a file name.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    for source in inputs:
        with suppress(OSError):
            if isinstance(source, str | os.PathLike) and target.samefile(source):
                raise InputError(f"{target} is an input of this job. Choose another output name.")


def write_atomic(path: StrPath, data: bytes, inputs: Iterable[object] = ()) -> None:
    """Write the whole file or leave the old one, and never write over one of `inputs`."""
    try:
        check_output(path, inputs)
        if Path(path).exists() and not Path(path).is_file():  # a pipe or /dev/null must stay one
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def check_png_output(path: StrPath, inputs: Iterable[object] = ()) -> None:
    if Path(path).suffix.lower() != ".png":
        raise InputError(f"Cannot write {path}: this picture is saved as a .png file.")
    check_output(path, inputs)


def png_of(picture: "Image.Image") -> bytes:
    """Lightly packed, which is several times quicker than Pillow's default."""
    packed = io.BytesIO()
    picture.save(packed, "PNG", compress_level=2)
    return packed.getvalue()


def write_png(path: StrPath, picture: "Image.Image", inputs: Iterable[object] = ()) -> None:
    write_atomic(path, png_of(picture), inputs)


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".einkpipe-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
