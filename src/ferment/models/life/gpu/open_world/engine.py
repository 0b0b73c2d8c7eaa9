"""Life on the GPU in an open world."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.engine.base import Engine, Pass, Soup, StepperChoice
from ferment.core.engine.open_world import OpenEngine
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.grid import NOWHERE, Box, Cells, Mask
from ferment.geometry.pages import PAGE, PAGE_LEVEL, Page, held_under, page_box, pages_under
from ferment.gl.engine import Fetch, GpuEngine, bands
from ferment.gl.target import Target, new_framebuffer, release_framebuffer
from ferment.models.life.gpu.open_world import transfer
from ferment.models.life.gpu.open_world.colouring import colour_pages
from ferment.models.life.gpu.open_world.counting import PageCounter
from ferment.models.life.gpu.open_world.open_store import OpenStore
from ferment.models.life.gpu.open_world.page_store import BLANK, PageStore
from ferment.models.life.gpu.open_world.shader_check import check_edited_shaders
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Numbers, Points
from ferment.models.life.gpu.sparse.scheduler import SparseScheduler
from ferment.models.life.gpu.sparse.staging import move
from ferment.models.life.gpu.states import (
    age_planes,
    bit_plane_uniforms,
    extra_bit_planes,
    fading_defines,
    to_bit_planes,
)
from ferment.models.life.gpu.steppers.base import StepRequest
from ferment.models.life.gpu.tuning import SCHEDULE
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.soup import soup_cells, soup_passes
from ferment.util.future import Future
from ferment.util.signals import uninterrupted
from ferment.util.work import Work, finish

if TYPE_CHECKING:
    from ferment.models.life.model import Life

SOUP_PAGES = 256  # in one draw


class OpenLifeGpu(OpenEngine[LifeParameters], GpuEngine[LifeParameters]):
    model: "Life"

    def _allocate(self) -> None:
        self._pages = self.hold(PageStore(self.shaders, 1 + extra_bit_planes(self._rule)))
        self._store = self.hold(OpenStore(self.shaders, self._pages, self.edges, self._rule))
        self._scheduler = self.hold(SparseScheduler(self.shaders, self._store, self._rule))
        self._counter = self.hold(PageCounter(self.shaders, self._pages))
        self._checked: tuple[int, AnyRule] | None = None  # the revision of edited shaders that passed, and its rule

    @property
    def _rule(self) -> AnyRule:
        return self.model.stepped_rule(self.parameters)

    # What the pages hold

    @property
    def pages(self) -> Collection[Page]:
        self._store.catch_up()
        self._pages.free_empty()
        return self._pages.slots.keys()

    @property
    def extent_is_pending(self) -> bool:
        return self._store.report_is_pending

    def occupied(self) -> Box:
        self._store.catch_up()
        return rects.box_around(self._pages.held[self._pages.used])

    def extent(self) -> Box:
        if not self._rule.marked or self.occupied().empty:
            return self.occupied()
        return rects.box_around(rects.with_cells(self._store.measure(self._pages.used, self._pages.bit_planes[:1])))

    # Stepping

    def stepper_choices(self) -> list[StepperChoice]:
        """Every round is sparse, so these say what steps the staging atlas."""
        return self._scheduler.staging.chooser.choices(StepRequest(self._rule, NOWHERE, self.generation, 1))

    def _step(self, limit: int) -> Generator[Pass, None, None]:
        SCHEDULE.between_steps(self.shaders, limit)
        if not self.shaders.are_built_in and self._checked != (trial := (self.shaders.revision, self._rule)):
            length = self._scheduler.usual_length(limit)
            yield from check_edited_shaders(self.shaders, self._rule, self.generation, length, self.stepper)
            self._checked = trial
        stepped = yield from self._scheduler.step_active_regions(self.generation, limit, self.stepper)
        assert stepped, "an open store always has a plan"
        with self._committing(stepped.generations):
            stepped.commit()
        yield Pass("step", True)

    def _free_step_memory(self) -> None:
        self._scheduler.release()

    # Reading and writing

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        background = np.uint8(self.background)
        pattern = transfer.read(self._pages, self._rule, box, fetch)
        return pattern.then(lambda cells: self.model.from_pattern(cells ^ background if background else cells))

    def check_room(self, pages: int) -> None:
        self._pages.slots_for(pages)

    def _require_room(self, pages: int) -> None:
        if pages > 0:
            self._store.take_report()
            self._pages.make_room(pages)

    def _write_pattern(self, box: Box, pattern: Cells, mask: Mask | None) -> None:
        self._store.take_report()
        with uninterrupted():
            if written := transfer.write(self._pages, self._rule, box, pattern, mask):
                self._store.edited.update(written)
                self._scheduler.dirty.edited(box)

    def _write_batch(self, pages: Points, cells: Cells, kinds: Numbers) -> None:
        is_new = self._pages.find(pages) == BLANK
        with uninterrupted():
            transfer.write_new(self._pages, self._rule, pages[is_new], cells, kinds[is_new])
            self._scheduler.start_afresh(self._rule)
        super()._write_batch(pages[~is_new], cells, kinds[~is_new])  # these keep the cells that they have

    def randomize(self) -> None:
        page_store = self._pages
        page_store.make_room(self.grid.coarse(PAGE_LEVEL).size.area)
        pages = rects.pages_of(rects.cut_at_pages(rects.from_boxes([self.grid])).rects)
        self._draw_soup(pages, Soup(self.setup, self.grid.x, self.grid.y), inverted=bool(self.background))
        self._store.edited.update(page_store.slots)

    def fill(self, box: Box, state: float) -> None:
        pages = pages_under(box) if state else held_under(box, self.pages)
        whole = self._write_partial_pages(box, pages, lambda part: np.full(part.shape, state, np.uint8))
        self._fill_pages(whole, int(state))

    def scatter(self, box: Box, soup: Soup) -> None:
        whole = self._write_partial_pages(
            box, pages_under(box), lambda part: soup_cells(soup.setup, part.moved(-soup.x, -soup.y))
        )
        self._fill_pages(whole, 0)
        if whole:
            self._draw_soup(np.array(whole), soup, inverted=False)

    def _write_partial_pages(self, box: Box, pages: Iterable[Page], cells_of: Callable[[Box], Cells]) -> list[Page]:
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
        self._store.take_report()
        page_store = self._pages
        located = page_store.whole_pages(page_store.claim(np.array(pages)))
        bits = to_bit_planes(np.full((1, 1), state, np.uint8), self._rule)
        with located.uploaded(np.zeros_like(located.texels)) as pieces:
            for bit_plane, bit in zip(page_store.bit_planes, bits, strict=True):
                uniforms = {"inverted": bool(bit.item())}
                for batch in pieces.batches(SOUP_PAGES):
                    self.shaders.draw_pieces("life/sparse/fill.frag", bit_plane.framebuffer, pieces, batch, uniforms)
        self._store.edited.update(pages)
        self._scheduler.start_afresh(self._rule)

    def _draw_soup(self, pages: Points, soup: Soup, *, inverted: bool) -> None:
        page_store = self._pages
        located = page_store.whole_pages(page_store.claim(pages))
        with located.uploaded(pages * PAGE - (soup.x, soup.y) - located.texels * TILE_SIZE) as pieces:
            for bit_plane, (own, defines) in zip(page_store.bit_planes, soup_passes(soup.setup), strict=False):
                uniforms = own | {"grid_size": soup.setup.size, "inverted": inverted}
                for batch in pieces.batches(SOUP_PAGES):
                    self.shaders.draw_pieces(
                        "life/sparse/random.frag", bit_plane.framebuffer, pieces, batch, uniforms, defines
                    )

    def _change_rule(self, parameters: LifeParameters) -> None:
        rule = self.model.stepped_rule(parameters)
        if rule == self._rule:
            return
        self._store.take_report()
        page_store = self._pages
        if rule.states >= self._rule.states:
            page_store.replace_ages(
                page_store.bit_planes[1:] + page_store.new_planes(age_planes(rule) - age_planes(self._rule))
            )
        else:
            page_store.replace_ages(self._ages_cut_to(rule))
            self._store.edited.update(page_store.slots)
        self._store.rule = rule
        self._scheduler.start_afresh(rule)

    def _ages_cut_to(self, rule: AnyRule) -> list[Target]:
        """New planes, without the dying cells that a rule has no state for."""
        ages = self._pages.new_planes(age_planes(rule))
        if ages:
            uniforms = bit_plane_uniforms([bit_plane.texture for bit_plane in self._pages.bit_planes], rule)
            uniforms |= {"next_cells": uniforms["cells"], "ageing": False}
            framebuffer = new_framebuffer([bit_plane.texture for bit_plane in ages])
            for band in bands(ages[0].box):
                self.shaders.draw("life/steppers/fade.frag", framebuffer, band, uniforms, fading_defines(self._rule))
            release_framebuffer(framebuffer)
        return ages

    # Counting and drawing

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        self._store.catch_up()
        return self._counter.run(bounds, self.parameters)

    def colour(self, target: Target, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        values = {**uniforms, "lit": bool(self.background) and not uniforms["calm"]}
        return colour_pages(self.shaders, self._pages, self._rule, target, blocks, values)

    # Copies

    def adopt(self, other: Engine[LifeParameters], dx: int, dy: int) -> None:
        if not isinstance(other, OpenLifeGpu) or dx or dy or not self.edges.fits(other.occupied()):
            super().adopt(other, dx, dy)
            return
        theirs = other._pages  # noqa: SLF001
        page_store = self._pages
        used = theirs.used
        if len(used):
            located = page_store.whole_pages(page_store.claim(theirs.pages[used]))
            with located.uploaded(theirs.texels(used) - located.texels) as pieces:
                for source, target in zip(theirs.bit_planes, page_store.bit_planes, strict=True):
                    finish(move(self.shaders, pieces, source, target))
            self._store.edited.update(page_store.slots)

    def _state_targets(self) -> list[Target]:
        return self._pages.bit_planes

    def save_state(self) -> Future[Any]:
        contents = self._pages.contents()
        return GpuEngine.save_state(self).then(lambda texels: (contents, texels))

    def load_state(self, saved: Any) -> None:
        contents, texels = saved
        self._pages.take_index(contents)
        GpuEngine.load_state(self, texels)
        self._store.edited.update(self._pages.slots)
