"""An open world keeps only the *pages* that hold something: squares of 128 cells, named by their (x, y)."""

from collections.abc import Collection, Iterable, Iterator

from ferment.geometry.grid import BAND_CELLS, Box

PAGE_LEVEL = 7
PAGE = 1 << PAGE_LEVEL
MAX_ROW_PAGES = BAND_CELLS // PAGE**2  # pages in one box

Page = tuple[int, int]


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
