"""Time whole commands against ImageMagick, and dithering against epaper-dithering.

    python benchmarks/pictures.py FORMATS

FORMATS holds heic/iphone_13_pro_max.heic, a 12-megapixel photograph, or is any such picture.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import epaper_dithering

import einkpipe
from einkpipe.picture.loading import load_picture

PANEL = "waveshare-7in5-v2"
FILES = 20
MAGICK = ["-auto-orient", "-resize", "800x480", "-gravity", "center", "-extent", "800x480"]
MAGICK += ["-colorspace", "Gray", "-dither", "FloydSteinberg", "-remap", "pattern:gray50"]
# A child starts with its parent's peak memory, so a small process must start the command.
METER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


def measure(*words: object, runs: int = 1) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a command."""
    command = [sys.executable, "-S", "-c", METER, *map(str, words)]
    results = [list(map(float, subprocess.check_output(command).split())) for _ in range(runs)]
    return statistics.median(s for s, _ in results), max(mb for _, mb in results)


def row(job: str, ours: tuple[float, float], peer: tuple[float, float] | None = None) -> None:
    theirs = f"{peer[0]:.2f} s, {peer[1]:.0f} MB | {peer[0] / ours[0]:.1f}x" if peer else " | "
    print(f"| {job} | {ours[0]:.2f} s, {ours[1]:.0f} MB | {theirs} |", flush=True)


def commands(source: Path, folder: Path) -> None:
    photograph = load_picture(source)
    photograph.save(first := folder / "photo.jpg", quality=92)
    photograph.resize((11552, 8664)).save(huge := folder / "huge.jpg", quality=90)
    many = [shutil.copy(first, folder / f"{number}.jpg") for number in range(FILES)]
    program, out = Path(sys.executable).with_name("einkpipe"), folder / "out.png"
    (frames := folder / "frames").mkdir()

    print("| Command | einkpipe | ImageMagick | Speed-up |\n|---|---|---|---|")
    row("`einkpipe --help`", measure(program, "--help", runs=5))
    row("`einkpipe profiles`", measure(program, "profiles", runs=5))
    row(
        "A 12-megapixel JPEG to 800x480",
        measure(program, "render", first, "-p", PANEL, "-o", out, runs=5),
        measure("convert", first, *MAGICK, out, runs=5),
    )
    row(
        "The same, to Spectra 6",
        measure(program, "render", first, "-p", "waveshare-7in3-e", "-o", out, runs=3),
    )
    row(
        f"{FILES} of them",
        batch := measure(program, "render", *many, "-p", PANEL, "-o", frames, runs=3),
        measure("mogrify", "-path", frames, "-format", "png", *MAGICK, *many),
    )
    row("A 100-megapixel JPEG", measure(program, "render", huge, "-p", PANEL, "-o", out))

    einkpipe.render(first, PANEL)
    start = time.perf_counter()
    for path in many:
        einkpipe.render(path, PANEL).save(out)
    api = time.perf_counter() - start
    print(
        f"\nA file costs {batch[0] / FILES * 1000:.0f} ms in the batch, start-up included, and "
        f"{api / FILES * 1000:.0f} ms through a warm API: {batch[0] / api:.2f}x.\n"
    )


def dithering(source: Path) -> None:
    picture = load_picture(source, needed=(800, 480)).resize((800, 480))
    peer, modes = epaper_dithering, epaper_dithering.DitherMode
    print("| Dithering 800x480 in process | einkpipe | epaper-dithering |\n|---|---|---|")
    for name, profile, palette in [
        ("Black and white", PANEL, peer.ColorScheme.MONO),
        ("Spectra 6", "waveshare-7in3-e", peer.SPECTRA_7_3_6COLOR_V2),
    ]:
        for kernel, mode in [
            ("floyd-steinberg", modes.FLOYD_STEINBERG),
            ("stucki", modes.STUCKI),
            ("bayer8", modes.ORDERED),
        ]:
            display = einkpipe.load_profile(profile, {"method": "dither", "dither.kernel": kernel})
            jobs = [
                partial(einkpipe.render, picture, display),
                partial(peer.dither_image, picture, palette, mode=mode, tone="auto", gamut="auto"),
            ]
            ours, theirs = (min(timeit.repeat(job, number=1, repeat=5)) * 1000 for job in jobs)
            print(f"| {name}, {kernel} | {ours:.1f} ms | {theirs:.1f} ms |")


def pages() -> None:
    print("\n| `render` of 800x480 in process | With cleaning | Without |\n|---|---|---|")
    for name in ("coffee.jpg", "dashboard.png", "chart.png"):
        picture = load_picture(Path(__file__).parents[1] / "samples" / name).resize((800, 480))
        jobs = [partial(einkpipe.render, picture, PANEL, overrides={"clean": c}) for c in (1, 0)]
        clean, plain = (min(timeit.repeat(job, number=1, repeat=20)) * 1000 for job in jobs)
        print(f"| {name} | {clean:.1f} ms | {plain:.1f} ms |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", type=Path)
    given = parser.parse_args().formats
    source = given / "heic/iphone_13_pro_max.heic" if given.is_dir() else given
    with tempfile.TemporaryDirectory() as scratch:
        commands(source, Path(scratch))
    dithering(source)
    pages()
