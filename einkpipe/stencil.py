"""What a method makes for a cutter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Stencil:
    """A continuous field over the picture's area, whose zero contour is the cut.

    The samples lie at the centres of equal cells that fill `width_mm` by `height_mm`. The field
    need not be cuttable: webs, holes, bridges and kerf are dealt with afterwards.
    """

    field: NDArray[np.float32]  # positive where material is removed
    width_mm: float
    height_mm: float


@dataclass(frozen=True, eq=False)
class Drawing:
    """A stencil from a method that knows its curves, so that nothing is lost to a grid.

    It goes through the same repairs and checks as a field.
    """

    openings: NDArray[np.object_]  # shapely polygons in mm, y down, from the area's top left
    width_mm: float
    height_mm: float
