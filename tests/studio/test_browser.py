"""The page itself, in Chromium. Tests wait for states, never for a length of time."""

import base64
import io
import re
import shutil
from hashlib import sha256

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import einkpipe
from einkpipe.pipeline.bridge import Port
from einkpipe.preview import preview
from einkpipe.studio import app, catalogue

PATIENCE_MS = 180_000
SMALL = "waveshare-2in13-v4"
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
GIVE_FILE = """([type, name, data]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    const init = { bubbles: true, dataTransfer: transfer, clipboardData: transfer };
    document.body.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, init));
}"""

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser, studio):
    """Fails the test on an error in a script, or on any request that leaves the studio."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(studio.address) or faults.append(sent.url))
    page.route("**/api/thumbnail", lambda route: route.abort())  # slow, so only one test has them
    page.goto(studio.address)
    expect(page.locator("body")).to_have_attribute("data-ready", "")
    yield page
    page.close()
    assert not faults


def pick(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a picture").click()
    chooser.value.set_files(path)


def give(page, event, name, data):
    page.evaluate(GIVE_FILE, [event, name, base64.b64encode(data).decode()])


def choose_device(page, words):
    expect(page.locator("#device")).to_be_visible()
    page.locator("#device").press("Enter")
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def settle(page):
    expect(page.locator("#stage[aria-busy=false]:not([data-view=draft])")).to_be_visible()


def on_stage(page):
    settle(page)
    address = page.evaluate("document.getElementById('preview').toDataURL()")
    return pixels(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def pixels(picture):
    image = picture if isinstance(picture, Image.Image) else Image.open(picture)
    return image.size, sha256(image.convert("RGB").tobytes()).hexdigest()


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()


def commands(page):
    expect(page.locator("#commands")).to_have_attribute("aria-busy", "false")
    return page.locator("#commands code").all_text_contents()


def test_from_a_picture_to_a_panel(page, sample, output_of, tmp_path):
    pick(page, sample("coffee.jpg"))
    choose_device(page, "2.13 inch")
    page.get_by_role("button", name="Rotate right").click()
    page.get_by_role("radio", name="Fill").check()
    corner = page.locator("[data-corner='11']").bounding_box()
    page.mouse.move(corner["x"] + 15, corner["y"] + 15)
    page.mouse.down()
    page.mouse.move(corner["x"] - 10, corner["y"] - 40)
    page.mouse.up()
    page.locator("#crop-box").press("ArrowDown")
    page.get_by_label("Strength").fill("1.5")
    page.get_by_label("Contrast").press("ArrowRight")
    page.get_by_text("Use these settings again").click()
    page.get_by_role("radio", name="4×").check()  # noqa: RUF001

    save, send = commands(page)
    for words in (f"-p {SMALL}", "--rotate 90", "--fit cover", "--strength 1.5", "--contrast 1.05"):
        assert words in save
    left, top, right, bottom = map(float, re.search(r"--crop (\S+)", save)[1].split(","))
    width, height = Image.open(tmp_path / "coffee.jpg").size
    assert (right - left) * width / ((bottom - top) * height) == pytest.approx(250 / 122, rel=0.01)
    assert 0 < left < 0.03 and right < 0.9  # turned clockwise, the picture's left is at the top

    frame = output_of(save)
    assert download(page, "Download") == frame.read_bytes()
    look = preview(einkpipe.read_frame(frame, SMALL))
    assert on_stage(page) == pixels(look)
    page.get_by_role("radio", name="2×").check()  # noqa: RUF001
    doubled = look.resize((2 * look.width, 2 * look.height), Image.Resampling.NEAREST)
    box = {side: int(at + 0.5) for side, at in page.locator("#preview").bounding_box().items()}
    assert pixels(io.BytesIO(page.screenshot(clip=box))) == pixels(doubled)
    page.get_by_role("radio", name="Restored").check()
    assert on_stage(page) == pixels(einkpipe.restore(frame).rotate(-90, expand=True))

    page.get_by_role("button", name="Send to the emulator").click()
    expect(page.locator("#send-status")).to_contain_text("Sent")
    expect(page.get_by_role("radio", name="Emulator")).to_be_checked()
    assert on_stage(page) == pixels(output_of(send)) == pixels(frame)

    (tmp_path / "saved.yaml").write_bytes(download(page, "Save YAML"))
    again = output_of("einkpipe render coffee.jpg -p saved.yaml -o again.png")
    assert again.read_bytes() == frame.read_bytes()


def test_setting_up_a_board_and_losing_it(page, sample, monkeypatch):
    plugged, installed = [Port("a-port", "A board", None, True)], []
    for module in (app, catalogue):
        monkeypatch.setattr(module, "ports", lambda: plugged)
    monkeypatch.setattr(app, "install_bridge", lambda *given: installed.append(given))
    pick(page, sample("logo.png"))
    expect(page.locator("#send-status")).to_contain_text("choose its port")
    page.get_by_label("Port", exact=True).select_option("a-port")
    page.get_by_role("button", name="First time with this board?").click()
    page.get_by_role("combobox", name="Board").select_option("pico")
    page.get_by_label("Other pins").fill("dc=none, miso=GP8")
    page.get_by_role("button", name="Install on a-port").click()
    expect(page.locator("#install-status")).to_contain_text("ready")
    assert installed == [("a-port", "pico", {"dc": None, "miso": 8})]

    page.keyboard.press("Escape")
    plugged.clear()
    page.get_by_role("button", name="Send to the panel").click()
    expect(page.locator("#send-status")).to_contain_text("That port is not there now")


def test_from_a_picture_to_a_cut_on_a_phone(page, sample, output_of):
    page.set_viewport_size({"width": 360, "height": 740})
    give(page, "paste", "image.png", sample("cat.jpg", "image.png").read_bytes())
    choose_device(page, "card k40")
    page.get_by_label("Width").fill("2000")
    page.get_by_label("Width").press("Enter")
    expect(page.locator("#problem")).to_contain_text("the bed of k40")
    expect(page.get_by_role("button", name="Download")).to_be_disabled()

    page.get_by_label("Width").fill("70")
    page.get_by_label("Width").press("Enter")
    page.get_by_role("radio", name="Dark").check()
    page.get_by_text("Use these settings again").click()
    settle(page)
    [command] = commands(page)
    assert "-p laser-card --openings dark --width 70mm --machine k40" in command
    svg = output_of(command)
    assert download(page, "Download") == svg.read_bytes()
    report = einkpipe.cut("image.png", "laser-card", 70, overrides={"openings": "dark"}).report
    size, shapes, bridges, time = page.locator("#facts dd").all_inner_texts()
    assert (size.split()[0], shapes, bridges) == ("70", f"{report.shapes}", f"{report.bridges}")
    assert time.endswith(" min")
    assert download(page, "Save the original") == svg.with_name("image.png").read_bytes()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_stale_result_never_replaces_a_newer_one(page, sample):
    path = sample("cat.jpg")
    pick(page, path)
    choose_device(page, "2.13 inch")
    settle(page)
    held = []
    page.route("**/api/result", lambda route: held.append(route))

    def answer(index):
        while len(held) <= index:
            page.evaluate("new Promise(requestAnimationFrame)")
        with page.expect_event("requestfinished", lambda done: done == held[index].request):
            held[index].continue_()

    def look(method, contrast):
        frame = einkpipe.render(path, SMALL, method=method, overrides={"contrast": contrast})
        return pixels(preview(frame))

    # While one step of a slider is on its way, the steps after it skip to the last.
    for contrast in ("1.2", "1.4", "1.6"):
        page.get_by_label("Contrast").fill(contrast)
    answer(0)
    answer(1)
    assert (on_stage(page), len(held)) == (look("texture", 1.6), 2)

    # The old answer is let through only after the new one is on show.
    page.get_by_label("Contrast").fill("2")
    page.get_by_role("radio", name="Dither").check()
    answer(3)
    assert on_stage(page) == look("dither", 2)
    page.evaluate("""() => {
        const decode = createImageBitmap;
        window.decoded = new Promise((done) => {
            window.createImageBitmap = (blob) => decode(blob).finally(() => setTimeout(done));
        });
    }""")
    answer(2)
    page.evaluate("decoded")
    assert on_stage(page) == look("dither", 2)


def test_bad_files_odd_names_thumbnails_and_other_tabs(page, studio, sample):
    name = "<img src=x onerror=alert(1)>.png"
    give(page, "drop", name, b"not a picture")
    expect(page.locator("#notice")).to_contain_text(f"Cannot open {name}. The picture is not a")

    page.unroute("**/api/thumbnail")
    path = sample("chart.png")
    give(page, "drop", name, path.read_bytes())
    expect(page.locator("#picture-name")).to_have_text(name)
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("img[src=x]")).to_have_count(0)
    expect(page.locator("#methods canvas.old")).to_have_count(0)
    drawn = "(all) => all.filter((each) => each.width > 1).map((each) => each.toDataURL())"
    assert len(set(page.locator("#methods canvas").evaluate_all(drawn))) == 6

    for _ in range(5):
        studio.upload(path)
    page.get_by_role("radio", name="Solid").check()
    page.get_by_role("radio", name="1×").check()  # noqa: RUF001
    solid = einkpipe.render(path, "waveshare-7in5-v2", method="threshold")
    assert on_stage(page) == pixels(preview(solid))
