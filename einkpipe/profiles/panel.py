"""Settings of a panel that is driven over serial."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from einkpipe.profiles.fields import Section

SECONDS_PER_UNIT = {"s": 1, "min": 60, "h": 3600}
MAX_DELAY_MS = 10_000
STEP_WORDS = ("reset", "wait", "busy", "first", "second", "both")
# Controllers with one pixel format and one way to refresh, which a profile need not spell out.
SELF_DESCRIBING = ("it8951", "inkplate")

Controller = Literal[
    "ssd1680", "ssd1681", "ssd1683", "uc8179", "spectra6", "acep", "bwry", "it8951", "inkplate"
]


def seconds(duration: object) -> float:
    """Read `180s` or `3 min`. Raises ValueError with the cause."""
    match = re.fullmatch(r"\s*(\d{1,7}(?:\.\d+)?)\s*(s|min|h)\s*", str(duration).lower())
    if not match:
        raise ValueError(f"'{duration}' is not a time. Write it with its unit, as 180s or 3min.")
    return float(match[1]) * SECONDS_PER_UNIT[match[2]]


def parse_steps(text: str) -> list[str | int | bytes]:
    """Words as they are, delays in milliseconds, and commands with their data as bytes."""
    steps: list[str | int | bytes] = []
    for step in filter(None, map(str.strip, re.split(r"[,\n]", text.lower()))):
        if step in STEP_WORDS:
            steps.append(step)
        elif (delay := re.fullmatch(r"(\d+)\s*ms", step)) and int(delay[1]) <= MAX_DELAY_MS:
            steps.append(int(delay[1]))
        elif re.fullmatch(r"[0-9a-f]{2}(\s+[0-9a-f]{2})*", step):
            steps.append(bytes.fromhex(step))
        else:
            raise ValueError(
                f"'{step}' is not a step. Write a command and its data in hex, as 01 F9 00; a "
                f"delay of up to {MAX_DELAY_MS}ms; or one of {', '.join(STEP_WORDS)}."
            )
    return steps


def _steps(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError("Write the steps as one text in quotes, such as '12, wait'.")
    parse_steps(text)
    return text


def _volts(voltage: object) -> float:
    match = re.fullmatch(r"\s*[-\u2212](\d(?:\.\d+)?)\s*v?\s*", str(voltage).lower())
    if not match or not 0.2 <= float(match[1]) <= 5:
        raise ValueError(
            f"'{voltage}' is not a VCOM. Copy it from the panel's cable, as -1.52V: it lies "
            "between -0.2V and -5V."
        )
    return -float(match[1])


Duration = Annotated[float, BeforeValidator(seconds), PlainSerializer(lambda s: f"{s:.10g}s")]
Volts = Annotated[float, BeforeValidator(_volts), PlainSerializer(lambda volts: f"{volts:g}V")]
Steps = Annotated[str, BeforeValidator(_steps)]


class Plane(Section):
    """One pass over the picture, into one of the controller's memories."""

    command: int = Field(default=0, ge=0, le=255)
    """The command that starts it, such as 0x24."""
    bits: Literal[1, 2, 4, 8] = 1
    """Bits for each pixel."""
    codes: list[int] = Field(min_length=2)
    """The value sent for each level: from black to white, or in the order of the inks."""

    @model_validator(mode="after")
    def _codes_fit(self) -> Self:
        if not all(0 <= code < 2**self.bits for code in self.codes):
            raise ValueError(f"With {self.bits}-bit pixels, codes are 0 to {2**self.bits - 1}.")
        return self


class Partial(Section):
    """A refresh of part of a black-and-white panel, in which 1 must mean white."""

    init: Steps = ""
    """Steps to run after the panel's own `init`."""
    refresh: Steps
    """Steps that show the region."""


class Panel(Section):
    controller: Controller
    """The chip that drives the glass, or `inkplate` for that board's stock firmware."""
    planes: list[Plane] = Field(default_factory=list)
    """How levels become bytes, in the order sent."""
    init: Steps = ""
    """Steps from any state to one that takes pixels."""
    refresh: Steps = ""
    """Steps that show the frame. They run only once all of it is verified."""
    sleep: Steps = ""
    """Steps that power the panel down. The bridge runs them itself if the link goes quiet."""
    partial: Partial | None = None
    """How to refresh a region, for SSD168x and UC8179 panels that can."""
    full_refresh_every: int = Field(6, ge=1)
    """At least one refresh in this many is a full one; 1 turns partial refreshes off."""
    min_interval: Duration = 180.0
    """The least time between unattended refreshes."""
    max_interval: Duration = 86400.0
    """An unchanged frame is refreshed all the same once it is this old."""
    busy_timeout: Duration = Field(20.0, ge=1, le=600)
    """How long the controller may stay busy."""
    reset_ms: int = Field(2, ge=1, le=1000)
    """How long `reset` holds the line low. A longer pulse cuts the power on Waveshare's boards."""
    mirror: bool = False
    """The controller's first column is at the right edge."""
    flip: bool = False
    """The controller's first row is at the bottom edge."""
    halves: bool = False
    """The left and right halves have a controller each, on two chip selects."""
    vcom: Volts | None = None
    """IT8951 only: the voltage printed on the panel's cable. Unset, the board keeps its own."""

    @model_validator(mode="after")
    def _suits_the_controller(self) -> Self:
        if self.controller in SELF_DESCRIBING:
            unused = ["planes", "refresh", "sleep", "partial", "halves"]
            unused += ["init", "vcom"] if self.controller == "inkplate" else []
        else:
            for name in ("planes", "init", "refresh", "sleep"):
                if not getattr(self, name):
                    raise ValueError(f"A panel on the {self.controller} controller needs '{name}'.")
            has_window = self.controller.startswith(("ssd", "uc"))
            unused = ["vcom", "halves" if has_window else "partial"]
        if self.controller != "inkplate" and "reset" not in parse_steps(self.init):
            raise ValueError("'init' needs a reset step: nothing else wakes the controller.")
        for name in unused:
            if getattr(self, name):
                raise ValueError(f"'{name}' does not apply to the {self.controller} controller.")
        return self
