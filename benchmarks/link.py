"""Bytes and time on the way to a panel.

    python benchmarks/link.py [PICTURES]

The first table is counted on a simulated line, so it is the same on any machine. The others are
timed. Waveshare's drivers are compared if installed: pip install --no-deps waveshare-epaper
"""

import argparse
import importlib.util
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from queue import Queue
from threading import Event, Thread
from unittest.mock import MagicMock

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from einkpipe.epaper.delivery import Delivery
from einkpipe.epaper.emulator.lines import VirtualLine, device_for
from einkpipe.epaper.memory import Memory
from einkpipe.epaper.packing import pack
from einkpipe.frame import Frame, nominal_palette
from einkpipe.picture.folders import find_pictures
from einkpipe.pipeline.emulate import emulate
from einkpipe.pipeline.render import load_display, render
from einkpipe.pipeline.send import SendOptions, send

SAMPLES = Path(__file__).parents[1] / "samples"
VENDOR = "epaper.e-Paper.RaspberryPi_JetsonNano.python.lib.waveshare_epd"
LINE_RATE = 11520


def noise(name: str) -> Frame:
    display = load_display(name)
    palette, shape = nominal_palette(display), (display.height, display.width)
    return Frame(np.random.default_rng(0).integers(0, len(palette), shape, np.uint8), palette)


def text_dashboard(clock: str) -> Image.Image:
    """A date, a clock and twelve rows of anti-aliased text."""
    page = Image.new("L", (800, 480), 255)
    draw, large, small = ImageDraw.Draw(page), *map(ImageFont.load_default, (44, 24))
    draw.text((20, 10), "Saturday 2 January", font=large, fill=0)
    draw.text((650, 10), clock, font=large, fill=0)
    for row in range(12):
        text = f"{7 + row:02}:{row * 17 % 60:02}   Platform {row * 7 % 11}   Train {row * 7919}"
        draw.text((20, 90 + 32 * row), text, font=small, fill=0)
        draw.text((560, 90 + 32 * row), f"{row * 3.7:.1f} kWh", font=small, fill=0)
    return page


def line_row(label: str, name: str, *frames: Frame, restart: bool = False) -> None:
    """The last frame's cost, from the first greeting to the start of the refresh."""
    display = load_display(name)
    device, memory = device_for(display), Memory()
    starts: list[float] = []
    device.glass.on_refresh = lambda: starts.append(device.clock)
    for frame in frames:
        if restart:
            device.restart()
        line = VirtualLine(device, latency=0.004)
        began = line.now()
        sent = Delivery(display, baud=115200, memory_of=lambda _: memory, seed=0).deliver(
            frame, line
        )
    raw, seconds = len(pack(frame, display)), starts[-1] - began
    assert np.array_equal(device.glass.screen(), frame.levels)
    assert not line.overflowed
    print(
        f"| {label} | `{name}` | {raw:,} | {sent.bytes_sent:,} | {sent.bytes_sent / raw:.1%} "
        f"| {seconds:.2f} | {raw / seconds / LINE_RATE:.0%} |"
    )


def best_ms(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def line_table(photograph: Path) -> None:
    print("| Frame | Profile | Raw bytes | Sent | Share | Seconds | Of line rate |")
    print("|---|---|--:|--:|--:|--:|--:|")
    large, small = "waveshare-7in5-v2", "waveshare-4in2-v2"
    for name in (large, "it8951-10in3", small, "waveshare-2in13-v4"):
        line_row("Noise", name, noise(name))
    for name in (large, small):
        before, after = (render(text_dashboard(clock), name) for clock in ("09:59", "10:00"))
        line_row("Text dashboard", name, before)
        line_row("Its clock changed", name, before, after)
        line_row("The same after a restart", name, before, after, restart=True)
    line_row("Dashboard with a photograph", large, render(SAMPLES / "dashboard.png", large))
    for name in (large, "waveshare-7in3-e", "it8951-10in3"):
        line_row("Photograph", name, render(photograph, name))


def packing_table() -> None:
    for module in ("RPi", "RPi.GPIO", f"{VENDOR}.epdconfig"):
        sys.modules[module] = MagicMock()
    print("| Packing | einkpipe, ms | Waveshare's `getbuffer`, ms |\n|---|--:|--:|")
    for name, driver in (
        ("waveshare-2in13-v4", "epd2in13_V4"),
        ("waveshare-7in5-v2", "epd7in5_V2"),
        ("waveshare-7in3-e", "epd7in3e"),
    ):
        frame, display = noise(name), load_display(name)
        epd, image = importlib.import_module(f"{VENDOR}.{driver}").EPD(), frame.image()
        ours = best_ms(lambda: pack(frame, display))  # noqa: B023
        theirs = best_ms(lambda: epd.getbuffer(image))  # noqa: B023
        print(f"| `{name}` | {ours:.2f} | {theirs:.2f} |")


def terminal_table(photograph: Path) -> None:
    print("| A photograph's frame, through pyserial to `emulate` | Both ends, ms |\n|---|--:|")
    options = SendOptions(full=True, unattended=False)
    for name in ("waveshare-2in13-v4", "waveshare-7in5-v2", "it8951-10in3"):
        frame, stop, ports = render(photograph, name), Event(), Queue[str]()
        Thread(target=emulate, args=(name, None, ports.put), kwargs={"stop": stop}).start()
        try:
            port = ports.get(timeout=10)
            took = best_ms(lambda: send(frame, name, port, options=options))  # noqa: B023
        finally:
            stop.set()
        print(f"| `{name}` | {took:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="?", type=Path, help="its first picture is sent")
    folder = parser.parse_args().pictures
    photograph = find_pictures(folder)[0] if folder else SAMPLES / "coffee.jpg"
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        line_table(photograph)
        if importlib.util.find_spec("epaper"):
            print()
            packing_table()
        print()
        terminal_table(photograph)


if __name__ == "__main__":
    main()
