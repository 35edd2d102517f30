"""Letters and motifs as openings in a sheet, as small as the material allows."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes, Codebook
from einkpipe.methods.tiles.matching import Matcher, glyph_matcher, matcher_for
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.stencil import Stencil

_MAX_ALONG = 110  # tiles along the longer side, unless a pitch is given
_MAX_SAMPLES = 60_000_000
_ALLOWANCE = 1.08  # over the material's limits, so that tracing leaves nothing to repair
_SAMPLES_PER_WEB = 7
# A tile's least width, in webs. A letter needs room for two strokes and the counter between them.
_MOTIF_WEBS, _LETTER_WEBS = 3, 3.4


def ascii_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Stencil:
    return _stencil(picture, profile, width_mm, height_mm, glyph_matcher(profile, "lettering"))


def mosaic_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Stencil:
    matcher = matcher_for(profile, "motifs")
    if matcher.codebook.coloured:
        raise InputError(
            f"The tiles of '{profile.model}' are pictures, which cannot be cut. Use the model "
            "motifs, or a folder of black shapes on white."
        )
    return _stencil(picture, profile, width_mm, height_mm, matcher)


def _stencil(
    picture: Image.Image,
    profile: CutterProfile,
    width_mm: float,
    height_mm: float,
    matcher: Matcher,
) -> Stencil:
    book, web = matcher.codebook, profile.min_web * _ALLOWANCE
    hole, strokes = profile.min_hole * _ALLOWANCE, _strokes(book)
    if book.characters:  # nearly all letters must keep their strokes
        finest = max(float(np.percentile(strokes[strokes > 0] if strokes.any() else 0, 3)), 0.08)
        least = web + max(_LETTER_WEBS * profile.min_web, hole / finest)
    else:  # motifs that come out too fine are left uncut, and their neighbours make up the tone
        least = web + _MOTIF_WEBS * max(profile.min_web, profile.min_hole)
    pitch = profile.pitch or max(least, max(width_mm, height_mm) / _MAX_ALONG)
    if pitch < least * 0.999:
        raise InputError(
            f"A pitch of {pitch:g}mm is too fine for '{profile.name}'. Use at least "
            f"{np.ceil(least * 10) / 10:g}mm."
        )
    tile_mm = np.array([book.aspect, 1]) * (pitch - web)  # down and across, like all pairs below
    area_mm = np.array([height_mm, width_mm])
    grid = (area_mm / (tile_mm + web)).astype(int)
    if not grid.all():
        raise InputError(
            f"The picture's area, {width_mm:.1f} by {height_mm:.1f} mm, is smaller than one tile "
            f"in '{profile.name}', which takes {pitch:.1f} by {tile_mm[0] + web:.1f} mm. "
            "Make the piece larger."
        )
    cell_mm = area_mm / grid
    samples = np.ceil(cell_mm / max(web / _SAMPLES_PER_WEB, pitch / 64)).astype(int)
    if (grid * samples).prod() > _MAX_SAMPLES:
        raise InputError(f"{grid[1]} by {grid[0]} tiles are too many to cut. Use a larger pitch.")

    light = ImageOps.autocontrast(matcher.sample(picture.convert("L"), *grid[::-1].tolist()), 1)
    plane = np.asarray(light if profile.openings == "light" else ImageOps.invert(light))
    bar = 0 if profile.backed else web
    fields = np.stack([_field(tile[..., 0], tile_mm, cell_mm, samples, bar) for tile in book.tiles])
    if not book.characters:
        fields[strokes * tile_mm[1] < profile.min_hole] = -0.5
    shown = (fields > 0).mean(axis=(1, 2), dtype=np.float32)[:, None]
    labels = matcher.arrange(plane, shown=shown * (255 / max(shown.max(), 1e-3)))
    field = fields[labels].swapaxes(1, 2).reshape(grid * samples)
    return Stencil(field, width_mm, height_mm)


def _strokes(book: Codebook) -> NDArray[np.float64]:
    """The widest circle that fits in each tile's opening, as a share of the tile's width."""
    reach = [ndimage.distance_transform_edt(np.pad(t[..., 0] > 127, 1)).max() for t in book.tiles]
    return np.asarray((2 * np.array(reach) - 0.5).clip(0) / book.tiles.shape[2])


def _field(
    tile: Bytes,
    tile_mm: NDArray[np.float64],
    cell_mm: NDArray[np.float64],
    samples: NDArray[np.int64],
    bar_mm: float,
) -> NDArray[np.float32]:
    """One tile in the middle of its cell. A bar through each island holds it at both ends."""
    pixel_mm = tile_mm / tile.shape
    cover = np.pad(tile.astype(np.float32) / 255, 1)
    regions, count = ndimage.label(cover < 0.5)
    across = np.arange(cover.shape[1])
    while bar_mm and count > 1:  # the first region is the sheet
        island = np.nonzero(regions == 2)[1].mean()
        cover = np.minimum(
            cover, (abs(across - island) - bar_mm / 2 / pixel_mm[1] + 0.5).clip(0, 1)
        )
        regions, left = ndimage.label(cover < 0.5)
        count = min(left, count - 1)
    step = cell_mm / samples / pixel_mm
    places = [
        (np.arange(number) - (number - 1) / 2) * each + (size - 1) / 2
        for number, each, size in zip(samples, step, cover.shape, strict=True)
    ]
    smooth = ndimage.gaussian_filter(cover, np.maximum(step * 0.45, 0.6), mode="constant")
    grid = np.meshgrid(*places, indexing="ij")
    return np.asarray(ndimage.map_coordinates(smooth, grid, order=1) - 0.5, np.float32)
