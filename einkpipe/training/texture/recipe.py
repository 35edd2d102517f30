"""What a training run is asked to do. The defaults are the shipped model's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from einkpipe.errors import InputError, suggestion
from einkpipe.files import StrPath
from einkpipe.profiles.document import read_document
from einkpipe.profiles.fields import Section
from einkpipe.profiles.loading import validate_document

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Losses(Section):
    """Each weight is relative to the reconstruction loss."""

    relative_intensity: Weight = 0.005
    """Regions keep their differences in brightness."""
    continuity: Weight = 0.001
    """A slightly changed copy gets the same pattern."""
    tone: Weight = 3.0
    """From afar, the frame has the picture's brightness."""
    grain: Weight = 0.45
    """From near by, it shows little but the picture and its lines."""
    lines: Weight = 1.4
    """Hue sets the direction of lines, and no other pattern repeats."""


class Recipe(Section):
    version: Literal[1] = 1
    """The recipe format's version."""
    encoder: Literal["ladder", "paper"] = "ladder"
    """Ours, or the paper's."""
    channels: int = Field(48, ge=24, le=1024)
    """The width of the pre-encoder."""
    ladder: bool = True
    """Whether each exit reads the rung above it."""
    depths: list[Annotated[int, Field(ge=1, le=8)]] = Field(
        [1, 2, 4, 1, 2, 1, 3, 2, 1, 4], min_length=1
    )
    """The exits to train, in turn, one for each step. Repeat one to train it more."""
    decoder: Literal["cells", "paper-small", "paper-large"] = "cells"
    """Ours, or the paper's of two or of ten layers."""
    decoder_channels: int = Field(128, ge=8, le=1024)
    """The width of the decoder."""
    decoder_blocks: int = Field(4, ge=1, le=32)
    """The residual blocks of our decoder."""
    steps: int = Field(36000, ge=1)
    """Steps for the encoder and decoder together."""
    hatch_steps: int = Field(600, ge=1)
    """Steps for the cutter exit, afterwards."""
    collages: int = Field(2, ge=1, le=1024)
    """The batch of each process, in collages of sixteen 48 px crops."""
    learning_rate: float = Field(2e-3, gt=0, le=1)
    """Its peak: it warms up, holds, and falls to zero."""
    synthetic: float = Field(0.2, ge=0, le=1)
    """The share of crops that are drawn shapes and lettering."""
    toned: float = Field(0.3, ge=0, le=1)
    """The share of crops that go through a panel's tone curve."""
    input_noise: float = Field(0.002, ge=0, le=0.5)
    """Uniform noise on the encoder's input, as a share of the full range."""
    losses: Losses = Field(default_factory=Losses)
    """The weights of the losses."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds the weights and the batches."""


def load_recipe(name_or_path: StrPath, overrides: Mapping[str, object]) -> Recipe:
    """A shipped recipe by name, or any by path. `overrides` has dotted keys."""
    shipped = {path.stem: path for path in (Path(__file__).parent / "recipes").glob("*.yaml")}
    path = shipped.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise InputError(
            f"No recipe '{name_or_path}': it is not a file, nor one of "
            f"{', '.join(sorted(shipped))}.{suggestion(str(name_or_path), shipped)}"
        )
    return validate_document(Recipe, read_document(path), overrides)
