"""Each pixel takes the nearest level: for line art."""

import numpy as np
from PIL import Image

from einkpipe.frame import Frame, grey_palette
from einkpipe.profiles.display import DisplayProfile


def to_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    top = 2**profile.depth - 1
    nearest = picture.convert("L").point([round(luma * top / 255) for luma in range(256)])
    return Frame(np.asarray(nearest), grey_palette(profile.depth))
