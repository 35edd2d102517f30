"""Put any picture on an e-paper panel or a laser or vinyl cutter.

Names are imported on first use, so that a command pays only for the libraries it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from einkpipe.errors import DeviceError, EinkpipeError, InputError, ProfileError

if TYPE_CHECKING:
    from einkpipe.cutting.job import CutJob
    from einkpipe.cutting.report import CutReport
    from einkpipe.frame import Frame
    from einkpipe.framefile import read_frame
    from einkpipe.pipeline.batch import Batch
    from einkpipe.pipeline.bridge import install_bridge, ports, remove_bridge
    from einkpipe.pipeline.calibrate import calibrate, step_chart
    from einkpipe.pipeline.compare import compare
    from einkpipe.pipeline.coupon import coupon
    from einkpipe.pipeline.cut import cut
    from einkpipe.pipeline.emulate import emulate
    from einkpipe.pipeline.follow import slideshow, watch
    from einkpipe.pipeline.mosaic import mosaic
    from einkpipe.pipeline.play import play
    from einkpipe.pipeline.render import render
    from einkpipe.pipeline.restore import restore
    from einkpipe.pipeline.send import SendOptions, Sent, clear, send, send_test_card
    from einkpipe.pipeline.stylise import stylise
    from einkpipe.pipeline.text import text
    from einkpipe.pipeline.train_style import train_style
    from einkpipe.pipeline.train_texture import train_texture
    from einkpipe.pipeline.train_tiles import train_tiles
    from einkpipe.profiles.catalogue import list_profiles
    from einkpipe.profiles.loading import load_profile

_HOMES = {
    "Batch": "pipeline.batch",
    "CutJob": "cutting.job",
    "CutReport": "cutting.report",
    "Frame": "frame",
    "SendOptions": "pipeline.send",
    "Sent": "pipeline.send",
    "calibrate": "pipeline.calibrate",
    "clear": "pipeline.send",
    "compare": "pipeline.compare",
    "coupon": "pipeline.coupon",
    "cut": "pipeline.cut",
    "emulate": "pipeline.emulate",
    "install_bridge": "pipeline.bridge",
    "list_profiles": "profiles.catalogue",
    "load_profile": "profiles.loading",
    "mosaic": "pipeline.mosaic",
    "play": "pipeline.play",
    "ports": "pipeline.bridge",
    "read_frame": "framefile",
    "remove_bridge": "pipeline.bridge",
    "render": "pipeline.render",
    "restore": "pipeline.restore",
    "send": "pipeline.send",
    "send_test_card": "pipeline.send",
    "slideshow": "pipeline.follow",
    "step_chart": "pipeline.calibrate",
    "stylise": "pipeline.stylise",
    "text": "pipeline.text",
    "train_style": "pipeline.train_style",
    "train_texture": "pipeline.train_texture",
    "train_tiles": "pipeline.train_tiles",
    "watch": "pipeline.follow",
}

__all__ = [
    "Batch",
    "CutJob",
    "CutReport",
    "DeviceError",
    "EinkpipeError",
    "Frame",
    "InputError",
    "ProfileError",
    "SendOptions",
    "Sent",
    "calibrate",
    "clear",
    "compare",
    "coupon",
    "cut",
    "emulate",
    "install_bridge",
    "list_profiles",
    "load_profile",
    "mosaic",
    "play",
    "ports",
    "read_frame",
    "remove_bridge",
    "render",
    "restore",
    "send",
    "send_test_card",
    "slideshow",
    "step_chart",
    "stylise",
    "text",
    "train_style",
    "train_texture",
    "train_tiles",
    "watch",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'einkpipe' has no attribute {name!r}")
        return getattr(import_module(f"einkpipe.{_HOMES[name]}"), name)
