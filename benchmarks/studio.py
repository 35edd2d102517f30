"""Time the studio in Chromium, from a slider's move until its new preview has been painted."""

import argparse
import shutil
import signal
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from einkpipe.picture.folders import find_pictures

PHONE_PHOTOGRAPH = (4032, 3024)
MOVES = 12
REST_MS = 120
SLIDERS = {"strength": (0.4, 1.6), "contrast": (0.6, 1.8), "size": (1.1, 2.3)}
# A message posted in an animation frame arrives once that frame is painted.
MOVE = """([id, value]) => new Promise((done) => {
    const [slider, stage] = [id, "stage"].map((each) => document.getElementById(each));
    const start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    if (stage.ariaBusy !== "true") throw new Error("The move asked for no preview.");
    const watcher = new MutationObserver(() => {
        if (stage.ariaBusy === "true") return;
        watcher.disconnect();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(performance.now() - start);
        requestAnimationFrame(() => port2.postMessage(null));
    });
    watcher.observe(stage, { attributes: true });
})"""


def time_slider(page: Page, slider: str) -> list[float]:
    """Every value is new, so that no answer comes from a cache."""
    low, high = SLIDERS[slider]
    times = []
    for move in range(MOVES):
        times.append(page.evaluate(MOVE, [slider, low + (high - low) * (move + 0.5) / MOVES]))
        expect(page.locator("#problem")).to_be_hidden()
        page.wait_for_timeout(REST_MS)
    return times


def measure(page: Page, address: str, picture: Path, device: str, method: str) -> None:
    page.goto(address)
    expect(page.locator("body")).to_have_attribute("data-ready", "")
    page.locator("#file").set_input_files(picture)
    page.locator("#device").click()
    page.locator("#search").fill(device)
    page.keyboard.press("Enter")
    page.locator(f"#methods [value={method}]").check()
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false", timeout=180_000)
    expect(page.locator("#methods canvas.old")).to_have_count(0, timeout=180_000)
    size = "x".join(map(str, Image.open(picture).size))
    for slider in SLIDERS:
        if page.locator(f"#{slider}").is_visible():
            times = time_slider(page, slider)
            median, slowest = statistics.median(times), max(times)
            print(f"| {device} | {method} | {size} | {slider} | {median:.0f} | {slowest:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, help="a folder; its first picture is used")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    arguments = parser.parse_args()
    small = find_pictures(arguments.pictures)[0]
    command = [sys.executable, "-m", "einkpipe", "studio", "--no-browser"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            address, large = server.stdout.readline().strip(), Path(folder, "large.jpg")
            Image.open(small).convert("RGB").resize(PHONE_PHOTOGRAPH).save(large, quality=92)
            browser = playwright.chromium.launch(
                executable_path=arguments.chromium, args=["--disable-gpu", "--disable-quic"]
            )
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            print("| 800x480 panel | Method | Picture | Slider | Median, ms | Slowest, ms |")
            print("|---|---|---|---|---:|---:|")
            measure(page, address, small, "waveshare-7in5-v2", "texture")
            measure(page, address, large, "waveshare-7in5-v2", "texture")
            measure(page, address, large, "waveshare-7in3-e", "dither")
            measure(page, address, large, "waveshare-7in5-v2", "style")
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
