"""Picture to frame."""

from collections.abc import Mapping

from PIL import ImageOps

from einkpipe.files import StrPath
from einkpipe.frame import Frame
from einkpipe.methods import frame_method
from einkpipe.picture.loading import PictureSource, load_picture
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, load_as


def render(
    picture: PictureSource,
    profile: ProfileSource,
    *,
    method: str | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> Frame:
    """Fit a picture to a display and encode it."""
    chosen = {"method": method, "model": model and str(model)}
    display = load_as(DisplayProfile, profile, {**chosen, **(overrides or {})})
    image = load_picture(picture)
    if isinstance(display.rotate, int):
        image = image.rotate(-display.rotate, expand=True)
    if display.width and display.height:
        image = ImageOps.pad(image, (display.width, display.height), color="white")
    return frame_method(display.method)(image, display)
