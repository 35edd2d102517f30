"""The shipped firmware under the real interpreter, in a 100 kB heap, with `machine` replaced."""

import time
from contextlib import closing

import numpy as np
import pytest
import serial
from mpremote.transport_serial import SerialTransport

from einkpipe.epaper import install, link
from einkpipe.epaper.boards import BOARDS
from einkpipe.errors import DeviceError
from einkpipe.frame import Frame, grey_palette
from einkpipe.pipeline.bridge import install_bridge
from einkpipe.pipeline.send import SendOptions, send

PICO, ESP32 = BOARDS["waveshare-pico"].pins, BOARDS["waveshare-esp32"].pins
SMALL = "waveshare-2in13-v4"
AT_ONCE = SendOptions(unattended=False)


def frame(width, height, depth, seed=0):
    levels = np.random.default_rng(seed).integers(0, 2**depth, (height, width), np.uint8)
    return Frame(levels, grey_palette(depth))


def test_delivers_the_largest_frame_intact(real_board):
    board = real_board("it8951-10in3", ESP32)
    board.power_on()
    install_bridge(board.port, "waveshare-esp32", {"miso": 12, "dc": None})
    picture = frame(1872, 1404, 4)
    picture.levels[500:] = np.minimum(picture.levels[500:], 3) * 5  # deflated records too
    send(picture, "it8951-10in3", board.port, options=AT_ONCE)
    assert np.array_equal(board.glass.screen(), picture.levels)
    assert board.glass.refreshes == ["full"]
    assert board.panel.rejections == []
    assert not board.panel.is_awake
    assert board.rates[0] == 460800


def test_from_a_board_with_a_program_to_a_picture_and_back(real_board, run):
    board = real_board(SMALL, PICO)
    (board.flash / "main.py").write_text("print('mine')\n")
    (board.flash / "main-backup-1.py").write_text("older")
    board.power_on()
    for _ in range(2):  # the second time, it has to stop a running bridge
        result = run("bridge", "install", "--port", board.port, "--board", "waveshare-pico")
        assert result.exit_code == 0, result.output
    backups = {path.name: path.read_text() for path in board.flash.glob("main-*")}
    assert backups == {"main-backup-1.py": "older", "main-backup-2.py": "print('mine')\n"}
    assert board.bus == (1, 10, 11, 0, 0)

    picture = frame(122, 250, 1)
    assert send(picture, SMALL, board.port, options=AT_ONCE).refresh == "full"
    assert np.array_equal(board.glass.screen(), picture.levels)

    # The mark is in flash, so that a partial refresh is still possible after a restart.
    board.reset()
    board.panel.chips[0].lose_memory()
    picture.levels[10:20, 100:] ^= 1
    assert send(picture, SMALL, board.port, options=AT_ONCE).refresh == "partial"
    assert np.array_equal(board.glass.screen(), picture.levels)

    # Plain mpremote gets in, and leaves the board at its prompt. `send` starts the bridge again.
    repl = SerialTransport(board.port, timeout=2)
    repl.enter_raw_repl(soft_reset=False)
    assert repl.eval("6 * 7") == 42
    repl.exit_raw_repl()
    repl.close()
    picture.levels[200:210, :9] ^= 1
    send(picture, SMALL, board.port, options=AT_ONCE)
    assert np.array_equal(board.glass.screen(), picture.levels)
    assert board.panel.rejections == []

    assert run("bridge", "remove", "--port", board.port).exit_code == 0
    assert sorted(path.name for path in board.flash.iterdir()) == ["main-backup-1.py", "main.py"]
    assert (board.flash / "main.py").read_text() == "print('mine')\n"


def test_powers_down_when_the_host_vanishes_and_then_yields_to_ctrl_c(real_board, monkeypatch):
    board = real_board("waveshare-7in3-g", PICO)  # this one has its high voltage on while it loads
    board.power_on()
    install_bridge(board.port, "pico")
    monkeypatch.setattr(link.Link, "close", lambda self: None)
    powered = []

    def vanish(news):
        if news.done > 20_000:
            powered.append(board.panel.is_powered)
            raise KeyboardInterrupt

    picture = Frame(frame(800, 480, 2).levels, ((0,) * 3, (255,) * 3, (255, 255, 0), (255, 0, 0)))
    with pytest.raises(KeyboardInterrupt):
        send(picture, "waveshare-7in3-g", board.port, options=AT_ONCE, progress=vanish)
    deadline = time.monotonic() + 20
    while board.panel.is_awake and time.monotonic() < deadline:
        time.sleep(0.05)
    assert powered == [True]
    assert not board.panel.is_powered
    assert not board.panel.is_awake
    assert board.glass.refreshes == []
    with closing(serial.Serial(board.port, timeout=10)) as terminal:
        terminal.write(b"\x03\x03")
        assert terminal.read_until(b">>> ").endswith(b">>> ")


def test_says_what_is_wrong_with_the_board(real_board, monkeypatch):
    monkeypatch.setattr(link, "HELLO_TIMEOUT", 2.5)
    monkeypatch.setattr(link, "PROMPT_AFTER", 0)
    board = real_board(SMALL, PICO)
    board.power_on()
    with pytest.raises(DeviceError, match="has MicroPython but no bridge"):
        send(frame(122, 250, 1), SMALL, board.port)
    with pytest.raises(DeviceError, match="fails as it starts, with ValueError: invalid pin"):
        install_bridge(board.port, "pico", {"busy": 40})
    monkeypatch.setattr(install, "OLDEST", (99, 0))
    with pytest.raises(DeviceError, match=r"(?s)needs MicroPython 99\.0 or later.*BOOTSEL"):
        install_bridge(board.port, "pico")
