"""Put any picture on an e-paper panel or a laser or vinyl cutter.

Names are imported on first use, so that a command pays only for the libraries it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from einkpipe.errors import DeviceError, EinkpipeError, InputError, ProfileError

if TYPE_CHECKING:
    from einkpipe.frame import Frame
    from einkpipe.pipeline.cut import cut
    from einkpipe.pipeline.render import render
    from einkpipe.pipeline.restore import restore
    from einkpipe.pipeline.send import send
    from einkpipe.profiles.loading import load_profile

_HOMES = {
    "Frame": "frame",
    "cut": "pipeline.cut",
    "load_profile": "profiles.loading",
    "render": "pipeline.render",
    "restore": "pipeline.restore",
    "send": "pipeline.send",
}

__all__ = [
    "DeviceError",
    "EinkpipeError",
    "Frame",
    "InputError",
    "ProfileError",
    "cut",
    "load_profile",
    "render",
    "restore",
    "send",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'einkpipe' has no attribute {name!r}")
        return getattr(import_module(f"einkpipe.{_HOMES[name]}"), name)
