"""A finished piece, in the colour of what it is cut from."""

import re

import numpy as np
from PIL import Image

from einkpipe.cutting.job import CutJob
from einkpipe.cutting.preview import BRIDGE, DARK, LIGHT
from einkpipe.frame import Rgb

# Each material with light behind it, and over a dark backing.
_SHADES: dict[str, tuple[Rgb, Rgb]] = {
    r"wood|mdf|bamboo|veneer|cork": ((98, 62, 32), (224, 190, 140)),
    r"steel|metal|alumin": ((62, 68, 76), (196, 202, 208)),
    r"acrylic|perspex": ((14, 58, 84), (214, 236, 244)),
    r"mylar": ((58, 72, 92), (222, 230, 240)),
    r"vinyl": ((22, 22, 26), (248, 248, 248)),
    r"": ((44, 42, 46), (244, 238, 224)),
}


def in_material(job: CutJob, longest_side: int, *, mark_bridges: bool) -> Image.Image:
    drawn = job.preview(longest_side, mark_bridges=mark_bridges)
    material = job.profile.material.lower()
    backlit, lit = next(each for words, each in _SHADES.items() if re.search(words, material))
    shown = (backlit, LIGHT) if job.profile.openings == "light" else (DARK, lit)
    # One affine map moves all three colours, and with them the blends along their edges.
    before = np.column_stack([(DARK, LIGHT, BRIDGE), np.full(3, 255)])
    matrix = np.linalg.lstsq(before, np.array([*shown, BRIDGE]))[0].T * (1, 1, 1, 255)
    return drawn.convert("RGB", tuple(matrix.ravel()))
