"""A trained texture model: its graphs, and running them on pictures."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.methods.texture.tiling import Span, for_each_tile
from einkpipe.modelfile import ModelFile, read_model

KIND = "texture"
FORMAT_VERSION = 1
DEFAULT = "texture-1"
_ALIGNMENT = (16, 4)  # graphs take whole blocks
_CELL = 4
_IDENTITY = np.linspace(0, 1, 256, dtype=np.float32)
_LOADING = Lock()  # so that threads which start together load a model once

Finish = Callable[[NDArray[np.float32]], NDArray[np.uint8]]


def load_texture_model(name_or_path: StrPath | None = None) -> "TextureModel":
    with _LOADING:
        return _opened(read_model(name_or_path or DEFAULT, KIND, FORMAT_VERSION))


class TextureModel:
    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._sessions: dict[str, Any] = {}
        try:
            self.id = str(file.manifest["id"])
            self.depths = [int(depth) for depth in file.manifest["depths"]]
            halos = file.manifest["halos"]
            self._halos = {
                part: (abs(int(halos[part][0])), abs(int(halos[part][1])))
                for part in ("encoder", "decoder", "hatch")
            }
        except (LookupError, TypeError, ValueError) as error:
            raise file.damaged(f"its manifest lacks {error}.") from error

    def encode(
        self, picture: Image.Image, depth: int, tones: NDArray[np.float32], strength: float
    ) -> NDArray[np.uint8]:
        """The levels of an RGB picture. `tones` is the mean level, in 0..1, for each luma."""
        self._check_depth(depth)
        graph = self._session(f"encoder-{depth}")
        picture.load()  # before the threads, which would race to read a lazy file
        levels = np.empty(picture.size[::-1], np.uint8)

        def work(rows: Span, columns: Span) -> None:
            tile = self._run(graph, _inputs(picture, rows, columns, tones, strength))
            levels[rows.write, columns.write] = tile[0, rows.keep, columns.keep]

        for_each_tile(levels.shape, self._halos["encoder"], work)
        return levels

    def decode(self, levels: NDArray[np.uint8], depth: int, finish: Finish) -> NDArray[np.uint8]:
        """RGB, which `finish` makes from each tile's tone, Cb and Cr."""
        self._check_depth(depth)
        graph = self._session("decoder")
        rgb = np.empty((*levels.shape, 3), np.uint8)

        def work(rows: Span, columns: Span) -> None:
            frame = _continued(levels[rows.read, columns.read]) / np.float32(2**depth - 1)
            planes = self._run(graph, {"frame": frame[None, None], "depth": np.array([depth])})
            rgb[rows.write, columns.write] = finish(planes[:, rows.keep, columns.keep])

        for_each_tile((rgb.shape[0], rgb.shape[1]), self._halos["decoder"], work)
        return rgb

    def hatch_maps(self, picture: Image.Image) -> NDArray[np.float32]:
        """The cutter exit's maps for an RGB picture, with one value for each 4 x 4 pixels."""
        graph = self._session("hatch")
        picture.load()
        tiles: dict[int, dict[int, NDArray[np.float32]]] = {}

        def work(rows: Span, columns: Span) -> None:
            maps = self._run(graph, _inputs(picture, rows, columns, _IDENTITY, 1.0))
            band = tiles.setdefault(rows.write.start, {})
            band[columns.write.start] = maps[:, _in_cells(rows.keep), _in_cells(columns.keep)]

        for_each_tile((picture.height, picture.width), self._halos["hatch"], work)
        return np.block([[band[x] for x in sorted(band)] for _, band in sorted(tiles.items())])

    def _check_depth(self, depth: int) -> None:
        if depth not in self.depths:
            raise InputError(
                f"The model {self.id} has exits at {', '.join(map(str, self.depths))} bits, and "
                f"none at {depth}. Use --method dither, or train a model with that depth."
            )

    def _session(self, name: str) -> Any:
        with _LOADING:
            if name not in self._sessions:
                self._sessions[name] = self._new_session(name)
        return self._sessions[name]

    def _new_session(self, name: str) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # tiles run in parallel, which wastes less
        options.log_severity_level = 4
        try:
            graph = self._file.members[f"{name}.onnx"]
            return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise self._file.damaged(f"{name} does not load: {error}") from error

    def _run(self, session: Any, inputs: dict[str, NDArray[Any]]) -> NDArray[Any]:
        try:
            result: NDArray[Any] = session.run(None, inputs)[0][0]
        except Exception as error:
            raise self._file.damaged(error) from error
        return result


@lru_cache(maxsize=4)
def _opened(file: ModelFile) -> TextureModel:
    return TextureModel(file)


def _inputs(
    picture: Image.Image, rows: Span, columns: Span, tones: NDArray[np.float32], strength: float
) -> dict[str, NDArray[Any]]:
    tile = picture.crop((columns.read.start, rows.read.start, columns.read.stop, rows.read.stop))
    height, width = _aligned(tile.size[::-1])
    return {
        "tone": _padded(tones.take(np.asarray(tile.convert("L"))), height, width),
        "colour": _padded(np.asarray(tile.reduce(2)), height // 2, width // 2),
        "strength": np.array([strength], np.float32),
    }


def _aligned(shape: tuple[int, ...]) -> list[int]:
    return [-(-size // step) * step for size, step in zip(shape, _ALIGNMENT, strict=True)]


def _padded(pixels: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    """With its last row and column repeated."""
    down, across = pixels.shape[:2]
    if (down, across) == (height, width):
        return pixels
    padded = np.empty((height, width, *pixels.shape[2:]), pixels.dtype)
    padded[:down, :across] = pixels
    padded[:down, across:] = pixels[:, -1:]
    padded[down:] = padded[down - 1]
    return padded


def _continued(levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Grown to whole cells by repeating its last eight pixels, which keeps the lines in phase."""
    rows, columns = (np.arange(-(-size // _CELL) * _CELL) for size in levels.shape)
    for places, size in zip((rows, columns), levels.shape, strict=True):
        places[size:] = np.maximum(places[size:] - 8, 0)
    return levels.take(rows, 0).take(columns, 1)


def _in_cells(pixels: slice) -> slice:
    return slice(pixels.start // _CELL, -(-pixels.stop // _CELL))
