"""Life on the GPU, on a grid that has an end in both directions."""

from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ferment.core.engine.base import Engine, Pass, Soup
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.grid import NOWHERE, Box, Mask
from ferment.geometry.topology import Topology
from ferment.gl.engine import Fetch, GridEngine, bands
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.target import Target
from ferment.models.life import statistics
from ferment.models.life.describe.colours import colouring_defines, colouring_uniforms
from ferment.models.life.gpu.bit_grid import BitGrid, StepRequest, to_planes, to_states
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.sparse.in_place import Sleep, can_sleep
from ferment.models.life.gpu.steppers.kernel import Walls, fading_defines
from ferment.models.life.gpu.steppers.tuning import Tuner
from ferment.models.life.gpu.tiles import texels_under, unpack
from ferment.models.life.gpu.twists import margin_lasts
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.soup import SoupPass, soup_passes
from ferment.util.future import Future, gather
from ferment.util.signals import uninterrupted
from ferment.util.work import finish

if TYPE_CHECKING:
    from ferment.models.life.model import Life


class LifeGpu(GridEngine[LifeParameters]):
    model: "Life"
    colouring_cost = 1 / 256

    def _allocate(self) -> None:
        self._board = self.hold(BitGrid(self.shaders, self.size, self._rule))
        self._area = self._board.alive.area
        self._census = self.hold(Reduction(self.shaders, self._area.size, layers=4))
        self._reaches = self.hold(Reduction(self.shaders, self._area.size))
        self._tuner = Tuner(self.shaders)
        sleeps = can_sleep(self._area.size) and not self.topology.has_seams
        self._sleep = self.hold(Sleep(self.shaders, self._board, self.edges)) if sleeps else None
        if self.background:
            self._board.alive.fill(self.grid, on=True)

    @property
    def _rule(self) -> AnyRule:
        return self.model.stepped_rule(self.parameters)

    @property
    def _usable_sleep(self) -> Sleep | None:
        """An edited shader may act anywhere, even in empty space, so it is run on every cell."""
        return self._sleep if self.shaders.are_built_in else None

    @property
    def planes(self) -> list[BitPlane]:
        return self._board.planes

    def configure(self, parameters: LifeParameters) -> None:
        self._board.change_rule(self.model.stepped_rule(parameters))
        if self._sleep:
            self._sleep.rule_changed()
        super().configure(parameters)

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        end_round = None
        specialise = self.stepper.specialised
        if sleep := self._usable_sleep:
            end_round = yield from sleep.try_round(self.generation, limit, specialise)
        if end_round:
            with uninterrupted():
                self.generation += end_round()
        else:
            yield from self._step_whole(limit)
        yield Pass("step", True)

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        cells = fields[self.model.pattern_name]
        if self._sleep:
            self._sleep.edited(Box.of(cells, x, y))
        for band in Box.of(cells).bands():
            stencil = True if mask is None else mask[band.slices]
            for plane, bits in zip(self.planes, to_planes(cells[band.slices], self._rule), strict=True):
                plane.write(band.moved(x, y), bits, stencil)

    def randomize(self) -> None:
        for plane in self.planes:
            plane.front.clear()
        if self.parameters.density:
            for plane, soup in zip(self.planes, soup_passes(self.setup), strict=False):
                for band in bands(self._area, cost=4):
                    self.shaders.draw("life/edit/random.frag", plane.front.framebuffer, band, *soup)
        if self._sleep:
            self._sleep.filled()

    def fill(self, box: Box, state: float) -> None:
        if self._sleep:
            self._sleep.edited(box)
        cell = self._painted_with(state, (1, 1))[self.model.pattern_name]
        for plane, bit in zip(self.planes, to_planes(cell, self._rule), strict=True):
            plane.fill(box, bool(bit.item()))

    def scatter(self, box: Box, soup: Soup) -> None:
        self.fill(box, 0)
        for plane, (uniforms, defines) in zip(self.planes, soup_passes(soup.setup), strict=False):
            plane.fill(box, bool(self.background), SoupPass(uniforms | {"soup_corner": (soup.x, soup.y)}, defines))

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        counted = yield from self._census.run("life/read/count.frag", self._uniforms(), fading_defines(self._rule))
        rule = self.parameters.rule
        return counted.then(lambda counts: statistics.from_counts(counts, bounds, rule))

    def extent(self) -> Box:
        reaches = finish(
            self._reaches.run("life/read/extent.frag", self._uniforms(), fading_defines(self._rule), Fold.LARGEST)
        )
        right, bottom, from_right, from_bottom = reaches.get()
        left, top = self.size.width - from_right, self.size.height - from_bottom
        return Box.between(left, top, right, bottom) if right else NOWHERE

    def adopt(self, other: Engine[LifeParameters], dx: int, dy: int) -> None:
        if not isinstance(other, LifeGpu):
            super().adopt(other, dx, dy)
            return
        if other.grid.moved(dx, dy).overlap(self.grid).empty:  # then the shift may be too large for a uniform
            return
        for ours, theirs in zip(self.planes, other.planes, strict=True):
            ours.adopt(theirs, (dx, dy), self.background if ours is self._board.alive else 0)

    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        values = {**self._uniforms(), **uniforms, **colouring_uniforms(self._rule, uniforms)}
        self.shaders.draw(
            "life/read/colour.frag", target.framebuffer, area, values, colouring_defines(self._rule), cost
        )

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        planes = gather(fetch(plane.front, texels_under(box), 0) for plane in self.planes)
        rule = self._rule
        cells = planes.then(lambda found: to_states([unpack(texels, box) for texels in found], rule))
        return cells.then(self.model.from_pattern)

    def _lasting(self) -> list[Target]:
        return self._board.fronts

    def _step_whole(self, limit: int) -> Generator[Pass, None, None]:
        walls = Walls.AROUND if self.topology == Topology.PLANE else Walls.NONE
        sleep = self._usable_sleep
        most = sleep.dense_limit(limit) if sleep else limit
        if self.topology.has_seams and not margin_lasts(self._rule, self.topology):
            most = 1
        leg = StepRequest(
            self._area, self.generation, most, limit, self.stepper.specialised, walls, {"grid_size": self.size}
        )
        generations = yield from self._board.step(leg, self._tuner, self._fill_halo)
        if sleep:
            yield from sleep.after_dense_step(self.generation, generations)
        self._board.swap()
        self.generation += generations

    def _fill_halo(self, plane: BitPlane, reach: int) -> None:
        if self.topology.has_seams:
            plane.fill_seams(reach, self.topology)
        else:
            plane.fill_halo(reach, self.edges.wraps, self.background)

    def _uniforms(self) -> dict[str, Any]:
        return self._board.uniforms | {"grid_size": self.size, "background": bool(self.background)}
