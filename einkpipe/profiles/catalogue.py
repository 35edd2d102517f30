"""Where profiles are kept, and how one leads to the next. Quick to import: no validation here."""

import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_dir

from einkpipe.errors import ProfileError, suggestion
from einkpipe.files import StrPath, shipped
from einkpipe.profiles.document import Document, read_document

FORMAT_VERSION = 1
SUFFIXES = (".yaml", ".yml")


class Listed(NamedTuple):
    name: str
    kind: str  # display, cutter or machine; "invalid" for a file that cannot be read
    description: str
    path: Path


def user_folder() -> str:
    """Where the user's own profiles go."""
    return f"{user_config_dir('einkpipe', appauthor=False)}{os.sep}profiles"


def list_profiles() -> list[Listed]:
    """Every profile that a name selects. The user's own hide built-in ones of the same name."""
    listed = []
    for path in (_built_in() | _own()).values():
        try:
            chain = read_chain(path)
            kind, about = kind_of(chain), chain[-1].fields.get("description", "")
        except ProfileError as error:
            kind, about = "invalid", error
        listed.append(Listed(path.stem, kind, " ".join(str(about).split()), path))
    return sorted(listed, key=lambda entry: (entry.kind, entry.name))


def find_profile(source: StrPath, *, child: Path | None = None) -> Path:
    """The file that a name or a path selects, in general or as the parent of `child`."""
    text = os.fspath(source).strip()
    folder = child.parent if child else Path()
    path = folder / os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)
    if text.lower().endswith(SUFFIXES) or re.search(r"[/\\]", text):
        return path
    own = {} if child and is_built_in(child) else _own()
    known = _built_in() | {key: file for key, file in own.items() if not _same(file, child)}
    if _key(text) in known:
        return known[_key(text)]
    for near in (f"{path}{suffix}" for suffix in (*SUFFIXES, "")):
        if os.path.isfile(near):  # noqa: PTH113 (Path's raises for an overlong name)
            return Path(near)
    names = [file.stem for file in known.values()]
    raise ProfileError(
        f"No profile '{text}'.{suggestion(text.lower(), names)} `einkpipe profiles` lists them."
    )


def read_chain(path: Path) -> list[Document]:
    """A profile's documents, from its furthest ancestor down to itself."""
    chain = [_read(path)]
    while "extends" in (child := chain[-1]).fields:
        try:
            if not isinstance(name := child.fields["extends"], str):
                raise ProfileError("'extends' takes the name or the path of one profile.")
            parent = find_profile(name, child=child.path)
            if not os.path.isfile(parent):  # noqa: PTH113
                raise ProfileError(f"There is no file {parent}.")
            if any(_same(parent, seen.path) for seen in chain):
                loop = " -> ".join([*(seen.path.name for seen in chain), parent.name])
                raise ProfileError(f"'extends' goes round in a loop: {loop}.")
        except ProfileError as error:
            raise ProfileError(f"{child.place('extends')}: {error}") from error
        chain.append(_read(parent))
    return chain[::-1]


def kind_of(chain: list[Document]) -> str:
    kinds = [document.fields["kind"] for document in chain if "kind" in document.fields]
    is_material = any("min_web" in document.fields for document in chain)
    return str(kinds[-1]).lower() if kinds else "cutter" if is_material else "display"


def is_built_in(path: Path) -> bool:
    return _built_in().get(_key(path.stem)) == path


def _read(path: Path) -> Document:
    document = _read_built_in(path) if is_built_in(path) else read_document(path)
    version = document.fields.get("version", FORMAT_VERSION)
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise ProfileError(
            f"{document.place('version')}: The format version is {version!r}, and this einkpipe "
            f"reads version {FORMAT_VERSION}. Correct it, or upgrade einkpipe."
        )
    return document


@cache
def _read_built_in(path: Path) -> Document:
    return read_document(path, trusted=True)


@cache
def _built_in() -> dict[str, Path]:
    return {_key(path.stem): path for path in sorted(shipped("profiles").rglob("*.yaml"))}


def _own() -> dict[str, Path]:
    files = sorted(Path(user_folder()).glob("[!.]*"), reverse=True)
    return {_key(path.stem): path for path in files if path.suffix.lower() in SUFFIXES}


def _key(name: str) -> str:
    """Case and punctuation do not tell names apart."""
    return re.sub(r"[-_\s]", "", name.casefold())


def _same(one: Path, other: Path | None) -> bool:
    return other is not None and one.name == other.name and one.resolve() == other.resolve()
