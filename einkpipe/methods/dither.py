"""Classic error diffusion and ordered dithering, in greys or in a colour panel's inks."""

import numpy as np
from PIL import Image

from einkpipe.frame import Frame, grey_palette, nominal_palette
from einkpipe.methods.dithering.dots import choose_inks
from einkpipe.methods.dithering.inks import separate
from einkpipe.profiles.display import DisplayProfile
from einkpipe.tone import tone_table


def to_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    tone, kernel = tone_table(profile), profile.dither.kernel
    if profile.inks:
        shares = separate(picture, profile.inks, tone)
        return Frame(choose_inks(shares, kernel), nominal_palette(profile))

    # Each grey lies between two levels, so any depth is a choice between the lower and the upper.
    lower, share = np.divmod(np.rint(tone * (2**profile.depth - 1) * 255).astype(int), 255)
    luma = picture.convert("L")
    upper = luma.point(share.tolist())
    if kernel == "floyd-steinberg":
        raised = np.asarray(upper.convert("1")).astype(np.uint8)
    else:
        raised = choose_inks(np.dstack([~np.asarray(upper), np.asarray(upper)]), kernel)
    return Frame(np.asarray(luma.point(lower.tolist())) + raised, grey_palette(profile.depth))
