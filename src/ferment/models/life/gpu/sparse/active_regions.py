"""Packs the active regions of a round side by side into the staging atlas.

A region is a box of whole tiles whose cells may change. In the atlas it has a halo of the cells around it, which its
neighbours there make wrong from the outside in, `range` cells a generation. Regions may overlap, as each comes out
exact. The atlas is filled by shelf packing: a *shelf* is a row of boxes of about one height.
"""

import sys
from bisect import bisect, insort
from itertools import accumulate
from math import isqrt
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.models.life.gpu.sparse.rects import TILE_LEVELS, Points, Rects
from ferment.models.life.gpu.tiles import TILE

LARGE = 12_000  # tiles, from which it repays to try several widths
SIMILAR = 0.8  # a shelf takes boxes down to this share of its height
MAX_SPACES = 32  # that are kept in mind for later boxes


class Packing(NamedTuple):
    regions: Rects
    shifts: Points  # from a region's cells to their place in the atlas
    size: Size  # of what is used of the atlas, in tiles


Shelf = tuple[int, int, int]  # how far it is from where its boxes would be in one long row, and how many it holds


def pack_regions(regions: Rects, halo: int, isolated: NDArray[np.bool_]) -> Packing:
    """Nothing comes near an `isolated` region's edge in the round, from either side. So those share one blank halo."""
    halo_tiles = Size(-(-halo // TILE.width), -(-halo // TILE.height))
    border = Size(2 * halo_tiles.width, 2 * halo_tiles.height)
    crowded = ~isolated
    widths = ((regions[:, 2] - regions[:, 0]) >> TILE_LEVELS[0]) + crowded * border.width
    depths = ((regions[:, 1] - regions[:, 3]) >> TILE_LEVELS[1]) - crowded * border.height
    order = np.lexsort((depths, isolated))
    widths = widths.take(order)
    row = Row([0, *widths.cumsum().tolist()], depths.take(order).tolist())
    count = int(np.count_nonzero(crowded))

    def packed(width: int) -> tuple[list[Shelf], Size]:
        shelves, used = row.on_shelves(0, count, width, 0)
        if count < len(regions):
            more, end = row.on_shelves(count, len(regions), width - border.width, used.height)
            return shelves + more, Size(max(used.width, end.width + border.width), end.height + border.height)
        return shelves, used

    tried = _widths_for(widths.tolist(), row.depths, count, border.width)
    shelves, used = min(map(packed, tried), key=lambda found: found[1].area)
    table = np.array(shelves)
    found = table[:, :2].repeat(table[:, 2], axis=0)
    found[:, 0] += row.starts[:-1]
    places = found.take(order.argsort(), axis=0)
    return Packing(regions, ((places + halo_tiles) << TILE_LEVELS) - regions[:, :2], used)


def _widths_for(widths: list[int], depths: list[int], crowded: int, border: int) -> list[int]:
    """Those that are worth trying for the atlas."""
    widest = max([*widths[:crowded], max(widths[crowded:], default=0) + border])
    tiles = -sum(map(mul, widths, depths))
    side = isqrt(tiles)
    usual = 1 << (side - side // 4).bit_length()  # the same from round to round
    if 2 * widest <= usual and (tiles < LARGE or -2 * depths[0] < side):
        return [usual]
    tried = [widest * max(1, round(side / widest))]
    if tiles >= LARGE:  # the space beside the tallest may be too large to fill
        tried += [max(widest, width) for width in accumulate(widths[:3])]
    return list(dict.fromkeys(tried))


class Row(NamedTuple):
    """Boxes side by side, in runs in which the tallest come first."""

    starts: list[int]  # and the end of the last
    depths: list[int]  # minus their heights

    def on_shelves(self, first: int, last: int, width: int, top: int) -> tuple[list[Shelf], Size]:
        """Pack a run, and tell how far it reaches. The space right of a shelf gets shelves of its own."""
        starts, depths = self
        spaces = [(top, 0, width, sys.maxsize)]  # y, x, width and height, from the top
        shelves = []
        right, bottom = 0, top
        while first < last:
            start, height = starts[first], -depths[first]
            needed = starts[first + 1] - start
            for space in spaces:
                if space[2] >= needed and space[3] >= height:
                    break
            y, x, room, headroom = space
            end = min(bisect(starts, start + room) - 1, bisect(depths, -SIMILAR * height, first, last))
            shelves.append((x - start, y, end - first))
            taken = starts[end] - start
            right, bottom = max(right, x + taken), max(bottom, y + height)
            spaces.remove(space)
            if headroom > height:
                insort(spaces, (y + height, x, room, headroom - height))
            if room > taken:
                insort(spaces, (y, x + taken, room - taken, height))
            del spaces[:-MAX_SPACES]
            first = end
        return shelves, Size(right, bottom)
