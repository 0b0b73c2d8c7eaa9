"""Cells as horizontal runs: the form that pattern readers produce, whose size follows the content."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import BAND_CELLS, Block, Box, Cells
from ferment.geometry.pages import PAGE, PAGE_LEVEL, PagedCells
from ferment.util.distinct import distinct_rows

Numbers = NDArray[np.int64]

SCATTERED_FROM = 1 << 18  # places in a box. A smaller one is always laid as one block
SPARSE = 64  # places for each cell, beyond which a box is mostly empty


class Runs(NamedTuple):
    """One or more runs of non-zero cells that do not overlap. `x` and `y` count from the box's top left."""

    box: Box
    x: NDArray[Any]
    y: NDArray[Any]
    length: NDArray[Any]
    state: NDArray[np.uint8]

    @classmethod
    def of(cls, x: Numbers, y: Numbers, length: Numbers, state: NDArray[np.uint8]) -> "Runs":
        box = Box.between(int(x.min()), int(y.min()), int((x + length).max()), int(y.max()) + 1)
        x, y, length = (a.astype(np.min_scalar_type(int(a.max()))) for a in (x - box.x, y - box.y, length))
        return cls(box, x, y, length, state)

    @property
    def population(self) -> int:
        return int(self.length.sum(dtype=np.int64))

    @property
    def highest_state(self) -> int:
        return int(self.state.max())

    @property
    def least_pages(self) -> int:
        """A lower bound on its pages, from the longest run in every other row of pages. No two of those share one."""
        long = self.length >= PAGE
        rows, which = np.unique(self.y[long].astype(np.int64) // PAGE, return_inverse=True)
        longest = np.zeros(len(rows))
        np.maximum.at(longest, which, self.length[long] // PAGE)
        return int(max(longest[rows % 2 == parity].sum() for parity in (0, 1)))

    @property
    def is_scattered(self) -> bool:
        return self.box.size.area > max(SCATTERED_FROM, SPARSE * self.population) and self.length.max() <= PAGE

    def paged(self, x: int, y: int) -> PagedCells:
        """Only for runs that are scattered, and so no longer than a page."""
        length = self.length.astype(np.int64)
        steps = np.arange(length.sum()) - (length.cumsum() - length).repeat(length)
        across = self.x.astype(np.int64).repeat(length) + steps + (self.box.x + x)
        down = self.y.astype(np.int64).repeat(length) + (self.box.y + y)
        state = self.state.repeat(length)
        pages, page = distinct_rows(np.stack([across, down], axis=1) >> PAGE_LEVEL)
        order = page.argsort()
        page = page[order]

        def expand(chosen: slice) -> Cells:
            cells = np.zeros((len(pages[chosen]), PAGE, PAGE), np.uint8)
            within = slice(*page.searchsorted([chosen.start, chosen.stop]))
            own = order[within]
            cells[page[within] - chosen.start, down[own] % PAGE, across[own] % PAGE] = state[own]
            return cells

        return PagedCells(pages, np.arange(len(pages)), expand)

    def blocks(self) -> Iterator[Block]:
        """Dense blocks of bounded size that cover the runs and little empty space."""
        x, y, length = (a.astype(np.int64) for a in (self.x, self.y, self.length))
        box = self.box
        if box.size.area <= min(2 * BAND_CELLS, max(SCATTERED_FROM, SPARSE * self.population)):
            # Add each run's state where it starts and take it off where it ends.
            start = y * box.width + x
            steps = np.zeros(box.size.area + 1, np.uint8)
            steps[start] = self.state
            steps[start + length] -= self.state
            yield Block(box.x, box.y, np.cumsum(steps[:-1], dtype=np.uint8).reshape(box.height, box.width))
            return
        if box.height * 64 >= box.width:
            halves = [(y < box.height // 2, x, length), (y >= box.height // 2, x, length)]
        else:
            middle = box.width // 2
            right = np.maximum(x, middle)
            halves = [(x < middle, x, np.minimum(length, middle - x)), (x + length > middle, right, x + length - right)]
        for chosen, starts, lengths in halves:
            half = Runs.of(starts[chosen] + box.x, y[chosen] + box.y, lengths[chosen], self.state[chosen])
            yield from half.blocks()


def merged(parts: list[Runs]) -> list[Runs]:
    """Two-state runs that may overlap or repeat, as runs that do not."""
    if not parts:
        return []
    x = np.concatenate([part.x.astype(np.int64) + part.box.x for part in parts])
    y = np.concatenate([part.y.astype(np.int64) + part.box.y for part in parts])
    ends = x + np.concatenate([part.length.astype(np.int64) for part in parts])
    # Sweep each row, counting the runs that cover the place. Starts sort before ends, so touching runs join.
    change = np.repeat([1, -1], len(x))
    x, y = np.concatenate([x, ends]), np.tile(y, 2)
    order = np.lexsort((x, y))
    x, y = x[order], y[order]
    covered = np.cumsum(change[order]) > 0
    first, last = np.flatnonzero(np.diff(covered, prepend=False)).reshape(-1, 2).T
    return [Runs.of(x[first], y[first], x[last] - x[first], np.ones(len(first), np.uint8))]


def find_runs(cells: Cells) -> tuple[Numbers, Numbers, Numbers, NDArray[np.uint8]]:
    """The x, y, length and state of each run of equal non-zero cells, in reading order."""
    stride = cells.shape[1] + 1
    flat = np.zeros(cells.shape[0] * stride + 1, np.uint8)  # a zero before and after every row
    flat[1:].reshape(-1, stride)[:, :-1] = cells
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    state = flat[changes + 1]
    live = np.flatnonzero(state)
    y, x = np.divmod(changes[live], stride)
    return x, y, changes[live + 1] - changes[live], state[live]
