"""The shipped firmware's portable modules, imported from wherever they were installed."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING

from einkpipe.files import shipped

__all__ = ["FOLDER", "Bridge", "wire"]

FOLDER = shipped("firmware_bridge")

if TYPE_CHECKING:
    from firmware_bridge import wire
    from firmware_bridge.bridge import Bridge
else:
    _package = ModuleSpec("einkpipe_bridge", None, is_package=True)
    _package.submodule_search_locations = [str(FOLDER)]
    sys.modules[_package.name] = module_from_spec(_package)
    wire = import_module("einkpipe_bridge.wire")
    Bridge = import_module("einkpipe_bridge.bridge").Bridge
