"""A card that shows rotation, mirroring, polarity and levels at a glance."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from einkpipe.frame import Frame, nominal_palette
from einkpipe.profiles.display import DisplayProfile

BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def draw_test_card(profile: DisplayProfile) -> Frame:
    """Drawn in levels, so that no method or tone curve comes between the card and the glass."""
    palette = nominal_palette(profile)
    black, white = palette.index(BLACK), palette.index(WHITE)
    turns = 0 if profile.rotate == "auto" else profile.rotate // 90
    width, height = profile.size or (400, 300)
    if turns % 2:
        width, height = height, width
    card = Image.new("L", (width, height), white)
    draw = ImageDraw.Draw(card)
    draw.fontmode = "1"
    unit = max(1, min(width, height) // 12)

    def label(x: float, y: float, text: str, size: float, room: float, level: int = black) -> None:
        """Centred, and made smaller if it would be wider than `room`."""
        natural = ImageFont.load_default(100).getlength(text)
        font = ImageFont.load_default(max(7, min(size, 100 * room / natural)))
        draw.text((x, y), text, fill=level, font=font, anchor="mm")

    # The outermost pixels, and one marked corner.
    draw.rectangle((0, 0, width - 1, height - 1), outline=black)
    draw.polygon([(0, 0), (2.5 * unit, 0), (0, 2.5 * unit)], fill=black)
    middle, room = width / 2, width * 0.9
    tip, base = height * 0.04, height * 0.17
    draw.polygon([(middle, tip), (middle - unit, base), (middle + unit, base)], fill=black)
    label(middle, height * 0.25, "THIS WAY UP", height * 0.11, room)
    label(middle, height * 0.36, "black on white", height * 0.06, room)
    label(middle, height * 0.44, profile.name, height * 0.06, room)

    # A patch of each level, with its number or its ink's name.
    names = list(profile.inks or map(str, range(len(palette))))
    edges = np.linspace(unit // 2, width - unit // 2, len(names) + 1).round().tolist()
    for level, name in enumerate(names):
        left, right = edges[level], edges[level + 1]
        draw.rectangle((left, height * 0.51, right, height * 0.72), fill=level)
        label((left + right) / 2, height * 0.76, name, height * 0.05, (right - left) * 0.9)
    draw.rectangle((edges[0], height * 0.51, edges[-1], height * 0.72), outline=black)

    # Single-pixel columns, rows and checks, which a wrong bit order or row length breaks.
    levels = np.array(card)
    ys, xs = np.arange(height)[:, None], np.arange(width)
    rows = slice(int(height * 0.82), height - unit // 2)
    thirds = np.linspace(edges[0], edges[-1], 4).astype(int)
    for third, pattern in enumerate((xs, ys, xs + ys)):
        area = rows, slice(thirds[third], thirds[third + 1])
        levels[area] = np.where(np.broadcast_to(pattern, levels.shape)[area] % 2, white, black)
    return Frame(np.rot90(levels, -turns).copy(), palette, profile=profile)
