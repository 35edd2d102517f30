import os
import select
import shutil
import struct
import subprocess
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from einkpipe.epaper.delivery import Delivery
from einkpipe.epaper.emulator.glass import Glass, RejectedError
from einkpipe.epaper.emulator.lines import VirtualLine, device_for
from einkpipe.epaper.emulator.panel import PanelModel
from einkpipe.epaper.memory import Memory
from einkpipe.frame import Frame, nominal_palette
from einkpipe.pipeline.emulate import emulate
from einkpipe.profiles.loading import load_profile


class Bench:
    """An emulated panel in virtual time, and a host that remembers it."""

    def __init__(self, profile, overrides=None, wears=False):
        self.profile = load_profile(profile, overrides)
        self.palette = nominal_palette(self.profile)
        self.device = device_for(self.profile, wears=wears)
        self.glass = self.device.glass
        self.memory = Memory()
        self.seeds = count(10_000)

    def noise(self, seed=0):
        shape = self.profile.size[::-1]
        return np.random.default_rng(seed).integers(0, len(self.palette), shape, np.uint8)

    def send(self, levels, line=None, profile=None, **options):
        options.setdefault("seed", next(self.seeds))
        self.line = line or VirtualLine(self.device)
        delivery = Delivery(profile or self.profile, memory_of=lambda _: self.memory, **options)
        return delivery.deliver(Frame(levels, self.palette), self.line)

    def shows(self, levels):
        return np.array_equal(self.glass.screen(), levels)

    @property
    def is_off(self):
        return not (self.device.panel.is_powered or self.device.panel.is_awake)


@pytest.fixture
def bench():
    return Bench


@pytest.fixture
def samples():
    return Path(__file__).parents[2] / "samples"


@pytest.fixture
def emulator(tmp_path):
    """Start an emulator behind a pseudo-terminal; gives its port and its screen's path."""
    if os.name != "posix":
        pytest.skip("needs pseudo-terminals")
    stop, threads = threading.Event(), []

    def start(profile, **options):
        ports, screen = [], tmp_path / f"screen-{len(threads)}.png"
        arguments = (profile, screen, ports.append)
        thread = threading.Thread(target=emulate, args=arguments, kwargs={"stop": stop, **options})
        threads.append(thread)
        thread.start()
        while not ports and thread.is_alive():
            time.sleep(0.005)
        return ports[0], screen

    yield start
    stop.set()
    for thread in threads:
        thread.join()


class RealBoard:
    """The MicroPython interpreter behind a pseudo-terminal, its pins wired to a panel model.

    A folder is its flash. Like a board, it runs main.py, then the REPL, and starts again on Ctrl-D.
    """

    def __init__(self, interpreter, folder, profile, pins):
        import tty

        self.flash = folder / "flash"
        self.flash.mkdir()
        self.glass = Glass(load_profile(profile))
        self.time, self.pins, self.rates, self.boots = 0.0, pins, [], 0
        self.panel = PanelModel(self.glass, lambda: self.time)
        self.ours, self.theirs = os.openpty()
        self.its_side, self.its_terminal = os.openpty()
        tty.setraw(self.theirs)
        tty.setraw(self.its_terminal)
        self.port = os.ttyname(self.theirs)
        self.events, self.its_events = os.pipe()
        self.its_answers, self.answers = os.pipe()
        self.interpreter, self.stop = interpreter, threading.Event()
        self.process = self.thread = None

    def power_on(self):
        self.thread = threading.Thread(target=self._serve)
        self.thread.start()

    def _boot(self):
        self.boots += 1
        main = ["-i", "main.py"] if (self.flash / "main.py").exists() else []
        self.process = subprocess.Popen(
            [self.interpreter, "-X", "heapsize=100000", *main],
            cwd=self.flash,
            stdin=self.its_terminal,
            stdout=self.its_terminal,
            stderr=self.its_terminal,
            pass_fds=[self.its_events, self.its_answers],
            env={
                "MICROPYPATH": f":{Path(__file__).parent / 'micropython'}",
                "MICROPYINSPECT": "1",
                "EVENTS": f"/dev/fd/{self.its_events}",
                "ANSWERS": f"/dev/fd/{self.its_answers}",
            },
        )

    def _serve(self):
        pending = b""
        while not self.stop.is_set():
            if self.process is None or self.process.poll() is not None:
                self._boot()
            ready = select.select([self.events, self.ours, self.its_side], [], [], 0.02)[0]
            if self.events in ready:  # first, so that the panel is never behind the answers
                pending = self._play(pending + os.read(self.events, 65536))
                continue
            for source, sink in ((self.ours, self.its_side), (self.its_side, self.ours)):
                if source in ready:
                    os.write(sink, os.read(source, 4096))

    def _play(self, data):
        while len(data) >= 15:
            kind, number, microseconds, length = struct.unpack_from("<cIqH", data)
            if len(data) < 15 + length:
                break
            body, data = data[15 : 15 + length], data[15 + length :]
            self.time = microseconds / 1e6
            with suppress(RejectedError):  # the model lists them
                self._event(kind, number, body)
        return data

    def _event(self, kind, number, body):
        pins, panel = self.pins, self.panel
        if kind == b"W":
            panel.write(body)
        elif kind == b"R":
            os.write(self.answers, panel.read(number))
        elif kind == b"?":
            os.write(self.answers, bytes([number == pins["busy"] and panel.busy_level()]))
        elif kind == b"S":
            self.bus = (number, *body)
        elif kind == b"U":
            self.rates.append(number)
        elif number == pins["cs"]:
            panel.select(1 - body[0])
        elif number == pins.get("dc"):
            panel.set_dc(body[0])
        elif number == pins["reset"]:
            panel.set_reset(body[0])

    def reset(self):
        boots = self.boots
        self.process.kill()
        while self.boots == boots:
            time.sleep(0.01)

    def close(self):
        self.stop.set()
        self.thread.join()
        self.process.kill()
        self.process.wait()
        for name in ("ours", "theirs", "its_side", "its_terminal", "events", "answers"):
            os.close(getattr(self, name))
        os.close(self.its_events)
        os.close(self.its_answers)


@pytest.fixture
def real_board(tmp_path):
    interpreter = os.environ.get("MICROPYTHON") or shutil.which("micropython")
    if not interpreter:
        pytest.skip("needs the MicroPython interpreter: put it on PATH or in $MICROPYTHON")
    boards = []

    def make(profile, pins):
        boards.append(RealBoard(interpreter, tmp_path, profile, pins))
        return boards[-1]

    yield make
    for board in boards:
        board.close()
