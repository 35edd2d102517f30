"""Take docs/images/studio.png. It needs the `test` extra and Chromium."""

import io
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

OUTPUT = Path(__file__).parents[1] / "images" / "studio.png"
GAP = 24


def shot(page: Page) -> Image.Image:
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#methods canvas.old")).to_have_count(0)
    return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


def main() -> None:
    expect.set_options(timeout=180_000)
    command = [sys.executable, "-m", "einkpipe", "studio", "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 880})
            page.goto(server.stdout.readline().strip())
            page.get_by_alt_text("Sample: chart").click()
            wide = shot(page)
            page.set_viewport_size({"width": 390, "height": 880})
            page.locator("#device").click()
            page.locator("#device-list button", has_text="Card of").click()
            page.locator("#file").set_input_files(OUTPUT.parents[2] / "samples" / "coffee.jpg")
            expect(page.locator("#picture-name")).to_have_text("coffee.jpg")
            page.evaluate("document.activeElement.blur(); scrollTo(0, 466)")
            page.mouse.move(0, 0)
            narrow = shot(page)
        finally:
            server.send_signal(signal.SIGINT)
    sheet = Image.new("RGB", (wide.width + GAP + narrow.width, wide.height), "#444444")
    sheet.paste(wide)
    sheet.paste(narrow, (wide.width + GAP, 0))
    sheet.save(OUTPUT, optimize=True)


if __name__ == "__main__":
    main()
