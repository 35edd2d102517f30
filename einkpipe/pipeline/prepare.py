"""From the user's picture to the one that a method is given."""

from typing import NamedTuple

from PIL import Image

from einkpipe.picture.adjusting import adjust
from einkpipe.picture.fitting import Box, Fitting, centred, cropped, on_paper
from einkpipe.picture.limits import Needed, Size, covering
from einkpipe.picture.loading import PictureSource, load_picture
from einkpipe.profiles.base import WHOLE, PictureProfile
from einkpipe.profiles.display import DisplayProfile


class Placed(NamedTuple):
    """A picture at a display's scale, still without its margins."""

    picture: Image.Image
    turn: int  # degrees clockwise
    size: tuple[int, int]  # the frame's

    @property
    def box(self) -> Box:
        return centred(self.picture.size, self.size)

    def whole(self, paper: str) -> Image.Image:
        return on_paper(self.picture, self.size, paper)


def read_picture(
    source: PictureSource, profile: PictureProfile, *, needed: Needed = None
) -> Image.Image:
    """Load the profile's page onto its paper, crop it and make its adjustments."""
    return _adjusted(_load(source, profile, needed), profile)


def load_for(source: PictureSource, display: DisplayProfile) -> Image.Image:
    """Load no more detail than the display can show."""
    return _load(source, display, _fitting(display).scaled if display.size else None)


def place(picture: Image.Image, display: DisplayProfile) -> Placed:
    """Scale, crop, turn and adjust a loaded picture."""
    fitting = _fitting(display)
    shown = _adjusted(fitting.shown(picture), display)
    return Placed(shown, fitting.turn(picture.size), display.size or shown.size)


def _fitting(display: DisplayProfile) -> Fitting:
    return Fitting(display.size, display.fit, display.rotate)


def _load(source: PictureSource, profile: PictureProfile, needed: Needed) -> Image.Image:
    left, top, right, bottom = profile.crop

    def uncropped(size: Size) -> Size:
        across, down = covering((size[0] * (right - left), size[1] * (bottom - top)), needed)
        return round(min(across / (right - left), 1e9)), round(min(down / (bottom - top), 1e9))

    picture = load_picture(
        source,
        needed=needed if needed is None or profile.crop == WHOLE else uncropped,
        page=profile.page,
        paper=profile.paper,
        stretch=profile.auto_contrast,
    )
    return picture if profile.crop == WHOLE else cropped(picture, profile.crop)


def _adjusted(picture: Image.Image, profile: PictureProfile) -> Image.Image:
    return adjust(
        picture,
        auto_contrast=profile.auto_contrast,
        brightness=profile.brightness,
        contrast=profile.contrast,
        saturation=profile.saturation,
        sharpen=profile.sharpen,
    )
