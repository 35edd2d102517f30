"""Picture to full-colour mosaic."""

from collections.abc import Mapping

from PIL import Image

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods.tiles.grids import fit_grid
from einkpipe.methods.tiles.matching import matcher_for
from einkpipe.methods.tiles.mosaic import draw_mosaic
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import read_picture
from einkpipe.pipeline.tile_profile import tile_profile
from einkpipe.profiles.loading import ProfileSource

MAX_PIXELS = 250_000_000
_TILES_ALONG = 80  # the longer side
_TILE_WIDTH = 24


def mosaic(
    picture: PictureSource,
    profile: ProfileSource | None = None,
    *,
    columns: int | None = None,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> Image.Image:
    """The picture made of tiles, `columns` across. `model` may be a folder of pictures.

    Of a profile, only the model, the `tiles` section and the picture's adjustments count.
    """
    settings = tile_profile("mosaic", profile, model, overrides)
    matcher = matcher_for(settings, "shapes")
    book, width = matcher.codebook, settings.tiles.size or _TILE_WIDTH
    needed = (max(columns or _TILES_ALONG, 1) * book.cell[0] * 2,) * 2
    image = read_picture(picture, settings, needed=needed)
    limits = (_TILES_ALONG, _TILES_ALONG) if columns is None else (columns, None)
    columns, rows = fit_grid(image.size, book.aspect, *limits)
    size = (columns * width, rows * book.size_at(width)[1])
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(
            f"A mosaic of {size[0]} by {size[1]} pixels is over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Use fewer columns or smaller tiles."
        )
    return draw_mosaic(image, matcher, columns, rows, width)
