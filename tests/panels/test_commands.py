"""What people are told when something is wrong, and the commands around `send`."""

import errno
import os
import threading
from types import SimpleNamespace

import pytest
import serial
from PIL import Image

from einkpipe.epaper import install
from einkpipe.epaper.boards import BOARDS, check_for_chip, parse_pins, wiring_for
from einkpipe.epaper.line import SerialLine
from einkpipe.errors import DeviceError, InputError, ProfileError
from einkpipe.pipeline import bridge
from einkpipe.profiles.loading import load_profile

SMALL = "waveshare-2in13-v4"
SEND = ["send", "in.png", "--method", "threshold"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs pseudo-terminals")


@pytest.fixture(autouse=True)
def picture(tmp_path):
    Image.linear_gradient("L").save(tmp_path / "in.png")


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["-p", SMALL, "--port", "missing"], 3, "There is no port"),
        (["-p", SMALL, "--port", "in.png"], 3, "as a serial port"),
        (["-p", SMALL, "--port", "what://"], 2, "is not a port"),
        (["-p", "1bpp", "--port", "emulator"], 2, "no serial link"),
        (["-p", "kindle-paperwhite-5", "--port", "emulator"], 2, "eips"),
        (["-p", "laser-card", "--port", "emulator"], 2, "laser-card"),
        (["-p", SMALL, "--port", "emulator", "--screen", "in.png"], 2, "is an input"),
        (["-p", SMALL, "--port", "emulator", "--screen", "no/s.png"], 2, "no folder"),
        (["-p", SMALL, "--port", "emulator", "--screen", "s.jpg"], 2, "JPEG"),
        (["-p", SMALL, "--port", "missing", "--screen", "s.png"], 2, "--port emulator"),
        (["-p", SMALL, "--port", "emulator", "--set", "depth=2"], 2, "cannot show 4 levels"),
        (["-p", SMALL, "--port", "emulator", "--baud", "9600"], 2, "between 115200"),
        (["-p", SMALL, "--port", "emulator", "--every", "5min"], 2, "not a folder"),
    ],
)
def test_one_clear_message(run, tmp_path, words, code, message):
    before = (tmp_path / "in.png").read_bytes()
    result = run(*SEND, *words)
    assert (result.exit_code, result.stderr.count("Error")) == (code, 1)
    assert message in result.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_failing_port_does_not_stop_the_others(run, emulator):
    (first, first_screen), (second, second_screen) = emulator(SMALL), emulator(SMALL)
    result = run(*SEND, "-p", SMALL, "--port", first, "--port", "missing", "--port", second)
    assert result.exit_code == 3
    assert result.stdout.count("full refresh") == 2
    assert first_screen.read_bytes() == second_screen.read_bytes()


def test_an_inkplate_behind_a_terminal(run, emulator):
    size = {"width": 160, "height": 90}
    port, screen = emulator("inkplate-6", overrides=size)
    words = ["in.png", "-p", "inkplate-6", "--method", "dither", "--set", "width=160"]
    words += ["--set", "height=90"]
    assert run("send", *words, "--port", port).exit_code == 0
    run("render", *words, "-o", "frame.png")
    with Image.open(screen) as shown, Image.open("frame.png") as made:
        assert shown.tobytes() == made.tobytes()


def test_trace_names_the_packets(run):
    result = run(*SEND, "-p", SMALL, "--port", "emulator", "--trace")
    assert all(word in result.stderr for word in ("> HELLO", "> DATA", "< ACK", "> BYE"))
    assert run(*SEND, "-p", SMALL, "--port", "emulator").stderr == ""


def test_a_port_in_use(run, emulator):
    port, _ = emulator(SMALL)
    with serial.Serial(port, exclusive=True):
        assert "is in use" in run(*SEND, "-p", SMALL, "--port", port).stderr
        assert "is in use" in run("bridge", "install", "--port", port, "--board", "pico").stderr


def test_no_permission(monkeypatch):
    def refuse(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(DeviceError, match="usermod -aG dialout"):
        SerialLine("port")


@posix
def test_a_pulled_cable(run):
    ours, theirs = os.openpty()
    puller = threading.Thread(target=lambda: (os.read(ours, 1), os.close(ours)))
    puller.start()
    result = run(*SEND, "-p", SMALL, "--port", os.ttyname(theirs))
    puller.join()
    os.close(theirs)
    assert result.exit_code == 3
    assert "cable was pulled" in result.stderr


@posix
@pytest.mark.parametrize(("board", "advice"), [("pico", "BOOTSEL"), ("esp32", "write-flash")])
def test_a_board_without_micropython(run, monkeypatch, board, advice):
    monkeypatch.setattr(install, "TIMEOUT", 0.02)
    ours, theirs = os.openpty()
    for port in (os.ttyname(theirs), "missing"):
        result = run("bridge", "install", "--port", port, "--board", board)
        assert (result.exit_code, result.stdout) == (3, "")
        assert advice in result.stderr
    os.close(ours)
    os.close(theirs)


def test_ports_are_listed_without_being_opened(run, monkeypatch):
    found = [
        SimpleNamespace(device="ttyS0", vid=None, pid=None, description="n/a"),
        SimpleNamespace(device="ttyACM0", vid=0x2341, pid=0x42, description="Mega"),
        SimpleNamespace(device="ttyACM1", vid=0x2E8A, pid=5, description="Board in FS mode"),
    ]
    monkeypatch.setattr(bridge, "comports", lambda: found)
    monkeypatch.setattr(serial.Serial, "open", lambda _: pytest.fail("a port was opened"))
    assert run("ports").stdout.splitlines() == [
        "ttyACM1  2E8A:0005  Raspberry Pi Pico with MicroPython",
        "ttyACM0  2341:0042  Mega",
    ]


def test_pins_as_people_write_them():
    changes = parse_pins("CLK=GP18, DIN = 19 rst=gpio20,dc=none,PWR=2,")
    wiring = wiring_for(BOARDS["pico"], changes)
    assert [wiring[name] for name in ("sck", "mosi", "reset", "spi", "high")] == [
        18,
        19,
        20,
        0,
        [2],
    ]
    assert "dc" not in wiring


@pytest.mark.parametrize(
    ("board", "pins", "chip", "message"),
    [
        ("pico", "cs:5", "", "not a pin"),
        ("pico", "bussy=5", "", "Did you mean 'busy'"),
        ("pico", "cs=8", "", "both cs and dc"),
        ("pico", "busy=none", "", "needs a pin for busy"),
        ("pico", "mosi=3", "", "one of GPIO 11, 15, 27"),
        ("pico", "cs=99", "", "no GPIO 99"),
        ("esp32", "cs=9", "Generic ESP32 module with ESP32", "flash"),
        ("esp32", "dc=35", "Generic ESP32 module with ESP32", "only be an input"),
        ("esp32", "cs=5", "Generic ESP32S3 module with ESP32-S3", "for sck, mosi, dc, reset, busy"),
    ],
)
def test_wiring_that_cannot_work(board, pins, chip, message):
    with pytest.raises(InputError, match=message):
        check_for_chip(chip, wiring_for(BOARDS[board], parse_pins(pins)), parse_pins(pins))


@pytest.mark.parametrize(
    ("name", "key", "value", "message"),
    [
        (SMALL, "init", "reset, 1G", "'1g' is not a step"),
        (SMALL, "init", "12, wait", "needs a reset"),
        (SMALL, "sleep", 601, "in quotes"),
        (SMALL, "sleep", "", "needs 'sleep'"),
        (SMALL, "vcom", "-1.5V", "does not apply"),
        (SMALL, "min_interval", 3, "with its unit"),
        (SMALL, "planes", [{"codes": [0, 2]}], "codes are 0 to 1"),
        ("it8951-6in", "vcom", 1520, "is not a VCOM"),
    ],
)
def test_bad_panel_settings(name, key, value, message):
    with pytest.raises(ProfileError, match=message):
        load_profile(name, {f"panel.{key}": value})
