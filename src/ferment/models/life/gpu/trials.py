"""Short runs of one stepper on a grid of its own: to time it, or to hold it to the reference."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Self

import numpy as np

from ferment.core.engine.base import Pass, StepperChoice
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Cells, Size
from ferment.geometry.topology import Topology
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import device
from ferment.gl.engine import bands
from ferment.gl.launch import RACE_SHADER
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.sparse.bounded_store import BoundedStore
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.sparse.scheduler import SparseScheduler
from ferment.models.life.gpu.states import to_bit_planes, to_states
from ferment.models.life.gpu.steppers.base import MAX_GENERATIONS, StepRequest, Walls
from ferment.models.life.gpu.steppers.chooser import StepperChooser
from ferment.models.life.gpu.steppers.strips import CONWAY
from ferment.models.life.gpu.tiles import unpack
from ferment.models.life.reference import bounded
from ferment.models.life.rules.rule import Rule
from ferment.util.work import finish

CHECK_SIZE = Size(251, 67)
CHECK_GENERATIONS = 20
WARM_STEPS = 2  # after which the draws from either texture are compiled, and the next are recorded
HEATS = 3
HEAT_SECONDS = 0.01  # at least
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)
ROUND_SIZE = Size(512, 512)


class TrialGrid:
    """A blank torus or plane. The rule must leave empty space empty."""

    def __init__(self, shaders: Shaders, size: Size, rule: Rule = CONWAY, topology: Topology = Topology.TORUS) -> None:
        self.bits = BitGrid(shaders, size, rule)
        self.edges = Edges.of(topology, size)
        self._chooser = StepperChooser(shaders)

    def scramble(self) -> Self:
        """Fill it with noise, as a card may move blank textures faster."""
        alive = self.bits.alive
        for band in bands(alive.area):
            self.bits.shaders.draw(RACE_SHADER, alive.front.framebuffer, band, {"source": alive.back.texture})
        return self

    def write(self, cells: Cells) -> None:
        for bit_plane, bits in zip(self.bits.bit_planes, to_bit_planes(cells, self.bits.rule), strict=True):
            bit_plane.write(Box.of(cells), bits, True)

    def read(self) -> Cells:
        whole = Box(0, 0, *self.bits.size)
        return to_states([unpack(each.front.read(each.area), whole) for each in self.bits.bit_planes], self.bits.rule)

    def step(self, stepper: str, limit: int = MAX_GENERATIONS) -> Generator[Pass, None, int]:
        """Take one step by the stepper of that name, and return its generations."""
        bits, wraps = self.bits, self.edges.wraps

        def fill_halo(bit_plane: BitPlane, depth: int) -> None:
            bit_plane.fill_halo(depth, wraps, 0)

        walls = Walls.NONE if wraps else Walls.AROUND
        request = StepRequest(bits.rule, bits.alive.area, 0, limit, walls, {"grid_size": bits.size}, fill_halo)
        generations = yield from self._chooser.step(bits, request, StepperChoice(stepper, specialised=True), limit)
        bits.swap()
        return generations

    def close(self) -> None:
        self._chooser.release()
        self.bits.release()


def equals_reference(shaders: Shaders, stepper: str, rule: Rule, topology: Topology) -> bool:
    cells = np.random.default_rng(1).integers(0, rule.states, CHECK_SIZE[::-1], np.uint8)
    with closing(TrialGrid(shaders, CHECK_SIZE, rule, topology)) as grid:
        grid.write(cells)
        for _ in range(finish(grid.step(stepper, CHECK_GENERATIONS))):
            cells = bounded.step(cells, rule, grid.edges, 0)
        return np.array_equal(grid.read(), cells)


def generation_seconds(shaders: Shaders, stepper: str, size: Size) -> float:
    """How long a generation of Life takes in a long run."""
    with closing(TrialGrid(shaders, size)) as grid:
        grid.scramble()
        return _best_seconds(lambda: finish(grid.step(stepper)))


def round_seconds(shaders: Shaders) -> float:
    """How long a round of sparse stepping takes when there is next to nothing to step."""
    with closing(TrialGrid(shaders, ROUND_SIZE)) as grid:
        grid.write(GLIDER)
        store = BoundedStore(shaders, grid.bits, grid.edges)
        scheduler = SparseScheduler(shaders, store, CONWAY)
        choice = StepperChoice(specialised=True, sparse=True)

        generation = 0

        def take_round() -> int:
            nonlocal generation
            scheduler.forget_plan()  # or the next rounds would not be planned
            if stepped := finish(scheduler.step_active_regions(generation, SHORTEST_ROUND, choice)):
                stepped.commit()
                generation += stepped.generations
            return 1

        try:
            return _best_seconds(take_round)
        finally:
            scheduler.release()
            store.release()


def _best_seconds(work: Callable[[], int]) -> float:
    """The time for each unit of some work, which returns how many it has done."""
    for _ in range(WARM_STEPS):
        work()
    times = []
    for _ in range(HEATS):
        QUEUE.finish()
        began = time.perf_counter()
        done = 0
        while not done or time.perf_counter() - began < HEAT_SECONDS:
            done += work()
            QUEUE.throttle(device().queued_texels)
        QUEUE.finish()
        times.append((time.perf_counter() - began) / done)
    return min(times)
