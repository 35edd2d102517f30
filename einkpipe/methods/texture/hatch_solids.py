"""What is not hatched: a blank background, and small dark marks such as eyes."""

import numpy as np
import shapely
from PIL import Image

from einkpipe.cutting.rings import Shapes
from einkpipe.cutting.shapes import (
    BUFFER_SHORTFALL,
    NO_SHAPES,
    extent,
    grow,
    has_pocket,
    holds_disc,
    inner_rings,
    merged_by_owner,
    parts_near,
    polygons_in,
    union,
)
from einkpipe.cutting.tracing import trace_shapes
from einkpipe.methods.texture.hatch_tone import CELLS_PER_PITCH, Plane, Tones, blur, resized
from einkpipe.profiles.cutter import CutterProfile

_BLANK = 0.96  # of the way to white, or to black where openings are dark
_PLAIN = 0.985  # a blank area's median: a sky that only grazes white is not blank
_LEAST_SHARE = 0.02  # of the picture
_LEAST_DEPTH = 0.14  # of the tone range, by which a mark is darker than what is round it
_MARKED_PERCENTS = np.array([2.5, 1.7, 1.1, 0.7, 0.4, 0.2, 0])
_MOST_CHANGE = 0.009  # of the picture's variance
_LEAST_MARK = 0.15  # square pitches
_MARK_BOLDNESS = 0.12  # pitches added all round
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
    return np.concatenate([_cleared(slots, grow(windows, BUFFER_SHORTFALL * web), web), windows])


def with_dark_marks(
    slots: Shapes, tones: Tones, profile: CutterProfile, size: tuple[float, float], web: float
) -> Shapes:
    """Draw the darkest small features solid and in their own shape, which lines cannot."""
    depth = tones.darker_than_around
    if profile.openings == "dark":  # amid wide slots, a mark is only a blot
        depth = np.where(blur(tones.plain, CELLS_PER_PITCH) < 0.65, depth, np.float32(0))
    marks = trace_shapes(depth - np.float32(_mark_level(depth, tones, profile)), *size)
    marks = marks[shapely.area(marks) > _LEAST_MARK * profile.line_pitch**2]
    if profile.openings == "light":
        return _cleared(slots, union(grow(marks, _MARK_BOLDNESS * profile.line_pitch)), web)
    # As openings, only marks that are short and plain need no bridges of their own.
    marks = marks[(extent(marks) < 8 * profile.line_pitch) & ~has_pocket(marks)]
    marks = marks[holds_disc(marks, 0.4 * profile.line_pitch)]
    return np.concatenate([_cleared(slots, grow(marks, BUFFER_SHORTFALL * web), web), marks])


def _mark_level(depth: Plane, tones: Tones, profile: CutterProfile) -> float:
    """The depth that makes a mark: as low as leaves the picture true from afar."""
    depth, plain = depth[::2, ::2], tones.plain[::2, ::2]
    change = np.asarray(plain if profile.openings == "light" else 1.1 - plain, np.float32)
    for level in np.maximum(np.percentile(depth, 100 - _MARKED_PERCENTS), _LEAST_DEPTH):
        if (
            blur(np.where(depth > level, change, 0).astype(np.float32), CELLS_PER_PITCH / 3).var()
            < _MOST_CHANGE * plain.var()
        ):
            break
    return float(level)


def _cleared(slots: Shapes, areas: Shapes, reach: float) -> Shapes:
    """The slots' parts outside some areas. Only those that cross a rim need a costly overlay."""
    if not len(areas) or not len(slots):
        return slots
    tree, is_kept = shapely.STRtree(slots), np.ones(len(slots), bool)
    is_kept[tree.query(areas, "contains_properly")[1]] = False
    area, slot = tree.query(areas, "intersects")
    area, slot = area[is_kept[slot]], slot[is_kept[slot]]
    bites, bitten = merged_by_owner(grow(parts_near(areas[area], slots[slot], reach), 0), slot)
    is_kept[bitten] = False
    return np.concatenate([slots[is_kept], polygons_in(shapely.difference(slots[bitten], bites))])


def _windows(picture: Image.Image, profile: CutterProfile, size: tuple[float, float]) -> Shapes:
    pitch = profile.line_pitch
    tone = (
        np.asarray(resized(picture.convert("L"), *size, pitch / CELLS_PER_PITCH), np.float32) / 255
    )
    tone = tone if profile.openings == "light" else 1 - tone
    if np.mean(tone > _PLAIN) < _LEAST_SHARE:
        return NO_SHAPES
    areas = trace_shapes(np.maximum(blur(tone.astype(np.float32), 1) - _BLANK, _BLANK - 1), *size)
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
