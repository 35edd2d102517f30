"""What is at the far end of an emulated line. The bridge's board is here."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from io import BytesIO

from einkpipe.epaper.emulator.glass import Glass
from einkpipe.epaper.emulator.panel import PanelModel
from einkpipe.epaper.firmware import Bridge, wire
from einkpipe.profiles.display import DisplayProfile

SPI_BYTES_PER_SECOND = 500_000


class EmulatedDevice(ABC):
    """Its clock is virtual: waiting moves it on, and whoever holds the line adds the rest."""

    INPUT_BUFFER = 259  # an ESP32's ring of 260 holds one less

    def __init__(self, profile: DisplayProfile, *, wears: bool = False) -> None:
        """With `wears`, it passes for a real panel, so that hosts space out their refreshes."""
        self.glass = Glass(profile)
        self.wears = wears
        self.clock = 0.0
        self.baud = wire.BASE_BAUD
        self.identity = b"emulator"
        self.output: Callable[[bytes], None] = lambda _: None
        self.on_wait: Callable[[float], None] = lambda _: None

    def wait(self, seconds: float) -> None:
        self.clock += seconds
        self.on_wait(seconds)

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def feed(self, data: bytes) -> None: ...

    @abstractmethod
    def due(self) -> float | None:
        """When it will next act without being sent anything."""

    @abstractmethod
    def watch(self) -> None:
        """Do what is due."""


class BridgeBoard(EmulatedDevice):
    """The shipped firmware, with a panel model in place of `firmware_bridge/board.py`."""

    def __init__(self, profile: DisplayProfile, *, wears: bool = False) -> None:
        super().__init__(profile, wears=wears)
        self.panel = PanelModel(self.glass, lambda: self.clock)
        self.window = 256
        self.flags = wire.HAS_DC | wire.HAS_MISO | wire.HAS_CS2 | wire.SETS_BAUD
        self.flags |= 0 if wears else wire.EMULATED
        self.flash = wire.NO_MARK
        self.restart()

    def restart(self) -> None:
        self.baud = wire.BASE_BAUD
        self.bridge = Bridge(self)
        for chip in self.panel.chips:
            chip.lose_memory()  # the panel's supply may have dropped too

    def feed(self, data: bytes) -> None:
        self.bridge.feed(data)

    def due(self) -> float | None:
        return (self.bridge.heard + wire.QUIET_MS + 2) / 1000 if self.bridge.session else None

    def watch(self) -> None:
        self.bridge.watch()

    # The firmware's view of its hardware.

    def ticks(self) -> int:
        return int(self.clock * 1000)

    def since(self, ticks: int) -> int:
        return self.ticks() - ticks

    def sleep(self, milliseconds: int) -> None:
        self.wait(milliseconds / 1000)

    def select(self, chips: int) -> None:
        self.panel.select(chips)

    def set_dc(self, level: int) -> None:
        self.panel.set_dc(level)

    def set_reset(self, level: int) -> None:
        self.panel.set_reset(level)

    def busy_level(self) -> int:
        return self.panel.busy_level()

    def spi_write(self, data: memoryview) -> None:
        self.panel.write(bytes(data))
        self.wait(len(data) / SPI_BYTES_PER_SECOND)

    def spi_read(self, count: int) -> bytes:
        return self.panel.read(count)

    def send(self, data: bytes) -> None:
        self.output(data)

    def set_baud(self, rate: int) -> None:
        self.baud = rate

    def inflate(self, source: BytesIO, target: memoryview) -> int:
        steps = zlib.decompressobj(-wire.WINDOW_BITS).decompress(source.read(), len(target))
        target[: len(steps)] = steps
        return len(steps)

    def load_mark(self) -> bytes:
        return self.flash

    def save_mark(self, mark: bytes) -> None:
        self.flash = mark
