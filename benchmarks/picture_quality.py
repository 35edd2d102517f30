"""Score reading, cleaning and dithering. Nothing here is timed.

python benchmarks/picture_quality.py FORMATS PHOTOGRAPHS
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import epaper_dithering
import numpy as np
from PIL import Image, ImageChops, ImageCms, ImageDraw, ImageFont, ImageStat

import einkpipe
from einkpipe.frame import grey_palette
from einkpipe.picture.cleaning import clean_page
from einkpipe.picture.folders import find_pictures
from einkpipe.picture.loading import load_picture
from einkpipe.preview import preview
from einkpipe.tone import LUMINANCE, to_coded, to_linear

MONO, SPECTRA = "waveshare-7in5-v2", "waveshare-7in3-e"


def difference(one: Image.Image, other: Image.Image) -> float:
    assert one.size == other.size
    return float(np.mean(ImageStat.Stat(ImageChops.difference(one, other)).mean))


def formats(folder: Path) -> None:
    errors = {}
    with tempfile.NamedTemporaryFile(suffix=".icc") as srgb:
        Path(srgb.name).write_bytes(
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        )
        for path in find_pictures(folder):
            ours = load_picture(path)
            # ImageMagick would apply a PNG's gAMA chunk, which einkpipe passes over.
            steps = ["-set", "colorspace", "sRGB"] if path.suffix == ".png" else []
            steps += ["-profile", srgb.name] if Image.open(path).info.get("icc_profile") else []
            steps += ["-auto-orient", "+repage", "-background", "white", "-flatten", "-depth", "8"]
            shown = subprocess.run(["convert", f"{path}[0]", *steps, "ppm:-"], capture_output=True)
            if shown.stdout:
                errors[path.name] = difference(
                    ours, Image.open(io.BytesIO(shown.stdout)).convert("RGB")
                )
            else:
                print(f"ImageMagick cannot read {path.name}.")
    worst = ", ".join(f"{n} {errors[n]:.1f}" for n in sorted(errors, key=errors.__getitem__)[-2:])
    print(
        f"{len(errors)} files differ from ImageMagick's view by {np.mean([*errors.values()]):.2f} "
        f"levels on average. The largest: {worst}."
    )
    for shape in ("Landscape", "Portrait"):
        views = [load_picture(folder / f"exif-orientation/{shape}_{n}.jpg") for n in range(1, 9)]
        gap = max(difference(views[0], view) for view in views)
        print(f"{shape} orientations differ by {gap:.1f} at most.")


def text() -> None:
    def page(ink: str) -> Image.Image:
        sheet = Image.new("RGB", (800, 480), "white")
        words = "Sphinx of black quartz, judge my vow: 07:45, 21.5°, 46% & rising. " * 3
        for top in range(4, 460, 18):
            ImageDraw.Draw(sheet).text((4, top), words[top % 7 :], ink, ImageFont.load_default(12))
            ImageDraw.Draw(sheet).line((4, top + 16, 795, top + 16), ink)
        return sheet

    def shown(sheet: Image.Image, format: str, profile: str) -> np.ndarray:
        sheet.save(file := io.BytesIO(), format, quality=85)
        return np.asarray(einkpipe.render(file.getvalue(), profile).image().convert("L"))

    source = np.asarray(page("black").convert("L"))
    print("\n| 12 px text and rules | Background white | Solid pixels black | The same in #aaa |")
    print("|---|---|---|---|")
    for profile in (MONO, SPECTRA):
        for format in ("PNG", "JPEG"):
            black, grey = (shown(page(ink), format, profile) for ink in ("black", "#aaa"))
            shares = black[source == 255] == 255, black[source <= 8] == 0, grey[source <= 8] == 0
            print(f"| {profile}, {format} |", *(f"{share.mean():.3%} |" for share in shares))


def photographs(folder: Path) -> None:
    pictures = [load_picture(path) for path in find_pictures(folder)]
    changes = [difference(clean_page(picture, grey_palette(1)), picture) for picture in pictures]
    print(
        f"\nCleaning leaves {changes.count(0)} of {len(changes)} photographs untouched, and "
        f"changes none by more than {max(changes):.2f} levels on average."
    )
    for profile in ("1bpp", "2bpp", "4bpp", "epaper", "e-reader"):
        means = [
            [
                np.mean(einkpipe.render(picture, profile, method=method).image())
                for picture in pictures
            ]
            for method in ("texture", "dither")
        ]
        gap = np.abs(np.subtract(*means)).max()
        print(f"On {profile}, texture and dither differ in mean by {gap:.2f} levels at most.")


def greys() -> None:
    """How far flat greys land from an even scale between the panel's own black and white."""

    def lightness(seen: Image.Image) -> float:
        light = to_linear(np.asarray(seen.convert("RGB")) / 255).mean(axis=(0, 1)) @ LUMINANCE
        return float(to_coded(light)) * 255

    peer, any_size = epaper_dithering, {"width": "null", "height": "null", "panel": "null"}
    makers = {
        "einkpipe": lambda flat: preview(einkpipe.render(flat, SPECTRA, overrides=any_size)),
        "epaper-dithering": lambda flat: peer.dither_image(
            flat, peer.SPECTRA_7_3_6COLOR_V2, mode=peer.DitherMode.FLOYD_STEINBERG, tone=1, gamut=1
        ),
    }
    print(
        "\n| 16 greys on Spectra 6, mixed as light | Largest error | Coloured dots |\n|---|---|---|"
    )
    for name, make in makers.items():
        frames = [make(Image.new("RGB", (128, 128), (grey,) * 3)) for grey in range(0, 256, 17)]
        seen = np.array([lightness(frame) for frame in frames])
        error = np.abs(seen - np.linspace(seen[0], seen[-1], len(seen))).max()
        dots = np.mean([np.ptp(np.asarray(frame.convert("RGB")), axis=2) > 25 for frame in frames])
        print(f"| {name} | {error:.1f} levels | {dots:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", type=Path)
    parser.add_argument("photographs", type=Path)
    arguments = parser.parse_args()
    formats(arguments.formats)
    text()
    photographs(arguments.photographs)
    greys()
