"""From a name or a path to a validated profile."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from einkpipe.errors import ProfileError, suggestion
from einkpipe.files import StrPath
from einkpipe.profiles.base import Profile
from einkpipe.profiles.catalogue import (
    find_profile,
    is_built_in,
    kind_of,
    read_chain,
    user_folder,
)
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.document import Document
from einkpipe.profiles.fields import Section
from einkpipe.profiles.messages import explain

ProfileSource = StrPath | Profile
Kind = TypeVar("Kind", bound=Profile)
Model = TypeVar("Model", bound=Section)
KINDS: dict[str, type[Profile]] = {
    "display": DisplayProfile,
    "cutter": CutterProfile,
    "machine": MachineProfile,
}
_EXAMPLES = {"display": "waveshare-7in5-v2", "cutter": "laser-card", "machine": "cricut-maker"}


class _Loaded(NamedTuple):
    profile: Profile
    watched: list[str]
    revisions: list[object]


_loaded: dict[tuple[str, ...], _Loaded] = {}


def load_profile(source: ProfileSource, overrides: Mapping[str, object] | None = None) -> Profile:
    """Load a profile by name or path, or change one that is already loaded.

    `overrides` maps dotted keys to values. None is passed over, and "null" clears a field.
    """
    changes = {key: value for key, value in (overrides or {}).items() if value is not None}
    if isinstance(source, Profile):
        if not changes:
            return source
        fields = source.model_dump(exclude_unset=True, by_alias=True)
        if "method" in type(source).model_fields:
            fields["method"] = getattr(source, "method")  # noqa: B009
        return _validate(type(source), source.name, [fields], [], changes)

    key = (os.fspath(source), repr(changes), user_folder())
    known = _loaded.get(key)
    if known and known.revisions == _revisions(known.watched):
        return known.profile
    chain = read_chain(find_profile(source))
    profile = _validate(_kind(chain), chain[-1].path.stem, _layers(chain), chain, changes)
    watched = [key[-1], *(str(link.path) for link in chain if not is_built_in(link.path))]
    if len(_loaded) > 256:
        _loaded.clear()
    _loaded[key] = _Loaded(profile, watched, _revisions(watched))
    return profile


def load_as(
    kind: type[Kind], source: ProfileSource, overrides: Mapping[str, object] | None = None
) -> Kind:
    """Load a profile that must be of one kind."""
    try:
        profile = load_profile(source, overrides)
    except ProfileError:
        # Options that suit the wanted kind fail on another, and the kind is then the real fault.
        if isinstance(profile := load_profile(source), kind):
            raise
    if not isinstance(profile, kind):
        found = next(name for name, model in KINDS.items() if isinstance(profile, model))
        wanted = next(name for name, model in KINDS.items() if issubclass(model, kind))
        raise ProfileError(
            f"'{profile.name}' is a {found} profile, and this needs a {wanted} profile, "
            f"such as {_EXAMPLES[wanted]}. `einkpipe profiles` lists them."
        )
    return profile


def validate_document(
    model: type[Model], document: Document, overrides: Mapping[str, object]
) -> Model:
    """Validate other YAML settings, such as a training recipe, with a profile's messages."""
    changes = {key: value for key, value in overrides.items() if value is not None}
    fields = _merge(document.fields, _nested(changes))
    return _checked(model, fields, document.path.stem, [document], changes)


def profile_files(source: ProfileSource) -> list[Path]:
    """The files that a profile is read from, which no output may replace."""
    if isinstance(source, Profile):
        return []
    return [document.path for document in read_chain(find_profile(source))]


def _revisions(paths: Sequence[StrPath]) -> list[object]:
    revisions: list[object] = []
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116 (this runs for every frame)
            revisions.append((status.st_ino, status.st_mtime_ns, status.st_size))
        except OSError:
            revisions.append(None)
    return revisions


def _kind(chain: Sequence[Document]) -> type[Profile]:
    kind = kind_of(list(chain))
    if kind not in KINDS:
        place = next(link for link in reversed(chain) if "kind" in link.fields).place("kind")
        raise ProfileError(
            f"{place}: The kinds are {', '.join(KINDS)}, not '{kind}'.{suggestion(kind, KINDS)}"
        )
    return KINDS[kind]


def _layers(chain: Sequence[Document]) -> list[dict[str, Any]]:
    layers = []
    for document in chain:
        fields = {"name": document.path.stem, "description": "", **document.fields}
        fields.pop("extends", None)
        model = fields.get("model")
        if isinstance(model, str) and (Path(model).suffix or Path(model).name != model):
            fields["model"] = str(document.path.parent.absolute() / os.path.expanduser(model))  # noqa: PTH111
        layers.append(fields)
    return layers


def _validate(
    kind: type[Profile],
    name: str,
    layers: Sequence[dict[str, Any]],
    chain: Sequence[Document],
    changes: Mapping[str, object],
) -> Profile:
    fields: dict[str, Any] = {}
    models = {}  # a model belongs to the method that it was named with
    method = "texture"
    for layer in (*layers, _nested(changes)):
        if isinstance(inks := layer.get("inks"), dict) and {"black", "white"} <= inks.keys():
            fields.pop("inks", None)  # a whole set of inks, and not a correction to one
        fields = _merge(fields, layer)
        method = str(fields.get("method", method)).strip().lower()
        if "model" in layer:
            models[method] = fields.pop("model")
    if method in models:
        fields["model"] = models[method]
    return _checked(kind, fields, name, chain, changes)


def _checked(
    model: type[Model],
    fields: dict[str, Any],
    name: str,
    chain: Sequence[Document],
    changes: Mapping[str, object],
) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        overridden = [tuple(key.split(".")) for key in changes]
        raise ProfileError(explain(error, model, name, chain, overridden)) from error


def _nested(changes: Mapping[str, object]) -> dict[str, Any]:
    layer: dict[str, Any] = {}
    for key, given in changes.items():
        value: Any = os.fspath(given) if isinstance(given, os.PathLike) else given
        value = None if isinstance(value, str) and value == "null" else value
        for part in reversed(key.split(".")):
            value = {part: value}
        layer = _merge(layer, value)
    return layer


def _merge(base: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merge(merged[key], value) if nested else value
    return merged
