"""The controller models refuse what the chips would, so that passing them means something."""

import pytest

from einkpipe.epaper import it8951
from einkpipe.epaper.emulator.glass import RejectedError
from einkpipe.epaper.emulator.ite import FACTORY_VCOM
from einkpipe.epaper.firmware import wire
from einkpipe.epaper.program import arm, compile_steps, step
from einkpipe.errors import DeviceError
from einkpipe.profiles.loading import load_profile

SSD, UC, SPECTRA = "waveshare-2in13-v4", "waveshare-7in5-v2", "waveshare-7in3-e"
ROW = "11 03, 44 00 01, 45 00 00 00 00, 4E 00, 4F 00 00"


@pytest.mark.parametrize(
    ("name", "steps", "complaint"),
    [
        (SSD, "12, 11 03", "while BUSY"),
        (SSD, "12 00", "while BUSY"),
        (SSD, "10 01, 11 03", "asleep"),
        (SSD, "45 00 00, 11 03", "with 2 bytes"),
        (SSD, "11 03 03", "too long"),
        (SSD, f"{ROW}, 24 00 00 00, 11 03", "3 bytes for a window of 2"),
        (SSD, f"{ROW}, 24 00 00, 22 F7, 20", "has not had all"),
        (SSD, f"{ROW}, 44 00 40, 24 00, 11 03", "does not suit"),
        (SSD, "22 04, 20", "without the high voltage"),
        (SSD, "01 27 01 00, 22 F7, 20", "296 gates"),
        (UC, "12", "power off"),
        (UC, "04, 12", "while BUSY"),
        (UC, "04, wait, 07 A5", "high voltage on"),
        (UC, "04, wait, 10 00, 13 00, 12", "has not had all"),
        (UC, "91, 90 00 04 00 0F 00 00 00 00 01, 13 00, 92", "not on whole bytes"),
        (UC, "91, 90 00 00 00 0F 00 00 01 E0 01, 13 00, 92", "outside"),
        (UC, "61 02 80 01 E0, 04, wait, 12", "resolution 640x480"),
        (SPECTRA, "07 A5, 04", "asleep"),
        (SPECTRA, "04, wait, 10 11, 12 00", "has not had all"),
    ],
)
def test_rejects(bench, name, steps, complaint):
    panel = bench(name)
    settings = panel.profile.panel
    program = arm(settings, name == SSD, b"") + compile_steps(f"{settings.init}, {steps}", settings)
    with pytest.raises(RejectedError, match=complaint):
        panel.device.bridge.runner.run(memoryview(program))


def test_an_unused_ink_code_is_rejected(bench):
    planes = [{"command": 0x10, "bits": 4, "codes": [0, 1, 2, 3, 4, 5]}]
    panel = bench(SPECTRA, {"panel.planes": planes})
    with pytest.raises(DeviceError, match="no ink with code 4"):
        panel.send(panel.noise() * 0 + 4)


def test_the_screen_follows_the_bytes_and_not_the_profile(bench):
    panel = bench(SSD, {"panel.planes": [{"command": 0x24, "codes": [1, 0]}]})
    panel.send(levels := panel.noise())
    assert panel.shows(1 - levels)


ready = it8951._command(0x11, 0x04, 1) + it8951._command(0x11, 0x20A, 0x12)
addressed = ready + it8951._command(0x11, 0x208, 0x36E0)


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [
        (it8951._command(0x03) + it8951._command(0x302), "asleep"),
        (it8951._command(0x03) + step(wire.WRITE, b"ab"), "while BUSY"),
        (ready + it8951._command(0x21, 0x120, 0, 0, 4, 1), "not the image buffer"),
        (addressed + it8951._command(0x21, 0x120, 2, 0, 4, 1), "not on whole words"),
        (addressed + it8951._command(0x21, 0x120, 0, 0, 4, 601), "outside"),
        (
            addressed + it8951._command(0x21, 0x120, 0, 0, 4, 1, 1, 2) + it8951._command(0x22),
            "4 by",
        ),
        (it8951._command(0x34, 0, 0, 4, 1, 2), "has not had all"),
        (it8951._command(0x34, 0) + it8951._command(0x03), "out of turn"),
    ],
    ids=range(8),
)
def test_it8951_rejects(bench, steps, complaint):
    panel = bench("it8951-6in")
    with pytest.raises(RejectedError, match=complaint):
        panel.device.bridge.runner.run(memoryview(it8951.wake(panel.profile.panel)[0] + steps))


@pytest.mark.parametrize(("vcom", "millivolts"), [(None, FACTORY_VCOM), ("-2.06V", 2060)])
def test_vcom_is_the_users_or_the_boards(bench, vcom, millivolts):
    panel = bench("it8951-6in", {"panel.vcom": vcom})
    panel.send(panel.noise() * 0)
    assert panel.device.panel.chips[0].vcom == millivolts


def test_an_it8951_of_another_size_is_named(bench):
    panel = bench("it8951-6in")
    other = load_profile("it8951-6in", {"width": 400})
    with pytest.raises(DeviceError, match="The panel is 800x600"):
        panel.send(panel.noise()[:, :400], profile=other)
    assert panel.is_off


def test_a_missing_pin_is_named(bench):
    panel = bench("it8951-6in")
    panel.device.flags &= ~wire.HAS_MISO
    with pytest.raises(DeviceError, match="--pins miso=N"):
        panel.send(panel.noise())
