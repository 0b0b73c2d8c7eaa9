"""Life on the GPU, on a grid that has an end in both directions."""

from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ferment.core.engine.base import Engine, Pass, Soup, StepperChoice
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.grid import NOWHERE, Box, Mask
from ferment.geometry.topology import Topology
from ferment.gl.device import device
from ferment.gl.engine import Fetch, GridEngine, bands
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.target import Target
from ferment.models.life import statistics
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.colouring import colouring_defines, colouring_uniforms
from ferment.models.life.gpu.sparse.bounded_store import BoundedStore
from ferment.models.life.gpu.sparse.scheduler import SparseScheduler
from ferment.models.life.gpu.states import fading_defines, to_bit_planes, to_states
from ferment.models.life.gpu.steppers.base import StepRequest, Walls
from ferment.models.life.gpu.steppers.chooser import StepperChooser
from ferment.models.life.gpu.tiles import texels_under, unpack
from ferment.models.life.gpu.tuning import SCHEDULE
from ferment.models.life.gpu.twists import halo_lasts
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.soup import SoupPass, soup_passes
from ferment.util.future import Future, gather
from ferment.util.work import finish

if TYPE_CHECKING:
    from ferment.models.life.model import Life


class LifeGpu(GridEngine[LifeParameters]):
    model: "Life"
    colouring_cost = 1 / 256

    def _allocate(self) -> None:
        self._bits = self.hold(BitGrid(self.shaders, self.size, self._rule))
        self._area = self._bits.alive.area
        self._counter = self.hold(Reduction(self.shaders, self._area.size, layers=4))
        self._extent = self.hold(Reduction(self.shaders, self._area.size))
        self._chooser = self.hold(StepperChooser(self.shaders))
        self._store = self.hold(BoundedStore(self.shaders, self._bits, self.edges))
        self._scheduler = self.hold(SparseScheduler(self.shaders, self._store, self._rule))
        if self.background:
            self._bits.alive.fill(self.grid, on=True)

    @property
    def _rule(self) -> AnyRule:
        return self.model.stepped_rule(self.parameters)

    @property
    def bit_planes(self) -> list[BitPlane]:
        return self._bits.bit_planes

    def configure(self, parameters: LifeParameters) -> None:
        self._bits.change_rule(self.model.stepped_rule(parameters))
        self._scheduler.start_afresh(self._bits.rule)
        super().configure(parameters)

    # Stepping

    def stepper_choices(self) -> list[StepperChoice]:
        dense = self._chooser.choices(self._request(1))
        kinds = (False, True) if self._supports_sparse else (False,)
        return [choice._replace(sparse=sparse) for sparse in kinds for choice in dense]

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        SCHEDULE.between_steps(self.shaders, limit)
        pays_off = self._area.size.area >= device().sparse_from
        is_sparse = self._supports_sparse and (pays_off if self.stepper.sparse is None else self.stepper.sparse)
        stepped = None
        if is_sparse:
            stepped = yield from self._scheduler.step_active_regions(self.generation, limit, self.stepper)
        if stepped:
            with self._committing(stepped.generations):
                stepped.commit()
        else:
            yield from self._step_whole(limit, finds_changes=is_sparse)
        yield Pass("step", True)

    @property
    def _supports_sparse(self) -> bool:
        """An edited shader may act anywhere, even in empty space, so it is run on every cell."""
        return self.shaders.are_built_in and not self.topology.has_seams

    def _step_whole(self, limit: int, *, finds_changes: bool) -> Generator[Pass, None, None]:
        most = self._store.dense_limit(limit) if finds_changes else limit
        if self.topology.has_seams and not halo_lasts(self._rule, self.topology):
            most = 1
        generations = yield from self._chooser.step(self._bits, self._request(most), self.stepper, limit)
        if finds_changes:
            yield from self._store.after_dense_step(self._scheduler.dirty, self.generation, generations)
        with self._committing(generations):
            self._bits.swap()

    def _request(self, limit: int) -> StepRequest:
        walls = Walls.AROUND if self.topology == Topology.PLANE else Walls.NONE
        uniforms = {"grid_size": self.size}
        return StepRequest(self._bits.rule, self._area, self.generation, limit, walls, uniforms, self._fill_halo)

    def _fill_halo(self, bit_plane: BitPlane, depth: int) -> None:
        if self.topology.has_seams:
            bit_plane.fill_seams(depth, self.topology)
        else:
            bit_plane.fill_halo(depth, self.edges.wraps, self.background)

    # Reading and writing

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        cells = fields[self.model.pattern_name]
        self._scheduler.dirty.edited(Box.of(cells, x, y))
        for band in Box.of(cells).bands():
            stencil = True if mask is None else mask[band.slices]
            for bit_plane, bits in zip(self.bit_planes, to_bit_planes(cells[band.slices], self._rule), strict=True):
                bit_plane.write(band.moved(x, y), bits, stencil)

    def randomize(self) -> None:
        for bit_plane in self.bit_planes:
            bit_plane.front.clear()
        if self.parameters.density:
            for bit_plane, soup in zip(self.bit_planes, soup_passes(self.setup), strict=False):
                for band in bands(self._area, cost=4):
                    self.shaders.draw("life/edit/random.frag", bit_plane.front.framebuffer, band, *soup)
        self._store.filled()

    def fill(self, box: Box, state: float) -> None:
        self._scheduler.dirty.edited(box)
        cell = self._painted_with(state, (1, 1))[self.model.pattern_name]
        for bit_plane, bit in zip(self.bit_planes, to_bit_planes(cell, self._rule), strict=True):
            bit_plane.fill(box, bool(bit.item()))

    def scatter(self, box: Box, soup: Soup) -> None:
        self.fill(box, 0)
        for bit_plane, (uniforms, defines) in zip(self.bit_planes, soup_passes(soup.setup), strict=False):
            bit_plane.fill(box, bool(self.background), SoupPass(uniforms | {"soup_corner": (soup.x, soup.y)}, defines))

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        counted = yield from self._counter.run("life/read/count.frag", self._uniforms(), fading_defines(self._rule))
        rule = self.parameters.rule
        return counted.then(lambda counts: statistics.from_counts(counts, bounds, rule))

    def extent(self) -> Box:
        reaches = finish(
            self._extent.run("life/read/extent.frag", self._uniforms(), fading_defines(self._rule), Fold.LARGEST)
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
        for ours, theirs in zip(self.bit_planes, other.bit_planes, strict=True):
            ours.adopt(theirs, (dx, dy), self.background if ours is self._bits.alive else 0)

    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        values = {**self._uniforms(), **uniforms, **colouring_uniforms(self._rule, uniforms)}
        self.shaders.draw(
            "life/read/colour.frag", target.framebuffer, area, values, colouring_defines(self._rule), cost
        )

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        bit_planes = gather(fetch(bit_plane.front, texels_under(box), 0) for bit_plane in self.bit_planes)
        rule = self._rule
        cells = bit_planes.then(lambda found: to_states([unpack(texels, box) for texels in found], rule))
        return cells.then(self.model.from_pattern)

    def _state_targets(self) -> list[Target]:
        return self._bits.fronts

    def _uniforms(self) -> dict[str, Any]:
        return self._bits.uniforms | {"grid_size": self.size, "background": bool(self.background)}
