"""Life on the GPU in an open world."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.engine.base import Engine, Pass, Soup
from ferment.core.engine.open_world import OpenEngine
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.grid import Box, Cells, Mask
from ferment.geometry.pages import PAGE, PAGE_LEVEL, Page, held_under, page_box, pages_under
from ferment.gl.engine import Fetch, GpuEngine, bands
from ferment.gl.target import Target, new_framebuffer, release_framebuffer
from ferment.models.life.gpu.bit_grid import plane_uniforms, to_planes
from ferment.models.life.gpu.sparse import rects, transfer
from ferment.models.life.gpu.sparse.active_regions import Layout, lay_out, merged
from ferment.models.life.gpu.sparse.changes import Located, all_found
from ferment.models.life.gpu.sparse.colouring import colour_pages
from ferment.models.life.gpu.sparse.counting import PageCensus
from ferment.models.life.gpu.sparse.dirty_regions import Unrest, smallest
from ferment.models.life.gpu.sparse.page_store import BLANK, PageStore
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Numbers, Points, Rects
from ferment.models.life.gpu.sparse.round_length import Pace
from ferment.models.life.gpu.sparse.shader_check import check_edited_shaders
from ferment.models.life.gpu.sparse.staging import Bench, Round, move
from ferment.models.life.gpu.sparse.tubes import Tube
from ferment.models.life.gpu.steppers.kernel import age_planes, fading_defines, further_planes
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.soup import soup_cells, soup_passes
from ferment.util.future import Future, resolved
from ferment.util.signals import uninterrupted
from ferment.util.work import Work, finish

if TYPE_CHECKING:
    from ferment.models.life.model import Life

SOUP_PAGES = 256  # in one draw


class OpenLifeGpu(OpenEngine[LifeParameters], GpuEngine[LifeParameters]):
    model: "Life"

    def _allocate(self) -> None:
        self._store = self.hold(PageStore(self.shaders, 1 + further_planes(self._rule)))
        self._bench = self.hold(Bench(self.shaders))
        self._census = self.hold(PageCensus(self.shaders, self._store))
        self._unrest = Unrest(self.shaders, self._rule.range)
        self._pace = Pace(self._rule.range)
        self._report: tuple[Numbers, Future[list[Rects]]] | None = None  # the last round's, with its slots
        self._edited: set[Page] = set()  # since they were last measured
        self._checked: tuple[int, AnyRule] | None = None  # the revision of edited shaders that passed, and its rule

    @property
    def _rule(self) -> AnyRule:
        return self.model.stepped_rule(self.parameters)

    # What the pages hold

    @property
    def pages(self) -> Collection[Page]:
        self._measure()
        return self._store.slots.keys()

    @property
    def extent_is_due(self) -> bool:
        return self._report is not None and not self._report[1].ready()

    def occupied(self) -> Box:
        self._measure()
        return rects.box_around(self._store.held[self._store.used])

    def extent(self) -> Box:
        if not self._rule.marked or not self.pages:
            return self.occupied()
        return rects.box_around(all_found([self._contents(self._store.used, self._store.planes[:1])]))

    def _take_report(self) -> None:
        """Waits for the last round. Call it before slots can move."""
        if self._report:
            slots, answers = self._report
            self._store.measured(slots, answers.get()[-1])
            self._report = None

    def _measure(self) -> None:
        """Bring the store's `held` up to date."""
        self._take_report()
        if self._edited:
            store = self._store
            slots = store.find(np.array(list(self._edited)))
            store.measured(slots, self._contents(slots, store.planes))
            self._edited.clear()

    def _contents(self, slots: Numbers, planes: list[Target]) -> Rects:
        """For each slot, the box around what some planes hold there. It waits for the GPU."""
        pages = self._store.whole_pages(slots)
        survey = self._bench.survey
        with pages.table() as table:
            survey.begin(table, 1)
            finish(survey.ask_contents(table, planes, self._rule, inverted=False))
            return survey.answers(table, pages.rects).get()[0]

    # Stepping

    def _step(self, limit: int) -> Generator[Pass, None, None]:
        self._measure()
        specialise = self.stepper.specialised
        length = min(limit, self._pace.length)
        if not self.shaders.are_built_in and self._checked != (trial := (self.shaders.revision, self._rule)):
            yield from check_edited_shaders(self.shaders, self._rule, self.generation, length, specialise)
            self._checked = trial
        restless = self._restless(length)
        if length == self._pace.length:
            self._pace.review(restless)
        job = None
        if len(restless):
            layout, sources, owners, tube = self._plan(restless, length * self._rule.range)
            job = Round(self._rule, self.generation, length, limit, specialise, layout, relative=True, tube=tube)
            yield from self._bench.step(job, self._store.planes, sources, owners)
        with uninterrupted():
            changes = self._write_back(job) if job else resolved(restless)
            self.generation += length
            if self._rule.keeps_background(length):  # else all of space has changed
                self._unrest.learn(length, self.generation, changes)
        yield Pass("step", True)

    def _make_way(self) -> None:
        self._bench.release()

    def _plan(self, restless: Rects, spread: int) -> tuple[Layout, Located, Numbers, Tube | None]:
        """The windows, what the pages hold in and around them, and the window that each such source is for.

        Last comes the tube, if they go all the way across it.
        """
        windows = merged(rects.whole_tiles(rects.grown(restless, spread)), spread)
        around = rects.grown(windows, spread)
        if (tube := Tube.of(self.edges)) and not tube.holds(around):
            layout, around = tube.lay_out(restless, spread)
            sources, slots, owners = self._sources(around)
        else:
            tube = None
            sources, slots, owners = self._sources(around)
            nears_edge = ~rects.holds(windows[owners], rects.grown(sources, spread))
            layout = lay_out(windows, spread, lonely=np.bincount(owners[nears_edge], minlength=len(windows)) == 0)
        return layout, self._store.locate(rects.whole_tiles(sources), slots), owners, tube

    def _sources(self, around: Rects) -> tuple[Rects, Numbers, Numbers]:
        """What the pages hold in some rects, in which slots, and in which of those rects."""
        parts, owners = rects.cut_at_pages(around)
        slots = self._store.find(rects.pages_of(parts))
        sources = rects.overlap(parts, self._store.held[slots])
        matters = rects.has_cells(sources) & (slots != BLANK)
        return sources[matters], slots[matters], owners[matters]

    def _restless(self, length: int) -> Rects:
        known = self._unrest.restless(length, self.generation)
        if known is not None and self._unrest.is_fresh(length, self.generation):
            return known
        everything = self._store.held[self._store.used]
        return everything if known is None else smallest([known, everything], length * self._rule.range)

    def _write_back(self, job: Round) -> Future[Rects]:
        store = self._store
        pieces, owners = rects.cut_at_pages(job.layout.windows)
        pages = rects.pages_of(pieces)
        slots = store.claim(pages)
        try:
            answers = self._bench.write_back(job, store.planes, store.locate(pieces, slots), owners)
        except BaseException:
            self._edited.update(map(tuple, pages.tolist()))  # so that the new ones are freed
            raise
        self._report = slots, answers
        return answers.then(lambda found: all_found(found[:-1]))

    # Reading and writing

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        background = np.uint8(self.background)
        pattern = transfer.read(self._store, self._rule, box, fetch)
        return pattern.then(lambda cells: self.model.from_pattern(cells ^ background if background else cells))

    def _require_room(self, pages: int) -> None:
        if pages > 0:
            self._take_report()
            self._store.make_room(pages)

    def _write_pattern(self, box: Box, pattern: Cells, mask: Mask | None) -> None:
        self._take_report()
        with uninterrupted():
            if written := transfer.write(self._store, self._rule, box, pattern, mask):
                self._edited.update(written)
                self._unrest.edited(box)

    def randomize(self) -> None:
        store = self._store
        store.make_room(self.grid.coarse(PAGE_LEVEL).size.area)
        pages = rects.pages_of(rects.cut_at_pages(rects.from_boxes([self.grid])).rects)
        self._draw_soup(pages, Soup(self.setup, self.grid.x, self.grid.y), inverted=bool(self.background))
        self._edited.update(store.slots)

    def fill(self, box: Box, state: float) -> None:
        pages = pages_under(box) if state else held_under(box, self.pages)
        whole = self._write_rim(box, pages, lambda part: np.full(part.shape, state, np.uint8))
        self._fill_pages(whole, int(state))

    def scatter(self, box: Box, soup: Soup) -> None:
        whole = self._write_rim(
            box, pages_under(box), lambda part: soup_cells(soup.setup, part.moved(-soup.x, -soup.y))
        )
        self._fill_pages(whole, 0)
        if whole:
            self._draw_soup(np.array(whole), soup, inverted=False)

    def _write_rim(self, box: Box, pages: Iterable[Page], cells_of: Callable[[Box], Cells]) -> list[Page]:
        """Write those of some pages that a box covers in part. Returns the rest, which a shader can draw unread."""
        self._room_until = 0
        whole = []
        for page in pages:
            part = page_box(page).overlap(box)
            if part.size.area == PAGE**2:
                whole.append(page)
            else:
                self._write_pattern(part, cells_of(part), None)
        return whole

    def _fill_pages(self, pages: list[Page], state: int) -> None:
        if not pages:
            return
        self._take_report()
        store = self._store
        located = store.whole_pages(store.claim(np.array(pages)))
        bits = to_planes(np.full((1, 1), state, np.uint8), self._rule)
        with located.table(np.zeros_like(located.texels)) as table:
            for plane, bit in zip(store.planes, bits, strict=True):
                uniforms = {"inverted": bool(bit.item())}
                for batch in table.batches(SOUP_PAGES):
                    self.shaders.draw_pieces("life/sparse/fill.frag", plane.framebuffer, table, batch, uniforms)
        self._edited.update(pages)
        self._unrest = Unrest(self.shaders, self._rule.range)

    def _draw_soup(self, pages: Points, soup: Soup, *, inverted: bool) -> None:
        store = self._store
        located = store.whole_pages(store.claim(pages))
        with located.table(pages * PAGE - (soup.x, soup.y) - located.texels * TILE_SIZE) as table:
            for plane, (own, defines) in zip(store.planes, soup_passes(soup.setup), strict=False):
                uniforms = own | {"grid_size": soup.setup.size, "inverted": inverted}
                for batch in table.batches(SOUP_PAGES):
                    self.shaders.draw_pieces(
                        "life/sparse/random.frag", plane.framebuffer, table, batch, uniforms, defines
                    )

    def _change_rule(self, parameters: LifeParameters) -> None:
        rule = self.model.stepped_rule(parameters)
        if rule == self._rule:
            return
        self._take_report()
        store = self._store
        if rule.states >= self._rule.states:
            store.replace_ages(store.planes[1:] + store.new_planes(age_planes(rule) - age_planes(self._rule)))
        else:
            store.replace_ages(self._ages_cut_to(rule))
            self._edited.update(store.slots)
        self._unrest = Unrest(self.shaders, rule.range)
        self._pace = Pace(rule.range)

    def _ages_cut_to(self, rule: AnyRule) -> list[Target]:
        """New planes, without the dying cells that a rule has no state for."""
        ages = self._store.new_planes(age_planes(rule))
        if ages:
            uniforms = plane_uniforms([plane.texture for plane in self._store.planes], rule)
            uniforms |= {"next_cells": uniforms["cells"], "ageing": False}
            framebuffer = new_framebuffer([plane.texture for plane in ages])
            for band in bands(ages[0].box):
                self.shaders.draw("life/steppers/fade.frag", framebuffer, band, uniforms, fading_defines(self._rule))
            release_framebuffer(framebuffer)
        return ages

    # Counting and drawing

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        self._measure()
        return self._census.run(bounds, self.parameters)

    def colour(self, target: Target, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        values = {**uniforms, "lit": bool(self.background) and not uniforms["calm"]}
        return colour_pages(self.shaders, self._store, self._rule, target, blocks, values)

    # Copies

    def adopt(self, other: Engine[LifeParameters], dx: int, dy: int) -> None:
        if not isinstance(other, OpenLifeGpu) or dx or dy or not self.edges.fits(other.occupied()):
            super().adopt(other, dx, dy)
            return
        theirs = other._store  # noqa: SLF001
        store = self._store
        used = theirs.used
        if len(used):
            located = store.whole_pages(store.claim(theirs.pages[used]))
            with located.table(theirs.texels(used) - located.texels) as table:
                for source, target in zip(theirs.planes, store.planes, strict=True):
                    finish(move(self.shaders, table, source, target))
            self._edited.update(store.slots)

    def _lasting(self) -> list[Target]:
        return self._store.planes

    def save_state(self) -> Future[Any]:
        contents = self._store.contents()
        return GpuEngine.save_state(self).then(lambda texels: (contents, texels))

    def load_state(self, saved: Any) -> None:
        contents, texels = saved
        self._store.take_table(contents)
        GpuEngine.load_state(self, texels)
        self._edited.update(self._store.slots)
