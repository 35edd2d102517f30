"""What the emulator shows is what `render` makes."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from einkpipe.epaper.packing import pack
from einkpipe.epaper.testcard import draw_test_card
from einkpipe.errors import InputError
from einkpipe.files import shipped
from einkpipe.frame import Frame, grey_palette
from einkpipe.pipeline.render import render
from einkpipe.pipeline.send import send
from einkpipe.profiles.loading import load_profile

SERIAL = sorted(path.stem for path in (shipped("profiles") / "panels").glob("*.yaml"))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


@pytest.mark.parametrize("name", SERIAL)
def test_every_panel_at_every_rotation(bench, name):
    panel = bench(name)
    blocks = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    picture = Image.fromarray(blocks).resize((140, 100), Image.Resampling.NEAREST)
    seen = set()
    for rotate in (0, 90, 180, 270):
        settings = {"rotate": rotate, "clean": False, "dither.kernel": "bayer4"}
        levels = render(picture, name, method="dither", overrides=settings).levels
        panel.send(levels)
        assert panel.shows(levels)
        seen.add(levels.tobytes())
    assert len(seen) == 4
    if name.startswith("inkplate") and name != "inkplate-6color":
        assert not panel.device.left_powered
    else:
        assert not panel.device.panel.is_powered
        assert panel.device.panel.is_awake == (name == "inkplate-6color")
        assert panel.device.panel.rejections == []


@pytest.mark.parametrize(("name", "depth"), [("inkplate-6", 1), ("it8951-6in", 1), ("m5paper", 2)])
def test_lower_depths(bench, name, depth):
    panel = bench(name, {"depth": depth})
    panel.send(levels := panel.noise())
    assert panel.shows(levels)


@pytest.mark.skipif(sys.platform == "win32", reason="needs pseudo-terminals")
@pytest.mark.filterwarnings("ignore:A real panel")
def test_the_emulate_command_serves_the_send_command(run, samples, tmp_path):
    words = ["-p", "waveshare-2in13-v4"]
    command = [sys.executable, "-m", "einkpipe", "emulate", *words, "--screen", "screen.png"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip()
            for rotate in ("0", "90"):  # with no terminal, and still without a wait
                settings = [samples / "cat.jpg", *words, "--method", "dither", "--rotate", rotate]
                assert run("render", *settings, "-o", "frame.png").exit_code == 0
                assert "full refresh" in run("send", *settings, "--port", port).stdout
                assert np.array_equal(pixels("screen.png"), pixels("frame.png"))
            assert "unchanged" in run("send", *settings, "--port", port).stdout
        finally:
            server.terminate()


@pytest.mark.parametrize("name", ["waveshare-7in5-v2", "waveshare-7in3-e"])
def test_a_rendered_png_is_shown_unchanged(run, samples, name):
    words = ["-p", name, "--rotate", "90"]
    run("render", samples / "coffee.jpg", *words, "--method", "dither", "-o", "frame.png")
    result = run("send", "frame.png", *words, "--port", "emulator", "--screen", "screen.png")
    assert result.exit_code == 0
    assert np.array_equal(pixels("screen.png"), pixels("frame.png"))


@pytest.mark.parametrize("name", ["waveshare-2in9b-v4", "it8951-6in", "inkplate-6"])
def test_clear_makes_white(run, name):
    assert run("clear", "-p", name, "--port", "emulator", "--screen", "s.png").exit_code == 0
    assert pixels("s.png").min() == 255


def test_the_card_has_every_level_and_no_symmetry(run):
    assert (
        run("test-card", "-p", "m5paper", "--port", "emulator", "--screen", "s.png").exit_code == 0
    )
    card = pixels("s.png")[..., 0]
    assert len(np.unique(card)) == 16
    corners = [card[y, x] for y in (9, -10) for x in (9, -10)]
    assert corners == [0, 255, 255, 255]
    turned = draw_test_card(load_profile("m5paper", {"rotate": 90})).levels
    assert turned.shape == card.shape
    assert [turned[y, x] for y in (9, -10) for x in (9, -10)] == [15, 0, 15, 15]


def test_a_frame_for_another_panel_is_refused():
    frame = Frame(np.zeros((122, 250), np.uint8), grey_palette(1))
    with pytest.raises(InputError, match="250x122"):
        send(frame, "waveshare-2in13-v4", "emulator")


@pytest.mark.parametrize(
    ("name", "depth", "row", "expected"),
    [
        ("1bpp", 1, [1, 0, 0, 0, 0, 0, 0, 1, 1], "8180"),
        ("2bpp", 2, [3, 0, 1, 2, 3], "c6c0"),
        ("3bpp", 3, [7, 1, 2], "7120"),
        ("waveshare-7in5-v2", 1, [0, 1, 1, 1, 1, 1, 1, 1], "80"),
        ("waveshare-7in5-v2-grey", 2, [0, 1, 2, 3] * 2, "aacc"),
        ("it8951-7in8", 4, [1, 2, 3, 4], "1234"),
        ("it8951-10in3", 4, [1, 2, 3, 4], "4321"),
        ("inkplate-6", 3, [0, 7], "0e"),
    ],
)
def test_packed_bytes(name, depth, row, expected):
    frame = Frame(np.array([row], np.uint8), grey_palette(depth))
    assert pack(frame, load_profile(name)).hex() == expected
