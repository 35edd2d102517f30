"""The settings of the verbs that use tiles and need no device."""

from collections.abc import Mapping

from einkpipe.files import StrPath
from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.loading import ProfileSource, load_as

NO_DEVICE = "1bpp"


def tile_profile(
    method: str,
    profile: ProfileSource | None,
    model: StrPath | None,
    overrides: Mapping[str, object] | None,
) -> PictureProfile:
    chosen = {**(overrides or {}), "method": method}
    if model:
        chosen["model"] = model
    return load_as(PictureProfile, profile or NO_DEVICE, chosen)
