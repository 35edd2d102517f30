"""A folder of pictures to a texture model."""

from collections.abc import Callable, Mapping
from pathlib import Path

from einkpipe.errors import InputError, needs_extra
from einkpipe.files import StrPath, check_output
from einkpipe.picture.folders import find_pictures
from einkpipe.training.texture.data import read_pictures
from einkpipe.training.texture.recipe import load_recipe


def train_texture(
    pictures: StrPath,
    output: StrPath,
    *,
    recipe: StrPath = "default",
    overrides: Mapping[str, object] | None = None,
    resume: bool = False,
    device: str | None = None,
    progress: Callable[[int, int, float], None] | None = None,
) -> None:
    """Train a model and write it to `output`, keeping a checkpoint beside it.

    `device` is "cpu" or "cuda"; by default, CUDA if there is one. `progress` gets the steps done,
    the steps in all and the last loss.
    """
    settings = load_recipe(recipe, overrides or {})
    paths = find_pictures(Path(pictures))
    checkpoint = Path(f"{output}.checkpoint")
    check_output(output, [recipe, *paths])
    with needs_extra("train", "Training the texture model"):
        from einkpipe.training.texture import trainer
        from einkpipe.training.texture.export import export

    with trainer.joined(device) as place:
        leads = trainer.rank() == 0
        run = trainer.Trainer(settings, place, progress if leads else None)
        if resume:
            run.resume(checkpoint)
        elif checkpoint.exists():
            raise InputError(
                f"{checkpoint} holds an earlier run. Go on from it with --resume, or delete it."
            )
        pixels = read_pictures(paths, settings.seed)
        run.fit_autoencoder(pixels, checkpoint)
        hatch = run.fit_hatch(pixels)
        if leads:
            export(run.network, hatch, Path(output).stem, output)
