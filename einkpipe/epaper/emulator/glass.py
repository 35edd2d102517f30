"""The part of a panel that one looks at."""

from collections.abc import Callable

import numpy as np

from einkpipe.epaper.delivery import level_count
from einkpipe.epaper.packing import Levels, as_scanned
from einkpipe.profiles.display import DisplayProfile


class RejectedError(Exception):
    """Something that the real chip would not accept."""


class Glass:
    def __init__(self, profile: DisplayProfile) -> None:
        self.profile = profile
        self.inks = list(profile.inks or ())
        self.level_count = level_count(profile)
        self.width, self.height = profile.size or (0, 0)
        # As the controller scans it. Until the first refresh it shows nothing in particular.
        self.pixels: Levels = np.zeros((self.height, self.width), np.uint8)
        self.pixels[::2, ::3] = 1
        self.refreshes: list[str] = []
        self.on_refresh: Callable[[], None] = lambda: None

    def screen(self) -> Levels:
        """The profile's levels, as the viewer sees them."""
        return as_scanned(self.pixels, self.profile).copy()

    def refreshed(self, kind: str) -> None:
        self.refreshes.append(kind)
        self.on_refresh()

    def greys(self, codes: Levels, white: int) -> Levels:
        """Levels for codes that run from black at 0 to `white`."""
        if self.inks:
            return self.colours(codes, {0: "black", white: "white"})
        table = [round(code * (self.level_count - 1) / white) for code in range(white + 1)]
        return np.array(table, np.uint8).take(codes)

    def colours(self, codes: Levels, names: dict[int, str]) -> Levels:
        table = np.full(256, 255, np.uint8)
        for code, name in names.items():
            if name in self.inks:
                table[code] = self.inks.index(name)
        levels = table.take(codes)
        if (unknown := levels == 255).any():
            raise RejectedError(f"this glass has no ink with code {codes[unknown][0]}")
        return levels
