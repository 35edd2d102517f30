"""Score the texture model's frames, from saved files, with an outside judge.

python benchmarks/texture_quality.py KODAK score_frame.py [--model MODEL]
"""

import argparse
import runpy
import tempfile
from pathlib import Path

import epaper_dithering
import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

import einkpipe
from einkpipe.methods.texture.colour import RGB_TO_YCC
from einkpipe.picture.folders import find_pictures
from einkpipe.tone import tone_table

LUMA = np.array(RGB_TO_YCC[0])
PANELS = ("waveshare-7in5-v2", "waveshare-2in13-v4", "kindle-paperwhite-5")
UNSIZED = {"width": "null", "height": "null", "panel": "null"}


class Scorer:
    def __init__(self, judge: Path, model: str | None, scratch: Path) -> None:
        self.judge, self.model = runpy.run_path(str(judge)), model
        self.source, self.frame, self.back = (scratch / f"{n}.png" for n in ("in", "frame", "back"))

    def render(self, picture: Image.Image, profile: str, **overrides: object) -> einkpipe.Frame:
        """At the picture's own size, so that only the profile's depth and tone curve count."""
        frame = einkpipe.render(picture, profile, model=self.model, overrides=UNSIZED | overrides)
        frame.save(self.frame)
        return frame

    def picture(self, picture: Image.Image, profile: str) -> list[float]:
        """Tone and restoration after the tone curve, and restoration of the original."""
        table = tone_table(self.render(picture, profile).profile)
        back = einkpipe.restore(self.frame, model=self.model)
        scores = []
        for change in (lambda each: after_curve(each, table), lambda each: each):
            change(picture).save(self.source, compress_level=0)
            change(back).save(self.back, compress_level=0)
            scores.append(self.judge["score_picture"](self.source, self.frame, self.back))
        return [scores[0]["tone_db"], scores[0]["restore_db"], scores[1]["restore_db"]]

    def swatches(self, profile: str, luma: int = 128) -> dict[str, float]:
        """The judge's card; or its hues at another luma, as vivid as that luma allows."""
        card = np.asarray(self.judge["swatch_card"](), float) - 128
        card = luma + card * min(luma, 255 - luma + 1) / 128
        self.render(Image.fromarray(card.round().astype(np.uint8)), profile)
        return dict(self.judge["score_swatches"](self.frame))


def after_curve(picture: Image.Image, table: np.ndarray) -> Image.Image:
    rgb = np.asarray(picture, float)
    luma = np.maximum(rgb @ LUMA, 1e-6)[..., None]
    toned = rgb * np.interp(luma, np.arange(256), table * 255) / luma
    return Image.fromarray(toned.round().clip(0, 255).astype(np.uint8))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|")


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def looks(picture: Image.Image, frame: Image.Image) -> list[float]:
    """Tone at two viewing distances in dB, and how much fine detail is amplified."""
    luma = np.asarray(picture, float) @ LUMA
    error = np.asarray(frame.convert("L"), float) - luma
    far, near = (-10 * np.log10(np.mean(gaussian_filter(error / 255, s) ** 2)) for s in (2, 1))
    detail, added = (gaussian_filter(x, 0.6) - gaussian_filter(x, 1.4) for x in (luma, error))
    return [far, near, 1 + (detail * added).sum() / (detail * detail).sum()]


def beside_dithers(pictures: list[Image.Image], scorer: Scorer) -> None:
    peer = epaper_dithering
    heading("1 bit", "Tone from afar, dB", "Grain, dB", "Gain of fine detail")
    for name, method in {
        "`texture`": lambda each: scorer.render(each, "1bpp").image(),
        "`texture`, `--strength 0`": lambda each: scorer.render(each, "1bpp", strength=0).image(),
        "Floyd-Steinberg": lambda each: each.convert("L").convert("1"),
    }.items():
        far, near, gain = np.mean([looks(each, method(each)) for each in pictures], 0)
        row(name, far, near, f"{gain:.2f}")
    # It mixes dots in linear light, so it is compared with the picture in linear light.
    light = [each.convert("L").point(lambda v: 255 * (v / 255) ** 2.2) for each in pictures[::6]]
    refined = [
        peer.dither_image(each, peer.ColorScheme.MONO, dbs=True) for each in greys(pictures[::6])
    ]
    far, near, gain = np.mean(
        [looks(a.convert("RGB"), b) for a, b in zip(light, refined, strict=True)], 0
    )
    row("epaper-dithering, refined (every sixth picture)", far, near, f"{gain:.2f}")


def greys(pictures: list[Image.Image]) -> list[Image.Image]:
    return [each.convert("L").convert("RGB") for each in pictures]


def main(pictures: list[Image.Image], scorer: Scorer) -> None:
    heading("Profile", "Tone", "Restored, after the curve", "Restored", "Restored, half size")
    for profile in ("1bpp", "2bpp", "3bpp", "4bpp", *PANELS):
        scores = np.mean([scorer.picture(each, profile) for each in pictures], 0)
        half = np.mean([scorer.picture(each.reduce(2), profile)[2] for each in pictures])
        row(f"`{profile}`", *scores, half)

    heading("Profile", "Luma", "`apart`", "`step`", "`tone_spread`")
    for profile in ("1bpp", "2bpp", "4bpp", *PANELS):
        for luma in (128, 80, 176):
            row(f"`{profile}`", luma, *scorer.swatches(profile, luma).values())

    heading("Grey originals", "Mean spread of the restored R, G and B, in levels")
    for profile in ("1bpp", "4bpp"):
        frames = (scorer.render(each, profile) for each in greys(pictures[::3]))
        restored = (einkpipe.restore(frame, model=scorer.model) for frame in frames)
        row(f"`{profile}`", np.mean([np.ptp(np.asarray(each), axis=2).mean() for each in restored]))
    beside_dithers(pictures, scorer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("judge", type=Path)
    parser.add_argument("--model")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        loaded = [Image.open(path).convert("RGB") for path in find_pictures(given.pictures)]
        main(loaded, Scorer(given.judge, given.model, Path(folder)))
