"""An open world keeps only the *pages* that hold something: squares of 128 cells, named by their (x, y)."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import BAND_CELLS, Block, Box, Cells

PAGE_LEVEL = 7
PAGE = 1 << PAGE_LEVEL
MAX_ROW_PAGES = BAND_CELLS // PAGE**2  # pages in one box

Page = tuple[int, int]


class PagedCells(NamedTuple):
    """The cells of many pages, which are expanded only when they are wanted. Equal pages may be of one *kind*."""

    pages: NDArray[np.int64]  # [page, (x, y)]
    kinds: NDArray[np.int64]  # of each page. They count from 0, with none left out
    expand: Callable[[slice], Cells]  # gives the cells of some kinds, [kind, y, x]

    def batches(self) -> Iterator[tuple[NDArray[np.int64], Cells, NDArray[np.int64]]]:
        """Yield the numbers of some pages, the cells of their kinds, and for each page its place among those."""
        order = self.kinds.argsort(kind="stable")
        kinds = self.kinds[order]
        for first in range(0, kinds[-1] + 1, MAX_ROW_PAGES):
            start, end = kinds.searchsorted([first, first + MAX_ROW_PAGES])
            yield order[start:end], self.expand(slice(first, first + MAX_ROW_PAGES)), kinds[start:end] - first


def as_pages(blocks: Iterable[Block]) -> Iterator[PagedCells]:
    """Gather blocks that do not overlap into batches of pages, leaving out the parts that hold nothing."""
    held: dict[Page, Cells] = {}

    def batch() -> PagedCells:
        return PagedCells(np.array(list(held)), np.arange(len(held)), np.stack(list(held.values())).__getitem__)

    for x, y, cells in blocks:
        box = Box.of(cells, x, y)
        for page in pages_under(box):
            whole = page_box(page)
            part = whole.overlap(box)
            if (own := cells[part.moved(-x, -y).slices]).any():
                held.setdefault(page, np.zeros(whole.shape, np.uint8))[part.moved(-whole.x, -whole.y).slices] = own
        if len(held) >= MAX_ROW_PAGES:
            yield batch()
            held = {}
    if held:
        yield batch()


def rects_around(squares: Cells) -> NDArray[np.int64]:
    """For each square of [square, y, x], the left, top, right and bottom of its cells. All are 0 if it has none."""
    held = squares.max(axis=1) > 0, squares.max(axis=2) > 0
    starts = [each.argmax(axis=1) for each in held]
    ends = [each.any(axis=1) * (each.shape[1] - each[:, ::-1].argmax(axis=1)) for each in held]
    return np.stack([*starts, *ends], axis=1)


def page_box(page: Page) -> Box:
    return Box(page[0] * PAGE, page[1] * PAGE, PAGE, PAGE)


def pages_under(box: Box) -> Iterator[Page]:
    if not box.empty:
        pages = box.coarse(PAGE_LEVEL)
        for y in range(pages.y, pages.bottom):
            for x in range(pages.x, pages.right):
                yield x, y


def held_under(box: Box, held: Collection[Page]) -> list[Page]:
    """Return those of the `held` pages that a box touches."""
    pages = box.coarse(PAGE_LEVEL)
    if box.empty or pages.size.area <= len(held):
        return [page for page in pages_under(box) if page in held]
    return [(x, y) for x, y in held if pages.x <= x < pages.right and pages.y <= y < pages.bottom]


def boxes_of(pages: Iterable[Page]) -> list[Box]:
    """Return boxes that cover some pages, in reading order. Pages that lie side by side share a box."""
    rows: list[list[int]] = []  # y, the first x, and how many
    for y, x in sorted((y, x) for x, y in pages):
        if rows and rows[-1][0] == y and rows[-1][1] + rows[-1][2] == x and rows[-1][2] < MAX_ROW_PAGES:
            rows[-1][2] += 1
        else:
            rows.append([y, x, 1])
    return [Box(x * PAGE, y * PAGE, count * PAGE, PAGE) for y, x, count in rows]


def aligned_boxes(boxes: Iterable[Box], frame: Box) -> list[Box]:
    """What some boxes cover of a frame, in pages that count from the frame's own top left."""
    pages = {page for box in boxes for page in pages_under(box.overlap(frame).moved(-frame.x, -frame.y))}
    return [box.moved(frame.x, frame.y).overlap(frame) for box in boxes_of(pages)]
