"""Revolution's GPU engine. passes.py lists the draws of each phase."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from ferment.core.engine.base import Engine, Pass, Soup, StepperChoice, in_phase
from ferment.core.model.fields import Fields, Stats, Values
from ferment.geometry.grid import Box, Mask, Size
from ferment.gl.batch.engine import BatchEngine, StatsOf
from ferment.gl.batch.uniforms import Uniforms
from ferment.gl.commands.replay import Replays
from ferment.gl.context import largest_texture
from ferment.gl.engine import Fetch, GridEngine, bands
from ferment.gl.target import Target, new_texture, require_room
from ferment.models.revolution.gpu import layout, passes, quads
from ferment.models.revolution.gpu.colouring import Colouring
from ferment.models.revolution.gpu.counters import Counters
from ferment.models.revolution.gpu.pass_runner import Draws, PassRunner
from ferment.models.revolution.gpu.passes import PASSES, SCRATCH_LAYERS, ShaderPass
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.reference.engine import RevolutionReference
from ferment.models.revolution.terms import PHASES, Purpose
from ferment.util.future import Future, gather
from ferment.util.work import finish

CELLS, FLAGS = 0, 1  # the layers of a state
ALL_FLAGS = 0xFFFFFFFF


class RevolutionGpu(BatchEngine[RevolutionParameters], GridEngine[RevolutionParameters]):
    acting_phases = tuple(phase for phase in PHASES if phase not in ("survey", "metrics", "commit"))
    colouring_cost = 1 / 2
    cells_per_texel = 2
    purposes = MappingProxyType({f"key_{purpose.name.lower()}": purpose for purpose in Purpose})

    def _allocate_grid(self) -> None:
        self._colouring = self.hold(Colouring(self.shaders))
        slot = quads.quads_under(self.grid).size
        size = self.atlas.size_of(slot)
        require_room(
            self.size, Size(2 * largest_texture(), 2 * largest_texture()), size, 7 + sum(SCRATCH_LAYERS.values())
        )
        # A step ping-pongs between two states and leaves the third whole, to be shown or gone back to.
        self.committed, *self._spare = (self.hold(Target(size, 2)) for _ in range(3))
        self._working: Target | None = None
        self._counters = self.hold(Counters(self.shaders, slot))
        self._passes = self.hold(PassRunner(self.shaders, self._counters, self.size, wraps=self.edges.wraps))
        self._status_revision: int | None = None  # of the shaders that found the RED status of `committed`
        self._surveyed: tuple[int, bool] | None = None  # of those that surveyed it, and whether by the fast path
        self._highlight = False
        self._replays = self.hold(Replays(self.shaders))

    def _as_uniforms(self, parameters: RevolutionParameters) -> Uniforms:
        return parameters.uniforms()

    def _configure(self, parameters: Sequence[RevolutionParameters], uniforms: Uniforms) -> None:
        self._rules = uniforms | {"grid_size": self.size, "wraps": self.edges.wraps}
        self._replays.clear()
        self._passes.configure(parameters)
        self._changed()

    # Stepping

    def stepper_choices(self) -> list[StepperChoice]:
        if not self._has_fast_path:
            return super().stepper_choices()
        return [StepperChoice("masked passes", specialised) for specialised in (False, True)]

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        return self._step(fast=self._has_fast_path, ahead=limit)

    def advance_by_phase(self, limit: int) -> Generator[Pass, None, None]:
        return self._step(fast=False)

    @property
    def _has_fast_path(self) -> bool:
        """Whether a whole step may use the fast survey and the mask.

        An edited shader may act anywhere, so nothing may replace or mask it. Only a fragment launch can be masked.
        """
        return self.shaders.are_built_in and self.shaders.launch == "fragment" and self._passes.has_bit_rows

    def _step(self, *, fast: bool, ahead: int = 1) -> Generator[Pass, None, None]:
        """Run one generation. By the fast path no phase but the last leaves a state that can be shown."""
        keys = self._world_uniforms.keys(self.generation + 1)
        status_revision = self.shaders.revision if fast else None
        self._working = self.committed
        try:
            yield from in_phase("survey", self._survey(fast=fast, ahead=ahead))
            if fast:
                roles = self.committed, *self._spare, self._passes["red_status"]
                self._working = yield from self._replays.run(roles, partial(self._draw_masked_step, keys), keys)
            else:
                yield from self._run_by_phase(keys)
            with self._committing():
                self._commit(self._working, status_revision)
            yield Pass("commit", True)
        finally:
            self._working = None

    def _draw_masked_step(self, keys: Uniforms) -> Generator[Pass, None, Target]:
        """Draw all between the survey and the commit, and return the new state."""
        state = self.committed
        for phase in self.acting_phases:
            state = yield from in_phase(phase, self._draw_phase(phase, state, keys, masked=True))
        red_status = self._passes["chosen"]  # the next step's, in a texture that is free until the commit
        yield from in_phase("metrics", self._draw(passes.RED_STATUS, state, red_status))
        self._count_step(state, red_status)
        return state

    def _run_by_phase(self, keys: Uniforms) -> Generator[Pass, None, None]:
        """Draw the same on all places, and yield where each phase, from the survey on, has left a state to show."""
        state = self.committed
        self._highlight = False
        yield Pass("survey", True)
        for phase in self.acting_phases:
            draws = partial(self._draw_phase, phase, state, keys, masked=False)
            roles = phase, state, self.committed, *self._spare, self._passes["red_status"]
            state = self._working = yield from in_phase(phase, self._replays.run(roles, draws, keys))
            self._highlight = True
            yield Pass(phase, True)
        self._replays.call(("metrics", state), partial(self._count_step, state, None))
        self._highlight = False
        yield Pass("metrics", True)

    def _survey(self, *, fast: bool, ahead: int = 1) -> Draws:
        """Survey the committed state, unless that is done. Stepping, colouring and counting share the result."""
        surveyed = self.shaders.revision, fast
        if self._surveyed == surveyed:
            return
        self._surveyed = None
        yield from self._find_red_status()
        if fast:
            yield from self._passes.survey_fast(self.committed, self._rules, self.stepper.specialised, ahead)
        else:
            yield from self._replays.run(("survey", self._passes["red_status"]), self._draw_plain_survey)
        self._surveyed = surveyed

    def _draw_plain_survey(self) -> Draws:
        for each in PASSES["survey"][1:]:
            yield from self._passes.draw(each, self.committed, self._passes[each.writes], self._rules)

    def _ensure_survey(self) -> Draws:
        if self.colouring_needs_step:
            yield from self._survey(fast=self._has_fast_path)

    def _find_red_status(self) -> Draws:
        if self._status_revision != (revision := self.shaders.revision):
            yield from self._draw(passes.RED_STATUS, self.committed, self._passes["red_status"])
            self._status_revision = revision

    def _draw(self, each: ShaderPass, state: Target, target: Target) -> Draws:
        """Draw a pass that reads only a state."""
        return self._replays.run((each, state, target), lambda: self._passes.draw(each, state, target, self._rules))

    def _draw_phase(self, phase: str, state: Target, keys: Uniforms, *, masked: bool) -> Generator[None, None, Target]:
        """Return the state that it leaves."""
        uniforms = self._rules | keys
        kept_flags = layout.EVENT_BITS  # the rest tell what the phase before changed
        for each in PASSES[phase]:
            if each.writes != "state":
                yield from self._passes.draw(each, state, self._passes[each.writes], uniforms, masked=masked)
                continue
            if state is self.committed:  # its flags are the last step's
                kept_flags = 0
            spare = self._spare[1] if state is self._spare[0] else self._spare[0]
            values = uniforms | {"kept_flags": kept_flags}
            if masked and each.reach is None:
                yield from self._passes.draw_before_masking(each, state, self._spare, values)
            else:
                yield from self._passes.draw(each, state, spare, values, masked=masked)
            state = spare
            kept_flags = ALL_FLAGS
        return state

    def _count_step(self, state: Target, red_status: Target | None) -> None:
        self._add_up(state, red_status)
        self._counters.count_step(self._rules)

    def _add_up(self, state: Target, red_status: Target | None) -> None:
        """Sum a state's counts, which is faster with its RED status.

        This does not yield, as a recount between two bands would spoil the sums.
        """
        if red_status:
            inputs = self._passes.inputs(passes.FAST_TOTALS, state) | {"red_status": red_status.texture}
            self._counters.add_up(passes.FAST_TOTALS.shader, self._rules | inputs)
        else:
            finish(self._draw(passes.TALLY, state, self._passes["tally"]))
            self._counters.add_up(passes.TOTALS.shader, self._passes.inputs(passes.TOTALS, state))

    def _commit(self, state: Target, status_revision: int | None) -> None:
        high, low = divmod(self.generation + 1, 1 << 32)
        step = {"this_step": (low, high)}
        self._replays.call("commit", lambda: self._counters.commit(self._rules | step), step)
        self._spare[self._spare.index(state)] = self.committed
        self.committed = state
        self._working = None
        if status_revision is not None:
            self._passes.swap("red_status", "chosen")
        self._status_revision = status_revision
        self._surveyed = None
        self._counted = True

    # Reading

    def counting_each(self) -> Generator[None, None, Future[StatsOf]]:
        yield from self._ensure_survey()  # for who is bold. The next step then need not make it.
        self._recount()
        surveyed = {name: self._passes[name].texture for name in ("red_status", "survey")}
        return (yield from self._counters.counting(surveyed | {"grid_size": self.size}, self.generation))

    def quick_counts(self) -> Future[Stats]:
        self._recount()
        return self._counters.quick_counts(self.generation)

    def ended_worlds(self) -> Future[set[int]]:
        return self._counters.ended_worlds()

    def _recount(self) -> None:
        if not self._counted:  # a step counts as it goes
            finish(self._find_red_status())
            self._add_up(self.committed, self._passes["red_status"] if self._has_fast_path else None)
            self._counters.recount(self._rules)
            self._counted = True

    def values(self, world: int = 0) -> Future[Values]:
        return self._counters.values(world)

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        def words(target: Target, layer: int) -> Future[quads.Words]:
            return fetch(target, quads.quads_under(box), layer).then(lambda texels: quads.from_quads(texels, box))

        working = self._working if unfinished else None
        state = working or self.committed
        parts = [words(state, CELLS).then(lambda cells: layout.unpack_cells(cells, names))]
        if "events" in names:
            flags = words(state, FLAGS)
            if working is self.committed:  # they are the last step's
                flags = flags.then(np.zeros_like)
            parts.append(flags.then(layout.unpack_events))
        if working:
            parts.append(words(self._passes["survey"], 0).then(layout.unpack_survey))
        return gather(parts).then(lambda found: {name: values for part in found for name, values in part.items()})

    def _state_targets(self) -> list[Target]:
        return [self.committed]

    # Writing

    def randomize(self) -> None:
        uniforms = self._rules | self._world_uniforms.keys(0)
        finish(self._passes.draw(passes.START, self.committed, self.committed, uniforms))
        self._changed()

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        for band in Box.of(fields["kind"]).bands():
            part = {name: values[band.slices] for name, values in fields.items()}
            cells = layout.pack_cells(part)
            flags = part["events"].astype(np.uint32) if "events" in part else np.full_like(cells, quads.KEEP)
            if mask is not None:
                cells[~mask[band.slices]] = flags[~mask[band.slices]] = quads.KEEP
            self._paint(band.moved(x, y), cells, flags)
        self._changed()

    def fill(self, box: Box, state: float) -> None:
        word = layout.pack_cells(self._painted_with(state, (1, 1))).item()
        self._fill(box, {"word": word, "from_source": False, "source": self.committed.texture, "first_quad": (0, 0)})

    def scatter(self, box: Box, soup: Soup) -> None:
        with closing(RevolutionGpu(self.model, [soup.setup], self.shaders)) as start:
            start.randomize()
            source = {"source": start.committed.texture, "first_quad": (soup.x // 2, soup.y // 2)}
            self._fill(box, {"word": 0, "from_source": True, **source})

    def set_values(self, values: Values, world: int = 0) -> None:
        self._counters.set_values(values, world)
        self._changed()

    def adopt(self, other: Engine[RevolutionParameters], dx: int, dy: int) -> None:
        if isinstance(other, RevolutionGpu) and other.grid.moved(dx, dy) == self.grid:
            finish(self._passes.draw(passes.COPY, other.committed, self.committed, self._rules))
            self.set_values(other.values().get())
        else:
            super().adopt(other, dx, dy)

    def _paint(self, box: Box, cells: quads.Words, flags: quads.Words) -> None:
        area = quads.quads_under(box)
        spare = self._spare[0]
        with ExitStack() as stack:
            uniforms: Uniforms = self._passes.inputs(passes.COPY, self.committed) | {"first_quad": area[:2]}
            for name, words in (("new_cells", cells), ("new_flags", flags)):
                uniforms[name] = new_texture(area.size, data=quads.to_quads(words, box))
                stack.callback(uniforms[name].release)
            self.plain_shaders.draw("revolution/io/paint.frag", spare.framebuffer, area, uniforms)
        self._take_from(spare, area)

    def _fill(self, box: Box, filling: Uniforms) -> None:
        spare = self._spare[0]
        uniforms = self._passes.inputs(passes.COPY, self.committed) | {
            "first": box[:2],
            "end": (box.right, box.bottom),
        }
        for band in bands(quads.quads_under(box)):
            self.shaders.draw("revolution/io/fill.frag", spare.framebuffer, band, uniforms | filling)
            self._take_from(spare, band)
        self._changed()

    def _take_from(self, spare: Target, area: Box) -> None:
        uniforms = self._passes.inputs(passes.COPY, spare)
        self.plain_shaders.draw(passes.COPY.shader, self.committed.framebuffer, area, uniforms)

    def _changed(self) -> None:
        self._status_revision = self._surveyed = None
        self._counted = False

    # Drawing

    @property
    def colouring_needs_step(self) -> bool:
        return not self._surveyed or self._surveyed[0] != self.shaders.revision

    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        finish(self._ensure_survey())
        if uniforms["unfinished"] and self._working:
            red_status = self._passes["chosen"]  # free between phases
            finish(self._passes.draw(passes.RED_STATUS, self._working, red_status, self._rules))
            own = self._passes.inputs(passes.COLOUR, self._working)
            own |= {"red_status": red_status.texture, "highlight": self._highlight, "flash": False}
        else:
            own = self._passes.inputs(passes.COLOUR, self.committed) | {"highlight": False, "flash": True}
        self._colouring.draw(target, area, {**self._rules, **own, **uniforms}, cost)

    def show_unfinished(self, other: Engine[RevolutionParameters]) -> None:
        assert isinstance(other, RevolutionReference) and other.unfinished
        flags = other.unfinished["events"].astype(np.uint32) | layout.changes(other.before_phase, other.unfinished)
        self._working = self._spare[0]
        self._working.write(0, 0, quads.to_quads(layout.pack_cells(other.unfinished), self.grid), CELLS)
        self._working.write(0, 0, quads.to_quads(flags, self.grid), FLAGS)
        self._highlight = True
