"""Each pixel takes the nearest level: for line art."""

import numpy as np
from PIL import Image

from einkpipe.frame import Frame, grey_palette, nominal_palette
from einkpipe.methods.dithering.inks import separate
from einkpipe.profiles.display import DisplayProfile

_AS_CODED = np.linspace(0, 1, 256, dtype=np.float32)


def to_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    if profile.inks:
        strongest = separate(picture, profile.inks, _AS_CODED).argmax(axis=2)
        return Frame(strongest.astype(np.uint8), nominal_palette(profile))
    nearest = np.rint(_AS_CODED * (2**profile.depth - 1)).astype(int).tolist()
    return Frame(np.asarray(picture.convert("L").point(nearest)), grey_palette(profile.depth))
