"""Cut every picture in a folder and have an outside judge measure the saved files.

    python benchmarks/cut_quality.py PICTURES JUDGE

JUDGE is a script that takes an SVG with --web, --hole, --kerf, --picture and --border, and prints
JSON with `faults`, `likeness` and `tone_range`. It is slow: allow several minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.cut import cut


def judged(picture: Path, profile: str, width: int, judge: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        material = cut(picture, profile, width, svg := f"{folder}/out.svg").profile
        words = [judge, svg, "--picture", picture, "--border", material.border]
        words += ["--web", material.min_web, "--hole", material.min_hole, "--kerf", material.kerf]
        return json.loads(
            subprocess.run([sys.executable, *map(str, words)], capture_output=True).stdout
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("judge", type=Path)
    arguments = parser.parse_args()
    pictures = find_pictures(arguments.pictures)
    print(
        "| Profile | Width | Pass | Likeness, least | Likeness, mean | Tone range, mean "
        "| Shapes, mean |\n|---|---|---|---|---|---|---|"
    )
    for profile, width in (("laser-card", 200), ("laser-plywood-3mm", 280)):
        job = partial(judged, profile=profile, width=width, judge=arguments.judge)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(job, pictures))
        likeness, tones, shapes = (
            np.array([result.get(key, 0) for result in results])
            for key in ("likeness", "tone_range", "loops")
        )
        print(
            f"| `{profile}` | {width} mm | {sum(not result['faults'] for result in results)} of "
            f"{len(results)} | {likeness.min():.3f} | {likeness.mean():.3f} | {tones.mean():.3f} "
            f"| {shapes.mean():.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
