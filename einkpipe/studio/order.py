"""The page's choices once they are checked, and the command and the profile that say the same."""

import os
import shlex
import subprocess
from dataclasses import dataclass

import yaml

from einkpipe.errors import InputError
from einkpipe.pipeline.send import EMULATOR
from einkpipe.profiles.catalogue import FORMAT_VERSION
from einkpipe.profiles.cutter import CutterProfile, MachineProfile
from einkpipe.studio.catalogue import Catalogue, Device, formats_for, models_for
from einkpipe.studio.choices import Choices
from einkpipe.studio.uploads import Upload, Uploads

# The settings that have no option of their own, and so go through --set.
_WITHOUT_OPTION = ("tiles.size", "style.scale")


@dataclass(frozen=True)
class Order:
    upload: Upload
    profile: Device  # with the settings applied
    settings: dict[str, object]
    machine: MachineProfile | None
    width: str
    format: str
    port: str | None

    @classmethod
    def of(cls, choices: Choices, catalogue: Catalogue, uploads: Uploads) -> "Order":
        settings: dict[str, object] = {str(key): each for key, each in choices.settings.items()}
        profile = catalogue.device(choices.device, settings)
        if "model" in settings and profile.model not in models_for(profile).get(profile.method, []):
            raise InputError(
                f"The method '{profile.method}' has no such look. Choose a listed one."
            )
        formats = formats_for(profile)
        if choices.format not in (None, *formats):
            raise InputError(f"The files for '{profile.name}' are {', '.join(formats)}.")
        machine = catalogue.machine(choices.machine) if choices.machine else None
        upload, format = uploads[choices.picture], choices.format or formats[0]
        return cls(upload, profile, settings, machine, choices.width, format, choices.port)

    @property
    def stem(self) -> str:
        """It is never the picture's own name, so no file made from it replaces the picture."""
        return f"{self.upload.stem}-{self.profile.name}"

    def commands(self) -> dict[str, str]:
        """`save` writes the bytes that the page downloads, and `send` shows the same frame."""
        if isinstance(self.profile, CutterProfile):
            machine = ["--machine", self.machine.name] if self.machine else []
            output = f"{self.stem}.{'dxf' if self.format == 'dxf' else 'svg'}"
            return {"save": self._command("cut", "--width", self.width, *machine, "-o", output)}
        commands = {"save": self._command("render", "-o", f"{self.stem}.{self.format}")}
        if self.profile.panel and self.port:
            screen = ["--screen", f"{self.stem}-screen.png"] if self.port == EMULATOR else []
            commands["send"] = self._command("send", "--port", self.port, *screen)
        return commands

    def as_yaml(self, *, description: str, without: tuple[str, ...] = ()) -> str:
        fields: dict[str, object] = {
            "version": FORMAT_VERSION,
            "extends": self.profile.name,
            "description": description,
        }
        sections: dict[str, dict[str, object]] = {}
        for setting, value in self.settings.items():
            section, _, key = setting.rpartition(".")
            if setting not in without:
                (sections.setdefault(section, {}) if section else fields)[key] = value
        if isinstance(self.profile, CutterProfile) and self.settings.get("method") == "texture":
            fields["detect_two_tone"] = False  # as naming the method in a command implies
        return yaml.dump(fields | sections, Dumper=_Dumper, sort_keys=False, allow_unicode=True)

    def _command(self, verb: str, *ending: str) -> str:
        name = self.upload.name
        words = ["einkpipe", verb, f"./{name}" if name.startswith("-") else name]
        words += ["-p", self.profile.name]
        for setting, value in self.settings.items():
            words += _option(setting, value)
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*words, *ending])


def _option(setting: str, value: object) -> list[str]:
    word = setting.rpartition(".")[2]
    if isinstance(value, bool):
        return [f"--{word}" if value else f"--no-{word}"]
    text = (
        ",".join(f"{edge}".removesuffix(".0") for edge in value) if type(value) is tuple else value
    )
    return (
        ["--set", f"{setting}={text}"] if setting in _WITHOUT_OPTION else [f"--{word}", f"{text}"]
    )


class _Dumper(yaml.SafeDumper):
    """Writes a crop on one line."""


_Dumper.add_representer(
    tuple, lambda dumper, edges: dumper.represent_sequence("tag:yaml.org,2002:seq", edges, True)
)
