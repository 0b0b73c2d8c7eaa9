"""Many boxes of cells at once, as rows of left, top, right and bottom."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import NOWHERE, Box
from ferment.geometry.pages import PAGE, PAGE_LEVEL
from ferment.models.life.gpu.tiles import TILE

Numbers = NDArray[np.int64]
Rects = Numbers  # [n, 4]
Points = Numbers  # [n, 2]

NO_RECTS: Rects = np.zeros((0, 4), np.int64)
TILE_SIZE = np.array(TILE)
PAGE_TILES = PAGE // TILE_SIZE
OUTWARD = np.array([-1, -1, 1, 1])
ROUND_UP = np.array([0, 0, *(TILE_SIZE - 1)])
TILE_BITS = -np.array([*TILE, *TILE])


class Parts(NamedTuple):
    """Rects cut up, each with the number of the one that it came from."""

    rects: Rects
    owners: Numbers


def from_boxes(boxes: Iterable[Box]) -> Rects:
    return np.array([(box.x, box.y, box.right, box.bottom) for box in boxes], np.int64).reshape(-1, 4)


def box_around(rects: Rects) -> Box:
    if not len(rects):
        return NOWHERE
    return Box.between(*rects[:, :2].min(axis=0).tolist(), *rects[:, 2:].max(axis=0).tolist())


def sizes(rects: Rects) -> Points:
    return rects[:, 2:] - rects[:, :2]


def areas(rects: Rects, halo: int = 0) -> Numbers:
    return (rects[:, 2] - rects[:, 0] + 2 * halo) * (rects[:, 3] - rects[:, 1] + 2 * halo)


def has_cells(rects: Rects) -> NDArray[np.bool_]:
    return (rects[:, 2] > rects[:, 0]) & (rects[:, 3] > rects[:, 1])


def grown(rects: Rects, by: int) -> Rects:
    return rects + by * OUTWARD


def moved(rects: Rects, by: Points) -> Rects:
    return rects + np.concatenate([by, by], axis=-1)


def whole_tiles(rects: Rects) -> Rects:
    return (rects + ROUND_UP) & TILE_BITS


def overlap(rects: Rects, others: Rects) -> Rects:
    """Row by row, or all with a single one. Where there is none, `has_cells` is false."""
    shared = np.minimum(rects, others)
    shared[:, :2] = np.maximum(rects[:, :2], others[:, :2])
    return shared


def holds(rects: Rects, others: Rects) -> NDArray[np.bool_]:
    """Row by row."""
    return ((rects - others) * OUTWARD).min(axis=1) >= 0


def pages_of(rects: Rects) -> Points:
    """Those that their top left cells are in."""
    return rects[:, :2] >> PAGE_LEVEL


def page_rects(pages: Points) -> Rects:
    return np.concatenate([pages, pages + 1], axis=1) << PAGE_LEVEL


def cut_at_pages(rects: Rects) -> Parts:
    first = pages_of(rects)
    across, down = (((rects[:, 2:] - 1) >> PAGE_LEVEL) - first + 1).T
    counts = across * down
    owners = np.arange(len(rects)).repeat(counts)
    rows, columns = np.divmod(np.arange(len(owners)) - (counts.cumsum() - counts)[owners], across[owners])
    pages = first[owners]
    pages[:, 0] += columns
    pages[:, 1] += rows
    return Parts(overlap(rects[owners], page_rects(pages)), owners)


def grouped(keys: Points) -> tuple[Numbers, Numbers]:
    """An order that brings equal keys together, and where in it each group starts."""
    order = np.lexsort(keys.T)
    x, y = keys[order].T
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    return order, is_first.nonzero()[0]
