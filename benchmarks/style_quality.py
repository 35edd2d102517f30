"""How well styles learned from one picture imitate nine known filters. It takes some minutes.

    python benchmarks/style_quality.py PICTURES [--ebsynth BINARY]

Each filter is learned from samples/astronaut.jpg and scored on the middle 512x512 of each of
PICTURES. Tone is PSNR after a Gaussian blur of sigma 2. The spectrum figure is how many times
closer to the true filter's the texture's spectrum is than the network's alone.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from style_filters import PLAIN, TEXTURED, filtered, psnr, spectrum_distance

from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import luminance, to_image
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.stylise import stylise
from einkpipe.pipeline.train_style import train_style
from einkpipe.training.style.network import fit_network

EXAMPLE = Path(__file__).parents[1] / "samples" / "astronaut.jpg"


def grey(path: Path, side: int) -> Image.Image:
    return ImageOps.fit(Image.open(path).convert("L"), (side, side))


def ebsynth_command(binary: Path, folder: Path) -> list[str | Path]:
    """With its own defaults: before.png and after.png make out.png of picture.png."""
    guide = ["-guide", folder / "before.png", folder / "picture.png"]
    return [binary, "-style", folder / "after.png", *guide, "-output", folder / "out.png"]


def learn(effect, folder: Path):
    """Leaves before.png, after.png and the model `style` in `folder`."""
    before = grey(EXAMPLE, 512)
    before.save(folder / "before.png")
    Image.fromarray(filtered(effect, np.asarray(before), 0)).save(folder / "after.png")
    return train_style(folder / "before.png", folder / "after.png", folder / "style")


def plain_row(effect, pictures: list[Image.Image], folder: Path) -> str:
    style = learn(effect, folder)
    scores = [
        psnr(np.asarray(stylise(one, model=folder / "style")), filtered(effect, np.asarray(one), 1))
        for one in pictures
    ]
    return f"| {effect.__name__} | {style.case} | {np.mean(scores):.1f} ({min(scores):.1f}) |"


def textured_row(effect, pictures: list[Image.Image], folder: Path, peer: Path | None) -> str:
    style = learn(effect, folder)
    pair = (luminance(Image.open(folder / name)) for name in ("before.png", "after.png"))
    network = fit_network(*pair, seed=0)
    scores = []
    for picture in pictures:
        truth = filtered(effect, np.asarray(picture), 1)
        alone = spectrum_distance(
            np.asarray(to_image(apply_network(network, luminance(picture)))), truth
        )
        made = [np.asarray(stylise(picture, model=folder / "style"))]
        if peer:
            picture.save(folder / "picture.png")
            subprocess.run(ebsynth_command(peer, folder), check=True, capture_output=True)
            made.append(np.asarray(Image.open(folder / "out.png").convert("L")))
        scores.append([(alone / spectrum_distance(m, truth), psnr(m, truth, 2)) for m in made])
    means, worst = np.mean(scores, axis=0).ravel(), np.min(scores, axis=0).ravel()
    cells = [f"{mean:.1f} ({least:.1f})" for mean, least in zip(means, worst, strict=True)]
    search = style.texture.facts.search
    return f"| {effect.__name__} | {style.case} | {search.keys} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--ebsynth", type=Path, help="the peer's binary")
    parser.add_argument("--every", type=int, default=1, help="use every Nth picture")
    given = parser.parse_args()
    pictures = [grey(path, 512) for path in find_pictures(given.pictures)[:: given.every]]
    columns = ["Filter", "Case", "Index", "Spectrum, times closer", "Tone, dB"]
    columns += ["ebsynth's spectrum", "ebsynth's tone"] if given.ebsynth else []
    with tempfile.TemporaryDirectory() as folder:
        print(f"The mean of {len(pictures)} pictures, and the worst in brackets.\n")
        print("| Filter | Case | PSNR, dB |\n|---|---|---|")
        for effect in PLAIN:
            print(plain_row(effect, pictures, Path(folder)), flush=True)
        print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for effect in TEXTURED:
            print(textured_row(effect, pictures, Path(folder), given.ebsynth), flush=True)


if __name__ == "__main__":
    main()
