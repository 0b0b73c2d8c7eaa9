"""A quadtree with shared nodes, kept as one array for each level. It is measured without being expanded.

A node of level n is 2^n cells a side. In every level node 0 is empty, and stands for all that hold no cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.formats.patterns.runs import SCATTERED_FROM, Numbers
from ferment.geometry.grid import Block, Box, Cells
from ferment.geometry.pages import PAGE, PAGE_LEVEL, PagedCells, rects_around
from ferment.util.distinct import distinct_rows

LEAF_LEVEL = 3
BLOCK_LEVEL = 9  # for a bounded grid, nodes of 512 cells a side are expanded one at a time
MAX_INT64_LEVEL = 30  # above it, a population could overflow, so Python's integers are used
CHUNK = 1 << 16  # nodes that are placed at a time
CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


class Measures(NamedTuple):
    """What each node of one level holds."""

    rects: NDArray[Any]  # left, top, right and bottom of its cells
    population: NDArray[Any]
    highest_state: Cells
    squares: NDArray[Any]  # of a page's size, that hold anything


@dataclass(frozen=True, eq=False)
class Quadtree:
    """One node, the root, with all the levels below it."""

    leaves: Cells  # [node, 8, 8]
    children: dict[int, Numbers]  # for each level above the leaves, [node, corner]
    measures: dict[int, Measures]
    level: int
    root: int

    @classmethod
    def of(cls, leaves: Cells, children: dict[int, Numbers], level: int, root: int) -> "Quadtree":
        """A tree that is smaller than a page is given more levels, with the old root at their top left."""
        children = dict(children)
        while level < PAGE_LEVEL:
            level += 1
            children[level], root = np.array([[0, 0, 0, 0], [root, 0, 0, 0]]), 1
        population = np.count_nonzero(leaves, axis=(1, 2))
        below = Measures(rects_around(leaves), population, leaves.max(axis=(1, 2)), population)
        measures = {}
        for each in range(LEAF_LEVEL + 1, level + 1):
            children[each] = children[each] * (below.population > 0)[children[each]]
            below = measures[each] = _measured(children[each], below, each)
        return cls(leaves, children, measures, level, root)

    @property
    def box(self) -> Box:
        return Box.between(*map(int, self.measures[self.level].rects[self.root]))

    @property
    def population(self) -> int:
        return int(self.measures[self.level].population[self.root])

    @property
    def highest_state(self) -> int:
        return int(self.measures[self.level].highest_state[self.root])

    @property
    def least_pages(self) -> int:
        return int(self.measures[self.level].squares[self.root]) // 2  # they lie one row off the pages

    @property
    def is_scattered(self) -> bool:
        return self.box.size.area > SCATTERED_FROM

    def blocks(self) -> Iterator[Block]:
        level = min(self.level, BLOCK_LEVEL)

        @lru_cache(maxsize=512)
        def block_of(node: int) -> Block:
            box = Box.between(*map(int, self.measures[level].rects[node]))
            return Block(box.x, box.y, self._expanded(level, np.array([node]))[0][box.slices])

        for nodes, places in self._placed(level, 0, 0):
            for node, (x, y) in zip(nodes.tolist(), places.tolist(), strict=True):
                left, top, cells = block_of(node)
                yield Block(x + left, y + top, cells)

    def paged(self, x: int, y: int) -> PagedCells:
        """A page shows parts of up to four of the tree's squares. Pages that show the same four are expanded once."""
        nodes, places = (np.concatenate(column) for column in zip(*self._placed(PAGE_LEVEL, x, y), strict=True))
        left, top = x % PAGE, y % PAGE
        spans = (self.measures[PAGE_LEVEL].rects[nodes] + (left, top, left - 1, top - 1)) >> PAGE_LEVEL
        reaches = ((spans[:, None, :2] <= CORNERS) & (spans[:, None, 2:] >= CORNERS)).all(axis=2)
        square, corner = reaches.nonzero()
        pages, page = distinct_rows((places.astype(np.int64) >> PAGE_LEVEL)[square] + CORNERS[corner])
        shown = np.zeros((len(pages), len(CORNERS)), np.int64)
        shown[page, corner] = nodes[square]
        kinds, kind = distinct_rows(shown)

        def expand(chosen: slice) -> Cells:
            cells = np.zeros((len(kinds[chosen]), PAGE, PAGE), np.uint8)
            for (across, down), squares in zip(CORNERS.tolist(), kinds[chosen].T, strict=True):
                if (holding := squares.nonzero()[0]).size:
                    dx, dy = left - across * PAGE, top - down * PAGE
                    part = Box(dx, dy, PAGE, PAGE).overlap(Box(0, 0, PAGE, PAGE))
                    expanded = self._expanded(PAGE_LEVEL, squares[holding])
                    cells[holding, *part.slices] = expanded[:, *part.moved(-dx, -dy).slices]
            return cells

        return PagedCells(pages, kind, expand)

    def _expanded(self, level: int, nodes: Numbers) -> Cells:
        """The cells of some nodes, [node, y, x]."""
        if level == LEAF_LEVEL:
            return self.leaves[nodes]
        children = self.children[level][nodes]
        distinct, numbers = np.unique(children, return_inverse=True)
        return joined(self._expanded(level - 1, distinct), numbers.reshape(children.shape))

    def _placed(self, wanted: int, x: int, y: int) -> Iterator[tuple[Numbers, NDArray[Any]]]:
        """Yield the nodes of one level that hold cells, each with its top left, depth first and a chunk at a time."""

        def descend(level: int, nodes: Numbers, places: NDArray[Any]) -> Iterator[tuple[Numbers, NDArray[Any]]]:
            if level == wanted:
                yield nodes, places
                return
            children = self.children[level][nodes]
            parent, corner = children.nonzero()
            places = places[parent] + CORNERS.astype(places.dtype)[corner] * (1 << level - 1)
            for start in range(0, len(parent), CHUNK):
                chunk = slice(start, start + CHUNK)
                yield from descend(level - 1, children[parent[chunk], corner[chunk]], places[chunk])

        dtype = np.int64 if max(1 << self.level, abs(x), abs(y)) < 1 << 61 else object
        return descend(self.level, np.array([self.root]), np.array([(x, y)], dtype))


def joined(quarters: Cells, children: Numbers) -> Cells:
    """The cells of nodes, given those of the level below."""
    side = quarters.shape[1]
    return quarters[children].reshape(-1, 2, 2, side, side).swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)


def _measured(children: Numbers, below: Measures, level: int) -> Measures:
    dtype = np.int64 if level <= MAX_INT64_LEVEL else object
    held = children[:, :, None] > 0
    rects = below.rects[children].astype(dtype) + np.tile(CORNERS, 2).astype(dtype) * (1 << level - 1)
    starts = np.where(held, rects[:, :, :2], np.array(1 << level, dtype)).min(axis=1)
    ends = (held * rects[:, :, 2:]).max(axis=1)
    population = below.population[children].astype(dtype).sum(axis=1)
    squares = below.squares[children].astype(dtype).sum(axis=1) if level > PAGE_LEVEL else population.clip(0, 1)
    return Measures(np.hstack([starts, ends]), population, below.highest_state[children].max(axis=1), squares)
