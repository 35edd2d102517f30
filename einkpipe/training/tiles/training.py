"""Training a codebook's trees on a list of pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from einkpipe.errors import InputError
from einkpipe.methods.tiles.measures import exact_measure
from einkpipe.methods.tiles.model import MAX_TREES, TileModel
from einkpipe.methods.tiles.tree import MAX_DEPTH
from einkpipe.training.tiles.examples import gather_cells
from einkpipe.training.tiles.growing import grow_tree

# Called with the work in hand, its steps done and its steps in all.
Progress = Callable[[str, int, int], object]

_MAX_EXAMPLE_BYTES = 2**30
_LIMITS = {
    "depth": (1, MAX_DEPTH),
    "trees": (1, MAX_TREES),
    "examples": (100, 20_000_000),
    "candidates": (1, 256),
    "seed": (0, 2**63),
}


@dataclass(frozen=True)
class Settings:
    depth: int = 16
    trees: int = 1
    examples: int = 4_000_000  # cells for each tree
    candidates: int = 32  # samples that each node tries, at every threshold
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(f"{name} must be from {least:,} to {most:,}, and is {value:,}.")


def train(
    untrained: TileModel,
    pictures: Sequence[Path],
    settings: Settings,
    progress: Progress | None = None,
) -> TileModel:
    """Each tree of a forest gets examples of its own."""
    most = _MAX_EXAMPLE_BYTES // untrained.codebook.samples.shape[1]
    if settings.examples > most:
        raise InputError(f"At most {most:,} examples of these cells fit the limit of 1 GB.")
    random = np.random.default_rng(settings.seed)
    teacher = exact_measure(untrained.codebook, untrained.exponents)
    trees = []
    for number in range(1, settings.trees + 1):
        reading = _counter(progress, f"Tree {number}: reading pictures", len(pictures))
        cells = gather_cells(pictures, untrained.codebook, settings.examples, random, reading)
        growing = _counter(progress, f"Tree {number}: growing", settings.depth + 2)
        trees.append(
            grow_tree(cells, teacher, settings.depth, settings.candidates, random, growing)
        )
    return replace(untrained, trees=tuple(trees))


def _counter(progress: Progress | None, work: str, total: int) -> Callable[[], None]:
    """Reports the start at once, and then each step when called."""
    steps = iter(range(total + 1))

    def advance() -> None:
        if progress:
            progress(work, next(steps), total)

    advance()
    return advance
