"""Merges active regions wherever one is less work than several with a halo each."""

import numpy as np

from ferment.geometry.pages import PAGE_LEVEL
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import OUTWARD, Rects

LEVELS = 4  # of squares, each twice as wide as the last
FIRST_SQUARE = 6  # halos wide, at least
PROGRESS = 0.75  # larger squares are tried only while the last left at most this share of the regions
LARGE = 400**2  # cells of a region, with its halo, that may be part of a pattern that is active all over
LARGE_SHARE = 0.25  # of all cells, that such regions must have
PACKING_LOSS = 1.15  # what several regions take of the atlas, for each cell of theirs


def merged(regions: Rects, halo: int) -> Rects:
    first = max(PAGE_LEVEL, (FIRST_SQUARE * halo).bit_length())
    for level in range(first, first + LEVELS):
        count = len(regions)
        if count < 2:
            return regions
        regions = _merged_in_squares(regions, halo, level)
        if len(regions) > PROGRESS * count:
            break
    return _merged_around_largest(regions, halo)


def _merged_in_squares(regions: Rects, halo: int, level: int) -> Rects:
    """Those that start in one square of 2^level cells may become one."""
    order, starts = rects.grouped(regions[:, :2] >> level)
    if len(starts) == len(regions):
        return regions
    regions = regions.take(order, axis=0)
    wholes = rects.around_groups(regions, starts)
    repays = rects.areas(wholes, halo) <= np.add.reduceat(rects.areas(regions, halo), starts)
    if np.count_nonzero(repays) == len(starts):
        return wholes
    stays = ~repays.take(starts.searchsorted(np.arange(1, len(regions) + 1)) - 1)
    return np.concatenate([wholes.compress(repays, axis=0), regions.compress(stays, axis=0)])


def _merged_around_largest(regions: Rects, halo: int) -> Rects:
    """A young soup is best one region, wherever the squares cut it, and without the gliders that have left it."""
    areas = rects.areas(regions, halo)
    if len(regions) < 2 or areas @ (areas >= LARGE) < LARGE_SHARE * areas.sum():  # small ones may prove isolated
        return regions
    edges = regions * OUTWARD
    around_large = edges[areas * len(areas) >= areas.sum()].max(axis=0)
    whole = edges[(edges[:, [2, 3, 0, 1]] + around_large > 0).all(axis=1)].max(axis=0)  # with all that overlap it
    inside = (edges <= whole).all(axis=1)
    width, height = (whole[:2] + whole[2:] + 2 * halo).tolist()  # as Python's integers, whose product cannot overflow
    if width * height > PACKING_LOSS * areas[inside].sum():
        return regions
    return np.concatenate([[whole * OUTWARD], regions[~inside]])
