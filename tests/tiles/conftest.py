from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFont

from einkpipe.picture.loading import load_picture

SAMPLES = Path(__file__).parents[2] / "samples"
MONOSPACE = Path("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf")


@pytest.fixture(scope="session")
def samples():
    return SAMPLES


@pytest.fixture(scope="session")
def photo():
    return load_picture(SAMPLES / "astronaut.jpg").resize((384, 384))


@pytest.fixture
def monospace():
    if not MONOSPACE.exists():
        pytest.skip("needs DejaVu Sans Mono (Debian's fonts-dejavu-core)")
    return MONOSPACE


@pytest.fixture
def proportional(tmp_path):
    path = tmp_path / "aileron.ttf"
    path.write_bytes(ImageFont.load_default(12).font_bytes)
    return path


@pytest.fixture
def tile_folder(tmp_path):
    """Flat red, green, blue, black and white pictures, of mixed sizes and formats."""
    folder = tmp_path / "my tiles"
    folder.mkdir()
    for index, colour in enumerate(["red", "lime", "blue", "black", "white"]):
        size = [(40, 40), (300, 90), (1, 1), (17, 64), (64, 64)][index]
        Image.new("RGB", size, colour).save(folder / f"{colour}.{'PNG' if index % 2 else 'bmp'}")
    (folder / "notes.txt").write_text("not a tile")
    return folder


@pytest.fixture
def pictures(tmp_path, photo):
    folder = tmp_path / "pictures"
    folder.mkdir()
    photo.resize((128, 128)).save(folder / "photo.png")
    Image.fromarray(np.zeros((2, 1, 3), np.uint8)).save(folder / "speck.png")
    return folder
