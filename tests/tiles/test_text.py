"""Text in files and in the terminal."""

import io
import os
import re
import signal
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from einkpipe import InputError
from einkpipe.methods.tiles.textart import TextArt
from einkpipe.pipeline import play as live
from einkpipe.pipeline.text import text

ESCAPE = re.compile(r"\x1b\[[?\d;]*[a-zA-Z]")
HOME = "\x1b[H"


def art_of(line, **layers):
    return TextArt(np.array([[*map(ord, line)]], np.uint32), "dark", **layers)


def screens(output):
    return [ESCAPE.sub("", screen) for screen in output.split(HOME)[1:]]


@pytest.fixture
def blinker(tmp_path):
    frames = [Image.new("RGB", (40, 20), colour) for colour in ("white", "black")]
    frames[0].save(path := tmp_path / "blink.gif", append_images=frames[1:], duration=100)
    return path


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only by sleeping."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(live, "time", fake := Clock())
    return fake


@pytest.mark.parametrize(
    ("size", "limits", "grid"),
    [
        ((400, 200), {}, (20, 80)),
        ((400, 200), {"rows": 5}, (5, 20)),
        ((100, 400), {"columns": 80, "rows": 24}, (24, 12)),
        ((1, 1), {"columns": 2}, (1, 2)),
        ((900, 1), {}, (1, 80)),
    ],
)
def test_the_grid_keeps_the_pictures_shape(size, limits, grid):
    assert text(Image.new("L", size), **limits).codes.shape == grid


@pytest.mark.parametrize("options", [{"columns": 0}, {"columns": 10**5}, {"paper": "blue"}])
def test_impossible_requests_are_refused(photo, options):
    with pytest.raises(InputError):
        text(photo, **options)


@pytest.mark.parametrize(("model", "blank"), [("ascii", " "), ("blocks", " "), ("braille", "⠀")])
def test_what_matches_the_paper_is_blank(model, blank):
    halves = np.repeat(np.array([[0, 255]], np.uint8), 40, axis=1).repeat(16, axis=0)
    for paper, bare, inked in (("dark", 0, -2), ("light", -2, 0)):
        line = str(text(halves, columns=10, paper=paper, model=model))
        assert line[bare] == blank != line[inked]


def test_paper_that_is_nearly_white_stays_blank():
    assert not str(text(Image.new("L", (40, 40), 248))).strip()


def test_ansi_by_hand():
    colours = np.array([[(255, 0, 7), (255, 0, 7), (128, 128, 128)]], np.uint8)
    art = art_of("a█😀", colours=colours)
    assert art.ansi() == "\x1b[38;2;255;0;7ma█\x1b[38;2;128;128;128m😀\x1b[0m\n"
    assert art.ansi("256") == "\x1b[38;5;196ma█\x1b[38;5;244m😀\x1b[0m\n"
    assert art_of("x", grounds=colours[:, :1]).ansi() == "\x1b[48;2;255;0;7mx\x1b[0m\n"


def test_coloured_blocks_take_both_sides_of_an_edge():
    cell = np.zeros((8, 4, 3), np.uint8)
    cell[:4], cell[4:] = (250, 200, 0), (0, 0, 120)
    art = text(cell, columns=1, model="blocks", colour=True)
    assert str(art) == "▀\n"
    assert art.colours[0, 0] == pytest.approx(cell[0, 0], abs=1)
    assert art.grounds[0, 0] == pytest.approx(cell[7, 0], abs=1)


@pytest.mark.parametrize("coloured", [False, True])
def test_html_keeps_text_as_text(coloured):
    line, tags, texts = '<script>&amp;"</pre>', [], []
    colours = np.zeros((1, len(line), 3), np.uint8) if coloured else None
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(art_of(line, colours=colours).html('"><b>'))
    assert set(tags) <= {"html", "meta", "title", "body", "pre", "span"}
    assert line in "".join(texts)


def test_files_by_extension(run, tmp_path, samples):
    cat = samples / "cat.jpg"
    for name in ("a.txt", "a.ANS", "a.html"):
        assert run("text", cat, "-o", name, "--columns", 20).exit_code == 0
    assert (tmp_path / "a.txt").read_text() == str(text(cat, columns=20))
    assert (
        ESCAPE.sub("", (tmp_path / "a.ANS").read_text()) == run("text", cat, "--columns", 20).stdout
    )
    assert "<span" in (tmp_path / "a.html").read_text()
    assert "render --method ascii" in run("text", cat, "-o", "a.png").stderr


def test_render_writes_the_panels_grid_as_text(run, tmp_path, samples):
    words = ("render", samples / "cat.jpg", "-p", "waveshare-7in5-v2", "-o", "a.txt")
    assert "ascii" in run(*words).stderr
    assert run(*words, "--method", "ascii").exit_code == 0
    assert [len(line) for line in (tmp_path / "a.txt").read_text().splitlines()] == [134] * 40


def test_an_animation_plays_in_time(run, blinker, clock):
    assert HOME not in run("text", blinker).stdout
    played = screens(run("text", "-", "--loops", 2, stdin=blinker.read_bytes()).stdout)
    assert [bool(screen.strip()) for screen in played] == [True, False, True, False]
    assert clock.now == pytest.approx(0.4)


def test_late_frames_are_skipped(photo, clock):
    class Slow(io.BytesIO):
        def flush(self):
            clock.sleep(0.25)

    live.play([(photo, 0.1)] * 10, columns=8, terminal=(terminal := Slow()))
    assert 3 <= len(screens(terminal.getvalue().decode())) <= 5


def test_shimmer_redraws_a_still_picture(run, samples, clock):
    words = ("text", samples / "cat.jpg", "--shimmer", "--loops", 2, "--columns", 30)
    played = screens(run(*words).stdout)
    assert len(set(played)) == len(played) == 4
    assert played == screens(run(*words).stdout) != screens(run(*words, "--seed", 1).stdout)


def test_raw_video(run):
    video = b"\xff" * 96 + b"\0" * 96
    played = screens(run("text", "-", "--raw", "8x4", stdin=video).stdout)
    assert [bool(screen.strip()) for screen in played] == [True, False]
    for size, cause in (("8x5", "rgb24 at 8x5"), ("big", "640x360"), ("0x4", "from 1 to")):
        result = run("text", "-", "--raw", size, stdin=video)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_real_terminal_is_filled_in_colour_and_restored_after_ctrl_c(blinker):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (30, 48))
    unset = ("COLUMNS", "LINES", "NO_COLOR", "COLORTERM")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    child = subprocess.Popen(
        [sys.executable, "-m", "einkpipe", "text", blinker],
        stdout=theirs,
        env=environment | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    output = b""
    while output.count(HOME.encode()) < 3:
        output += os.read(ours, 2**16)
    child.send_signal(signal.SIGINT)
    while not output.endswith(b"\x1b[?25h"):
        output += os.read(ours, 2**16)
    os.close(ours)
    assert child.wait() == 0
    assert b"\x1b[38;5;" in output
    assert [len(line) for line in screens(output.decode())[0].splitlines()] == [48] * 12
