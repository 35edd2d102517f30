"""Lengths as people write them."""

import re

MM_PER_UNIT = {
    "mm": 1.0,
    "cm": 10.0,
    "m": 1000.0,
    "um": 0.001,
    "µm": 0.001,
    "in": 25.4,
    "inch": 25.4,
    "inches": 25.4,
    '"': 25.4,
    "”": 25.4,
    "pt": 25.4 / 72,
}
LENGTH_PATTERN = r"^\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*([^0-9\s.,]+)\s*$"


def millimetres(length: object) -> float:
    """Read `0.2mm` or `8 in`. Raises ValueError with the cause."""
    text = str(length).strip().lower()
    if (match := re.match(LENGTH_PATTERN, text)) and match[2] in MM_PER_UNIT:
        return float(match[1]) * MM_PER_UNIT[match[2]]
    if re.search(r"\d,\d", text):
        raise ValueError(f"'{length}' has a comma. Write decimals with a point, as 0.2mm.")
    if text.startswith("-"):
        raise ValueError(f"'{length}' is negative, and a length cannot be.")
    if re.fullmatch(r"[\d.]+", text):
        raise ValueError(f"'{length}' has no unit. Write {text}mm or {text}in.")
    raise ValueError(f"'{length}' is not a length. Write a number and mm, cm or in, as 0.2mm.")
