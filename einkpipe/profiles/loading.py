"""From a name or a path to a validated profile."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from einkpipe.errors import ProfileError
from einkpipe.files import StrPath, shipped
from einkpipe.profiles.base import Profile
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.profiles.display import DisplayProfile

ProfileSource = StrPath | Profile
Kind = TypeVar("Kind", bound=Profile)
KINDS: dict[str, type[Profile]] = {
    "display": DisplayProfile,
    "cutter": CutterProfile,
    "machine": MachineProfile,
}


def load_profile(source: ProfileSource, overrides: Mapping[str, object] | None = None) -> Profile:
    """`overrides` maps dotted keys to values; those that are None are passed over."""
    fields = source.model_dump() if isinstance(source, Profile) else _read(source)
    layer: dict[str, Any] = {}
    for key, value in (overrides or {}).items():
        if value is not None:
            for part in reversed(key.split(".")):
                value = {part: value}
            layer = _merge(layer, value)  # type: ignore[arg-type]
    fields = _merge(fields, layer)
    try:
        return KINDS[fields.get("kind", "display")].model_validate(fields)
    except ValidationError as error:
        raise ProfileError(str(error)) from error


def load_as(
    kind: type[Kind], source: ProfileSource, overrides: Mapping[str, object] | None = None
) -> Kind:
    """Load a profile that must be of one kind."""
    profile = load_profile(source, overrides)
    if not isinstance(profile, kind):
        raise ProfileError(f"'{profile.name}' is the wrong kind of profile for this job.")
    return profile


def _read(source: StrPath) -> dict[str, Any]:
    built_in = {path.stem: path for path in shipped("profiles").rglob("*.yaml")}
    path = built_in.get(str(source), Path(source))
    if not path.is_file():
        raise ProfileError(f"No profile '{source}'.")
    fields = yaml.safe_load(path.read_bytes()) | {"name": path.stem}
    return _merge(_read(fields.pop("extends")) if "extends" in fields else {}, fields)


def _merge(base: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    if layer.get("method", base.get("method")) != base.get("method"):
        merged.pop("model", None)  # a model belongs to the method it was named with
    for key, value in layer.items():
        nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merge(merged[key], value) if nested else value
    return merged
