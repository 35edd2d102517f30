"""Profiles of materials and of the machines that cut them."""

from typing import Literal

from einkpipe.profiles.base import PictureProfile, Profile
from einkpipe.profiles.fields import Length


class CutterProfile(PictureProfile):
    kind: Literal["cutter"] = "cutter"
    min_web: Length
    """The narrowest strip of material that may be left."""
    min_hole: Length
    """The smallest opening."""
    kerf: Length = 0.0
    """The width of the cut itself."""
    openings: Literal["light", "dark"] = "light"
    """Whether openings read as light (backlit) or dark (dark backing, spray stencil)."""


class MachineProfile(Profile):
    kind: Literal["machine"] = "machine"
