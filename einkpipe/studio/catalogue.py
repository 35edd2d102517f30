"""The devices, models and ports that the page can choose from."""

from functools import reduce
from typing import Any, get_args

from einkpipe.epaper.boards import BOARDS
from einkpipe.errors import InputError, ProfileError
from einkpipe.files import shipped
from einkpipe.modelfile import shipped_models
from einkpipe.picture.folders import PICTURE_SUFFIXES
from einkpipe.pipeline.bridge import ports
from einkpipe.pipeline.send import EMULATOR
from einkpipe.profiles.catalogue import Listed, is_built_in, list_profiles
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.profiles.display import DisplayProfile, Kernel
from einkpipe.profiles.loading import load_as, load_profile
from einkpipe.studio.choices import Setting
from einkpipe.studio.uploads import MAX_UPLOAD_BYTES

Device = DisplayProfile | CutterProfile
Json = dict[str, Any]


class Catalogue:
    """Profiles are found by their listed names alone, which a path can never be."""

    def __init__(self) -> None:
        self._listed: dict[str, Listed] = {}
        self.refresh()

    def refresh(self) -> None:
        self._listed = {entry.name: entry for entry in list_profiles()}

    def __contains__(self, name: str) -> bool:
        return name in self._listed

    def device(self, name: str, overrides: dict[str, object]) -> Device:
        entry = self._entry(name)
        if entry.kind == "cutter":
            return load_as(CutterProfile, entry.path, overrides)
        return load_as(DisplayProfile, entry.path, overrides)

    def machine(self, name: str) -> MachineProfile:
        return load_as(MachineProfile, self._entry(name).path)

    def describe(self) -> Json:
        """All that the page needs to draw its lists."""
        self.refresh()
        return {
            "profiles": [_describe(entry) for entry in self._listed.values()],
            "kernels": get_args(Kernel),
            "boards": list(BOARDS),
            "samples": sample_names(),
            "most_bytes": MAX_UPLOAD_BYTES,
        }

    def _entry(self, name: str) -> Listed:
        if name not in self._listed:
            raise ProfileError(f"There is no device or machine '{name:.60}'. Choose a listed one.")
        return self._listed[name]


def models_for(device: Device) -> dict[str, list[str]]:
    """By method, the shipped models that are worth choosing between on this device."""
    models = {"style": list(shipped_models("style"))}
    if isinstance(device, DisplayProfile):
        models |= {"ascii": ["ascii", "blocks", "braille"], "mosaic": ["motifs", "shapes"]}
    return models


def formats_for(device: Device) -> list[str]:
    """The first is the one to offer."""
    if isinstance(device, CutterProfile):
        return ["svg", "dxf", "png"] if device.operation == "engrave" else ["svg", "dxf"]
    return ["png"] if device.file.png == "grey8" else ["png", "bmp", "raw", "h"]


def sample_names() -> list[str]:
    files = sorted(shipped("samples").glob("*"))
    return [file.name for file in files if file.suffix in PICTURE_SUFFIXES]


def check_port(port: str | None, *, emulator: bool) -> str:
    """Only a port that is listed right now may be opened."""
    if port is None or port not in [*(each.name for each in ports()), *[EMULATOR] * emulator]:
        raise InputError("That port is not there now. Plug the board in, and choose it again.")
    return port


def _describe(entry: Listed) -> Json:
    facts: Json = {
        "name": entry.name,
        "description": entry.description,
        "own": not is_built_in(entry.path),
    }
    try:
        profile = load_profile(entry.path)
    except ProfileError as error:
        return facts | {"kind": "invalid", "description": str(error)}
    facts["kind"] = entry.kind
    if isinstance(profile, MachineProfile | CutterProfile):
        facts["tool"] = profile.tool
    if isinstance(profile, CutterProfile):
        facts |= {"engraves": profile.operation == "engrave", "backed": profile.backed}
    if isinstance(profile, DisplayProfile):
        facts |= {
            "size": profile.size,
            "greys": 2**profile.depth,
            "inks": list((profile.inks or {}).values()),
            "serial": profile.panel is not None,
            "needs_bridge": profile.panel is not None and profile.panel.controller != "inkplate",
            "delivery": profile.file.delivery,
        }
    if isinstance(profile, Device):
        facts |= {
            "defaults": _defaults(profile),
            "models": models_for(profile),
            "formats": formats_for(profile),
        }
    return facts


def _defaults(device: Device) -> Json:
    """The profile's own value for each setting that it has."""
    fields = device.model_dump(mode="json", exclude={"panel"})
    paths = {setting: setting.split(".") for setting in get_args(Setting)}
    return {
        setting: reduce(lambda section, key: section[key], path, fields)
        for setting, path in paths.items()
        if path[0] in fields
    }
