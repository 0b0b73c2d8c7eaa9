"""Where tiles lie: their keys, which is beside which, and how they cover a fixed grid."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.models.life.rules.hensel import AROUND
from ferment.util.errors import OutOfRoom

TILE = Size(24, 16)
HALO = 4  # cells around a tile that step.frag reads, and so the generations in a draw
MAX_WORLDS = 4096
MAX_TRAVEL = 1 << 29  # cells
# A tile's key holds its world, its row and its column. Sorted keys have each world's tiles together, in reading order.
# They take all 64 bits, so those of the first half of the worlds are negative.
ROW = 1 << 26
WORLD = ROW**2
AFTER_ALL = np.iinfo(np.int64).max

Numbers = NDArray[np.int64]
Words = NDArray[np.uint32]


def key_of(world: Any, x: Any, y: Any) -> Numbers:
    """Return the keys of the tiles in column `x` and row `y` of a world. Each argument may be an array."""
    return (world - MAX_WORLDS // 2) * WORLD + (y + ROW // 2) * ROW + (x + ROW // 2)


def worlds_of(keys: Numbers) -> Numbers:
    return keys // WORLD + MAX_WORLDS // 2


def places_of(keys: Numbers) -> tuple[Numbers, Numbers]:
    """Return each tile's column and row."""
    return (keys & ROW - 1) - ROW // 2, (keys // ROW & ROW - 1) - ROW // 2


def renumbered(keys: Numbers, worlds: Any) -> Numbers:
    """Return the keys of the same places in other worlds."""
    return (worlds - MAX_WORLDS // 2) * WORLD + (keys & WORLD - 1)


def find(keys: Numbers, wanted: Numbers) -> Numbers:
    """Return the index in sorted `keys` of each that is wanted, or one past the last index where it is missing."""
    found = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, AFTER_ALL)[found] == wanted, found, len(keys))


def within_reach(keys: Numbers, columns: Words, rows: Words, generations: int) -> Numbers:
    """Return the keys of the tiles that open worlds can reach in so many generations, at most a tile's height.

    `columns` and `rows` have a bit for each of a tile's that holds anything.
    """
    held = rows != 0
    keys, columns, rows = keys[held], columns[held], rows[held]
    for places, side in zip(places_of(keys), TILE, strict=True):
        if np.abs(places).max(initial=0) >= MAX_TRAVEL // side - 2:
            raise OutOfRoom(f"a pattern has gone {MAX_TRAVEL:,} cells, the limit in a batch.", "Run it on its own.")
    near = (1 << generations) - 1
    west, east = columns & near != 0, columns >> TILE.width - generations != 0
    north, south = rows & near != 0, rows >> TILE.height - generations != 0
    reached = [keys, keys[west] - 1, keys[east] + 1]
    for is_near, step in ((north, -ROW), (south, ROW)):
        reached += [keys[is_near] + step, keys[is_near & west] + (step - 1), keys[is_near & east] + (step + 1)]
    merged = np.sort(np.concatenate(reached), kind="stable")  # quick on runs that are sorted already
    return merged[merged != np.append(merged[1:], AFTER_ALL)]


class Axis(NamedTuple):
    """How tiles cover one axis. On a fixed grid they are spread evenly, and overlap unless they fit exactly."""

    side: int  # of a tile
    length: int  # of the grid, or 0 in an open world

    @property
    def tiles(self) -> int:
        return -(-self.length // self.side)

    def starts(self, places: Any) -> Numbers:
        """Return the first cell of each tile."""
        return places * self.length // self.tiles if self.length else places * self.side

    def owned(self, places: Numbers) -> Numbers:
        """Return how many cells each tile has before the next begins."""
        return self.starts(places + 1) - self.starts(places)

    def covered(self) -> Numbers:
        """Return which of the grid's cells each tile holds, as [tile, cell]. Those beyond the edge wrap round."""
        return (self.starts(np.arange(self.tiles))[:, None] + np.arange(self.side)) % self.length

    def holders(self) -> tuple[Numbers, Numbers]:
        """Return, for each of the grid's cells, the tile that owns it and its place there."""
        starts, cells = self.starts(np.arange(self.tiles)), np.arange(self.length)
        owners = np.searchsorted(starts, cells, "right") - 1
        return owners, cells - starts[owners]

    def halos(self, places: Numbers) -> tuple[Numbers, Numbers]:
        """Return where each tile's halos begin: in the tile before it, and in the tile after it."""
        return (self.owned(places - 1) - HALO) % self.length, (self.side - self.owned(places)) % self.length


def axes_of(grid: Size | None) -> tuple[Axis, Axis]:
    width, height = grid or (0, 0)
    return Axis(TILE.width, width), Axis(TILE.height, height)


def links_of(keys: Numbers, grid: Size | None) -> Words:
    """Return step.frag's links, as [layer, tile, 4]. A blank tile comes last, and is linked only to itself."""
    across, down = axes_of(grid)
    worlds, (x, y) = worlds_of(keys), places_of(keys)
    links = np.zeros((12, len(keys) + 1), np.uint32)
    links[:8, -1] = len(keys)
    links[8:11, :-1] = worlds, across.starts(x), down.starts(y)
    if grid:  # a plane's links wrap too, and the shader leaves out what is beyond its walls
        firsts = np.arange(len(keys)) - y * across.tiles - x

        links[:8, :-1] = [firsts + (y + dy) % down.tiles * across.tiles + (x + dx) % across.tiles for dx, dy in AROUND]
        overlaps = *across.halos(x), across.owned(x), *down.halos(y), down.owned(y)
        links[11, :-1] = sum(each << 5 * number for number, each in enumerate(overlaps))
    else:
        above, beside, below = (_three_from(keys, keys + (step - 1)) for step in (-ROW, 0, ROW))
        links[:8, :-1] = *above, beside[0], beside[2], *below
    return links.reshape(3, 4, -1).swapaxes(1, 2)


def _three_from(keys: Numbers, firsts: Numbers) -> list[Numbers]:
    """`find` for some keys and the two after each, with one search."""
    ended = np.append(keys, AFTER_ALL)
    index = np.searchsorted(keys, firsts)
    found = []
    for step in range(3):
        is_there = ended[index] == firsts + step
        found.append(np.where(is_there, index, len(keys)))
        index += is_there
    return found
