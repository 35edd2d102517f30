"""Picture to text."""

from collections.abc import Mapping

from PIL import Image

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods.tiles.grids import fit_grid, tile_width
from einkpipe.methods.tiles.matching import glyph_matcher
from einkpipe.methods.tiles.text import to_text
from einkpipe.methods.tiles.textart import TEXT_SUFFIXES, Paper, TextArt
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.prepare import read_picture
from einkpipe.pipeline.tile_profile import tile_profile
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource

__all__ = ["TEXT_SUFFIXES", "TextArt", "text", "text_document"]

DEFAULT_COLUMNS = 80


def text(
    picture: PictureSource,
    profile: ProfileSource | None = None,
    *,
    columns: int | None = None,
    rows: int | None = None,
    paper: Paper = "light",
    colour: bool = False,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> TextArt:
    """The picture in at most `columns` by `rows` characters, to be seen on dark or light paper.

    `model` is ascii, blocks, braille, a trained model or a font. Of a profile, only the model,
    the `tiles` section and the picture's adjustments count.
    """
    settings = tile_profile("ascii", profile, model, overrides)
    matcher = glyph_matcher(settings)
    columns = DEFAULT_COLUMNS if columns is None and rows is None else columns
    width, height = matcher.codebook.cell
    needed = ((columns or 1) * width, (rows or 1) * height)
    image = read_picture(picture, settings, needed=needed)
    grid = fit_grid(image.size, matcher.codebook.aspect, columns, rows)
    return to_text(image, matcher, grid, paper, colour)


def text_document(fitted: Image.Image, profile: DisplayProfile, suffix: str) -> bytes:
    """A text file with the grid of characters that the display would have."""
    if profile.method != "ascii":
        raise InputError(f"Only the ascii method writes {suffix} files. Add --method ascii.")
    matcher = glyph_matcher(profile)
    width, height = matcher.codebook.size_at(tile_width(matcher, fitted.size))
    grid = (-(-fitted.width // width), -(-fitted.height // height))
    for_terminal = suffix == ".ans"
    colour = for_terminal or (bool(profile.inks) and suffix != ".txt")
    return to_text(fitted, matcher, grid, "dark" if for_terminal else "light", colour).encode(
        suffix
    )
