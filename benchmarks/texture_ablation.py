"""What each loss and the ladder contribute: one short 1-bit run for each part left out.

    python benchmarks/texture_ablation.py TRAINING_PICTURES KODAK score_frame.py FOLDER

Models are kept in FOLDER, and one that is already there is not trained again.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from texture_quality import Scorer, heading, looks, row

import einkpipe
from einkpipe.picture.folders import find_pictures

SHORT = {"depths": [1], "steps": 600, "hatch_steps": 1, "decoder_channels": 48, "decoder_blocks": 2}
LEFT_OUT = {
    "nothing": {},
    "ladder": {"ladder": False},
    **{
        loss: {f"losses.{loss}": 0}
        for loss in ("lines", "grain", "tone", "continuity", "relative_intensity")
    },
    "nothing, another seed": {"seed": 1},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("training", "pictures", "judge", "folder"):
        parser.add_argument(argument, type=Path)
    given = parser.parse_args()
    pictures = [Image.open(path).convert("RGB") for path in find_pictures(given.pictures)]
    heading("Left out", "Restored", "Tone", "Grain", "`apart`", "`step`", "`tone_spread`")
    for name, changes in LEFT_OUT.items():
        model = given.folder / f"{name}.einkmodel"
        if not model.exists():
            einkpipe.train_texture(given.training, model, overrides=SHORT | changes)
        scorer = Scorer(given.judge, str(model), given.folder)
        tone, _, restored = np.mean([scorer.picture(each, "1bpp") for each in pictures], 0)
        grain = np.mean([looks(each, scorer.render(each, "1bpp").image())[1] for each in pictures])
        row(name, restored, tone, grain, *scorer.swatches("1bpp").values())
