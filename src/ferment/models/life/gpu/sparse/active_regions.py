"""Merges the active regions of a round, and packs them side by side into the staging atlas.

A region is a box of whole tiles whose cells may change. In the atlas it has a halo of the cells around it, which its
neighbours there make wrong from the outside in, `range` cells a generation. Regions may overlap, as each comes out
exact. The atlas is filled by shelf packing: a *shelf* is a row of boxes of about one height.
"""

from bisect import bisect, insort
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Points, Rects

MERGE_LEVELS = (7, 8, 9, 10, 11)  # regions that start in one square of 2^level cells may become one
SIMILAR = 0.8  # a shelf takes boxes down to this share of its height
MAX_SPACES = 32  # that are kept in mind for later boxes


class Packing(NamedTuple):
    regions: Rects
    shifts: Points  # from a region's cells to their place in the atlas
    size: Size  # of what is used of the atlas, in tiles


def merged(regions: Rects, halo: int) -> Rects:
    """Neighbours share one region wherever that is less work than a halo for each."""
    for level in MERGE_LEVELS:
        count = len(regions)
        if count < 2:
            break
        order, starts = rects.grouped(regions[:, :2] >> level)
        if len(starts) < count:
            regions = regions[order]
            wholes = np.maximum.reduceat(regions * rects.OUTWARD, starts) * rects.OUTWARD
            repays = rects.areas(wholes, halo) <= np.add.reduceat(rects.areas(regions, halo), starts)
            group = starts.searchsorted(np.arange(count), "right") - 1
            regions = np.concatenate([wholes[repays], regions[~repays[group]]])
        if len(regions) == count and level > MERGE_LEVELS[0]:
            break
    return regions


def pack_regions(regions: Rects, halo: int, isolated: NDArray[np.bool_]) -> Packing:
    """Nothing comes near an `isolated` region's edge in the round, from either side. So those share one blank halo."""
    halo_tiles = -(-halo // TILE_SIZE)
    sizes = rects.sizes(regions) // TILE_SIZE
    crowded = ~isolated
    sizes[crowded] += 2 * halo_tiles
    width = _width_for(sizes)
    places = np.empty_like(sizes)
    places[crowded], used = _packed(sizes[crowded], width)
    if isolated.any():
        places[isolated], isolated_used = _packed(sizes[isolated], width)
        places[isolated, 1] += used.height
        with_halo = Size(*(isolated_used + 2 * halo_tiles).tolist())
        used = Size(max(used.width, with_halo.width), used.height + with_halo.height)
    return Packing(regions, (places + halo_tiles) * TILE_SIZE - regions[:, :2], used)


def _width_for(sizes: Points) -> int:
    """About square. If one region is a good part of that, so many times its width."""
    widest = int(sizes[:, 0].max())
    return widest * max(1, round(isqrt(int(sizes[:, 0] @ sizes[:, 1])) / widest))


def _packed(sizes: Points, width: int) -> tuple[Points, Size]:
    """The tallest first, on shelves. The space right of a shelf gets shelves of its own."""
    places = np.empty_like(sizes)
    if not len(sizes):
        return places, Size(0, 0)
    order = np.argsort(-sizes[:, 1], kind="stable")
    widths, heights = sizes[order].T
    starts = [0, *widths.cumsum().tolist()]
    depths = (-heights).tolist()
    spaces = [(0, 0, width, -sum(depths))]  # y, x, width and height, from the top
    shelves = []  # how far each is from where the boxes would be in one long row, and how many it holds
    first = 0
    while first < len(depths):
        start = starts[first]
        height = -depths[first]
        space = next(space for space in spaces if space[2] >= starts[first + 1] - start and space[3] >= height)
        y, x, room, headroom = space
        end = min(bisect(starts, start + room) - 1, bisect(depths, -SIMILAR * height))
        shelves.append((x - start, y, end - first))
        taken = starts[end] - start
        spaces.remove(space)
        if headroom > height:
            insort(spaces, (y + height, x, room, headroom - height))
        if room > taken:
            insort(spaces, (y, x + taken, room - taken, height))
        del spaces[:-MAX_SPACES]
        first = end
    table = np.array(shelves)
    found = table[:, :2].repeat(table[:, 2], axis=0)
    found[:, 0] += starts[:-1]
    places[order] = found
    return places, Size(*(places + sizes).max(axis=0).tolist())
