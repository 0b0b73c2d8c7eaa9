"""An open world's pages as a store for sparse stepping. It also keeps the box around each page's cells up to date."""

from collections.abc import Generator
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Pass
from ferment.geometry.edges import Edges
from ferment.geometry.pages import Page
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.open_world.page_store import PageStore
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import Packing, pack_regions
from ferment.models.life.gpu.sparse.changes import BoundsQuery, Located, all_found
from ferment.models.life.gpu.sparse.costs import Extent
from ferment.models.life.gpu.sparse.merging import merged
from ferment.models.life.gpu.sparse.rects import Numbers, Rects
from ferment.models.life.gpu.sparse.speed_limit import has_half_speed_limit, reached_at_half_speed
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest, StagingAtlas
from ferment.models.life.gpu.sparse.tubes import Tube
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future, resolved
from ferment.util.work import finish

MAX_EMPTY = 4096  # pages that keep their slots, as rounds are likely to write to them again


class Sources(NamedTuple):
    """Parts of pages that lie in some regions or their halos."""

    rects: Rects
    slots: Numbers
    owners: Numbers  # the regions, in order

    def only(self, numbers: Numbers) -> "Sources":
        return Sources(self.rects.take(numbers, axis=0), self.slots.take(numbers), self.owners.take(numbers))


class Targets(NamedTuple):
    """Where a plan writes its regions."""

    packing: Packing
    version: int  # of the pages' slots
    slots: Numbers
    places: Located
    owners: Numbers


class OpenStore:
    is_bounded: ClassVar[bool] = False
    max_spread: ClassVar[int] = 480

    def __init__(self, shaders: Shaders, pages: PageStore, edges: Edges, rule: AnyRule) -> None:
        self.rule = rule
        self.edited: set[Page] = set()  # since they were last measured
        self._shaders = shaders
        self._pages = pages
        self._tube = Tube.of(edges)
        self._query = BoundsQuery(shaders)
        self._report: tuple[Numbers, Future[Rects]] | None = None  # the last round's, with its slots
        self._planned_at = 0  # the version of the pages' slots that the last plan found
        self._targets: Targets | None = None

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
        if not self._report and not self.edited:
            return
        kept = min(MAX_EMPTY, 2 * len(self._report[0]) + 16) if self._report else 0
        self.take_report()
        if self.edited:
            slots = self._pages.find(np.array(list(self.edited)))
            self._pages.measured(slots, self.measure(slots, self.bit_planes))
            self.edited.clear()
        if self._pages.empty_count > kept:
            self._pages.free_empty()

    def find_contents(self, request: RoundRequest) -> Generator[Pass, None, Rects]:
        yield from ()  # they are known
        return self._pages.held[self._pages.used]

    def reached(self, dirty: Rects, spread: int) -> Rects:
        return rects.grown(dirty, spread)

    def extent_of(self, dirty: Rects, spread: int) -> Extent:
        regions = merged(rects.whole_tiles(rects.grown(dirty, spread)), spread)
        regions, isolated = self._isolate(regions, self._held_in(rects.grown(regions, spread)), spread)
        cells = np.where(isolated, rects.areas(regions), rects.areas(regions, spread)).sum()
        return Extent(cells / TILE.area, len(regions))

    def plan(self, request: RoundRequest, dirty: Rects, margin: int) -> Round:
        spread = request.spread
        regions = merged(rects.whole_tiles(rects.grown(dirty, spread + margin)), spread)
        around = rects.grown(regions, spread)
        find_sources = self._pages_in if margin else self._held_in  # what pages hold may differ by the next round
        if (tube := self._tube) and not tube.holds(around):
            packing, around = tube.pack_regions(rects.grown(dirty, margin), spread)
            sources = find_sources(around)
        else:
            tube = None
            sources = find_sources(around)
            isolated = np.zeros(len(regions), np.bool_)
            if not margin:
                regions, isolated = self._isolate(regions, sources, spread)
            packing = pack_regions(regions, spread, isolated)
        located = self._pages.locate(rects.whole_tiles(sources.rects), sources.slots)
        self._planned_at = self._pages.version
        return Round(request, packing, located, sources.owners, relative=True, tube=tube, margin=margin)

    def prepare(self, planned: Round) -> bool:
        return self._planned_at == self._pages.version

    def write_back(self, staging: StagingAtlas, planned: Round | None) -> Future[Rects]:
        if not planned:
            return resolved(rects.NO_RECTS)
        _, _, slots, places, owners = self._claim(planned.packing)
        try:
            answers = staging.write_back(planned, self.bit_planes, places, owners)
        except BaseException:
            self.edited.update(map(tuple, self._pages.pages[slots].tolist()))  # so that the blank ones are found out
            raise
        self._report = slots, answers  # in place of any that is still on its way, which is of the same slots
        return answers.then(lambda found: all_found(found[:-1]))

    def _claim(self, packing: Packing) -> Targets:
        page_store, last = self._pages, self._targets
        if last and last.packing is packing and last.version == page_store.version:
            page_store.use(last.slots)
            return last
        self.take_report()
        pieces, owners = rects.cut_at_pages(packing.regions)
        slots = page_store.claim(rects.pages_of(pieces))
        self._targets = Targets(packing, page_store.version, slots, page_store.locate(pieces, slots), owners)
        return self._targets

    def _pages_in(self, around: Rects) -> Sources:
        """All parts of some rects that have a slot."""
        parts, owners = rects.cut_at_pages(around)
        slots = self._pages.find(rects.pages_of(parts))
        return Sources(parts, slots, owners).only(slots.nonzero()[0])

    def _held_in(self, around: Rects) -> Sources:
        """What the pages hold in some rects."""
        parts, slots, owners = self._pages_in(around)
        held = rects.overlap(parts, self._pages.held.take(slots, axis=0))
        return Sources(held, slots, owners).only(rects.has_cells(held).nonzero()[0])

    def _isolate(self, regions: Rects, sources: Sources, spread: int) -> tuple[Rects, NDArray[np.bool_]]:
        """Find the regions that all in and around them will stay within, and cut them down to what that can reach."""
        if not len(sources.owners):
            return regions, np.ones(len(regions), np.bool_)
        # A region with nothing in it gets another one's source, which lies outside it. So it is left as it is.
        starts = sources.owners.searchsorted(np.arange(len(regions)))
        patterns = rects.around_groups(np.concatenate([sources.rects, sources.rects[-1:]]), starts)
        if self._shaders.are_built_in and has_half_speed_limit(self.rule):
            reached = reached_at_half_speed(patterns, spread)
        else:
            reached = rects.grown(patterns, spread)
        isolated = rects.holds(regions, reached)
        return np.where(isolated[:, None], rects.whole_tiles(reached), regions), isolated
