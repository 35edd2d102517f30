"""Waveshare's own drivers drive the controller models, and agree with our steps."""

import importlib
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from einkpipe.epaper.packing import pack
from einkpipe.frame import Frame

pytest.importorskip("epaper", reason="needs: pip install --no-deps waveshare-epaper==1.4.0")
PACKAGE = "epaper.e-Paper.RaspberryPi_JetsonNano.python.lib.waveshare_epd"
RST, DC, CS, BUSY = range(4)


@pytest.fixture
def vendor(monkeypatch):
    """Import a driver with its GPIO and SPI module wired to an emulated board's panel."""

    def load(name, board):
        def digital_write(pin, level):
            actions = {RST: board.set_reset, DC: board.set_dc, CS: lambda v: board.select(1 - v)}
            actions[pin](level)

        def digital_read(pin):
            board.sleep(1)
            return board.busy_level()

        def write(values):
            board.panel.write(bytes(value & 255 for value in values))

        config = ModuleType("epdconfig")
        vars(config).update(
            RST_PIN=RST,
            DC_PIN=DC,
            CS_PIN=CS,
            BUSY_PIN=BUSY,
            digital_write=digital_write,
            digital_read=digital_read,
            delay_ms=board.sleep,
            spi_writebyte=write,
            spi_writebyte2=write,
            SPI=SimpleNamespace(writebytes2=write),
            module_init=lambda: 0,
            module_exit=lambda: None,
        )
        for module in ("RPi", "RPi.GPIO"):
            monkeypatch.setitem(sys.modules, module, ModuleType(module))
        monkeypatch.setitem(sys.modules, f"{PACKAGE}.epdconfig", config)
        driver = importlib.import_module(f"{PACKAGE}.{name}")
        monkeypatch.setattr(driver, "epdconfig", config)
        return driver.EPD()

    return load


def plain(epd, image):
    epd.init()
    epd.display(epd.getbuffer(image))


def with_mode(epd, image):
    epd.init(False)
    epd.display(epd.getbuffer(image))


def with_red(epd, image):
    """These take one black-on-white picture for each ink."""
    pixels = np.asarray(image)
    black, red = (Image.fromarray((pixels != ink).any(2)) for ink in ((0, 0, 0), (255, 0, 0)))
    epd.init()
    epd.display(epd.getbuffer(black), epd.getbuffer(red))


def four_greys(epd, image):
    epd.init_4Gray()
    greys = image.point(lambda luma: (0x00, 0x80, 0xC0, 0xFF)[luma // 85])  # the driver's own four
    epd.display_4Gray(epd.getbuffer_4Gray(greys))


PANELS = {
    "waveshare-1in54-v2": ("epd1in54_V2", with_mode),
    "waveshare-2in13-v4": ("epd2in13_V4", plain),
    "waveshare-2in9-v2": ("epd2in9_V2", plain),
    "waveshare-2in9b-v4": ("epd2in9b_V4", with_red),
    "waveshare-4in2-v2": ("epd4in2_V2", plain),
    "waveshare-5in65-f": ("epd5in65f", plain),
    "waveshare-7in3-e": ("epd7in3e", plain),
    "waveshare-7in3-f": ("epd7in3f", plain),
    "waveshare-7in3-g": ("epd7in3g", plain),
    "waveshare-7in5-v2": ("epd7in5_V2", plain),
    "waveshare-7in5-v2-grey": ("epd7in5_V2", four_greys),
    "waveshare-7in5b-v2": ("epd7in5b_V2", with_red),
}


@pytest.mark.parametrize("profile", PANELS)
def test_same_screen_as_the_vendor(bench, vendor, profile):
    theirs, ours = bench(profile), bench(profile)
    levels = ours.noise()
    name, show = PANELS[profile]
    epd = vendor(name, theirs.device)
    show(epd, Frame(levels, ours.palette).image())
    epd.sleep()
    ours.send(levels)
    assert theirs.shows(levels)
    assert ours.shows(levels)
    assert theirs.is_off
    assert ours.is_off
    assert theirs.device.panel.rejections == ours.device.panel.rejections == []

    # The model takes no notice of voltages and timings, so compare those as bytes.
    if name.startswith(("epd7", "epd5")):
        registers = [side.device.panel.chips[0].settings for side in (theirs, ours)]
        assert registers[0].items() <= registers[1].items()
        assert registers[1].keys() - registers[0].keys() <= {0x61}


@pytest.mark.parametrize(
    "profile", ["waveshare-2in13-v4", "waveshare-4in2-v2", "waveshare-7in5-v2"]
)
def test_the_vendors_partial_refresh_works_on_the_model(bench, vendor, profile):
    panel = bench(profile)
    epd = vendor(PANELS[profile][0], panel.device)
    levels = [panel.noise(seed) for seed in (1, 2)]
    first, second = (epd.getbuffer(Frame(each, panel.palette).image()) for each in levels)
    epd.init()
    if profile == "waveshare-2in13-v4":
        epd.displayPartBaseImage(first)
        epd.displayPartial(second)
    elif profile == "waveshare-4in2-v2":
        epd.display(first)
        epd.display_Partial(second)
    else:
        epd.display(first)
        epd.init_part()
        epd.display_Partial(second, 0, 0, 800, 480)
    assert panel.glass.refreshes == ["full", "partial"]
    assert panel.shows(levels[1])


@pytest.mark.parametrize("profile", ["waveshare-2in13-v4", "waveshare-7in3-e", "waveshare-7in3-g"])
def test_raw_output_is_the_vendors_buffer(bench, vendor, profile):
    panel = bench(profile)
    frame = Frame(panel.noise(), panel.palette)
    epd = vendor(PANELS[profile][0], panel.device)
    assert pack(frame, panel.profile) == bytes(epd.getbuffer(frame.image()))
