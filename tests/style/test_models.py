import copy
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from einkpipe import InputError
from einkpipe.methods.style.model import load_style
from einkpipe.modelfile import read_model, write_model
from einkpipe.pipeline.stylise import stylise

# Inverted hatching, as the first release wrote it. Never learn it again.
VERSION_1 = Path(__file__).with_name("version-1.einkmodel")


def png(size):
    file = io.BytesIO()
    Image.new("L", size).save(file, "PNG")
    return file.getvalue()


def test_the_first_format_still_opens():
    made = np.asarray(stylise(Image.new("L", (64, 64), 170), model=VERSION_1))
    assert made.mean() < 110
    assert made.std() > 60


def test_saving_loses_nothing(tmp_path):
    load_style(VERSION_1).save(tmp_path / "copy")
    first, second = load_style(VERSION_1), load_style(tmp_path / "copy")
    assert first.texture.facts == second.texture.facts
    assert (first.texture.example.texture == second.texture.example.texture).all()
    assert (first.weights == second.weights).all()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda facts, files: files.pop("base.png"), "lacks 'base.png'"),
        (lambda facts, files: facts.pop("network"), "lacks 'network'"),
        (lambda facts, files: files.update({"after.png": b"no"}), "cannot be read"),
        (lambda facts, files: files.update({"after.png": files["after.png"][:99]}), "be read"),
        (lambda facts, files: files.update({"after.png": png((70, 64))}), "wrong size"),
        (lambda facts, files: files.update(dict.fromkeys(list(files)[1:], png((4, 4)))), "size"),
        (lambda facts, files: files.update({"network.f32": b"1234"}), "its network"),
        (lambda facts, files: files.update({"network.f32": b"\xff" * 3816}), "its network"),
        (lambda facts, files: facts["texture"]["search"].update(largest=7), "search.largest"),
        (lambda facts, files: facts["texture"].update(levels=[1, 1]), "darker than the paper"),
        (lambda facts, files: facts.update(texture="x"), "texture"),
        (lambda facts, files: facts.update(network=False, texture=None), "neither"),
        (lambda facts, files: facts.update(version=2), "Upgrade einkpipe"),
        (lambda facts, files: facts.update(kind="tiles"), "needs a style model"),
    ],
)
def test_a_damaged_model_names_the_cause(spoil, cause, tmp_path):
    model = read_model(VERSION_1, "style", 1)
    facts, files = copy.deepcopy(model.manifest), dict(model.members)
    spoil(facts, files)
    write_model(tmp_path / "bad", "style", 1, facts, files)
    with pytest.raises(InputError, match=cause):
        load_style(tmp_path / "bad")


def test_a_cut_off_model_leaves_no_frame(run, photo, tmp_path):
    photo.save("in.png")
    (tmp_path / "bad").write_bytes(VERSION_1.read_bytes()[:3000])
    result = run("render", "in.png", "-p1bpp", "--method", "style", "--model", "bad", "-oo.png")
    assert (result.exit_code, "damaged" in result.stderr) == (2, True)
    assert not (tmp_path / "o.png").exists()
