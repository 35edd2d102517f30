"""Many closed polylines in one array, so that numpy works on all of them at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

Points = NDArray[np.complex128]  # x + iy
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Shapes = NDArray[np.object_]  # shapely geometries


def as_points(pairs: Floats) -> Points:
    return np.ascontiguousarray(pairs, np.float64).view(np.complex128)[..., 0]


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def dot(first: Points, second: Points) -> Floats:
    return first.real * second.real + first.imag * second.imag


def cross(first: Points, second: Points) -> Floats:
    return first.real * second.imag - first.imag * second.real


def unit(vectors: Points) -> Points:
    return vectors * (1 / np.maximum(np.abs(vectors), 1e-12))


def starts_of(counts: Indices) -> Indices:
    return np.asarray(counts.cumsum() - counts)


def spread(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes laid end to end: each item's group, and its place in it."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - starts_of(counts)[group]


def least_in_groups(values: Floats, counts: Indices) -> Indices:
    """The index of each group's smallest value. No group may be empty."""
    starts = starts_of(counts)
    hits = (values == np.minimum.reduceat(values, starts).repeat(counts)).nonzero()[0]
    return np.asarray(hits[hits.searchsorted(starts)])


@dataclass(frozen=True, eq=False)
class Rings:
    """No ring repeats its first point."""

    points: Points
    counts: Indices

    @classmethod
    def of(cls, rings: Shapes) -> "Rings":
        """From shapely's linear rings."""
        pairs, owner = shapely.get_coordinates(rings, return_index=True)
        points = as_points(pairs)
        moves_on = (owner[1:] == owner[:-1]) & (np.abs(np.diff(points)) > 1e-7)
        return cls(points[:-1][moves_on], np.bincount(owner[:-1][moves_on], minlength=len(rings)))

    @cached_property
    def starts(self) -> Indices:
        return starts_of(self.counts)

    @cached_property
    def owner(self) -> Indices:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def following(self) -> Indices:
        index = np.arange(1, len(self.points) + 1)
        index[self.starts + self.counts - 1] = self.starts
        return index

    @cached_property
    def preceding(self) -> Indices:
        index = np.arange(-1, len(self.points) - 1)
        index[self.starts] = self.starts + self.counts - 1
        return index

    @cached_property
    def edges(self) -> Points:
        return self.points[self.following] - self.points

    def ahead(self, index: Indices, steps: int | Indices) -> Indices:
        """The index of the point so many steps further round the same ring."""
        ring = self.owner[index]
        start = self.starts[ring]
        return np.asarray(start + (index - start + steps) % self.counts[ring])

    def turns(self) -> Floats:
        """The signed angle by which each ring turns at each point."""
        return np.angle(self.edges * self.edges[self.preceding].conj())

    def areas(self) -> Floats:
        """Signed: positive for a ring that shapely calls counter-clockwise."""
        return np.add.reduceat(cross(self.points, self.edges), self.starts) / 2

    def resampled(self, step: float, at_least: int = 4) -> "Rings":
        """Points at even distances along each ring."""
        lengths = np.abs(self.edges)
        perimeters = np.add.reduceat(lengths, self.starts)
        counts = np.maximum(np.rint(perimeters / step).astype(np.intp), at_least)
        ring, place = spread(counts)
        along = np.cumsum(lengths) - lengths
        wanted = along[self.starts][ring] + (place + 0.5) * (perimeters / counts)[ring]
        edge = np.searchsorted(along, wanted, "right") - 1
        return Rings(self.points[edge] + unit(self.edges[edge]) * (wanted - along[edge]), counts)

    def linear_rings(self) -> Shapes:
        return np.asarray(shapely.linearrings(as_pairs(self.points), indices=self.owner))
