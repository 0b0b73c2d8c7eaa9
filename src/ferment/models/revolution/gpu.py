"""The engine that walks the shaders. passes.py lists the draws of each phase."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from ferment.core.engine.base import Engine, Pass, Soup
from ferment.core.hash_rng import HashRng
from ferment.core.model.fields import Fields, Stats, Values
from ferment.geometry.grid import Box, Mask, Size
from ferment.gl.context import largest_texture
from ferment.gl.engine import Fetch, GridEngine, bands
from ferment.gl.target import Target, new_texture, require_room
from ferment.models.revolution import layout, passes, quads
from ferment.models.revolution.counters import Ledger
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.passes import PASSES, SCRATCH_LAYERS
from ferment.models.revolution.reference import RevolutionReference
from ferment.models.revolution.scratch import Draws, Scratch, Uniforms
from ferment.models.revolution.terms import PHASES, Draw
from ferment.util.future import Future, gather
from ferment.util.work import finish

CELLS, MARKS = 0, 1  # the layers of a state
ALL_MARKS = 0xFFFFFFFF


class RevolutionGpu(GridEngine[RevolutionParameters]):
    phases = tuple(PHASES)
    colouring_cost = 1 / 2

    def _allocate(self) -> None:
        self._area = quads.quads_under(self.grid)
        size = self._area.size
        require_room(
            self.size, Size(2 * largest_texture(), 2 * largest_texture()), size, 7 + sum(SCRATCH_LAYERS.values())
        )
        # A step ping-pongs between two states and leaves the third whole, to be shown or gone back to.
        self.committed, *self._spare = (self.hold(Target(size, 2)) for _ in range(3))
        self._working: Target | None = None
        self._ledger = self.hold(Ledger(self.shaders, size))
        self._scratch = self.hold(Scratch(self.shaders, self._ledger, self.size, wraps=self.edges.wraps))
        self._stood: int | None = None  # the revision of the shaders that found the standing of `committed`
        self._surveyed: tuple[int, bool] | None = None  # the same for the survey, and whether it was the quick one
        self._highlight = False
        self.configure(self.parameters)

    def configure(self, parameters: RevolutionParameters) -> None:
        super().configure(parameters)
        self._rules = parameters.uniforms() | {"grid_size": self.size, "wraps": self.edges.wraps}
        self._changed()

    # Stepping

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        return self._walk(quick=self._may_be_quick)

    def advance_by_phase(self, limit: int) -> Generator[Pass, None, None]:
        return self._walk(quick=False)

    @property
    def _may_be_quick(self) -> bool:
        """An edited shader may act anywhere, and is never stood in for. And only fragments can be masked."""
        return self.shaders.are_built_in and self.shaders.launch == "fragment" and self._scratch.has_bit_rows

    def _walk(self, *, quick: bool) -> Generator[Pass, None, None]:
        uniforms = self._rules | self._draws(self.generation + 1)
        self._working = self.committed
        stood = None
        try:
            for phase in self.phases:
                if phase == "commit":
                    self._commit(self._working, stood)
                elif phase == "metrics":
                    if quick:  # the next step's standing, in a texture that is free until the commit
                        stood = self.shaders.revision
                        draws = self._scratch.draw(passes.STANDING, self._working, self._scratch["chosen"], self._rules)
                        yield from (Pass(phase, False) for _ in draws)
                    self._add_up(self._working, self._scratch["chosen"] if quick else None)
                    self._ledger.count_step(self._rules)
                elif phase == "survey":
                    yield from (Pass(phase, False) for _ in self._survey(quick=quick))
                else:
                    yield from (Pass(phase, False) for _ in self._run_phase(phase, uniforms, masked=quick))
                self._highlight = phase not in ("survey", "metrics")
                if phase == "commit" or not quick:
                    yield Pass(phase, True)
        finally:
            self._working = None

    def _survey(self, *, quick: bool) -> Draws:
        """Drawing and counting need the survey too, so whichever comes first makes it for all."""
        if self._surveyed == (self.shaders.revision, quick):
            return
        self._surveyed = None
        yield from self._find_standing()
        if quick:
            yield from self._scratch.survey_quickly(self.committed, self._rules)
        else:
            for each in PASSES["survey"][1:]:
                yield from self._scratch.draw(each, self.committed, self._scratch[each.writes], self._rules)
        self._surveyed = self.shaders.revision, quick

    def _any_survey(self) -> Draws:
        if self.colouring_needs_step:
            yield from self._survey(quick=self._may_be_quick)

    def _find_standing(self) -> Draws:
        if self._stood != self.shaders.revision:
            yield from self._scratch.draw(passes.STANDING, self.committed, self._scratch["standing"], self._rules)
            self._stood = self.shaders.revision

    def _run_phase(self, phase: str, uniforms: Uniforms, *, masked: bool) -> Draws:
        kept_marks = layout.EVENT_BITS  # the rest tell what the phase before changed
        for each in PASSES[phase]:
            state = self._working
            assert state
            if each.writes != "state":
                yield from self._scratch.draw(each, state, self._scratch[each.writes], uniforms, masked=masked)
                continue
            if state is self.committed:  # its marks are the last step's
                kept_marks = 0
            spare = self._spare[1] if state is self._spare[0] else self._spare[0]
            values = uniforms | {"kept_marks": kept_marks}
            if masked and each.reach is None:
                yield from self._scratch.draw_before_masking(each, state, self._spare, values)
            else:
                yield from self._scratch.draw(each, state, spare, values, masked=masked)
            self._working = spare
            kept_marks = ALL_MARKS

    def _add_up(self, state: Target, standing: Target | None) -> None:
        """In one go, as a recount between two bands would spoil the sums. It is quicker with the state's standing."""
        if standing:
            inputs = self._scratch.inputs(passes.QUICK_TOTALS, state) | {"standing": standing.texture}
            self._ledger.add_up(passes.QUICK_TOTALS.shader, self._rules | inputs)
        else:
            finish(self._scratch.draw(passes.TALLY, state, self._scratch["tally"], self._rules))
            self._ledger.add_up(passes.TOTALS.shader, self._scratch.inputs(passes.TOTALS, state))

    def _commit(self, state: Target, stood: int | None) -> None:
        self._ledger.commit(self.generation + 1, self._rules)
        self._spare[self._spare.index(state)] = self.committed
        self.committed = state
        self._working = None
        self.generation += 1
        if stood is not None:
            self._scratch.swap("standing", "chosen")
        self._stood = stood
        self._surveyed = None
        self._counted = True

    def _draws(self, step: int) -> Uniforms:
        rng = HashRng(self.seed, step, self.grid)
        return {f"draw_{draw.name.lower()}": rng.key(draw) for draw in Draw}

    # Reading

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        yield from self._any_survey()  # for who is bold. The next step then need not make it.
        self._recount()
        surveyed = {name: self._scratch[name].texture for name in ("standing", "survey")}
        return (yield from self._ledger.counting(surveyed | {"grid_size": self.size}, self.generation))

    def quick_counts(self) -> Future[Stats]:
        self._recount()
        return self._ledger.quick_counts(self.generation)

    def _recount(self) -> None:
        if not self._counted:  # a step counts as it goes
            finish(self._find_standing())
            self._add_up(self.committed, self._scratch["standing"] if self._may_be_quick else None)
            self._ledger.recount(self._rules)
            self._counted = True

    def values(self) -> Future[Values]:
        return self._ledger.values()

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        def words(target: Target, layer: int) -> Future[quads.Words]:
            return fetch(target, quads.quads_under(box), layer).then(lambda texels: quads.from_quads(texels, box))

        working = self._working if unfinished else None
        state = working or self.committed
        parts = [words(state, CELLS).then(lambda cells: layout.unpack_cells(cells, names))]
        if "events" in names:
            marks = words(state, MARKS)
            if working is self.committed:  # they are the last step's
                marks = marks.then(np.zeros_like)
            parts.append(marks.then(layout.unpack_events))
        if working:
            parts.append(words(self._scratch["survey"], 0).then(layout.unpack_survey))
        return gather(parts).then(lambda found: {name: values for part in found for name, values in part.items()})

    def _lasting(self) -> list[Target]:
        return [self.committed, self._ledger.row]

    # Writing

    def randomize(self) -> None:
        finish(self._scratch.draw(passes.START, self.committed, self.committed, self._rules | self._draws(0)))
        self._changed()

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        for band in Box.of(fields["kind"]).bands():
            part = {name: values[band.slices] for name, values in fields.items()}
            cells = layout.pack_cells(part)
            marks = part["events"].astype(np.uint32) if "events" in part else np.full_like(cells, quads.KEEP)
            if mask is not None:
                cells[~mask[band.slices]] = marks[~mask[band.slices]] = quads.KEEP
            self._paint(band.moved(x, y), cells, marks)
        self._changed()

    def fill(self, box: Box, state: float) -> None:
        word = layout.pack_cells(self._painted_with(state, (1, 1))).item()
        self._fill(box, {"word": word, "from_source": False, "source": self.committed.texture, "first_quad": (0, 0)})

    def scatter(self, box: Box, soup: Soup) -> None:
        with closing(RevolutionGpu(self.model, soup.setup, self.shaders)) as start:
            start.randomize()
            source = {"source": start.committed.texture, "first_quad": (soup.x // 2, soup.y // 2)}
            self._fill(box, {"word": 0, "from_source": True, **source})

    def set_values(self, values: Values) -> None:
        self._ledger.set_values(values)
        self._changed()

    def adopt(self, other: Engine[RevolutionParameters], dx: int, dy: int) -> None:
        if isinstance(other, RevolutionGpu) and other.grid.moved(dx, dy) == self.grid:
            finish(self._scratch.draw(passes.COPY, other.committed, self.committed, self._rules))
            self.set_values(other.values().get())
        else:
            super().adopt(other, dx, dy)

    def _paint(self, box: Box, cells: quads.Words, marks: quads.Words) -> None:
        area = quads.quads_under(box)
        spare = self._spare[0]
        with ExitStack() as stack:
            uniforms: Uniforms = self._scratch.inputs(passes.COPY, self.committed) | {"first_quad": area[:2]}
            for name, words in (("new_cells", cells), ("new_marks", marks)):
                uniforms[name] = new_texture(area.size, data=quads.to_quads(words, box))
                stack.callback(uniforms[name].release)
            self.shaders.draw("revolution/io/paint.frag", spare.framebuffer, area, uniforms)
        self.shaders.draw(
            passes.COPY.shader, self.committed.framebuffer, area, self._scratch.inputs(passes.COPY, spare)
        )

    def _fill(self, box: Box, filling: Uniforms) -> None:
        spare = self._spare[0]
        uniforms = self._scratch.inputs(passes.COPY, self.committed) | {
            "first": box[:2],
            "end": (box.right, box.bottom),
        }
        for band in bands(quads.quads_under(box)):
            self.shaders.draw("revolution/io/fill.frag", spare.framebuffer, band, uniforms | filling)
            self.shaders.draw(
                passes.COPY.shader, self.committed.framebuffer, band, self._scratch.inputs(passes.COPY, spare)
            )
        self._changed()

    def _changed(self) -> None:
        self._stood = self._surveyed = None
        self._counted = False

    # Drawing

    @property
    def colouring_needs_step(self) -> bool:
        return not self._surveyed or self._surveyed[0] != self.shaders.revision

    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        finish(self._any_survey())
        if uniforms["unfinished"] and self._working:
            standing = self._scratch["chosen"]  # free between phases
            finish(self._scratch.draw(passes.STANDING, self._working, standing, self._rules))
            own = self._scratch.inputs(passes.COLOUR, self._working)
            own |= {"standing": standing.texture, "highlight": self._highlight, "flash": False}
        else:
            own = self._scratch.inputs(passes.COLOUR, self.committed) | {"highlight": False, "flash": True}
        self.shaders.draw(passes.COLOUR.shader, target.framebuffer, area, {**self._rules, **own, **uniforms}, cost=cost)

    def show_unfinished(self, other: Engine[RevolutionParameters]) -> None:
        assert isinstance(other, RevolutionReference) and other.unfinished
        marks = other.unfinished["events"].astype(np.uint32) | layout.changes(other.before_phase, other.unfinished)
        self._working = self._spare[0]
        self._working.write(0, 0, quads.to_quads(layout.pack_cells(other.unfinished), self.grid), CELLS)
        self._working.write(0, 0, quads.to_quads(marks, self.grid), MARKS)
        self._highlight = True
