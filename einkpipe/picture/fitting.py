"""Placing a picture on a display: never stretched, and cropped only when asked."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image

from einkpipe.picture.limits import Size

Box = tuple[int, int, int, int]
_CLOCKWISE = {
    90: Image.Transpose.ROTATE_270,
    180: Image.Transpose.ROTATE_180,
    270: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Fitting:
    size: Size | None  # the display's; without one, the picture keeps its own
    fit: Literal["contain", "cover"] = "contain"
    rotate: int | Literal["auto"] = 0

    def turn(self, picture: Size) -> int:
        """Degrees clockwise for a picture of this size."""
        if self.rotate != "auto":
            return self.rotate
        across, down = self.size or (0, 0)
        return 90 if (picture[0] - picture[1]) * (across - down) < 0 else 0

    def scaled(self, picture: Size) -> Size:
        """The whole picture's size at the display's scale, before it is turned or cropped."""
        if self.size is None:
            return picture
        across, down = self._unturned(self.size, picture)
        scale = (min if self.fit == "contain" else max)(across / picture[0], down / picture[1])
        return max(1, round(picture[0] * scale)), max(1, round(picture[1] * scale))

    def shown(self, picture: Image.Image) -> Image.Image:
        """The part of the picture that the display shows, scaled and turned."""
        turn = self.turn(picture.size)
        whole = self.scaled(picture.size)
        room = self._unturned(self.size, picture.size) if self.size else whole
        # Decoding at a reduced scale rounds the shape, which must not leave a sliver of margin.
        if whole != picture.size and max(abs(whole[0] - room[0]), abs(whole[1] - room[1])) <= 1:
            whole = room
        part = min(whole[0], room[0]), min(whole[1], room[1])
        left, top, right, bottom = centred(part, whole)
        if whole != picture.size:
            across, down = whole[0] / picture.width, whole[1] / picture.height
            box = (
                left / across,
                top / down,
                min(right / across, picture.width),
                min(bottom / down, picture.height),
            )
            # Lanczos would ring round text, and the ringing would come out as dots.
            kernel = Image.Resampling.HAMMING if max(across, down) < 1 else Image.Resampling.BICUBIC
            picture = picture.resize(part, kernel, box)
        elif part != whole:
            picture = picture.crop((left, top, right, bottom))
        return picture.transpose(_CLOCKWISE[turn]) if turn else picture

    def _unturned(self, size: Size, picture: Size) -> Size:
        return size[::-1] if self.turn(picture) % 180 else size


def cropped(picture: Image.Image, fractions: tuple[float, float, float, float]) -> Image.Image:
    """Never less than one pixel."""
    left, top, right, bottom = (
        round(fraction * side) for fraction, side in zip(fractions, picture.size * 2, strict=True)
    )
    left, top = min(left, picture.width - 1), min(top, picture.height - 1)
    return picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def centred(inner: Size, outer: Size) -> Box:
    left, top = (outer[0] - inner[0]) // 2, (outer[1] - inner[1]) // 2
    return left, top, left + inner[0], top + inner[1]


def on_paper(picture: Image.Image, size: Size, paper: str) -> Image.Image:
    if picture.size == size:
        return picture
    sheet = Image.new("RGB", size, paper)
    sheet.paste(picture, centred(picture.size, size))
    return sheet
