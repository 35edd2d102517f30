"""How long styles take to learn and to apply, beside ebsynth's CPU build on the same pair.

python benchmarks/style_speed.py PICTURES [--ebsynth BINARY]
"""

import argparse
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps
from style_filters import hatching
from style_quality import ebsynth_command, grey, learn

from einkpipe import render
from einkpipe.modelfile import shipped_models
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.stylise import stylise


def seconds(job, repeat: int = 3) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeat))


def command(words, repeat: int) -> float:
    return seconds(partial(subprocess.run, words, check=True, capture_output=True), repeat)


def sizes(source: Path, folder: Path, peer: Path | None) -> None:
    print("| Picture | In process | Per megapixel | Whole command | ebsynth | Times faster |")
    print("|---|---|---|---|---|---|")
    ours = [sys.executable, "-m", "einkpipe", "stylise", folder / "picture.png"]
    ours += ["--model", folder / "style", "-o", folder / "out.png"]
    for side in (256, 1000, 2000):
        picture, repeat = grey(source, side), 3 if side < 1000 else 1
        picture.save(folder / "picture.png")
        inside = seconds(partial(stylise, picture, model=folder / "style"), repeat + 1)
        whole, against = command(ours, repeat), "|"
        if peer and side <= 1000:
            theirs = command(ebsynth_command(peer, folder), repeat)
            against = (
                f"{theirs:.2f} s | {theirs / inside:.0f} in process, "
                f"{theirs / whole:.1f} as a command"
            )
        rate = inside / side**2 * 1e6
        print(f"| {side}x{side} | {inside:.3f} s | {rate:.2f} s | {whole:.2f} s | {against} |")


def shipped(source: Path) -> None:
    print("\n| Shipped style, 800x480 at 1 bit | First use, which indexes it | Later |")
    print("|---|---|---|")
    picture = ImageOps.fit(Image.open(source).convert("RGB"), (800, 480))
    for name in shipped_models("style"):
        job = partial(render, picture, "1bpp", method="style", model=name)
        print(f"| {name} | {seconds(job, 1):.2f} s | {seconds(job):.2f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--ebsynth", type=Path, help="the peer's binary")
    given = parser.parse_args()
    source = find_pictures(given.pictures)[0]
    stylise(grey(source, 64))  # compiles the kernels, on the first run after installing
    with tempfile.TemporaryDirectory() as folder:
        learning = seconds(partial(learn, hatching, Path(folder)), 1)
        print(f"Learning hatching from a 512x512 pair: {learning:.1f} s.\n")
        sizes(source, Path(folder), given.ebsynth)
    shipped(source)


if __name__ == "__main__":
    main()
