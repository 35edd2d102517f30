"""One frame to one device, over an open line: decide, send, start again if need be, remember."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from einkpipe.epaper.drivers import BridgeDriver, Device, Driver
from einkpipe.epaper.inkplate import InkplateDriver
from einkpipe.epaper.line import Line
from einkpipe.epaper.link import TRACE, LinkLostError
from einkpipe.epaper.memory import Memory, Shown, StoredMemory
from einkpipe.epaper.packing import Levels, as_scanned, planes_of
from einkpipe.epaper.updates import Update, changed_region, whole
from einkpipe.errors import InputError, ProfileError
from einkpipe.frame import Frame, nominal_palette
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.panel import Panel

SESSIONS = 5  # enough to step down through the baud rates and then survive a restart or two


class Progress(NamedTuple):
    port: str
    stage: Literal["connecting", "waiting", "sending", "refreshing", "idle"]
    done: int = 0
    total: int = 0  # bytes; while waiting, seconds


class Sent(NamedTuple):
    """`superseded` is a frame that a newer one overtook while it waited for its turn."""

    port: str
    refresh: Literal["full", "partial", "unchanged", "superseded"]
    bytes_sent: int = 0
    seconds: float = 0.0


class TooSoonError(Exception):
    """The panel's minimum interval has not passed."""

    def __init__(self, seconds: float, memory: Memory) -> None:
        self.seconds, self.memory = seconds, memory


def panel_of(profile: DisplayProfile) -> Panel:
    """The panel section of a profile that can be sent to."""
    if profile.panel is None:
        how = profile.file.delivery or (
            "Choose a panel's profile from `einkpipe profiles`, or write a file with "
            "`einkpipe render`."
        )
        raise ProfileError(f"'{profile.name}' has no serial link. {how}")
    if profile.size is None:
        raise ProfileError(f"'{profile.name}' has a panel section, so it needs width and height.")
    planes_of(profile, level_count(profile))
    return profile.panel


def level_count(profile: DisplayProfile) -> int:
    return len(nominal_palette(profile))


@dataclass(frozen=True)
class Delivery:
    profile: DisplayProfile
    full: bool = False
    unattended: bool = False
    baud: int | None = None
    memory_of: Callable[[bytes], Memory] = StoredMemory
    progress: Callable[[Progress], None] = lambda _: None
    hurry_emulator: bool = False  # an emulator has no glass to spare
    seed: int | None = None  # for repeatable sessions

    def deliver(self, frame: Frame, line: Line) -> Sent:
        """The panel is powered down however this ends."""
        self.check(frame)
        panel, random = panel_of(self.profile), Random(self.seed)
        driver: Driver
        if panel.controller == "inkplate":
            driver = InkplateDriver(line, self.profile, panel.busy_timeout)
        else:
            driver = BridgeDriver(line, self.profile, panel, self.baud, random)
        levels = as_scanned(frame.levels, self.profile)
        mark, start = random.randbytes(8), line.now()
        update: Update | None = None

        def report(done: int, total: int) -> None:
            stage: Literal["sending", "refreshing"] = "sending" if done < total else "refreshing"
            self.progress(Progress(line.name, stage, done, total))

        for sessions_left in reversed(range(SESSIONS)):
            try:
                self.progress(Progress(line.name, "connecting"))
                device = driver.connect()
                if update and device.mark == mark:  # only the last answer was lost
                    break
                memory = self.memory_of(device.identity)
                shown = memory.recall()
                update = self._plan(levels, device, shown, memory)
                memory.queue(mark)
                if update:
                    if shown and device.mark is None:  # it cannot tell us later how this ended
                        memory.keep(replace(shown, layout=""))
                    driver.show(update, mark, report)
                break
            except LinkLostError as error:
                TRACE.debug("%s %.3f %s", line.name, line.now(), error)
                if not sessions_left:
                    raise
            finally:
                driver.disconnect()
        if update is None:
            return Sent(line.name, "unchanged", driver.bytes_sent, line.now() - start)
        partials = shown.partials + 1 if shown and update.previous is not None else 0
        memory.keep(Shown(levels, self._layout(), mark, time.time(), partials))
        kind: Literal["full", "partial"] = "partial" if partials else "full"
        return Sent(line.name, kind, driver.bytes_sent, line.now() - start)

    def check(self, frame: Frame) -> None:
        size, count = frame.levels.shape[::-1], len(frame.palette)
        if (size, frame.palette) != (self.profile.size, nominal_palette(self.profile)):
            raise InputError(
                f"The frame is {'x'.join(map(str, size))} with {count} levels, which does "
                f"not suit "
                f"'{self.profile.name}'. Render it for that profile."
            )
        if frame.levels.dtype != np.uint8 or frame.levels.max() >= count:
            raise InputError("The frame's levels must be 8-bit indices into its palette.")

    def _plan(
        self, levels: Levels, device: Device, shown: Shown | None, memory: Memory
    ) -> Update | None:
        panel = panel_of(self.profile)
        full = Update(levels, level_count(self.profile), whole(levels))
        if shown is None:
            return full
        age = time.time() - shown.time
        may_keep = (
            not self.full
            and age < panel.max_interval
            and shown.layout == self._layout()
            and device.mark in (shown.mark, None)
        )
        if self.unattended:
            if may_keep and np.array_equal(shown.levels, levels):
                return None
            if (wait := panel.min_interval - age) > 0:
                if not (self.hurry_emulator and device.emulated):
                    raise TooSoonError(wait, memory)
                warnings.warn(
                    "A real panel would now get a rest. Add --unattended to give the emulator one.",
                    stacklevel=2,
                )
        may_be_partial = may_keep and device.mark and shown.partials + 1 < panel.full_refresh_every
        if may_be_partial and (region := changed_region(shown.levels, levels, panel)):
            return Update(levels, full.level_count, region, shown.levels, device.warm)
        return full

    def _layout(self) -> str:
        looks = {"controller", "planes", "init", "refresh", "mirror", "flip", "vcom"}
        settings = panel_of(self.profile).model_dump_json(include=looks)
        return f"{self.profile.size} {level_count(self.profile)} {settings}"
