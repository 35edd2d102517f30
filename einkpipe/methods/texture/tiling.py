"""Running a local network over a picture of any size, a tile at a time on every core."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from typing import NamedTuple

# Every pattern of a texture model repeats within this many pixels, so tiles start on multiples.
PERIOD = 64
_LARGEST_STEP = (256, 2048)
_SMALLEST_SHARE = 40_000  # pixels; less is not worth a thread


class Span(NamedTuple):
    """A tile along one axis."""

    read: slice  # of the picture, with the halo
    write: slice  # of the picture, without it

    @property
    def keep(self) -> slice:
        """`write`, counted from the tile's start."""
        return slice(self.write.start - self.read.start, self.write.stop - self.read.start)


def for_each_tile(
    shape: tuple[int, int], halo: tuple[int, int], work: Callable[[Span, Span], None]
) -> None:
    """Call `work(rows, columns)` for tiles whose `write` parts cover `shape` exactly once."""
    height, width = shape
    threads = min(thread_count(), max(1, height * width // _SMALLEST_SHARE))
    bands = -(-height // (_LARGEST_STEP[0] * threads)) * threads
    steps = (-(-(height - 2 * halo[0]) // bands), _LARGEST_STEP[1])
    tiles = list(product(*map(_spans, shape, steps, halo)))
    if threads == 1:
        for rows, columns in tiles:
            work(rows, columns)
    else:
        list(_pool(os.getpid()).map(work, *zip(*tiles, strict=True)))


def thread_count() -> int:
    return int(os.environ.get("EINKPIPE_THREADS") or min(os.cpu_count() or 1, 8))


def _spans(size: int, step: int, halo: int) -> list[Span]:
    step = max(1, -(-step // PERIOD)) * PERIOD
    spans = []
    for start in range(0, max(1, size - 2 * halo), step):
        stop = min(start + step + 2 * halo, size)
        write = slice(start + halo if start else 0, stop - halo if stop < size else size)
        spans.append(Span(slice(start, stop), write))
    return spans


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(thread_count())
