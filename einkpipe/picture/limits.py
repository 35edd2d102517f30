"""How large a picture may be, and how large it needs to be."""

from collections.abc import Callable

from einkpipe.errors import InputError

MAX_PIXELS = 300_000_000
MAX_STREAM_BYTES = 2**30

Size = tuple[int, int]
# The size that a picture must still cover, or a function from its upright size to that size.
Needed = Size | Callable[[Size], Size] | None


def check_size(size: Size, name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise too_large(name)
    if min(size) < 1:
        raise InputError(f"{name} has no pixels.")


def too_large(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MAX_PIXELS // 10**6} megapixels.")


def covering(size: tuple[float, float], needed: Needed) -> Size:
    """The least size, of the same shape as `size`, that meets the need."""
    whole = max(1, round(size[0])), max(1, round(size[1]))
    if needed is None:
        return whole
    if callable(needed):
        return needed(whole)
    scale = max(needed[0] / size[0], needed[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def no_such_page(name: str, page: int, count: int) -> InputError:
    has = "only one page or frame" if count == 1 else f"{count} pages or frames"
    return InputError(f"{name} has {has}, so there is no page {page}.")
