"""What lies beyond a grid's edges, and all that follows from it."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.geometry.seams import homes
from ferment.geometry.topology import Topology
from ferment.util.errors import BadInput


class Beyond(Enum):
    OTHER_SIDE = auto()
    WALL = auto()  # or a seam that is no plain torus's, across which only a step looks
    MORE_SPACE = auto()


BEYOND = {Topology.TORUS: Beyond.OTHER_SIDE, Topology.OPEN: Beyond.MORE_SPACE}


class Axis(NamedTuple):
    """One direction of a grid, with the places 0 to `length` - 1."""

    beyond: Beyond
    length: int

    @property
    def wraps(self) -> bool:
        return self.beyond is Beyond.OTHER_SIDE

    @property
    def is_endless(self) -> bool:
        return self.beyond is Beyond.MORE_SPACE

    def home(self, place: int) -> int:
        return place % self.length if self.wraps else place

    def shortest(self, distance: int) -> int:
        half = self.length // 2
        return self.home(distance + half) - half

    def clip(self, start: int, end: int) -> tuple[int, int]:
        if self.wraps:
            return start, min(end, start + self.length)
        if self.beyond is Beyond.WALL:
            return max(start, 0), min(end, self.length)
        return start, end

    def spans(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Each unbroken stretch on the grid: its first place, its offset from `start`, and its length."""
        first, end = (start, end) if self.wraps else self.clip(start, end)
        while first < end:
            place = self.home(first)
            count = min(end - first, self.length - place) if self.wraps else end - first
            yield place, first - start, count
            first += count


class Edges(NamedTuple):
    x: Axis
    y: Axis
    topology: Topology

    @classmethod
    def of(cls, topology: Topology, size: Size) -> "Edges":
        beyond = [BEYOND.get(topology, Beyond.WALL)] * 2
        if topology.is_tube:
            beyond[topology.axis] = Beyond.MORE_SPACE
        return cls(Axis(beyond[0], size.width), Axis(beyond[1], size.height), topology)

    def __str__(self) -> str:
        if self.topology.is_tube:
            return f"{self.topology}, {self.across} cells across"
        return f"{self.size} {self.topology}"

    @property
    def across(self) -> int:
        """A tube's length along the axis that is not endless."""
        return self.size[1 - self.topology.axis]

    @property
    def size(self) -> Size:
        return Size(self.x.length, self.y.length)

    @property
    def wraps(self) -> bool:
        return self.x.wraps and self.y.wraps

    def home(self, x: int, y: int) -> tuple[int, int]:
        """A cell's own coordinates, given those of any of its repeats."""
        return self.x.home(x), self.y.home(y)

    def shortest(self, dx: int, dy: int) -> tuple[int, int]:
        """Return the move that ends on the same cell, by the short way round a torus."""
        return self.x.shortest(dx), self.y.shortest(dy)

    def clip(self, box: Box) -> Box:
        """As much of a box as is not beyond a wall, and does not overlap itself."""
        left, right = self.x.clip(box.x, box.right)
        top, bottom = self.y.clip(box.y, box.bottom)
        return Box.between(left, top, right, bottom)

    def widened(self, box: Box) -> Box:
        """Return a box stretched all the way across a tube. On any other grid it stays as it is."""
        if not self.topology.is_tube or box.empty:
            return box
        return box._replace(x=0, width=self.x.length) if self.topology.axis else box._replace(y=0, height=self.y.length)

    def fits(self, box: Box) -> bool:
        return box.empty or self.clip(box) == box

    def has_cell(self, x: int, y: int) -> bool:
        return self.fits(Box(x, y, 1, 1))

    def holds(self, box: Box, x: int, y: int) -> bool:
        """Whether a cell, or any repeat of it, is in a box."""
        dx, dy = self.home(x - box.x, y - box.y)
        return 0 <= dx < box.width and 0 <= dy < box.height

    def pieces(self, box: Box) -> Iterator[tuple[Box, Box]]:
        """Cut a box at the seams, without what is beyond a wall. Yields (place on the grid, place within the box)."""
        for y, top, height in self.y.spans(box.y, box.bottom):
            for x, left, width in self.x.spans(box.x, box.right):
                yield Box(x, y, width, height), Box(left, top, width, height)

    def require_readable(self, box: Box) -> None:
        if not self.wraps and not self.fits(box):
            raise BadInput(f"the {box.size} block at ({box.x}, {box.y}) reaches outside this {self}.")

    def require_writable(self, box: Box) -> None:
        self.require_readable(box)
        if not self.fits(box):
            raise BadInput(f"a {box.size} block would overlap itself on this {self.size} torus.")

    def pad(self, values: NDArray[Any], by: int, outside: int = 0) -> NDArray[Any]:
        """Return a whole grid's values with a halo of what lies beyond its edges, `by` cells wide."""
        if self.topology.has_seams:
            padded = np.pad(values, by)
            for side in Box.of(values).grown(by).ring_around(Box.of(values)):
                x, y = homes(self.topology, self.size, side)
                padded[side.moved(by, by).slices] = values[y, x]
            return padded
        # On a small grid np.pad's own overhead would be most of a reference engine's step.
        height, width = values.shape
        if not self.wraps:
            padded = np.full((height + 2 * by, width + 2 * by), outside, values.dtype)
            padded[by : by + height, by : by + width] = values
            return padded
        if by > min(height, width):
            return np.pad(values, by, "wrap")
        padded = np.empty((height + 2 * by, width + 2 * by), values.dtype)
        padded[by : by + height, by : by + width] = values
        padded[:by] = padded[height : height + by]
        padded[by + height :] = padded[by : 2 * by]
        padded[:, :by] = padded[:, width : width + by]
        padded[:, by + width :] = padded[:, by : 2 * by]
        return padded
