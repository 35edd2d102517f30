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

_RESET = b"\x1b[0m"
_DECIMALS = np.array([f";{number}" for number in range(256)], "S4").view(np.uint32)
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
        ends = np.full((len(self.codes), 1), ord("\n"))
        return np.hstack([self.codes, ends]).astype("<u4").tobytes().decode("utf-32-le")

    def ansi(self, colours: Literal["true", "256"] = "true") -> str:
        """With escape sequences for 24-bit colour, or for xterm's 256."""
        layers = {38: self.colours, 48: self.grounds}
        fields = [
            _escapes(each, layer, colours) for layer, each in layers.items() if each is not None
        ]
        return _joined([*fields, _utf8(self.codes)], _RESET + b"\n") if fields else str(self)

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


# ANSI text is put together from fields: (rows, columns) arrays of four-byte words, padded with
# zero bytes that are dropped at the end.


def _joined(fields: list[list[Codes]], ending: bytes) -> str:
    words = [word for field in fields for word in field]
    cells = np.stack(words, axis=2).reshape(len(words[0]), -1)
    ends = np.broadcast_to(_words(ending), (len(cells), len(_words(ending))))
    return np.hstack([cells, ends]).tobytes().translate(None, b"\0").decode()


def _words(text: bytes) -> Codes:
    return np.frombuffer(text + bytes(-len(text) % 4), np.uint32)


def _utf8(codes: Codes) -> list[Codes]:
    least = int(codes.min())
    used = np.flatnonzero(np.bincount((codes - least).ravel()))
    table = np.zeros(used[-1] + 1, "S4")
    table[used] = [chr(least + offset).encode() for offset in used.tolist()]
    return [table.view(np.uint32).take(codes - least)]


def _escapes(colours: Bytes, layer: int, depth: str) -> list[Codes]:
    """Each cell's sequence, or only padding where the colour is unchanged."""
    numbers = np.moveaxis(colours, 2, 0) if depth == "true" else _xterm(colours)[None]
    decimals = [_DECIMALS.take(band) for band in numbers]
    changed = np.ones(colours.shape[:2], np.uint32)
    changed[:, 1:] = np.any([band[:, 1:] != band[:, :-1] for band in decimals], axis=0)
    opening = _words(f"\x1b[{layer};{2 if depth == 'true' else 5}".encode())
    return [changed * word for word in (*opening, *decimals, *_words(b"m"))]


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
