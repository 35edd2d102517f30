"""Lengths as people write them."""

import re

MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "in": 25.4}


def millimetres(length: object) -> float:
    """Read `0.2mm` or `8 in`. Raises ValueError with the cause."""
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(mm|cm|in)\s*", str(length).lower())
    if not match:
        raise ValueError(f"'{length}' is not a length. Write it with its unit, as 0.2mm or 8in.")
    return float(match[1]) * MM_PER_UNIT[match[2]]
