"""The tone curve: the one step that makes all methods agree in brightness."""

import numpy as np
from numpy.typing import NDArray

from einkpipe.profiles.display import DisplayProfile


def tone_table(profile: DisplayProfile) -> NDArray[np.float32]:
    """For each Rec. 601 luma 0..255, the mean level that shows it: 0 is black and 1 is white.

    A method mixes neighbouring levels so that their mean, over the top level, is this value.
    """
    luma = np.linspace(0, 1, 256)
    if profile.tone.mixing == "coded":
        return luma.astype(np.float32)
    steps = np.linspace(0, 1, 2**profile.depth)
    return np.interp(luma**2.2, steps**2.2, steps).astype(np.float32)
