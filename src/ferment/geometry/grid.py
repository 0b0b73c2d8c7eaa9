"""Sizes and boxes. Coordinates are (x, y) with y down; arrays are indexed [y, x]."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.util.errors import BadInput, BadSetting, quoted

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]

# The most cells that are unpacked to a byte each while a large grid is streamed.
BAND_CELLS = 1 << 22


class Size(NamedTuple):
    """A tuple of (width, height), in cells or pixels.

    It prints as 640x480. An array of this size has the shape (height, width).
    """

    width: int
    height: int

    @property
    def area(self) -> int:
        """The width times the height."""
        return self.width * self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Box(NamedTuple):
    """A rectangle of cells, such as `World.bounds`: a tuple of (x, y, width, height).

    (x, y) is its top left cell. x runs right and y down, and in an open world either may be negative. Wherever a
    `region` is asked for, a Box or a plain tuple will do.

        box = world.bounds
        around = world.cells(box.grown(2))
    """

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Box":
        """Return the box from (left, top) up to, but not including, (right, bottom). It is empty if they cross."""
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @classmethod
    def of(cls, array: NDArray[Any], x: int = 0, y: int = 0) -> "Box":
        """Return the box that an array [y, x] covers, with its top left at (x, y)."""
        return cls(x, y, array.shape[1], array.shape[0])

    @classmethod
    def around(cls, values: NDArray[Any]) -> "Box":
        """Return the tightest box around an array's non-zero entries, or an empty one."""
        columns, rows = np.flatnonzero(values.any(axis=0)), np.flatnonzero(values.any(axis=1))
        if not rows.size:
            return NOWHERE
        return cls.between(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @property
    def right(self) -> int:
        """The first x that is beyond it."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first y that is below it."""
        return self.y + self.height

    @property
    def size(self) -> Size:
        """Its width and height."""
        return Size(self.width, self.height)

    @property
    def empty(self) -> bool:
        """Whether it has no cells."""
        return self.width == 0 or self.height == 0

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of an array that holds it: (height, width)."""
        return self.height, self.width

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of its cells in an array whose top left is (0, 0), as in `cells[box.slices]`."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def moved(self, dx: int, dy: int) -> "Box":
        """Return it moved right by dx and down by dy."""
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, by: int) -> "Box":
        """Return it with so many more cells on each of its four sides, or fewer if that is negative."""
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def overlap(self, other: "Box") -> "Box":
        """Return the cells that are in both boxes, which may be none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        return Box.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def union(self, other: "Box") -> "Box":
        """Return the smallest box that holds both. An empty box adds nothing."""
        if self.empty or other.empty:
            return other if self.empty else self
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Box.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def holds(self, other: "Box") -> bool:
        """Whether all of the other box is inside this one."""
        return other.empty or self.overlap(other) == other

    def coarse(self, level: int) -> "Box":
        """Return the blocks of 2^level cells a side that it touches, as a box in units of such blocks."""
        right, bottom = ((self.right - 1) >> level) + 1, ((self.bottom - 1) >> level) + 1
        return Box.between(self.x >> level, self.y >> level, right, bottom)

    def ring_around(self, inner: "Box") -> list["Box"]:
        """Return four boxes that cover what `inner` leaves of this one."""
        return [
            Box.between(self.x, self.y, self.right, inner.y),
            Box.between(self.x, inner.bottom, self.right, self.bottom),
            Box.between(self.x, inner.y, inner.x, inner.bottom),
            Box.between(inner.right, inner.y, self.right, inner.bottom),
        ]

    def cut_into(self, width: int, height: int) -> list["Box"]:
        """Return it as tiles of this size, row by row. Those at the right and the bottom may be smaller."""
        return [
            Box(x, y, width, height).overlap(self)
            for y in range(self.y, self.bottom, height)
            for x in range(self.x, self.right, width)
        ]

    def bands(self, max_cells: int = BAND_CELLS, multiple: int = 1) -> Iterator["Box"]:
        """Yield it as boxes of whole rows, top to bottom, of about `max_cells` and a `multiple` of rows each."""
        if self.empty:
            return
        rows = max(1, max_cells // self.width // multiple) * multiple
        for top in range(self.y, self.bottom, rows):
            yield Box(self.x, top, self.width, min(rows, self.bottom - top))


def bands_of(boxes: Iterable[Box], max_cells: int = BAND_CELLS, multiple: int = 1) -> Iterator[Box]:
    for box in boxes:
        yield from box.bands(max_cells, multiple)


NOWHERE = Box(0, 0, 0, 0)


class Block(NamedTuple):
    """Cells with the position of their top left."""

    x: int
    y: int
    cells: Cells

    @property
    def box(self) -> Box:
        return Box.of(self.cells, self.x, self.y)


def strips(boxes: Sequence[Box]) -> Iterator[list[Box]]:
    """Boxes that do not overlap, cut up for reading row by row: each strip's boxes span the same rows."""
    cuts = sorted({y for box in boxes if not box.empty for y in (box.y, box.bottom)})
    waiting = sorted((box for box in boxes if not box.empty), key=lambda box: -box.y)
    crossed: list[Box] = []
    for top, bottom in pairwise(cuts):
        while waiting and waiting[-1].y == top:
            crossed.append(waiting.pop())
        crossed = sorted(box for box in crossed if box.bottom > top)
        for rows in Box(0, top, sum(box.width for box in crossed), bottom - top).bands():
            yield [Box(box.x, rows.y, box.width, rows.height) for box in crossed]


def whole(value: Any, name: str, least: int | None = None, most: int | None = None) -> int:
    """Return a user's integer, checked against its range. Floats and booleans are refused, not rounded."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise BadSetting(f"{name} must be a whole number, not {quoted(value)}.", name)
    number = operator.index(value)
    if (least is not None and number < least) or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        raise BadSetting(f"{name} must be {allowed}, not {number}.", name)
    return number


def parse_size(value: Any) -> Size:
    """Return the Size that a user gave as 512, "512", "640x480" or (640, 480)."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    sides = value
    if isinstance(value, str):
        if match := re.fullmatch(r"\s*([0-9]{1,18})\s*(?:[xX×]\s*([0-9]{1,18})\s*)?", value):
            sides = int(match[1]), int(match[2] or match[1])
    elif isinstance(value, int | np.integer):
        sides = value, value
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise BadSetting(f"size {quoted(value)} is not a size. Give 512, or 640x480.", "size")
    return Size(whole(sides[0], "size", 1), whole(sides[1], "size", 1))


def parse_box(value: Any, name: str) -> Box:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, tuple | list) or len(value) != 4:
        raise BadInput(f"{name} must be (x, y, width, height), not {quoted(value)}.")
    x, y = (whole(number, f"{name}'s position") for number in value[:2])
    width, height = (whole(number, f"{name}'s size", 0) for number in value[2:])
    return Box(x, y, width, height)
