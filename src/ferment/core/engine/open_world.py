"""What the engines of the open topology share: its limits, and what a change of background means."""

from abc import abstractmethod
from collections.abc import Collection, Generator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Engine, P, Pass
from ferment.core.model.fields import Fields
from ferment.geometry import size_limits
from ferment.geometry.grid import Box, Cells, Mask
from ferment.geometry.pages import PAGE, PAGE_LEVEL, Page, PagedCells, boxes_of, page_box, pages_under
from ferment.util.errors import BadSetting, OutOfRoom

LESS = "Free some memory, or keep less of the pattern."
MAX_INVERTED_CELLS = 1 << 30  # places; see `configure`


class OpenEngine(Engine[P]):
    """Keeps the model's `pattern_name` field in pages, as they differ from the background.

    Its `grid` is only the box that `randomize` fills.
    """

    _room_until = 0  # the generation up to which no limit can be reached

    # What a subclass writes, besides reading, counting and `extent`

    @property
    @abstractmethod
    def pages(self) -> Collection[Page]:
        """The pages that hold something."""

    @abstractmethod
    def occupied(self) -> Box:
        """Return the box around all that the pages hold."""

    @abstractmethod
    def check_room(self, pages: int) -> None: ...

    @abstractmethod
    def _write_pattern(self, box: Box, pattern: Cells, mask: Mask | None) -> None:
        """Write a block, whole or not at all. In a pattern, 0 is the background."""

    @abstractmethod
    def _step(self, limit: int) -> Generator[Pass, None, None]:
        """Yield the passes of at most `limit` generations. `advance` has already checked the limits of size."""

    @abstractmethod
    def _change_rule(self, parameters: P) -> None:
        """Fit the pages to parameters that are about to take effect."""

    def _require_room(self, pages: int) -> None:
        """Allocate so many more pages, or raise OutOfRoom."""
        self.check_room(pages)

    def _free_step_memory(self) -> None:
        """Memory has run out. Free what only stepping needs, so that the world can still be counted and saved."""

    # What it gets

    @property
    def boxes(self) -> list[Box]:
        occupied = self.occupied()
        return [box.overlap(occupied) for box in boxes_of(self.pages)]

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        if self.generation >= self._room_until and not (extent := self.extent()).empty:
            reach = self.model.reach(self.parameters)
            allowed = size_limits.generations_allowed(extent, reach, self.max_size, self.generation)
            self._room_until = self.generation + allowed
        if self.generation < self._room_until:
            limit = min(limit, self._room_until - self.generation)
        try:
            with closing(self._step(limit)) as passes:
                yield from passes
        except (OutOfRoom, MemoryError) as error:
            self._free_step_memory()
            cause = error.cause if isinstance(error, OutOfRoom) else "there is no more memory."
            raise size_limits.SizeLimit(
                f"stopped at generation {self.generation}, world kept: {cause} {LESS}"
            ) from None

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        cells = self.as_pattern(fields[self.model.stored_names[0]])
        box = Box.of(cells, x, y)
        if not self.grid.holds(box):
            self.reserve(Box.around(cells if mask is None else cells * mask).moved(x, y))
        self._write_pattern(box, self.as_pattern(fields[self.model.pattern_name]), mask)
        self._room_until = 0

    def write_pages(self, paged: PagedCells) -> None:
        self._require_room(len(paged.pages))
        for numbers, cells, kinds in paged.batches():
            painted = self.model.painted(cells, self.parameters)[self.model.pattern_name]
            self._write_batch(paged.pages[numbers], painted, kinds)
        self._room_until = 0

    def _write_batch(self, pages: NDArray[np.int64], cells: Cells, kinds: NDArray[np.int64]) -> None:
        """Paint each page with the cells of its kind."""
        for (x, y), kind in zip(pages.tolist(), kinds.tolist(), strict=True):
            self._write_pattern(page_box((x, y)), cells[kind], cells[kind] > 0)

    def fill(self, box: Box, state: float) -> None:
        for part in [box] if state else [held.overlap(box) for held in self.boxes]:
            super().fill(part, state)

    def reserve(self, box: Box, pages: int = 0) -> None:
        if box.empty:
            return
        if not self.max_size:
            size_limits.require_within(box, None)
        elif not (extent := self.extent()).holds(box):
            size_limits.require_within(extent.union(box), self.max_size)
        self._require_room(pages)

    def adopt(self, other: Engine[P], dx: int, dy: int) -> None:
        name = self.model.pattern_name
        for box in other.boxes:
            for band in self.edges.clip(box.moved(dx, dy)).moved(-dx, -dy).bands(multiple=PAGE):
                self._write_pattern(band.moved(dx, dy), self.as_pattern(other.read(band, [name])[name]), None)

    def configure(self, parameters: P) -> None:
        """If empty space changes state, it does so outside the pattern's box only. The cells inside stay."""
        self.model.reach(parameters)
        kept: list[Box] = []
        if self.model.background(parameters, self.generation) != self.background:
            extent = self.edges.widened(self.extent())
            if extent.size.area > max(MAX_INVERTED_CELLS, (self.max_size or 0) ** 2):
                raise BadSetting(
                    f"this rule changes the state of empty space, so all of the pattern's {extent.size} box would have "
                    "to be stored, and the limit is the area of 32768x32768. Open the pattern with that rule instead.",
                    "rule",
                )
            if not extent.empty:
                self._require_room(extent.coarse(PAGE_LEVEL).size.area - len(self.pages))
            kept = [box.overlap(extent) for box in boxes_of(pages_under(extent))]
        self._change_rule(parameters)
        super().configure(parameters)
        first = self.model.stored_names[0]
        for box in kept:
            self._write_pattern(box, self.as_pattern(self.read(box, [first])[first]) ^ np.uint8(1), None)
        self._room_until = 0

    def limit_size(self, max_size: int | None) -> None:
        super().limit_size(max_size)
        self._room_until = 0
