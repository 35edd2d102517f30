"""Blank areas stay blank: a plain background is cut away whole, or left whole, never hatched."""

import numpy as np
import shapely
from PIL import Image

from einkpipe.cutting.rings import Shapes
from einkpipe.cutting.shapes import (
    BUFFER_SHORTFALL,
    NO_SHAPES,
    grow,
    holds_disc,
    inner_rings,
    merged_by_owner,
    parts_near,
    polygons_in,
    union,
)
from einkpipe.cutting.tracing import trace_shapes
from einkpipe.methods.texture.hatch_tone import CELLS_PER_PITCH, blur, resized
from einkpipe.profiles.cutter import CutterProfile

_BLANK = 0.96  # of the way to white, or to black where openings are dark
_PLAIN = 0.985  # a blank area's median: a sky that only grazes white is not blank
_LEAST_SHARE = 0.02  # of the picture
_LEAST_PITCHES = 1.5  # across


def with_blank_areas(
    slots: Shapes,
    picture: Image.Image,
    profile: CutterProfile,
    size: tuple[float, float],
    web: float,
) -> Shapes:
    """Open the blank areas. A keyline runs round each, and holds the ends of the strips."""
    windows = _windows(picture, profile, size)
    if not len(windows) or not len(slots):
        return np.concatenate([slots, windows])
    # Only the rims can meet a slot that stays, so most slots need no costly overlay.
    cleared = grow(windows, BUFFER_SHORTFALL * web)
    shapely.prepare(cleared)
    tree = shapely.STRtree(slots)
    is_kept = np.ones(len(slots), bool)
    is_kept[tree.query(cleared, "contains_properly")[1]] = False
    window, slot = tree.query(cleared, "intersects")
    window, slot = window[is_kept[slot]], slot[is_kept[slot]]
    bites, bitten = merged_by_owner(grow(parts_near(cleared[window], slots[slot], web), 0), slot)
    is_kept[bitten] = False
    trimmed = polygons_in(shapely.difference(slots[bitten], bites))
    return np.concatenate([slots[is_kept], trimmed, windows])


def _windows(picture: Image.Image, profile: CutterProfile, size: tuple[float, float]) -> Shapes:
    pitch = profile.line_pitch
    tone = (
        np.asarray(resized(picture.convert("L"), *size, pitch / CELLS_PER_PITCH), np.float32) / 255
    )
    tone = tone if profile.openings == "light" else 1 - tone
    if np.mean(tone > _PLAIN) < _LEAST_SHARE:
        return NO_SHAPES
    areas = trace_shapes(np.maximum(blur(tone, 1) - _BLANK, _BLANK - 1), *size)
    least_area = _LEAST_SHARE * size[0] * size[1]
    areas = areas[shapely.area(areas) > least_area]
    # Marks too small to stand as islands are let go, and narrow inlets are left to the hatch.
    marks, _ = inner_rings(areas)
    areas = union(np.concatenate([areas, marks[~holds_disc(marks, pitch)]]))
    body = grow(grow(areas, -_LEAST_PITCHES * pitch / 2), _LEAST_PITCHES * pitch)
    areas = polygons_in(shapely.intersection(areas, body))
    areas = areas[shapely.area(areas) > least_area]

    y, x = np.mgrid[: tone.shape[0] : CELLS_PER_PITCH, : tone.shape[1] : CELLS_PER_PITCH]
    spots = (x + 0.5) * size[0] / tone.shape[1], (y + 0.5) * size[1] / tone.shape[0]
    inside = (tone[y, x][shapely.contains_xy(area, *spots)] for area in areas)
    areas = areas[[2 * np.sum(tones > _PLAIN) > len(tones) for tones in inside]]
    return union(grow(areas, pitch / CELLS_PER_PITCH))  # what the blur took
