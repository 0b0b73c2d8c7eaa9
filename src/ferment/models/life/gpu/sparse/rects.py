"""Many boxes of cells at once, as rows of left, top, right and bottom.

A round makes hundreds of calls on a few dozen rows, so the cost of a call counts. `take` and `compress` cost a third of
what an index does, and a reduction along a row as much as three operations on columns.
"""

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
TILE_LEVELS = np.log2(TILE).astype(np.int64)
PAGE_TILES = PAGE // TILE_SIZE
OUTWARD = np.array([-1, -1, 1, 1])
ROUND_UP = np.array([0, 0, *(TILE_SIZE - 1)])
TILE_BITS = -np.array([*TILE, *TILE])
CORNER_TWICE = np.array([0, 1, 0, 1])
WHOLE_PAGE = np.array([0, 0, PAGE, PAGE])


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
    width, height = rects[:, 2] - rects[:, 0], rects[:, 3] - rects[:, 1]
    return (width + 2 * halo) * (height + 2 * halo) if halo else width * height


def has_cells(rects: Rects) -> NDArray[np.bool_]:
    return (rects[:, 2] > rects[:, 0]) & (rects[:, 3] > rects[:, 1])


def with_cells(rects: Rects) -> Rects:
    return rects.compress(has_cells(rects), axis=0)


def grown(rects: Rects, by: int) -> Rects:
    return rects + by * OUTWARD


def moved(rects: Rects, by: Points) -> Rects:
    return rects + np.concatenate([by, by], axis=-1)


def whole_tiles(rects: Rects) -> Rects:
    return (rects + ROUND_UP) & TILE_BITS


def overlap(rects: Rects, others: Rects) -> Rects:
    """Row by row, or all with a single one. Where there is none, `has_cells` is false."""
    shared = np.minimum(rects, others)
    np.maximum(rects[:, 0], others[:, 0], out=shared[:, 0])
    np.maximum(rects[:, 1], others[:, 1], out=shared[:, 1])
    return shared


def holds(rects: Rects, others: Rects) -> NDArray[np.bool_]:
    """Row by row, or as they broadcast."""
    beyond = np.greater((others - rects) * OUTWARD, 0, order="C")
    return beyond.view(np.uint32)[..., 0] == 0  # four answers in one word


def around_groups(rects: Rects, starts: Numbers) -> Rects:
    """The box around each run of rows."""
    return np.maximum.reduceat(rects * OUTWARD, starts) * OUTWARD


def pages_of(rects: Rects) -> Points:
    """Those that their top left cells are in."""
    return rects[:, :2] >> PAGE_LEVEL


def page_rects(pages: Points) -> Rects:
    return np.concatenate([pages, pages + 1], axis=1) << PAGE_LEVEL


def page_corners(rects: Rects) -> Rects:
    """Those of the pages that their top left cells are in, each twice, to be added to rects."""
    return rects.take(CORNER_TWICE, axis=1) & -PAGE


def cut_at_pages(rects: Rects) -> Parts:
    corners = page_corners(rects)
    across = (rects[:, 2] - corners[:, 0] + (PAGE - 1)) >> PAGE_LEVEL
    counts = across * ((rects[:, 3] - corners[:, 1] + (PAGE - 1)) >> PAGE_LEVEL)
    owners = np.arange(len(rects)).repeat(counts)
    steps = np.empty((len(owners), 2), np.int64)
    numbers = np.arange(len(owners)) - (counts.cumsum() - counts).repeat(counts)
    np.divmod(numbers, across.repeat(counts), out=(steps[:, 1], steps[:, 0]))
    pages = (corners + WHOLE_PAGE).repeat(counts, axis=0) + (steps << PAGE_LEVEL).take(CORNER_TWICE, axis=1)
    return Parts(overlap(rects.repeat(counts, axis=0), pages), owners)


def grouped(keys: Points) -> tuple[Numbers, Numbers]:
    """An order that brings equal keys together, and where in it each group starts."""
    order = np.lexsort(keys.T)
    keys = keys.take(order, axis=0)
    is_first = np.empty(len(keys), np.bool_)
    is_first[:1] = True
    is_first[1:] = (keys[1:] != keys[:-1]).view(np.uint16)[:, 0]
    return order, is_first.nonzero()[0]
