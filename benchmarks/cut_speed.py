"""Time and memory of the whole `cut` command, and of the same job through the API.

    python benchmarks/cut_speed.py [PICTURES]

Takes the first landscape and the first portrait picture in the folder.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from pictures import measure
from PIL import Image

from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.cut import cut

SAMPLES = Path(__file__).parents[1] / "samples"


def command(picture: Path, profile: str, width: float, method: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        words = ["cut", picture, "-p", profile, "--width", f"{width}mm", "--method", method]
        return measure(sys.executable, "-m", "einkpipe", *words, "-o", f"{folder}/out.svg", runs=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, nargs="?", default=SAMPLES)
    pictures = find_pictures(parser.parse_args().pictures)
    by_shape = {(image := Image.open(path)).width > image.height: path for path in pictures[::-1]}
    first, tenfold = by_shape.get(True, pictures[0]), round(200 * 10**0.5, 1)
    jobs = [
        (path, "laser-card", mm, "texture") for path in by_shape.values() for mm in (200, tenfold)
    ]
    jobs += [
        (first, "laser-plywood-3mm", 280, "texture"),
        (first, "vinyl", 280, "texture"),
        (first, "laser-card", 200, "dither"),
        (SAMPLES / "logo.png", "laser-card", 200, "threshold"),
        (SAMPLES / "logo.png", "laser-card", tenfold, "threshold"),
    ]
    print(
        "| Picture | Profile | Width, mm | Method | Shapes | Command, s | Peak MB "
        "| API, s |\n|---|---|---|---|---|---|---|---|"
    )
    for path, profile, width, method in jobs:
        wall, megabytes = command(path, profile, width, method)
        start = time.perf_counter()
        job = cut(path, profile, width, method=method)
        assert job.svg
        print(
            f"| {path.name} | {profile} | {width} | {method} | {job.report.shapes} | {wall:.2f} "
            f"| {megabytes:.0f} | {time.perf_counter() - start:.2f} |"
        )


if __name__ == "__main__":
    main()
