"""Partial refreshes, bytes on the wire, and the pace of unattended runs."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from einkpipe.epaper.delivery import TooSoonError
from einkpipe.epaper.memory import Memory, Shown, StoredMemory
from einkpipe.errors import InputError
from einkpipe.frame import Frame, grey_palette
from einkpipe.framefile import read_frame
from einkpipe.pipeline import follow
from einkpipe.pipeline.send import SendOptions, send

SMALL, LARGE = "waveshare-2in13-v4", "waveshare-7in5-v2"
WITH_PARTIAL = [SMALL, "waveshare-1in54-v2", "waveshare-4in2-v2", LARGE, "it8951-6in"]
QUICK = {
    "width": 64,
    "height": 32,
    "depth": 1,
    "method": "threshold",
    "panel.init": "reset",
}


def touched(levels, rows=slice(3, 9), columns=slice(-5, None)):
    levels = levels.copy()
    levels[rows, columns] ^= 1
    return levels


def dashboard(clock):
    page = Image.new("1", (800, 480), 1)
    draw = ImageDraw.Draw(page)
    draw.text((20, 10), "Saturday 2 January", font=ImageFont.load_default(44))
    draw.text((650, 10), clock, font=ImageFont.load_default(44))
    for row in range(12):
        text = f"{7 + row:02}:{row * 17 % 60:02}   Platform {row * 7 % 11}   Train {row * 7919}"
        draw.text((20, 90 + 32 * row), text, font=ImageFont.load_default(24))
        draw.text((560, 90 + 32 * row), f"{row * 3.7:.1f} kWh", font=ImageFont.load_default(24))
    return np.asarray(page).astype(np.uint8)


@pytest.mark.parametrize("name", [LARGE, "waveshare-4in2-v2"])
def test_an_incompressible_frame_fills_the_line(bench, name):
    panel, times = bench(name), {}
    levels = panel.noise()
    panel.send(
        levels, baud=115200, progress=lambda news: times.update({news.stage: panel.line.clock})
    )
    assert levels.size / 8 / times["refreshing"] >= 0.85 * 11520
    assert panel.line.overflowed == 0


def test_a_dashboard_and_its_clock_take_few_bytes(bench):
    panel = bench(LARGE)
    assert panel.send(dashboard("09:59")).bytes_sent <= 48000 / 5
    panel.device.restart()
    assert panel.send(dashboard("10:00")).bytes_sent <= 48000 / 50
    assert panel.shows(dashboard("10:00"))


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("name", WITH_PARTIAL)
def test_small_changes_are_partial_with_a_full_refresh_now_and_then(bench, name, restart):
    panel = bench(name, {"panel.full_refresh_every": 3})
    levels, results = panel.noise(), []
    for turn in range(4):
        levels = touched(levels, columns=slice(-5 - 30 * turn, -1 - 9 * turn))
        results.append(panel.send(levels))
        assert panel.shows(levels)
        if restart:
            panel.device.restart()
    expected = ["full", "partial", "partial", "full"]
    assert [sent.refresh for sent in results] == panel.glass.refreshes == expected
    assert restart or results[1].bytes_sent < results[0].bytes_sent / 10


def test_a_new_picture_or_the_full_option_refreshes_all(bench):
    panel = bench(SMALL)
    panel.send(panel.noise(1))
    panel.send(panel.noise(2))
    panel.send(touched(panel.noise(2)), full=True)
    assert panel.glass.refreshes == ["full"] * 3


def test_a_frame_from_another_computer_is_noticed(bench):
    panel = bench(SMALL, {"panel.min_interval": "0s"})
    panel.send(levels := panel.noise(1))
    ours, panel.memory = panel.memory, Memory()
    panel.send(panel.noise(2))
    panel.memory = ours
    assert panel.send(levels, unattended=True).refresh == "full"
    assert panel.shows(levels)


@pytest.mark.parametrize("name", [SMALL, "inkplate-6"])
def test_the_pace_of_unattended_runs(bench, name):
    panel = bench(name, wears=True)

    def age(seconds):
        panel.memory.shown = replace(panel.memory.shown, time=time.time() - seconds)

    panel.send(levels := panel.noise() * 0, unattended=True)
    assert panel.send(levels, unattended=True).refresh == "unchanged"
    age(100)
    with pytest.raises(TooSoonError) as caught:
        panel.send(touched(levels), unattended=True)
    assert 70 < caught.value.seconds <= 80
    assert len(panel.glass.refreshes) == 1
    panel.send(touched(levels))  # a person is not made to wait
    age(181)
    panel.send(levels, unattended=True)
    age(86401)
    assert panel.send(levels, unattended=True).refresh == "full"
    assert len(panel.glass.refreshes) == 4


def test_the_stored_record_survives_damage_and_a_clock_set_back():
    memory = StoredMemory(b"board")
    assert memory.recall() is None
    memory.keep(Shown(np.eye(3, dtype=np.uint8), "layout", b"mark\0\0\0\0", time.time() + 1e6, 2))
    shown = StoredMemory(b"board").recall()
    assert (shown.layout, shown.mark, shown.partials) == ("layout", b"mark\0\0\0\0", 2)
    assert np.array_equal(shown.levels, np.eye(3))
    assert memory.recall().time == shown.time <= time.time()
    whole = memory.path.read_bytes()
    for length in range(0, len(whole), 97):
        memory.path.write_bytes(whole[:length])
        assert memory.recall() is None


def test_a_state_folder_that_cannot_be_written_costs_only_a_warning(
    emulator, monkeypatch, tmp_path
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    port, _ = emulator(SMALL)
    with pytest.warns(UserWarning, match="Cannot remember"):
        assert send(Image.new("L", (9, 9)), SMALL, port, method="threshold").refresh == "full"


def stripe(row):
    levels = np.ones((32, 64), np.uint8)
    levels[row] = 0
    return Frame(levels, grey_palette(1))


def test_a_waiting_run_gives_way_to_a_newer_one(emulator):
    port, screen = emulator("it8951-6in", overrides=QUICK)
    waiting = Event()

    def run(row, interval):
        return send(
            stripe(row),
            "it8951-6in",
            port,
            overrides={**QUICK, "panel.min_interval": interval},
            options=SendOptions(unattended=True),
            progress=lambda news: news.stage == "waiting" and waiting.set(),
        ).refresh

    assert run(0, "1h") == "full"
    with ThreadPoolExecutor() as pool:
        older = pool.submit(run, 1, "60s")
        assert waiting.wait(30)
        assert run(2, "1s") == "partial"
        assert older.result() == "superseded"
    assert np.array_equal(read_frame(screen).levels, stripe(2).levels)


def test_watch_outlasts_a_bad_file_and_shows_the_newest_after_a_wait(emulator, tmp_path):
    port, screen = emulator("it8951-6in", overrides=QUICK)
    path, waits = tmp_path / "live.png", []

    def overtake(news):
        if news.stage == "waiting" and not waits:
            waits.append(news.total)
            stripe(2).save(path)

    stripe(0).save(path)
    settings = {**QUICK, "panel.min_interval": "1s"}
    results = follow.watch(path, "it8951-6in", port, overrides=settings, progress=overtake)
    assert next(results).refresh == "full"
    memory = StoredMemory(port.encode())
    memory.keep(replace(memory.recall(), time=time.time() + 1e6))  # "just now", however slow we are
    stripe(1).save(path)
    assert next(results).refresh == "partial"
    assert waits
    assert np.array_equal(read_frame(screen).levels, stripe(2).levels)
    path.write_bytes(b"half a file")
    assert isinstance(next(results), InputError)
    stripe(2).save(path)
    assert next(results).refresh == "unchanged"


def test_a_slideshow_passes_over_a_bad_picture(run, tmp_path):
    folder = tmp_path / "slides"
    folder.mkdir()
    for name, grey in (("1.png", 255), ("2.png", 255), ("4.png", 0)):
        Image.new("L", (122, 250), grey).save(folder / name)
    (folder / "3.png").write_text("not a picture")
    words = ["-p", SMALL, "--port", "emulator", "--screen", "s.png", "--method", "threshold"]
    result = run(
        "send", folder, *words, "--every", "0s", "--once", "--set", "panel.min_interval=0s"
    )
    assert [line.split()[1] for line in result.stdout.splitlines()] == [
        "full",
        "unchanged,",
        "full",
    ]
    assert "3.png" in result.stderr
    assert result.exit_code == 2
    assert read_frame("s.png").levels.max() == 0


@pytest.mark.parametrize(("every", "gap"), [(None, 180), (5, 180), (600, 600)])
def test_a_slideshow_keeps_to_the_minimum_interval_and_goes_round(
    tmp_path, monkeypatch, every, gap
):
    for row in (0, 1):
        stripe(row).save(tmp_path / f"{row}.png")
    clock = [1000.0]
    monkeypatch.setattr(follow.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(follow.time, "time", lambda: clock[0])
    monkeypatch.setattr(follow.time, "sleep", lambda seconds: clock.insert(0, clock[0] + seconds))
    slides = follow.slideshow(tmp_path, "it8951-6in", "emulator", every=every, overrides=QUICK)
    times = [(next(slides), clock[0])[1] for _ in range(4)]
    assert np.diff(times).tolist() == [gap] * 3
