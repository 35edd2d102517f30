"""Time each command and method as a whole process: usual and ten times the size, cold and warm.

    python benchmarks/commands.py PICTURE

PICTURE is a photograph of 4 megapixels or more. Cold is the first run after installing, when numba
has yet to compile.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from pictures import measure
from texture_quality import heading, row

from einkpipe.methods import METHODS
from einkpipe.picture.loading import load_picture

# The picture's size, a cut's width, and a panel: the usual ones, then about ten times their area.
USUAL = {"size": (800, 480), "width": "200mm", "panel": "waveshare-7in5-v2"}
LARGE = {"size": (2530, 1518), "width": "632mm", "panel": "it8951-10in3"}
JOBS = {
    **{f"render --method {name}": f"-p 1bpp -o {name}.png in.jpg" for name in METHODS},
    "restore": "texture.png -o out.png",
    "compare": "in.jpg -p 1bpp -o out.png",
    "send --port emulator": "in.jpg -p {panel} --screen out.png",
    **{
        f"cut --method {name}": "in.jpg -p laser-card --width {width} -o out.svg"
        for name in METHODS
    },
    "text": "in.jpg",
    "mosaic": "in.jpg -o out.png",
    "stylise": "in.jpg -o out.png",
}


def main(source: Path, folder: Path) -> None:
    picture, program = load_picture(source), Path(sys.executable).with_name("einkpipe")
    for name, case in (("usual", USUAL), ("large", LARGE)):
        (folder / name).mkdir()
        picture.resize(case["size"]).save(folder / name / "in.jpg", quality=92)
    heading("Command", "Cold", "Warm", "Ten times the size")
    for number, (job, rest) in enumerate(JOBS.items()):
        os.environ["NUMBA_CACHE_DIR"] = str(folder / f"cache-{number}")
        cells = []
        for name, case in (("usual", USUAL), ("usual", USUAL), ("large", LARGE)):
            os.chdir(folder / name)
            seconds, megabytes = measure(program, *f"{job} {rest.format(**case)}".split())
            cells.append(f"{seconds:.2f} s, {megabytes:.0f} MB")
        row(f"`{job}`", *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().picture, Path(scratch))
