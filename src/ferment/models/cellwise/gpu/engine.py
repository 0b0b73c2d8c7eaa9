"""A model file on the GPU: a texel for each cell, and a draw for each phase."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.engine.base import Engine, Pass, Soup, in_phase
from ferment.core.model.fields import Fields, Values
from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, Mask, Size
from ferment.gl.batch.engine import BatchEngine, StatsOf
from ferment.gl.batch.uniforms import Uniforms
from ferment.gl.commands.queue import QUEUE
from ferment.gl.commands.replay import MAX_DRAWS_IN_PASS, Replays
from ferment.gl.context import largest_texture
from ferment.gl.device import device
from ferment.gl.engine import Fetch
from ferment.gl.target import Target, require_room
from ferment.models.cellwise.gpu import fault_search, totals
from ferment.models.cellwise.gpu.cell_store import CellStore
from ferment.models.cellwise.gpu.colouring import Colouring
from ferment.models.cellwise.gpu.fault_log import LOG_BYTES, LOGGED_GENERATIONS, FaultLog
from ferment.models.cellwise.gpu.given import GivenValues
from ferment.models.cellwise.gpu.pass_runner import PassRunner
from ferment.models.cellwise.gpu.passes import Passes, Shader
from ferment.models.cellwise.gpu.schedule import Schedule
from ferment.models.cellwise.gpu.sums import Sums
from ferment.models.cellwise.names import own
from ferment.util.future import Future, gather, resolved
from ferment.util.signals import uninterrupted
from ferment.util.work import Work

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel


class CellGpu(BatchEngine[Any]):
    model: "CellModel"
    purposes = MappingProxyType({"dice_key": 0, "shared_key": 1})

    def _allocate_grid(self) -> None:
        model = self.model
        size = self.atlas.size_of(self.size)
        counts = model.header.counts
        self._layout = layout = model.layout
        self._passes = Passes(model, wraps=self.edges.wraps)
        self._passes.compile(self.shaders)
        # The phases ping-pong between two spares, and leave the last generation whole.
        targets = 3 if self._passes.most_draws > 1 else 2
        textures = targets * layout.layers + totals.layer_count(model)
        texel_bytes = 4 * (4 if counts else layout.channels)
        require_room(self.size, Size(largest_texture(), largest_texture()), size, textures, texel_bytes, LOG_BYTES)
        self._cells = self.hold(CellStore(self.shaders, self.size, layout, self._passes.cell, targets))
        self._working: Target | None = None
        self._replays = self.hold(Replays(self.shaders))
        self._steps_in_pass = 1  # how many whole steps are together no longer than one draw may be
        self._search = self.hold(fault_search.TexelSearch(self.shaders, self.size))
        self._fault_log = (
            self.hold(FaultLog(model, self.atlas, size, self._search)) if model.code.can_be_invalid else None
        )
        self._is_logged = False  # whether the step that made the present cells has logged their faults
        self._runner = PassRunner(self.shaders, model.code, self.size, self._search)
        self._given = self.hold(GivenValues(model, self.shaders, self.size, self._passes, self._runner))
        self._given.allocate(self.parameters)
        self._colouring = self.hold(Colouring(model, self._passes, self._runner, self._given, self.grid))
        defines = {**self._passes.cell, "HAS_COUNTS": 1} if counts else self._passes.cell
        self._sums = self.hold(Sums(self.shaders, self.size, model.saved, defines))
        self._totals = self.hold(totals.Totals(self.shaders, self.size, model)) if counts else None

    @property
    def committed(self) -> Target:
        return self._cells.committed

    # Stepping

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        if min(limit, self._steps_in_pass) > 1:
            self._take_short_steps(limit)
        else:
            try:
                work = QUEUE.work
                for done in self._draw_step():
                    if done.ends_phase:
                        self._working = self._target_of(done.phase)
                    yield done
                self._steps_in_pass = self._steps_as_long_as_a_draw(QUEUE.work - work)
                with self._committing():
                    self._commit_step()
            finally:
                self._working = None
        yield Pass(self._schedule.last_phase, True)

    def _take_short_steps(self, limit: int) -> None:
        """Take several steps as one pass, since a pass costs the host more than a short step does."""
        most = QUEUE.work + device().draw_texels
        with uninterrupted():
            for _ in range(min(limit, self._steps_in_pass)):
                work = QUEUE.work
                for _ in self._draw_step():
                    pass
                self._commit_step()
                self.generation += 1
                if QUEUE.work > most:
                    break
            self._steps_in_pass = self._steps_as_long_as_a_draw(QUEUE.work - work)

    def _steps_as_long_as_a_draw(self, work: float) -> int:
        return min(int(device().draw_texels / work), MAX_DRAWS_IN_PASS // len(self._schedule.draws))

    def _draw_step(self) -> Generator[Pass, None, None]:
        """Draw the next generation into a spare. The end of the last phase is not yielded."""
        if self._passes.step_uses_totals:
            yield from in_phase(self._schedule.first_phase, self._count_totals())
        log = self._fault_log
        key = self.committed, *self._cells.spares, self._is_logged, log and log.next
        varying = self._varying(self.generation + 1)
        yield from self._replays.run(key, self._draw_phases, varying)

    def _draw_phases(self) -> Generator[Pass, None, None]:
        source = self.committed
        log = None if self._is_logged else self._fault_log
        schedule = self._schedule
        for number, (phase, shader) in enumerate(schedule.draws):
            target = self._cells.spare(number)
            yield from in_phase(phase, self._run(shader, source, target, self.generation + 1, log))
            source, log = target, None
            if number + 1 < len(schedule.draws):
                yield Pass(phase, number == schedule.last_draws[phase])

    def _target_of(self, phase: str) -> Target:
        """Where a phase leaves the cells."""
        return self._cells.spare(self._schedule.last_draws[phase])

    def _commit_step(self) -> None:
        has_logged = not self._is_logged
        self._commit(self._target_of(self._schedule.last_phase))
        if self._fault_log:
            self._fault_log.commit(self.generation + 1, are_drawn=has_logged)
            self._is_logged = has_logged and self._passes.step_logs_result

    def randomize(self) -> None:
        if self._passes.start:
            self._run_once(self._passes.start, 0, [self.committed.box], {})
            self._commit(self._cells.spare(0))

    def run_brush(self, name: str, path: BrushPath) -> None:
        places = path.places(self.edges)
        stroke = {"stroke_middle": path.middle, "stroke_motion": path.motion, "stroke_radius": path.radius}
        self._run_once(self._passes.brushes[name], self.generation, places, stroke)
        for place in places:
            self._cells.copy(self._cells.spare(0), place)
        self._changed()

    def _as_uniforms(self, parameters: Any) -> Uniforms:
        return {own(name): value for name, value in parameters.uniforms().items()}

    def _configure(self, parameters: Sequence[Any], uniforms: Uniforms) -> None:
        self._given.configure(parameters, uniforms)
        self._schedule = Schedule(self.model.header.schedule(parameters[0].as_dict()), self._passes)
        self._replays.clear()
        self._steps_in_pass = 1
        self._changed()

    def _run_once(self, shader: Shader, generation: int, areas: list[Box], uniforms: Mapping[str, Any]) -> None:
        """Draw what `start` or a brush makes of some areas into the first spare."""
        if shader.uses_totals:
            self._finish(self._count_totals())
        target = self._cells.spare(0)
        values = {**self._uniforms(self.committed, generation), **uniforms}
        self._finish(self._draw(shader, target, target.framebuffer, areas, values))

    def _run(
        self, shader: Shader, source: Target, target: Target, generation: int, log: FaultLog | None = None
    ) -> Work:
        uniforms = self._uniforms(source, generation)
        framebuffer = target.framebuffer
        if self._fault_log:
            uniforms["fault_log"] = self._fault_log.texture
        if log:
            if self._passes.step_writes_log:
                framebuffer = log.beside(target)
            else:
                logging = Shader((), "cellwise/fault_log.frag", self._passes.cell)
                yield from self._runner.draw_bands(logging, log.next.framebuffer, target.box, uniforms)
        yield from self._draw(shader, target, framebuffer, [target.box], uniforms)

    def _draw(
        self, shader: Shader, target: Target, framebuffer: Any, areas: list[Box], uniforms: dict[str, Any]
    ) -> Work:
        uniforms |= yield from self._given.convolving(shader, uniforms)
        if shader.is_heavy:
            cut_word = 0 if shader is self._passes.counts else self._layout.cut_word
            yield from self._runner.draw_bounded(shader, framebuffer, areas, uniforms, (target, cut_word))
        else:
            for area in areas:
                yield from self._runner.draw_bands(shader, framebuffer, area, uniforms)

    def _finish(self, work: Iterator[None]) -> None:
        for _ in work:
            self.throttle()

    def _commit(self, target: Target) -> None:
        self._cells.commit(target)
        self._working = None
        self._changed()

    def _changed(self) -> None:
        self._is_logged = False
        self._lacks_shares = False  # whether the totals were copied, without the shares that tell of invalid cells
        if self._totals:
            self._totals.current = False

    def _uniforms(self, source: Target, generation: int) -> dict[str, Any]:
        uniforms = self._given.uniforms | self._varying(generation)
        if self._totals:
            uniforms["totals"] = self._totals.sums.texture
        return uniforms | self._cells.layers_of(source)

    def _varying(self, generation: int) -> dict[str, Any]:
        """The uniforms that change with each step, for code that sees this as its `generation`."""
        return {
            "generation": generation % (1 << 31),
            **self._world_uniforms.keys(generation),
            "logged_generation": self.generation % LOGGED_GENERATIONS,
        }

    # Reading and writing

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        self._cells.write(x, y, fields, mask)
        self._changed()

    def fill(self, box: Box, state: float) -> None:
        self._cells.fill(box, self._painted_with(state, (1, 1)))
        self._changed()

    def scatter(self, box: Box, soup: Soup) -> None:
        with closing(CellGpu(self.model, [soup.setup], self.shaders)) as start:
            start.randomize()
            self._cells.copy(start.committed, box, (soup.x, soup.y))
        self._changed()

    def adopt(self, other: Engine[Any], dx: int, dy: int) -> None:
        if isinstance(other, CellGpu) and other.grid.moved(dx, dy) == self.grid:
            self._cells.copy(other.committed, self.grid)
            self.set_values(other.values().get())
            self._lacks_shares = True
        else:
            super().adopt(other, dx, dy)
        if other.setup != self.setup:
            self._changed()

    def values(self, world: int = 0) -> Future[Values]:
        if not self._totals or not self.model.world_values:
            return resolved({})
        self._finish(self._count_totals())
        return self._totals.read(world)

    def set_values(self, values: Values, world: int = 0) -> None:
        if self._totals and values and None not in values.values():
            self._totals.write(values, world)

    def load_state(self, saved: Any, world: int = 0) -> None:
        super().load_state(saved, world)
        self._lacks_shares = True

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        state = self._working if unfinished and self._working else self.committed
        layers = gather(fetch(state, box, layer) for layer in range(self._layout.layers))
        return layers.then(lambda texels: self._layout.unpack(np.dstack(texels), names))

    def _state_targets(self) -> list[Target]:
        return [self.committed]

    # Counting

    def counting_each(self) -> Generator[None, None, Future[StatsOf]]:
        uniforms = self._cells.layers_of(self.committed)
        if not self._totals:
            return (yield from self._sums.counting(uniforms))
        yield from self._count_totals()
        counts = self._totals.read_each()
        sums = yield from self._sums.counting(uniforms | {"shares": self._totals.shares.texture})
        return gather([sums, counts]).then(lambda parts: lambda world: parts[0](world) | parts[1](world))

    def state_hash(self) -> Future[bytes]:
        return self.state_hashes().then(lambda hashes: hashes[0])

    def state_hashes(self) -> Future[list[bytes]]:
        return self._sums.hashes(self._cells.layers_of(self.committed))

    def cut_loop(self) -> str:
        found = fault_search.cut_loop(self.model, self.committed, self._layout.cut_word)
        if found or not self._totals:
            return found
        self._finish(self._count_totals())
        return fault_search.cut_loop(self.model, self._totals.shares, 0)

    def first_fault(self) -> str:
        found = fault_search.beyond_256_states(self.model, self.committed) or super().first_fault()
        return found or (fault_search.share_not_finite(self.model, self._totals.shares) if self._totals else "")

    def earlier_faults(self) -> Future[set[int]]:
        return self._fault_log.worlds() if self._fault_log else super().earlier_faults()

    def take_earlier_fault(self, world: int = 0) -> EarlierFault | None:
        return self._fault_log.take(self.generation, world) if self._fault_log else None

    def _count_totals(self) -> Work:
        totals, shader = self._totals, self._passes.counts
        if totals and shader and not totals.current:
            yield from self._replays.run(
                self.committed,
                lambda: totals.draw(self._run(shader, self.committed, totals.shares, self.generation)),
                self._varying(self.generation),
            )
            totals.current = True
        elif totals and shader and self._lacks_shares:
            yield from self._run(shader, self.committed, totals.shares, self.generation)
        self._lacks_shares = False

    # Colouring

    def colour(self, target: Target, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        shown = self._working if uniforms["unfinished"] and self._working else self.committed
        state = self._uniforms(shown, self.generation)
        if self._colouring.uses_totals(uniforms):
            yield from self._count_totals()
        yield from self._colouring.draw(target, blocks, uniforms, state)
