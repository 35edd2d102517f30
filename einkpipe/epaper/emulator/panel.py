"""A whole panel at its connector: glass, one or two controllers, and their pins."""

from einkpipe.epaper.delivery import panel_of
from einkpipe.epaper.emulator.chip import Chip, Clock
from einkpipe.epaper.emulator.glass import Glass, RejectedError
from einkpipe.epaper.emulator.ite import It8951
from einkpipe.epaper.emulator.solomon import SIZES, Ssd168x
from einkpipe.epaper.emulator.ultrachip import ColourChip, Uc8179


class PanelModel:
    def __init__(self, glass: Glass, clock: Clock) -> None:
        self.glass = glass
        panel = panel_of(glass.profile)
        self.chips: list[Chip]
        if panel.controller in SIZES:
            self.chips = [Ssd168x(glass, clock, panel.controller)]
        elif panel.controller == "uc8179":
            self.chips = [Uc8179(glass, clock)]
        elif panel.controller == "it8951":
            self.chips = [It8951(glass, clock)]
        else:
            middle = glass.width // 2
            parts = [slice(middle), slice(middle, None)] if panel.halves else [slice(None)]
            self.chips = [ColourChip(glass, clock, panel.controller, part) for part in parts]
        self.selected: list[Chip] = []
        self.is_data = True
        self.rejections: list[str] = []

    @property
    def is_powered(self) -> bool:
        return any(chip.is_powered for chip in self.chips)

    @property
    def is_awake(self) -> bool:
        return any(not (chip.asleep or chip.in_reset) for chip in self.chips)

    def select(self, chips: int) -> None:
        before = self.selected
        self.selected = [chip for place, chip in enumerate(self.chips) if chips >> place & 1]
        for chip in before:
            if chip not in self.selected:
                chip.deselect()

    def set_dc(self, level: int) -> None:
        self.is_data = bool(level)

    def set_reset(self, level: int) -> None:
        for chip in self.chips:
            chip.set_reset(level)

    def busy_level(self) -> int:
        return min(chip.busy_level() for chip in self.chips)  # a pair pulls one line low

    def write(self, data: bytes) -> None:
        try:
            for chip in self.selected:
                chip.write(data, self.is_data)
        except RejectedError as error:
            self.rejections.append(str(error))
            raise
        if kinds := [chip.refresh for chip in self.selected if chip.refresh]:
            for chip in self.selected:
                chip.refresh = None
            self.glass.refreshed(kinds[0])

    def read(self, count: int) -> bytes:
        return self.selected[0].read(count) if self.selected else bytes(count)
