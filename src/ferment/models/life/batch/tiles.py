"""The cells of many worlds, packed into tiles of 32 x 32, and which tile lies beside which."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Cells, Size
from ferment.models.life.rules.hensel import AROUND
from ferment.util.errors import OutOfRoom

SIDE = 32
# A tile's key holds its world, its row and its column. Sorted keys have each world's tiles together, in reading order.
PLACE_BITS = 25
MIDDLE = 1 << PLACE_BITS - 1
MAX_WORLDS = 4096

Numbers = NDArray[np.int64]
Words = NDArray[np.uint32]


def key_of(world: Any, x: Any, y: Any) -> Numbers:
    """Return the keys of the tiles in column `x` and row `y` of a world. Each argument may be an array."""
    return (world << PLACE_BITS | y + MIDDLE) << PLACE_BITS | x + MIDDLE


def tiles_across(side: int) -> int:
    """Return how many tiles it takes to cover a row of so many cells."""
    return -(-side // SIDE)


class Tiles(NamedTuple):
    """An immutable set of tiles. Every world has the tile (0, 0), so that none is without any."""

    keys: Numbers  # sorted
    words: Words  # [tile, bit of the state, row]. A row's lowest bit is its leftmost cell

    @classmethod
    def of(cls, cells: Cells, x: int, y: int, bit_planes: int) -> "Tiles":
        """Pack cells as tiles of world 0, with their top left corner at that of the tile (x, y)."""
        height, width = map(tiles_across, cells.shape)
        whole = np.zeros((height * SIDE, width * SIDE), np.uint8)
        whole[Box.of(cells).slices] = cells
        rows = np.stack(
            [np.packbits(whole >> bit & 1, axis=1, bitorder="little").view("<u4") for bit in range(bit_planes)]
        )
        words = rows.reshape(bit_planes, height, SIDE, width).transpose(1, 3, 0, 2).reshape(-1, bit_planes, SIDE)
        return cls(key_of(0, x + np.arange(width), y + np.arange(height)[:, None]).ravel(), words)

    @classmethod
    def merged(cls, parts: Iterable["Tiles"]) -> "Tiles":
        """Merge sets of tiles. Of two tiles with one key, the first is kept."""
        listed = list(parts)
        keys = np.concatenate([part.keys for part in listed])
        words = np.zeros((len(keys), max(part.bit_planes for part in listed), SIDE), np.uint32)
        end = 0
        for part in listed:
            end += len(part.keys)
            words[end - len(part.keys) : end, : part.bit_planes] = part.words
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, words[firsts])

    @property
    def bit_planes(self) -> int:
        return self.words.shape[1]

    @property
    def worlds(self) -> Numbers:
        return self.keys >> 2 * PLACE_BITS

    @property
    def x(self) -> Numbers:
        return (self.keys & 2 * MIDDLE - 1) - MIDDLE

    @property
    def y(self) -> Numbers:
        return (self.keys >> PLACE_BITS & 2 * MIDDLE - 1) - MIDDLE

    def select(self, which: Any) -> "Tiles":
        return Tiles(self.keys[which], self.words[which])

    def of_world(self, world: int) -> "Tiles":
        return self.select(slice(*np.searchsorted(self.keys, [world << 2 * PLACE_BITS, world + 1 << 2 * PLACE_BITS])))

    def find(self, keys: Numbers) -> Numbers:
        """Return the index of the tile with each key, or one past the last index where there is no such tile."""
        found = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(found, mode="clip") == keys, found, len(self.keys))

    def cells(self) -> Cells:
        """Unpack the states, as [tile, y, x]."""
        rows = np.ascontiguousarray(self.words, "<u4").view(np.uint8)
        bits = np.unpackbits(rows, axis=2, bitorder="little").reshape(-1, self.bit_planes, SIDE, SIDE)
        cells = bits[:, 0]
        for bit in range(1, self.bit_planes):
            cells |= bits[:, bit] << bit
        return cells

    @property
    def population(self) -> int:
        return int(np.bitwise_count(np.bitwise_or.reduce(self.words, axis=1)).sum())

    def without_blanks(self) -> "Tiles":
        return self.select(self.words.any(axis=(1, 2)))

    def has_cells_of(self, other: "Tiles") -> bool:
        """Return whether two sets of tiles, each of one world, hold the same cells. The worlds' numbers may differ."""
        ours, theirs = self.without_blanks(), other.without_blanks()
        return all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in ("x", "y", "words"))

    def points(self) -> Numbers:
        """Return a row of x, y and state for each cell that is not 0. The tiles must be of one world."""
        held = self.without_blanks()
        cells = held.cells()
        tile, y, x = np.nonzero(cells)
        return np.column_stack([SIDE * held.x[tile] + x, SIDE * held.y[tile] + y, cells[tile, y, x]])

    def padded_for(self, generations: int) -> "Tiles":
        """Return just the tiles that the cells of open worlds can reach in so many generations, at most SIDE."""
        rows = np.bitwise_or.reduce(self.words, axis=1)
        columns = np.bitwise_or.reduce(rows, axis=1)
        held = columns != 0
        far = SIDE - generations
        near_x = {-1: columns << far != 0, 0: held, 1: columns >> far != 0}
        near_y = {-1: rows[:, :generations].any(axis=1), 0: held, 1: rows[:, far:].any(axis=1)}
        if max(np.abs(self.x).max(), np.abs(self.y).max()) >= MIDDLE - 2:
            raise OutOfRoom(f"a pattern has gone {MIDDLE * SIDE:,} cells, the limit in a batch.", "Run it on its own.")
        reached = [self.keys[near_x[dx] & near_y[dy]] + (dy << PLACE_BITS) + dx for dx, dy in AROUND]
        kept = self.keys[held | (self.keys == key_of(self.worlds, 0, 0))]
        keys = np.sort(np.concatenate([kept, *reached]), kind="stable")  # quick on runs that are sorted already
        keys = keys[np.diff(keys, prepend=-1) != 0]
        with_blank = np.concatenate([self.words, np.zeros_like(self.words[:1])])
        return Tiles(keys, with_blank[self.find(keys)])

    def neighbours(self, torus: Size | None) -> Numbers:
        """Return the indices of the tiles around each, as `find` does: [tile, direction], in the order of AROUND."""
        if torus is None:
            return np.stack([self.find(self.keys + (dy << PLACE_BITS) + dx) for dx, dy in AROUND], axis=1)
        worlds, x, y = self.worlds, self.x, self.y
        width, height = map(tiles_across, torus)
        return np.stack([self.find(key_of(worlds, (x + dx) % width, (y + dy) % height)) for dx, dy in AROUND], axis=1)

    def sizes(self, grid: Size | None) -> tuple[Numbers, Numbers]:
        """Return each tile's width and height in cells. The last tiles of a fixed grid may be smaller than the rest."""
        if grid is None:
            return np.full(len(self.keys), SIDE), np.full(len(self.keys), SIDE)
        return np.minimum(grid.width - SIDE * self.x, SIDE), np.minimum(grid.height - SIDE * self.y, SIDE)
