"""The reduced texture: the model's colours for the blocks of cells that a camera sees."""

import math
from collections.abc import Generator
from typing import NamedTuple

from ferment.core.engine.base import Colouring, Setup
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.edges import Axis, Beyond, Edges
from ferment.geometry.grid import Box
from ferment.gl.commands.meter import Budget, Meter
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, holding
from ferment.util.work import finish
from ferment.view.camera import Camera
from ferment.view.palette import Look

MAX_DEFERRED = 4  # pictures in a row


class Samples(NamedTuple):
    target: Target
    blocks: Box  # of 2^level cells a side
    level: int
    setup: Setup  # of the world that they show, as it was then
    background: int
    revision: int


def _span(first: int, length: int, axis: Axis, level: int) -> tuple[int, int]:
    """Along one axis of blocks, the first and the number that cover some cells, with some to spare."""
    count = (length >> level) + 20
    start = ((first >> level) - 4) & ~3  # on a fixed lattice, or the glow would crawl
    if axis.beyond is Beyond.MORE_SPACE:
        return start, count
    count = min(axis.length, count)
    if axis.wraps and count < axis.length:
        return axis.home(start), count
    return min(max(start, 0), axis.length - count), count


def _blocks_in_view(simulation: Simulation, camera: Camera) -> Box:
    seen = camera.visible
    level = camera.lattice.level
    left, top = simulation.edges.home(seen.x, seen.y)
    edges = Edges.of(simulation.topology, simulation.grid.coarse(level).size)
    x, width = _span(left, seen.width, edges.x, level)
    y, height = _span(top, seen.height, edges.y, level)
    return Box(x, y, width, height)


class Sampler:
    """Keeps the samples up to date. On a huge grid that takes several frames, which show the last whole ones."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self.samples: Samples | None = None
        self.seconds = 0.0  # that the latest samples took
        self._spare: Target | None = None
        self._work: Generator[None, None, None] | None = None
        self._meter = Meter()
        self._state: object = None  # of the world and the look, as last sampled
        self._place: object = None
        self._deferred: set[int] = set()  # the world's revisions
        self._gpu_copy: Simulation | None = None
        self._copied: object = None

    @property
    def busy(self) -> bool:
        """Whether samples are part made. If the world steps meanwhile, the work starts again."""
        return self._work is not None

    def can_wait(self, simulation: Simulation) -> bool:
        """Whether a world that is stepping flat out had better be sampled in a later frame."""
        colouring = simulation.reader.colouring
        if not (colouring and colouring.colouring_needs_step) or not self.samples or self.busy:
            return False
        self._deferred.add(simulation.revision)
        return len(self._deferred) <= MAX_DEFERRED

    def update(self, simulation: Simulation, camera: Camera, look: Look, budget: float) -> None:
        self._deferred.clear()
        state = simulation, simulation.revision, self._shaders.revision, look
        place = _blocks_in_view(simulation, camera), camera.lattice.level
        if state != self._state or (place != self._place and not self.busy):
            self._state = state
            self._place = place
            self.seconds = 0.0
            self._work = self._sample(simulation, *place, look)
        work = self._work
        self._work = None
        if work and budget == math.inf:
            finish(work)
        elif work:
            if not self._meter.work_on(work, Budget(budget, budget)):
                self._work = work
            self.seconds += self._meter.seconds

    def release(self) -> None:
        for target in filter(None, (self._spare, self.samples and self.samples.target)):
            target.release()
        if self._gpu_copy:
            self._gpu_copy.close()
        self.samples = self._spare = self._work = self._state = self._gpu_copy = self._copied = None

    def _sample(self, simulation: Simulation, blocks: Box, level: int, look: Look) -> Generator[None, None, None]:
        colouring = self._colouring_of(simulation)
        target = self._spare = holding(self._spare, blocks.size, "f1")
        uniforms = look.uniforms(simulation.model, simulation.parameters)
        uniforms |= {"level": level, "unfinished": simulation.phase is not None, "view": look.view_of(simulation)}
        yield from colouring.colour(target, blocks, uniforms)
        self._spare = self.samples.target if self.samples else None
        self.samples = Samples(target, blocks, level, simulation.setup, simulation.background, simulation.revision)

    def _colouring_of(self, simulation: Simulation) -> Colouring:
        """Return what draws a world's cells. The reference engine is drawn through a copy of them on the GPU."""
        if simulation.reader.colouring:
            return simulation.reader.colouring
        if self._gpu_copy is None or self._copied != (simulation, simulation.revision):
            copy = simulation.copy_for_drawing()
            if self._gpu_copy:
                self._gpu_copy.close()
            self._gpu_copy = copy
            self._copied = simulation, simulation.revision
        return self._colouring_of(self._gpu_copy)
