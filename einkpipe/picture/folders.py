"""Finding the pictures in a folder."""

from collections.abc import Callable
from pathlib import Path

from einkpipe.errors import InputError

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
)


def find_pictures(folder: Path, wanted: Callable[[Path], bool] | None = None) -> list[Path]:
    """In order of name, subfolders included. Hidden files and folders are passed over.

    By default, a picture is a file with the extension of a common raster format.
    """
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
        and (wanted(path) if wanted else path.suffix.lower() in PICTURE_SUFFIXES)
    )
    if not paths:
        raise InputError(f"The folder {folder} has no pictures in it.")
    return paths
