from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.style_filters import filtered
from einkpipe.pipeline.train_style import train_style
from einkpipe.training.style import learn, network

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(learn, "fit_network", partial(network.fit_network, steps=3000))


@pytest.fixture(scope="session")
def before():
    return Image.open(SAMPLES / "astronaut.jpg").convert("L").resize((256, 256))


@pytest.fixture(scope="session")
def photo():
    return Image.open(SAMPLES / "coffee.jpg").resize((240, 160))


@pytest.fixture(scope="session")
def model_of(before, tmp_path_factory):
    """The path of a filter's model, learned once."""

    @cache
    def learned(effect):
        path = tmp_path_factory.mktemp("styles") / effect.__name__
        train_style(before, filtered(effect, np.asarray(before), 0), path)
        return path

    return learned
