"""Bridge boards, and which of their pins go to the panel."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from einkpipe.errors import InputError, suggestion

Wiring = dict[str, int | list[int]]

SIGNALS = ("sck", "mosi", "miso", "cs", "cs2", "dc", "reset", "busy", "power")
NEEDED = ("sck", "mosi", "cs", "reset", "busy")
# The labels on Waveshare's connectors.
LABELS = {"clk": "sck", "din": "mosi", "rst": "reset", "pwr": "power", "hrdy": "busy"}
MAX_PIN = {"rp2": 47, "esp32": 54}


class Board(NamedTuple):
    platform: str  # MicroPython's sys.platform
    pins: Mapping[str, int]
    high: tuple[int, ...] = ()  # held high for as long as the bridge runs
    spi_hz: int = 4_000_000


_PICO = Board("rp2", {"sck": 10, "mosi": 11, "cs": 9, "dc": 8, "reset": 12, "busy": 13})
_ESP32 = Board("esp32", {"sck": 13, "mosi": 14, "cs": 15, "dc": 27, "reset": 26, "busy": 25})
BOARDS = {
    "waveshare-pico": _PICO,
    "waveshare-esp32": _ESP32,
    "pico": _PICO,
    "esp32": _ESP32,
    # From m5stack/M5EPD, M5EPD.h: 23 is the panel's power, 2 and 5 are supplies, and 4 deselects
    # the SD card, which shares the bus.
    "m5paper": Board(
        "esp32", {"sck": 14, "mosi": 12, "miso": 13, "cs": 15, "reset": 23, "busy": 27}, (2, 4, 5)
    ),
    # From the Inkplate library, Inkplate6Color.h and .cpp.
    "inkplate-6color": Board(
        "esp32", {"sck": 18, "mosi": 23, "cs": 27, "dc": 33, "reset": 19, "busy": 32}, (), 2_000_000
    ),
}


def board_named(name: str) -> Board:
    if name not in BOARDS:
        raise InputError(
            f"No board '{name}'. The boards are {', '.join(BOARDS)}.{suggestion(name, BOARDS)}"
        )
    return BOARDS[name]


def parse_pins(text: str) -> dict[str, int | None]:
    """Read `cs=5, rst=GP16, dc=none`."""
    pins: dict[str, int | None] = {}
    for part in filter(None, re.split(r"[,\s]+", re.sub(r"\s*=\s*", "=", text.lower()))):
        if not (match := re.fullmatch(r"(\w+)=(?:none|(?:gpio|gp|io)?(\d{1,3}))", part)):
            raise InputError(f"'{part}' is not a pin. Write GPIO numbers, as --pins cs=5,busy=4.")
        pins[LABELS.get(match[1], match[1])] = None if match[2] is None else int(match[2])
    return pins


def wiring_for(board: Board, changes: Mapping[str, int | None]) -> Wiring:
    """What the firmware is started with. A change to None takes a signal away."""
    for name in changes.keys() - SIGNALS:
        raise InputError(
            f"No signal '{name}'. The signals are {', '.join(SIGNALS)}.{suggestion(name, SIGNALS)}"
        )
    pins = {name: pin for name, pin in {**board.pins, **changes}.items() if pin is not None}
    if missing := [name for name in NEEDED if name not in pins]:
        raise InputError(f"The bridge needs a pin for {' and '.join(missing)}.")
    used = dict.fromkeys(board.high, "the board itself")
    for name, pin in pins.items():
        if not 0 <= pin <= MAX_PIN[board.platform]:
            raise InputError(f"This board has no GPIO {pin}, for {name}.")
        if used.setdefault(pin, name) != name:
            raise InputError(f"GPIO {pin} is given to both {used[pin]} and {name}.")
    high = [*board.high, *([pins.pop("power")] if "power" in pins else [])]
    wiring: Wiring = {**pins, "high": high, "spi_hz": board.spi_hz}
    # The windows are what MicroPython's input ring holds. A Pico's USB has no baud rate.
    if board.platform == "rp2":
        return wiring | {"spi": _rp2_bus(pins), "window": 508}
    return wiring | {"spi": 1, "window": 256, "uart": 0}


def check_for_chip(chip: str, wiring: Wiring, changes: Mapping[str, int | None]) -> None:
    """Refuse pins that would crash an ESP32 at each start or cut its serial port off."""
    if "ESP32" not in chip:
        return
    if re.search(r"ESP32-?[SCHP]\d", chip):
        if unnamed := [name for name in SIGNALS if name in wiring and name not in changes]:
            raise InputError(
                f"The preset pins are for the original ESP32, and this is a {chip}. "
                f"Give your own with --pins, for {', '.join(unnamed)}."
            )
        return
    for name, pin in changes.items():
        if pin in (1, 3, *range(6, 12)):
            raise InputError(f"GPIO {pin} is the ESP32's flash or serial port. Move {name}.")
        if pin in range(34, 40) and name not in ("busy", "miso"):
            raise InputError(f"GPIO {pin} of an ESP32 can only be an input. Move {name}.")


def _rp2_bus(pins: Mapping[str, int]) -> int:
    """Each pin of an RP2 has one fixed role, on one of two buses."""
    bus = pins["sck"] // 8 % 2
    for name, role in (("sck", 2), ("mosi", 3), ("miso", 0)):
        allowed = [pin for pin in range(48) if pin % 4 == role and pin // 8 % 2 == bus]
        if name in pins and pins[name] not in allowed:
            choices = ", ".join(str(pin) for pin in allowed if pin < 29)
            raise InputError(f"On a Pico's SPI {bus}, {name} must be one of GPIO {choices}.")
    return bus
