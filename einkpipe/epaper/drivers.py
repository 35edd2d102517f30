"""The two ways to reach a panel, behind one interface. The bridge's is here."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple, Protocol

from einkpipe.epaper import controllers, it8951
from einkpipe.epaper.firmware import wire
from einkpipe.epaper.line import Line
from einkpipe.epaper.link import Link
from einkpipe.epaper.program import step
from einkpipe.epaper.updates import Update
from einkpipe.errors import DeviceError
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.panel import Panel

Report = Callable[[int, int], None]  # bytes that have arrived, and bytes in all

FAST_RATES = (460800, 230400)
WORTH_SPEEDING_UP = 4000  # bytes
WAITS_IN_A_ROW = 4


class Device(NamedTuple):
    """What is known of a device once it has answered."""

    identity: bytes
    mark: bytes | None = None  # names the frame on the glass; None if the device cannot say
    warm: bool = False
    emulated: bool = False


class Driver(Protocol):
    bytes_sent: int

    def connect(self) -> Device:
        """Start afresh. May be called again after a LinkLostError."""

    def show(self, update: Update, mark: bytes, report: Report) -> None: ...
    def disconnect(self) -> None: ...


class BridgeDriver:
    def __init__(
        self, line: Line, profile: DisplayProfile, panel: Panel, baud: int | None, random: Random
    ) -> None:
        self.line, self.profile, self.panel, self.random = line, profile, panel, random
        rates = {baud or FAST_RATES[0], *FAST_RATES}
        self.rates = sorted(r for r in rates if wire.BASE_BAUD < r <= (baud or FAST_RATES[0]))
        self.all_rates = tuple(self.rates)
        self.link: Link | None = None
        self.flags = self.bytes_sent = 0

    def connect(self) -> Device:
        link = Link(self.line, self.random, 30 + WAITS_IN_A_ROW * self.panel.busy_timeout)
        greeting = link.hello(self.all_rates)
        self.link, self.flags = link, greeting.flags
        needed = (
            {"miso": wire.HAS_MISO} if self.panel.controller == "it8951" else {"dc": wire.HAS_DC}
        )
        if self.panel.halves:
            needed["cs2"] = wire.HAS_CS2
        for pin, flag in needed.items():
            if not self.flags & flag:
                raise DeviceError(
                    f"'{self.profile.name}' needs a {pin} pin, and the bridge on {self.line.name} "
                    f"has none. Wire it, and run `einkpipe bridge install` with --pins {pin}=N."
                )
        warm, emulated = bool(self.flags & wire.WARM), bool(self.flags & wire.EMULATED)
        return Device(greeting.identity, greeting.mark, warm, emulated)

    def show(self, update: Update, mark: bytes, report: Report) -> None:
        link = self.link
        assert link, "connect first"
        if self.panel.controller == "it8951":
            info = link.deliver(link.recorder.stream(it8951.wake(self.panel)), lambda _: None)
            program = it8951.program(update, self.profile, self.panel, info)
        else:
            program = controllers.program(update, self.profile, self.panel)
        program[-1] += step(wire.MARK, mark)
        stream = link.recorder.stream(program)
        if self.flags & wire.SETS_BAUD and self.rates and len(stream) > WORTH_SPEEDING_UP:
            link.speed_up(self.rates.pop())  # if this session fails, the next is slower
        report(0, len(stream))
        link.deliver(stream, lambda arrived: report(arrived, len(stream)))

    def disconnect(self) -> None:
        if link := self.link:
            self.link = None
            link.close()
            self.bytes_sent += link.bytes_sent
