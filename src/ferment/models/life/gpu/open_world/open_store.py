"""An open world's pages as a store for sparse stepping. It also keeps the box around each page's cells up to date."""

from collections.abc import Generator
from typing import ClassVar

import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.edges import Edges
from ferment.geometry.pages import Page
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.open_world.page_store import BLANK, PageStore
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import merged, pack_regions
from ferment.models.life.gpu.sparse.changes import BoundsQuery, all_found
from ferment.models.life.gpu.sparse.rects import Numbers, Rects
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest, StagingAtlas
from ferment.models.life.gpu.sparse.tubes import Tube
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future, resolved
from ferment.util.work import finish


class OpenStore:
    is_bounded: ClassVar[bool] = False

    def __init__(self, shaders: Shaders, pages: PageStore, edges: Edges, rule: AnyRule) -> None:
        self.rule = rule
        self.edited: set[Page] = set()  # since they were last measured
        self._pages = pages
        self._tube = Tube.of(edges)
        self._query = BoundsQuery(shaders)
        self._report: tuple[Numbers, Future[list[Rects]]] | None = None  # the last round's, with its slots

    @property
    def report_is_pending(self) -> bool:
        """Whether the GPU has still to tell what the last round left in the pages."""
        return self._report is not None and not self._report[1].ready()

    def take_report(self) -> None:
        """Wait for the last round. Call it before slots can move."""
        if self._report:
            slots, answers = self._report
            self._pages.measured(slots, answers.get()[-1])
            self._report = None

    def measure(self, slots: Numbers, bit_planes: list[Target]) -> Rects:
        """For each slot, the box around what some bit planes hold there. It waits for the GPU."""
        pages = self._pages.whole_pages(slots)
        with pages.uploaded() as pieces:
            self._query.begin(pieces, 1)
            finish(self._query.ask_contents(pieces, bit_planes, self.rule, inverted=False))
            return self._query.answers(pieces, pages.rects).get()[0]

    def release(self) -> None:
        self._query.release()

    # As a Store

    @property
    def bit_planes(self) -> list[Target]:
        return self._pages.bit_planes

    def catch_up(self) -> None:
        """Afterwards the pages' `held` is up to date."""
        self.take_report()
        if self.edited:
            slots = self._pages.find(np.array(list(self.edited)))
            self._pages.measured(slots, self.measure(slots, self.bit_planes))
            self.edited.clear()

    def find_contents(self, request: RoundRequest) -> Generator[Pass, None, Rects]:
        yield from ()  # they are known
        return self._pages.held[self._pages.used]

    def plan(self, request: RoundRequest, dirty: Rects) -> Round:
        spread = request.spread
        regions = merged(rects.whole_tiles(rects.grown(dirty, spread)), spread)
        around = rects.grown(regions, spread)
        if (tube := self._tube) and not tube.holds(around):
            packing, around = tube.pack_regions(dirty, spread)
            sources, slots, owners = self._sources(around)
        else:
            tube = None
            sources, slots, owners = self._sources(around)
            nears_edge = ~rects.holds(regions[owners], rects.grown(sources, spread))
            isolated = np.bincount(owners[nears_edge], minlength=len(regions)) == 0
            packing = pack_regions(regions, spread, isolated)
        located = self._pages.locate(rects.whole_tiles(sources), slots)
        return Round(request, packing, located, owners, relative=True, tube=tube)

    def write_back(self, staging: StagingAtlas, planned: Round | None) -> Future[Rects]:
        if not planned:
            return resolved(rects.NO_RECTS)
        pieces, owners = rects.cut_at_pages(planned.packing.regions)
        pages = rects.pages_of(pieces)
        slots = self._pages.claim(pages)
        try:
            answers = staging.write_back(planned, self.bit_planes, self._pages.locate(pieces, slots), owners)
        except BaseException:
            self.edited.update(map(tuple, pages.tolist()))  # so that the new ones are freed
            raise
        self._report = slots, answers
        return answers.then(lambda found: all_found(found[:-1]))

    def _sources(self, around: Rects) -> tuple[Rects, Numbers, Numbers]:
        """What the pages hold in some rects, in which slots, and in which of those rects."""
        parts, owners = rects.cut_at_pages(around)
        slots = self._pages.find(rects.pages_of(parts))
        sources = rects.overlap(parts, self._pages.held[slots])
        matters = rects.has_cells(sources) & (slots != BLANK)
        return sources[matters], slots[matters], owners[matters]
