"""The reference for open worlds: the same plain step, on the cells around each page that holds any."""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from ferment.core.engine.base import Pass, Setup
from ferment.core.engine.open_world import LESS, OpenEngine
from ferment.core.model.base import Model
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.edges import Edges
from ferment.geometry.grid import NOWHERE, Box, Cells, Mask
from ferment.geometry.pages import PAGE, Page, aligned_boxes, held_under, page_box, pages_under
from ferment.geometry.topology import Topology
from ferment.models.life import statistics
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.reference.bounded import count_blocks, step
from ferment.models.life.soup import soup_cells
from ferment.util.errors import counted
from ferment.util.future import Future, resolved
from ferment.util.memory import require_memory

if TYPE_CHECKING:
    from ferment.models.life.model import Life

GROUP = 4  # pages a side that are stepped together. The origin, where most patterns start, is in the middle of one

Pages = dict[Page, Cells]


def read_pages(pages: Pages, box: Box) -> Cells:
    cells = np.zeros(box.shape, np.uint8)
    for page in held_under(box, pages):
        ours, theirs = _shared(box, page)
        cells[ours] = pages[page][theirs]
    return cells


def write_pages(pages: Pages, box: Box, cells: Cells, mask: Mask | None = None) -> None:
    for page in pages_under(box):
        ours, theirs = _shared(box, page)
        held = pages.pop(page) if page in pages else np.zeros((PAGE, PAGE), np.uint8)
        np.copyto(held[theirs], cells[ours], where=True if mask is None else mask[ours])
        if held.any():
            pages[page] = held


def _shared(box: Box, page: Page) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """What a box and a page have in common, as slices of each."""
    whole = page_box(page)
    shared = box.overlap(whole)
    return shared.moved(-box.x, -box.y).slices, shared.moved(-whole.x, -whole.y).slices


def _box_around(pages: Pages, some: Iterable[Page]) -> Box:
    boxes = (Box.around(pages[x, y]).moved(x * PAGE, y * PAGE) for x, y in some)
    return reduce(Box.union, (box for box in boxes if not box.empty), NOWHERE)


class OpenLifeReference(OpenEngine[LifeParameters]):
    model: "Life"

    def __init__(self, model: Model[LifeParameters], setup: Setup) -> None:
        super().__init__(model, setup)
        self._pages: Pages = {}

    @property
    def pages(self) -> Collection[Page]:
        return self._pages.keys()

    def read(self, box: Box, names: Sequence[str]) -> Fields:
        return self.model.from_pattern(self.as_pattern(read_pages(self._pages, box)))

    def peek(self, box: Box, unfinished: bool) -> Future[Fields]:
        return resolved(self.read(box, ["state"]))

    def randomize(self) -> None:
        self._require_room(self.size.area // PAGE**2)
        for band in Box(0, 0, *self.size).bands():
            soup = soup_cells(self.setup, band)
            write_pages(self._pages, band.moved(self.grid.x, self.grid.y), self.as_pattern(soup))

    def occupied(self) -> Box:
        return _box_around(self._pages, self._pages)

    def extent(self) -> Box:
        return _box_around(self._unmarked(), self._pages)

    def _unmarked(self) -> Pages:
        return {page: self.model.from_pattern(cells)["state"] for page, cells in self._pages.items()}

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        yield from ()
        tiled = statistics.tiled_part(bounds)
        blocks = np.zeros(16, np.int64)
        pages = self._unmarked()
        for box in aligned_boxes(self.boxes, tiled):
            blocks += count_blocks(read_pages(pages, box))
        counts = [sum(int(np.count_nonzero(cells)) for cells in pages.values()), *blocks[1:].tolist()]
        return resolved(statistics.from_counts(counts, bounds, self.parameters.rule))

    @property
    def state_bytes(self) -> int:
        return len(self._pages) * PAGE**2

    def check_room(self, pages: int) -> None:
        require_memory(pages * PAGE**2, f"a pattern with {counted(pages, 'more page')}", LESS)

    def _write_pattern(self, box: Box, pattern: Cells, mask: Mask | None) -> None:
        write_pages(self._pages, box, pattern, mask)

    def _change_rule(self, parameters: LifeParameters) -> None:
        if self.model.pattern_field:  # History's marks stay, whatever the rule
            return
        for cells in self._pages.values():
            cells[cells >= parameters.parsed_rule.states] = 0  # dying cells that the new rule has no state for
        self._pages = {page: cells for page, cells in self._pages.items() if cells.any()}

    def _step(self, limit: int) -> Generator[Pass, None, None]:
        rule = self.model.stepped_rule(self.parameters)
        self._require_room(2 * len(self._pages))
        groups = defaultdict(list)
        for x, y in self._pages:
            group = Box((x + GROUP // 2) // GROUP, (y + GROUP // 2) // GROUP, 1, 1)
            groups[self.edges.widened(group)].append((x, y))
        # Around a tube, a piece of it is a torus whose ends are thrown away.
        beyond = Topology.TORUS if self.topology.has_seams else Topology.PLANE
        stepped: Pages = {}
        for pages in groups.values():
            reached = self.edges.widened(_box_around(self._pages, pages).grown(rule.range))
            around = self.edges.widened(reached.grown(rule.range))
            cells = self.as_pattern(read_pages(self._pages, around))
            cells = step(cells, rule, Edges.of(beyond, around.size), self.background)
            inner = cells[reached.moved(-around.x, -around.y).slices]
            write_pages(stepped, reached, inner ^ np.uint8(rule.background(self.generation + 1)))
        with self._committing():
            self._pages = stepped
        yield Pass("step", True)
