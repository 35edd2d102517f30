"""Time tile choice, picture to text and training, each on one core.

    python benchmarks/tiles_speed.py PICTURES [--n3ar TIMER] [--chafa LIBCHAFA]... [--train FOLDER]

TIMER is a program of your own round n3ar's tree walk: it reads 640x480 grey frames from stdin and
prints nanoseconds for each cell. LIBCHAFA is chafa's shared library.
"""

import argparse
import ctypes
import os
import subprocess
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from PIL import Image, ImageOps

from einkpipe.methods.tiles.matching import Matcher
from einkpipe.methods.tiles.model import open_model
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.text import text
from einkpipe.profiles.tiles import TileOptions

FRAME = (640, 480)
# Our model, chafa's symbols, and whether in colour.
TEXT_CASES = (
    ("ascii", "ascii", False),
    ("ascii", "ascii", True),
    ("braille", "braille", False),
    ("blocks", "block+space", True),
)


def seconds(job, inputs, rounds):
    """Processor time for one input, in the best round over them all."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for each in inputs:
            job(each)
        times.append(time.process_time() - start)
    return min(times) / len(inputs)


class Chafa:
    """The C library called directly, with its canvas made beforehand."""

    RGB8, TRUECOLOR, FGBG = 8, 0, 5

    def __init__(self, path, symbols, grid, colour):
        self.library = ctypes.CDLL(path)
        self.call("set_n_threads", 1)
        symbol_map, config = self.call("symbol_map_new"), self.call("canvas_config_new")
        self.call("symbol_map_apply_selectors", symbol_map, symbols.encode(), None)
        self.call("canvas_config_set_symbol_map", config, symbol_map)
        self.call("canvas_config_set_geometry", config, *grid)
        self.call("canvas_config_set_canvas_mode", config, self.TRUECOLOR if colour else self.FGBG)
        self.call("canvas_config_set_fg_only_enabled", config, colour and symbols == "ascii")
        self.canvas = self.call("canvas_new", config)
        self.terminal = self.call("term_db_get_fallback_info", self.call("term_db_get_default"))

    def call(self, name, *arguments):
        function = getattr(self.library, f"chafa_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def __call__(self, pixels):
        self.call("canvas_draw_all_pixels", self.canvas, self.RGB8, pixels, *FRAME, 3 * FRAME[0])
        self.library.g_string_free(self.call("canvas_print", self.canvas, self.terminal), True)


def time_text(frames, libraries):
    names = "".join(f" {path} | Ratio |" for path in libraries)
    print(f"| 640x480 to text, ms | Grid | einkpipe |{names}")
    print("|---|---|---|" + "---|---|" * len(libraries))
    pixels = [frame.tobytes() for frame in frames]
    for columns in (80, 120, 200):
        grid = (columns, columns * 3 // 8)
        for model, symbols, colour in TEXT_CASES:
            options = {"columns": columns, "paper": "dark", "model": model, "colour": colour}
            ours = seconds(lambda frame, given=options: text(frame, **given).ansi(), frames, 3)
            row = f"| {model}{', colour' * colour} | {grid[0]}x{grid[1]} | {ours * 1e3:.2f} |"
            for path in libraries:
                theirs = seconds(Chafa(path, symbols, grid, colour), pixels, 2)
                row += f" {theirs * 1e3:.2f} | {theirs / ours:.1f}x |"
            print(row, flush=True)


def choice_times(frames, name, width, matchers):
    """Nanoseconds a cell, with tiles `width` pixels wide."""
    model = open_model(name)
    grid = [side // tile for side, tile in zip(FRAME, model.codebook.size_at(width), strict=True)]
    frames = [frame.convert("RGB" if model.codebook.coloured else "L") for frame in frames]
    times = {}
    for kind in matchers:
        matcher = Matcher(model, TileOptions(matcher=kind))
        planes = [np.asarray(matcher.sample(frame, *grid)) for frame in frames]
        rounds = 30 if kind == "tree" else 3
        times[kind] = seconds(matcher.choose, planes, rounds) * 1e9 / (grid[0] * grid[1])
    return times


def time_choice(frames, timer):
    print("| Choosing tiles for 640x480 | ns a cell | Over the tree's |\n|---|---|---|")
    cases = (("ascii", 6), ("shapes", 8))
    import numba  # noqa: F401  (once it is loaded, the walk is the compiled one)

    for name, width in cases:
        times = choice_times(frames, name, width, ["tree", "forest", "mean", "exact"])
        if timer and name == "ascii":
            greys = b"".join(frame.convert("L").tobytes() for frame in frames)
            run = subprocess.run([timer], input=greys, capture_output=True, check=True)
            times["n3ar"] = float(run.stdout)
        for kind, each in times.items():
            print(f"| {name}: {kind} | {each:.1f} | {each / times['tree']:.1f}x |", flush=True)


def time_training(pictures):
    from einkpipe.pipeline.train_tiles import train_tiles  # which loads numba

    print("| Training at depth 16, default settings | Seconds |\n|---|---|")
    for name in ("ascii", "shapes"):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            train_tiles(name, pictures, Path(folder, "trial.einkmodel"))
            print(f"| {name} | {time.process_time() - start:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--n3ar")
    parser.add_argument("--chafa", action="append", default=[])
    parser.add_argument("--train", type=Path, help="time only the training, on this folder")
    arguments = parser.parse_args()
    if arguments.train:
        time_training(arguments.train)
        return
    paths = find_pictures(arguments.pictures)[:24]
    frames = [ImageOps.fit(Image.open(path).convert("RGB"), FRAME) for path in paths]
    time_text(frames[::3], arguments.chafa)
    print()
    time_choice(frames, arguments.n3ar)


if __name__ == "__main__":
    main()
