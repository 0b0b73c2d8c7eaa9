"""The cells of many worlds in numpy, packed into tiles."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import NOWHERE, Block, Box, Cells, Size
from ferment.models.life.batch.tiling import (
    TILE,
    Numbers,
    Words,
    axes_of,
    find,
    key_of,
    places_of,
    renumbered,
)

BLOCK_TILES = 16  # each way, in one of `blocks`


def bit_planes_for(states: int) -> int:
    """Return 1, 2, 4 or 8."""
    return 1 << ((states - 1).bit_length() - 1).bit_length()


class Tiles(NamedTuple):
    """An immutable set of tiles."""

    keys: Numbers  # sorted
    words: Words  # [tile, bit of the state, row]. A row's lowest bit is its leftmost cell

    @classmethod
    def of_open(cls, cells: Cells, x: int, y: int, bit_planes: int) -> "Tiles":
        """Pack whole tiles' worth of cells for world 0, with their top left corner at that of the tile (x, y)."""
        rows = _packed(cells.reshape(len(cells), -1, TILE.width), bit_planes)
        return cls._of_rows(rows.reshape(-1, TILE.height, *rows.shape[1:]), x, y).without_blanks()

    @classmethod
    def of_grid(cls, bands: Iterable[Cells], grid: Size, bit_planes: int) -> "Tiles":
        """Pack a fixed grid, which comes in bands of whole rows, for world 0."""
        across, down = axes_of(grid)
        rows = np.concatenate([_packed(band[:, across.covered()], bit_planes) for band in bands])
        return cls._of_rows(rows[down.covered()], 0, 0)

    @classmethod
    def _of_rows(cls, rows: Words, x: int, y: int) -> "Tiles":
        """`rows` is [row of tiles, row of cells, column of tiles, bit plane]."""
        height, _, width, bit_planes = rows.shape
        keys = key_of(0, x + np.arange(width), y + np.arange(height)[:, None])
        return cls(keys.ravel(), rows.transpose(0, 2, 3, 1).reshape(-1, bit_planes, TILE.height))

    @classmethod
    def merged(cls, parts: Iterable["Tiles"]) -> "Tiles":
        """Merge sets of tiles. Of two tiles with one key, the first is kept."""
        listed = list(parts)
        keys = np.concatenate([part.keys for part in listed])
        words = np.zeros((len(keys), max(part.bit_planes for part in listed), TILE.height), np.uint32)
        end = 0
        for part in listed:
            end += len(part.keys)
            words[end - len(part.keys) : end, : part.bit_planes] = part.words
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, words[firsts])

    @property
    def bit_planes(self) -> int:
        return self.words.shape[1]

    def select(self, which: Any) -> "Tiles":
        return Tiles(self.keys[which], self.words[which])

    def of_world(self, world: int) -> "Tiles":
        """Return the tiles of one world, as those of world 0."""
        first, last = renumbered(np.array([0, -1]), world)
        own = self.select(slice(self.keys.searchsorted(first), self.keys.searchsorted(last)))
        return Tiles(renumbered(own.keys, 0), own.words)

    def without_blanks(self) -> "Tiles":
        return self.select(self.words.any(axis=(1, 2)))

    def cells(self) -> Cells:
        """Unpack the states, as [tile, y, x]."""
        rows = np.ascontiguousarray(self.words, "<u4")[..., None].view(np.uint8)
        bits = np.unpackbits(rows, axis=3, count=TILE.width, bitorder="little")
        cells = bits[:, 0]
        for bit in range(1, self.bit_planes):
            cells |= bits[:, bit] << bit
        return cells

    def owned(self, grid: Size | None) -> "Tiles":
        """Return the tiles without the copies that they hold of each other's cells, and without blank ones."""
        if grid is None:
            return self.without_blanks()
        width, height = (axis.owned(places) for axis, places in zip(axes_of(grid), places_of(self.keys), strict=True))
        masks = np.where(np.arange(TILE.height) < height[:, None], (1 << width[:, None]) - 1, 0)
        return Tiles(self.keys, self.words & masks.astype(np.uint32)[:, None]).without_blanks()

    def pattern(self, grid: Size) -> Cells:
        """Return the states [y, x] of one world on a fixed grid."""
        across, down = axes_of(grid)
        (columns, x), (rows, y) = across.holders(), down.holders()
        tiled = self.cells().reshape(down.tiles, across.tiles, TILE.height, TILE.width)
        return tiled[rows, :, y][:, columns, x]

    def points(self, grid: Size | None) -> Numbers:
        """Return a row of x, y and state for each cell of one world that is not 0. The tiles must be `owned`."""
        left, top = (axis.starts(places) for axis, places in zip(axes_of(grid), places_of(self.keys), strict=True))
        cells = self.cells()
        tile, y, x = np.nonzero(cells)
        return np.column_stack([left[tile] + x, top[tile] + y, cells[tile, y, x]])

    @property
    def population(self) -> int:
        return int(np.bitwise_count(np.bitwise_or.reduce(self.words, axis=1)).sum())

    def changes_from(self, other: "Tiles") -> "Tiles":
        """Return tiles of one bit plane, with a cell wherever the two sets differ."""
        keys = np.union1d(self.keys, other.keys)
        words = np.zeros((len(keys), self.bit_planes, TILE.height), np.uint32)
        for each in (self, other):
            words[find(keys, each.keys)] ^= each.words
        return Tiles(keys, np.bitwise_or.reduce(words, axis=1, keepdims=True))

    def bounds(self) -> Box:
        """Return the box around the cells of one open world."""
        held = self.without_blanks()
        if not len(held.keys):
            return NOWHERE
        rows = np.bitwise_or.reduce(held.words, axis=1)
        x, y = places_of(held.keys)
        used = np.bitwise_or.reduce(rows, axis=1), (rows != 0) @ (1 << np.arange(TILE.height))
        corners = x * TILE.width, y * TILE.height
        starts = [(at + np.bitwise_count(~bits & bits - 1)).min() for at, bits in zip(corners, used, strict=True)]
        ends = [(at + np.frexp(bits)[1]).max() for at, bits in zip(corners, used, strict=True)]
        return Box.between(*map(int, starts + ends))

    def within(self, box: Box) -> "Tiles":
        """Return only those cells of one open world that are in a box."""
        x, y = places_of(self.keys)
        first, end = (np.clip(edge - x * TILE.width, 0, TILE.width) for edge in (box.x, box.right))
        rows = y[:, None] * TILE.height + np.arange(TILE.height)
        masks = np.where((rows >= box.y) & (rows < box.bottom), ((1 << end) - (1 << first))[:, None], 0)
        return Tiles(self.keys, self.words & masks.astype(np.uint32)[:, None])

    def blocks(self) -> Iterator[Block]:
        """Yield the cells of one open world, with the tiles that are near each other in one block."""
        held = self.without_blanks()
        x, y = places_of(held.keys)
        near = key_of(0, x // BLOCK_TILES, y // BLOCK_TILES)
        order = np.argsort(near, kind="stable")
        for chosen in np.split(order, np.flatnonzero(np.diff(near[order])) + 1) if len(order) else ():
            left, top = int(x[chosen].min()), int(y[chosen].min())
            columns, rows = x[chosen] - left, y[chosen] - top
            cells = np.zeros((rows.max() + 1, TILE.height, columns.max() + 1, TILE.width), np.uint8)
            cells[rows, :, columns] = held.select(chosen).cells()
            yield Block(left * TILE.width, top * TILE.height, cells.reshape(len(cells) * TILE.height, -1))


def _packed(cells: Cells, bit_planes: int) -> Words:
    """Turn states [y, tile, x] into words [y, tile, bit plane]."""
    packed = np.zeros((*cells.shape[:2], bit_planes, 4), np.uint8)
    for bit in range(bit_planes):
        packed[:, :, bit, : TILE.width // 8] = np.packbits(cells >> bit & 1, axis=2, bitorder="little")
    return packed.view("<u4")[..., 0]
