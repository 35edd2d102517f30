"""Finding a board, and putting the bridge on it."""

from collections.abc import Mapping
from contextlib import closing
from random import Random
from typing import NamedTuple

from serial.tools.list_ports import comports

from einkpipe.epaper.boards import board_named, wiring_for
from einkpipe.epaper.line import SerialLine
from einkpipe.epaper.link import Link

# These name the USB chip, not the product: a 3D printer may have the same.
USB_CHIPS = {
    (0x2E8A, 0x0005): "Raspberry Pi Pico with MicroPython",
    (0x303A, 0x1001): "ESP32 with its own USB",
    (0x303A, 0x4001): "ESP32 with its own USB",
    (0x1A86, 0x7523): "CH340, as on Inkplate and many ESP32 boards",
    (0x1A86, 0x55D3): "CH343, as on many ESP32 boards",
    (0x1A86, 0x55D4): "CH9102, as on many ESP32 boards",
    (0x10C4, 0xEA60): "CP210x, as on many ESP32 boards",
    (0x0403, 0x6001): "FTDI adapter",
    (0x0403, 0x6015): "FTDI adapter",
}
START_TIMEOUT = 30


class Port(NamedTuple):
    name: str
    description: str
    usb_id: str | None
    likely: bool  # its USB chip is one that bridge boards use


def ports() -> list[Port]:
    """The serial ports that have hardware behind them, likeliest first. None is opened."""
    found = []
    for port in comports():
        chip = USB_CHIPS.get((port.vid or 0, port.pid or 0))
        usb_id = None if port.vid is None else f"{port.vid:04X}:{port.pid:04X}"
        if usb_id or port.description != "n/a":
            found.append(Port(port.device, chip or port.description, usb_id, bool(chip)))
    return sorted(found, key=lambda port: (not port.likely, port.name))


def install_bridge(
    port: str, board: str, pins: Mapping[str, int | None] | None = None
) -> str | None:
    """Copy the firmware to a MicroPython board, and check that it answers.

    `pins` changes the board's wiring. Returns the new name of the board's own main.py, if any.
    """
    from einkpipe.epaper.install import install

    preset = board_named(board)
    backup = install(port, preset, wiring_for(preset, pins or {}), pins or {})
    with closing(SerialLine(port)) as line:
        link = Link(line, Random(), START_TIMEOUT)
        link.hello()
        link.close()
    return backup


def remove_bridge(port: str) -> str | None:
    """Take the firmware off a board. Returns the backup that is its main.py again, if any."""
    from einkpipe.epaper.install import remove

    return remove(port)
