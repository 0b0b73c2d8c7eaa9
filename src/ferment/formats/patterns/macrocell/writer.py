"""Writes Golly's macrocell format: the cells as leaves of a quadtree, in which equal nodes are written once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.formats.patterns.export import Export
from ferment.formats.patterns.rle.notes import as_notes
from ferment.geometry.grid import Box, bands_of
from ferment.util.distinct import distinct_rows
from ferment.util.memory import require_memory

MIN_ROOT = 4  # level, as in Golly
LEAF_BYTES = 100  # while a level is being sorted
LINES = 1 << 16  # at a time
ROWS = [f"{bits:08b}"[::-1].replace("0", ".").replace("1", "*").rstrip(".") + "$" for bits in range(256)]


class Level(NamedTuple):
    """The squares of one size that hold anything, each with its place in such squares."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    values: NDArray[Any]


def write(export: Export) -> Iterator[bytes]:
    generation = [f"#G {export.generation}"] if export.generation else []
    head = ["[M2] (Ferment)", f"#R {export.rule}", *generation, *export.comments, *as_notes(export.appendix)]
    yield "".join(f"{line}\n" for line in head).encode()
    if export.box.empty:
        return
    # The root's south-east quarter starts at (0, 1).
    box = export.box.moved(0, -1)
    root = max(MIN_ROOT, 1 + (max(-box.x, -box.y, box.right, box.bottom) - 1).bit_length())
    box = box.moved(1 << root - 1, 1 << root - 1)
    first = 1 if export.states > 2 else 3
    squares = _leaves(export, box, first)
    written = 0
    for level in range(first, root + 1):
        nodes, numbers = distinct_rows(squares.values)
        for start in range(0, len(nodes), LINES):
            yield _lines(nodes[start : start + LINES].tolist(), level, drawn=level == first == 3).encode()
        squares = _parents(squares._replace(values=numbers + written + 1))
        written += len(nodes)


def _lines(nodes: list[list[int]], level: int, *, drawn: bool) -> str:
    if drawn:
        return "".join("".join([ROWS[row] for row in rows]).rstrip("$") + "$\n" for rows in nodes)
    return "".join(f"{level} {nw} {ne} {sw} {se}\n" for nw, ne, sw, se in nodes)


def _leaves(export: Export, box: Box, level: int) -> Level:
    """Return the leaves that hold cells: 2 x 2 states, or 8 rows of 8 bits. `box` is the cells' place in the root."""
    side = 1 << level
    found = []
    count = 0
    for band in bands_of(export.parts, multiple=side):
        placed = band.moved(box.x, box.y)
        leaves = placed.coarse(level)
        cells = np.zeros((leaves.height * side, leaves.width * side), np.uint8)
        cells[placed.moved(-leaves.x * side, -leaves.y * side).slices] = export.read(band)
        if export.states == 2:
            cells = np.packbits(cells, axis=1, bitorder="little")
        values = cells.reshape(leaves.height, side, leaves.width, -1).swapaxes(1, 2).reshape(*leaves.shape, -1)
        y, x = np.nonzero(values.any(axis=2))
        found.append((x + leaves.x, y + leaves.y, values[y, x]))
        count += len(x)
        require_memory(count * LEAF_BYTES, "this pattern as a macrocell file", "Save it as .rle.")
    return _joined(Level(*map(np.concatenate, zip(*found, strict=True))))  # a leaf may lie across two bands


def _parents(children: Level) -> Level:
    quarters = np.zeros((len(children.x), 4), np.int64)
    quarters[np.arange(len(quarters)), children.x % 2 + children.y % 2 * 2] = children.values
    return _joined(Level(children.x >> 1, children.y >> 1, quarters))


def _joined(parts: Level) -> Level:
    """Merge the parts that belong to the same square. Each is zero where another is not."""
    order = np.lexsort((parts.x, parts.y))
    x, y, values = (column[order] for column in parts)
    starts = np.flatnonzero(np.diff(x, prepend=-1) | np.diff(y, prepend=-1))
    return Level(x[starts], y[starts], np.bitwise_or.reduceat(values, starts))
