"""Picture to styled picture, for no device in particular."""

from collections.abc import Mapping

from PIL import Image

from einkpipe.files import StrPath
from einkpipe.methods.style.outputs import to_picture
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import read_picture
from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.loading import ProfileSource, load_as

NO_DEVICE = "1bpp"


def stylise(
    picture: PictureSource,
    profile: ProfileSource | None = None,
    *,
    model: StrPath | None = None,
    colour: bool = False,
    overrides: Mapping[str, object] | None = None,
) -> Image.Image:
    """The picture in a style, at its own size: 8-bit grey, or with `colour`, RGB in its own hues.

    Of a profile, only the model, the seed, the `style` section and the adjustments count.
    """
    settings = style_profile(profile, model, overrides)
    return to_picture(read_picture(picture, settings), settings, colour=colour)


def style_profile(
    profile: ProfileSource | None, model: StrPath | None, overrides: Mapping[str, object] | None
) -> PictureProfile:
    chosen = {"method": "style"} | ({"model": str(model)} if model else {})
    return load_as(PictureProfile, profile or NO_DEVICE, {**(overrides or {}), **chosen})
