"""Chooses the *windows* that a round steps, and packs them side by side onto the bench.

A window is a box of whole tiles whose cells may change. On the bench it has a rim of the cells around it, which its
neighbours there spoil from the outside in, at the speed of light. Windows may overlap, as each comes out exact.
"""

from bisect import bisect, insort
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Points, Rects

MERGE_LEVELS = (7, 8, 9, 10, 11)  # windows that start in one square of 2^level cells may become one
SIMILAR = 0.8  # a shelf takes boxes down to this share of its height
MAX_SPACES = 32  # that are kept in mind for later boxes


class Layout(NamedTuple):
    windows: Rects
    shifts: Points  # from a window's cells to their place on the bench
    size: Size  # of what is used of the bench, in tiles


def merged(windows: Rects, rim: int) -> Rects:
    """Neighbours share one window wherever that is less work than a rim for each."""
    for level in MERGE_LEVELS:
        count = len(windows)
        if count < 2:
            break
        order, starts = rects.grouped(windows[:, :2] >> level)
        if len(starts) < count:
            windows = windows[order]
            wholes = np.maximum.reduceat(windows * rects.OUTWARD, starts) * rects.OUTWARD
            repays = rects.areas(wholes, rim) <= np.add.reduceat(rects.areas(windows, rim), starts)
            group = starts.searchsorted(np.arange(count), "right") - 1
            windows = np.concatenate([wholes[repays], windows[~repays[group]]])
        if len(windows) == count and level > MERGE_LEVELS[0]:
            break
    return windows


def lay_out(windows: Rects, rim: int, lonely: NDArray[np.bool_]) -> Layout:
    """Nothing comes near a `lonely` window's edge in the round, from either side. So those share one blank rim."""
    rim_tiles = -(-rim // TILE_SIZE)
    sizes = rects.sizes(windows) // TILE_SIZE
    crowded = ~lonely
    sizes[crowded] += 2 * rim_tiles
    width = _width_for(sizes)
    places = np.empty_like(sizes)
    places[crowded], used = _packed(sizes[crowded], width)
    if lonely.any():
        places[lonely], lonely_used = _packed(sizes[lonely], width)
        places[lonely, 1] += used.height
        with_rim = Size(*(lonely_used + 2 * rim_tiles).tolist())
        used = Size(max(used.width, with_rim.width), used.height + with_rim.height)
    return Layout(windows, (places + rim_tiles) * TILE_SIZE - windows[:, :2], used)


def _width_for(sizes: Points) -> int:
    """About square. If one window is a good part of that, so many times its width."""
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
