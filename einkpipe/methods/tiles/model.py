"""A codebook with its trees, and the file that holds them."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from einkpipe.files import StrPath
from einkpipe.methods.tiles.codebook import MAX_SAMPLES, MAX_TILES, Codebook
from einkpipe.methods.tiles.folders import TILE_WIDTH, folder_codebook
from einkpipe.methods.tiles.measures import PAPER_EXPONENTS
from einkpipe.methods.tiles.tree import MAX_DEPTH, Tree
from einkpipe.modelfile import ModelFile, read_model, shipped_models, write_model
from einkpipe.picture.folders import find_pictures
from einkpipe.profiles.tiles import Exponent

KIND = "tiles"
VERSION = 1
MAX_TREES = 16
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otb", ".pcf", ".bdf", ".woff", ".woff2", ".pfb", ".gz")

Side = Annotated[int, Field(ge=1, le=1024)]


@dataclass(frozen=True, eq=False)
class TileModel:
    name: str
    codebook: Codebook
    trees: tuple[Tree, ...] = ()
    exponents: tuple[float, float, float] = PAPER_EXPONENTS  # of the SSIM that taught the trees


class _Manifest(BaseModel):
    model_config = ConfigDict(defer_build=True)

    shape: tuple[Annotated[int, Field(ge=1, le=MAX_TILES)], Side, Side, Literal[1, 3]]
    cell: tuple[Side, Side]
    characters: str
    grain: Side
    strikes: list[Side]
    credit: str
    depths: list[Annotated[int, Field(ge=1, le=MAX_DEPTH)]] = Field(max_length=MAX_TREES)
    exponents: tuple[Exponent, Exponent, Exponent]


def open_model(
    source: StrPath, characters: str | None = None, width: int = TILE_WIDTH
) -> TileModel:
    """A shipped model, a model file, a font or a folder of tiles. The last two have no trees."""
    if source in shipped_models(KIND):
        return _decode(_shipped(source), characters)
    path = Path(source)
    if (path.is_dir() or path.suffix.lower() in FONT_SUFFIXES) and (files := model_files(source)):
        return _from_files(path, _revisions(files), characters, width)
    return _decode(read_model(source, KIND, VERSION), characters)


def model_files(source: StrPath | None) -> list[Path]:
    """The user's files that a model is read from, which no output may replace."""
    if source is None or source in shipped_models(KIND):
        return []
    path = Path(source)
    return find_pictures(path) if path.is_dir() else [path] * path.is_file()


def save_model(model: TileModel, path: StrPath, training: dict[str, object]) -> None:
    book = model.codebook
    manifest = _Manifest.model_validate(
        {
            "shape": book.tiles.shape,
            "cell": book.cell,
            "characters": book.characters,
            "grain": book.grain,
            "strikes": list(book.strikes),
            "credit": book.credit,
            "depths": [tree.depth for tree in model.trees],
            "exponents": model.exponents,
        }
    )
    members = {"tiles": book.tiles.tobytes()}
    members |= {f"strike-{width}": strike.tobytes() for width, strike in book.strikes.items()}
    for index, tree in enumerate(model.trees):
        members[f"tests-{index}"] = _byte_planes(tree.tests)
        members[f"labels-{index}"] = _byte_planes(tree.labels)
    write_model(path, KIND, VERSION, manifest.model_dump() | {"training": training}, members)


@cache
def _shipped(name: StrPath) -> ModelFile:
    """Read once: looking for it again would cost a tenth of a picture's time."""
    return read_model(name, KIND, VERSION)


def _byte_planes(numbers: NDArray[np.uint16]) -> bytes:
    """All the high bytes and then all the low ones, which deflates far better."""
    return np.stack([numbers >> 8, numbers & 255]).astype(np.uint8).tobytes()


def _revisions(paths: list[Path]) -> tuple[tuple[Path, int, int], ...]:
    return tuple((path, (status := path.stat()).st_mtime_ns, status.st_ino) for path in paths)


@lru_cache(maxsize=4)
def _from_files(
    source: Path, files: tuple[tuple[Path, int, int], ...], characters: str | None, width: int
) -> TileModel:
    if source.is_dir():
        return TileModel(source.name, folder_codebook([path for path, *_ in files], width))
    from einkpipe.methods.tiles.fonts import font_codebook

    return TileModel(source.stem, font_codebook(source, characters))


@lru_cache(maxsize=16)
def _decode(file: ModelFile, characters: str | None) -> TileModel:
    try:
        manifest = _Manifest.model_validate(file.manifest)
    except ValidationError as error:
        fault = error.errors()[0]
        raise file.damaged(f"its '{fault['loc'][0]}' is wrong ({fault['msg']}).") from error

    def member(name: str, *shape: int) -> NDArray[np.uint8]:
        if len(file.members.get(name, b"")) != math.prod(shape):
            raise file.damaged(f"its part '{name}' is missing or has the wrong size.")
        return np.frombuffer(file.members[name], np.uint8).reshape(shape)

    def words(name: str, *shape: int) -> NDArray[np.uint16]:
        high, low = member(name, 2, *shape).astype(np.uint16)
        return np.asarray(high << 8 | low)

    count, height, width, channels = manifest.shape
    samples = math.prod(manifest.cell) * channels
    if samples > MAX_SAMPLES or not width / 8 <= height <= width * 8:
        raise file.damaged("its tiles have an impossible shape.")
    glyphs = manifest.characters
    # Control characters would be commands to a terminal.
    if glyphs and (len(glyphs) != count or channels != 1 or not glyphs.isprintable()):
        raise file.damaged("it does not give each tile one printable character.")
    strikes = {
        size: member(f"strike-{size}", count, max(1, round(size * (height / width))), size, 1)
        for size in manifest.strikes
    }
    tiles = member("tiles", *manifest.shape)
    book = Codebook(tiles, manifest.cell, glyphs, manifest.grain, strikes, manifest.credit)
    trees = tuple(
        Tree(words(f"tests-{index}", 2**depth), words(f"labels-{index}", 2, 2**depth))
        for index, depth in enumerate(manifest.depths)
    )
    if any(tree.tests.max() >> 8 >= samples or tree.labels.max() >= count for tree in trees):
        raise file.damaged("a tree names a sample or a tile that does not exist.")
    if characters:
        book, trees = book.only(characters), ()
    return TileModel(file.path.stem, book, trees, manifest.exponents)
