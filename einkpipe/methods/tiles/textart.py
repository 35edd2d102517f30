"""A grid of characters, and its forms as plain text, ANSI and HTML."""

import html
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from einkpipe.errors import InputError
from einkpipe.methods.tiles.codebook import Bytes

Paper = Literal["dark", "light"]
Codes = NDArray[np.uint32]

TEXT_SUFFIXES = (".txt", ".ans", ".html", ".htm")

_RESET = "\x1b[0m"
_CUBE_LEVELS = np.array([0, 95, 135, 175, 215, 255])  # xterm's colours 16 to 231
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<body style="background:{paper};color:{ink}">
<pre role="img" aria-label="{title}"
 style="font:12px/14px 'DejaVu Sans Mono',Menlo,Consolas,monospace">
{lines}</pre>
</body>
</html>
"""


@dataclass(frozen=True, eq=False)
class TextArt:
    """`str()` gives the plain text."""

    codes: Codes  # (rows, columns) of code points
    paper: Paper  # what the characters were chosen to be seen on
    colours: Bytes | None = None  # (rows, columns, 3)
    grounds: Bytes | None = None  # behind the characters

    def __str__(self) -> str:
        return _joined(self.codes, "\n")

    def ansi(self, colours: Literal["true", "256"] = "true") -> str:
        """With escape sequences for 24-bit colour, or for xterm's 256."""
        layers = {38: self.colours, 48: self.grounds}
        fields = [
            _escapes(each, layer, colours) for layer, each in layers.items() if each is not None
        ]
        if not fields:
            return str(self)
        return _joined(np.concatenate([*fields, self.codes[..., None]], axis=2), _RESET + "\n")

    def html(self, title: str = "Text art") -> str:
        """A whole page."""
        lines = str(self).split("\n")[:-1]
        styles = np.full(self.codes.shape, "", object)
        for name, layer in (("color", self.colours), ("background", self.grounds)):
            if layer is not None:
                values = layer.astype(int) @ (1 << 16, 1 << 8, 1)
                styles += np.char.mod(f"{name}:#%06x;", values)
        paper, ink = ("#000", "#fff") if self.paper == "dark" else ("#fff", "#000")
        body = "".join(map(_html_line, lines, styles))
        return _PAGE.format(title=html.escape(title), paper=paper, ink=ink, lines=body)

    def encode(self, suffix: str, title: str = "Text art") -> bytes:
        """The content of a file with this extension."""
        check_suffix(suffix)
        forms = {".txt": self.__str__, ".ans": self.ansi}
        return forms.get(suffix.lower(), lambda: self.html(title))().encode(errors="replace")


def check_suffix(suffix: str) -> None:
    if suffix.lower() not in TEXT_SUFFIXES:
        raise InputError(
            f"Text is written as .txt, .ans or .html, and not as '{suffix}'. For a picture of "
            "the text, use: einkpipe render --method ascii"
        )


def _points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _joined(cells: Codes, ending: str) -> str:
    """Rows of code points as lines. Zeros are padding."""
    rows = len(cells)
    ends = np.broadcast_to(_points(ending), (rows, len(ending)))
    points = np.concatenate([cells.reshape(rows, -1), ends], axis=1)
    return points[points != 0].tobytes().decode("utf-32-le")


def _escapes(colours: Bytes, layer: int, depth: str) -> Codes:
    """(rows, columns, length): each cell's sequence, or padding where the colour is unchanged."""
    numbers = colours if depth == "true" else _xterm(colours)[..., None]
    decimals = _points("".join(f";{number}".ljust(4, "\0") for number in range(256)))
    opening = _points(f"\x1b[{layer};{2 if depth == 'true' else 5}")
    grid = numbers.shape[:2]
    sequences = np.empty((*grid, len(opening) + 4 * numbers.shape[2] + 1), np.uint32)
    sequences[..., : len(opening)] = opening
    sequences[..., len(opening) : -1] = decimals.reshape(256, 4).take(numbers, 0).reshape(*grid, -1)
    sequences[..., -1] = ord("m")
    sequences[:, 1:][(numbers[:, 1:] == numbers[:, :-1]).all(axis=2)] = 0
    return sequences


def _xterm(colours: Bytes) -> NDArray[np.int64]:
    """The nearer of the colour cube's entry and the grey ramp's (232 to 255: 8, 18, ... 238)."""
    steps = np.searchsorted((_CUBE_LEVELS[1:] + _CUBE_LEVELS[:-1]) / 2, colours)
    grey = np.rint((colours.mean(axis=2) - 8) / 10).clip(0, 23).astype(int)
    cube_error = np.square(_CUBE_LEVELS[steps] - colours).sum(axis=2)
    grey_error = np.square((8 + 10 * grey)[..., None] - colours).sum(axis=2)
    return np.where(grey_error < cube_error, 232 + grey, 16 + steps @ (36, 6, 1))


def _html_line(line: str, styles: NDArray[np.object_]) -> str:
    runs = []
    for style, run in groupby(zip(line, styles, strict=True), key=lambda cell: cell[1]):
        text = html.escape("".join(character for character, _ in run), quote=False)
        runs.append(f'<span style="{style}">{text}</span>' if style else text)
    return "".join(runs) + "\n"
