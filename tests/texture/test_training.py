import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import einkpipe
from einkpipe.files import shipped
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.training.texture.recipe import load_recipe

SAMPLES = shipped("samples")
TINY = {"channels": 24, "depths": [4], "decoder_channels": 8, "decoder_blocks": 1, "collages": 1}
TINY |= {"steps": 4, "hatch_steps": 2}
TINY_OPTIONS = [f"--set={key}={value}" for key, value in TINY.items()]
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")


def train(output, **options):
    overrides = TINY | options.pop("overrides", {})
    einkpipe.train_texture(SAMPLES, output, overrides=overrides, device="cpu", **options)


@needs_torch
def test_training_learns_and_its_model_renders_and_restores(tmp_path):
    losses, model = [], tmp_path / "mine.einkmodel"
    train(model, overrides={"steps": 40}, progress=lambda done, total, loss: losses.append(loss))
    assert np.mean(losses[30:40]) < np.mean(losses[:10])
    frame = einkpipe.render(SAMPLES / "cat.jpg", "4bpp", model=model)
    frame.save(tmp_path / "frame.png")
    assert frame.model.startswith("mine@")
    assert einkpipe.restore(tmp_path / "frame.png", model=model).size == frame.size


@needs_torch
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch):
    def interrupt(done, total, loss):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("einkpipe.training.texture.trainer.CHECKPOINT_SECONDS", 0)
    whole, broken = tmp_path / "a" / "m", tmp_path / "b" / "m"
    for path in (whole, broken):
        path.parent.mkdir()
    train(whole)
    with pytest.raises(KeyboardInterrupt):
        train(broken, progress=interrupt)
    with pytest.raises(einkpipe.InputError, match="--resume"):
        train(broken)
    steps = []
    train(broken, resume=True, progress=lambda done, *_: steps.append(done))
    assert steps[0] == 3
    assert whole.read_bytes() == broken.read_bytes()


@needs_torch
@pytest.mark.parametrize("decoder", ["paper-small", "paper-large"])
def test_the_papers_recipe_trains(tmp_path, decoder):
    train(tmp_path / "m", recipe="paper", overrides={"decoder": decoder, "steps": 1})
    frame = einkpipe.render(Image.new("RGB", (50, 30), "teal"), "4bpp", model=tmp_path / "m")
    assert einkpipe.restore(frame).size == (50, 30)


@needs_torch
def test_torchrun_trains_one_model_in_two_processes(tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    job = ["-m", "einkpipe", "train", "texture", SAMPLES, "-o", tmp_path / "m", "--device=cpu"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    subprocess.run(
        [*launch, *loopback, *job, *TINY_OPTIONS], check=True, timeout=240, env=environment
    )
    train(tmp_path / "alone")
    together, alone = (load_texture_model(tmp_path / name).id for name in ("m", "alone"))
    assert together.partition("@")[2] != alone.partition("@")[2]


@needs_torch
def test_exported_graphs_compute_what_was_trained(tmp_path):
    import torch

    from einkpipe.training.texture.export import export
    from einkpipe.training.texture.hatch import HatchExit
    from einkpipe.training.texture.objective import Autoencoder, inputs_of, rgb_of

    torch.manual_seed(0)
    network = Autoencoder(load_recipe("default", TINY | {"depths": [1]}))
    export(network, HatchExit(24), "m", tmp_path / "m")
    # Even over each 2 x 2 pixels and grey, so that no rounding sets the two paths apart.
    picture = Image.open(SAMPLES / "cat.jpg").convert("L").resize((72, 40)).resize((144, 80), 0)
    inputs = inputs_of(rgb_of(np.array(picture.convert("RGB"))[None], torch.device("cpu")))
    expected = network.encoder.descend(network.encoder.pre_encode(*inputs), inputs.tone, 1)
    frame = einkpipe.render(picture, "1bpp", model=tmp_path / "m", overrides={"clean": False})
    assert (frame.levels == expected[0, 0].detach().numpy().round()).mean() > 0.99


@needs_torch
def test_a_depth_cuts_the_ladder_short():
    import onnx

    from einkpipe.modelfile import read_model

    members = read_model("texture-1", "texture", 1).members
    rungs = [
        sum(node.op_type == "Round" for node in onnx.load_from_string(members[name]).graph.node)
        for name in (f"encoder-{depth}.onnx" for depth in (4, 3, 2, 1))
    ]
    assert rungs == [4, 5, 6, 7]


@needs_torch
def test_a_checkpoint_cannot_run_code(tmp_path):
    import torch

    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"version": 1, "network": Trap()}, tmp_path / "m.checkpoint")
    with pytest.raises(einkpipe.InputError, match="damaged"):
        train(tmp_path / "m", resume=True)
    assert not (tmp_path / "ran").exists()


def test_bad_jobs_name_their_cause(run):
    Path("empty").mkdir()
    Path("recipe.yaml").write_text("steps: 5\nlosses:\n  tones: 1\n")
    for words, cause in (
        (["empty"], "no pictures"),
        ([SAMPLES, "--recipe", "quik"], "Did you mean 'quick'"),
        ([SAMPLES, "--recipe", "recipe.yaml"], "line 3: Unknown key 'losses.tones'"),
    ):
        result = run("train", "texture", *words, "-o", "m")
        assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not Path("m").exists()


def test_the_shipped_model_was_made_by_the_default_recipe():
    from einkpipe.modelfile import read_model

    made_by = read_model("texture-1", "texture", 1).manifest["recipe"]
    assert made_by == load_recipe("default", {}).model_dump()
