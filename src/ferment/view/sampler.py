"""The reduced texture: the model's colours for the blocks of cells that a camera sees."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

from ferment.core.engine import Setup
from ferment.core.grid import Box
from ferment.core.simulation import Simulation
from ferment.core.work import finish
from ferment.gl.engine import GpuEngine, bands
from ferment.gl.meter import Budget, Meter
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, holding
from ferment.view.camera import Camera
from ferment.view.palette import Look

MOST_PUT_OFF = 4  # pictures in a row


class Samples(NamedTuple):
    target: Target
    blocks: Box  # of 2^level cells a side
    level: int
    setup: Setup  # of the world that they show, as it was then
    background: int


def _span(first: int, length: int, side: int, level: int, wraps: bool) -> tuple[int, int]:
    """Along one axis, the first block and the number of blocks that cover some cells, with some to spare."""
    blocks = ((side - 1) >> level) + 1
    count = min(blocks, (length >> level) + 20)
    start = ((first % side if wraps else first) >> level) - 4 & ~3  # on a fixed lattice, or the glow would crawl
    return (start % blocks if wraps and count < blocks else min(max(start, 0), blocks - count)), count


class Sampler:
    """On a huge grid the work is spread over frames, and the last whole picture is shown meanwhile."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self.samples: Samples | None = None
        self.seconds = 0.0  # that the latest samples took
        self._spare: Target | None = None
        self._work: Generator[None, None, None] | None = None
        self._meter = Meter()
        self._state: object = None  # of the world and the look, as last sampled
        self._place: object = None
        self._put_off: set[int] = set()  # the world's revisions
        self._mirror: GpuEngine[Any] | None = None
        self._mirrored: object = None

    @property
    def busy(self) -> bool:
        """While it is, the world must not step, or the work starts again."""
        return self._work is not None

    def can_wait(self, simulation: Simulation) -> bool:
        """Whether a world that is stepping flat out had better be sampled in a later frame."""
        engine = simulation.engine
        if not (isinstance(engine, GpuEngine) and engine.colouring_needs_step) or not self.samples or self.busy:
            return False
        self._put_off.add(simulation.revision)
        return len(self._put_off) <= MOST_PUT_OFF

    def update(self, simulation: Simulation, camera: Camera, look: Look, budget: float) -> None:
        self._put_off.clear()
        engine, level = simulation.engine, camera.lattice.level
        seen = camera.visible.moved(-simulation.origin[0], -simulation.origin[1])
        x, width = _span(seen.x, seen.width, engine.size.width, level, engine.wraps)
        y, height = _span(seen.y, seen.height, engine.size.height, level, engine.wraps)
        state, place = (
            (simulation, simulation.revision, self._shaders.revision, look),
            (Box(x, y, width, height), level),
        )
        if state != self._state or (place != self._place and not self.busy):
            self._state, self._place, self.seconds = state, place, 0.0
            self._work = self._sample(simulation, *place, look)
        work, self._work = self._work, None
        if work and budget == math.inf:
            finish(work)
        elif work:
            if not self._meter.work_on(work, Budget(budget, budget)):
                self._work = work
            self.seconds += self._meter.seconds

    def release(self) -> None:
        for target in filter(None, (self._spare, self.samples and self.samples.target)):
            target.release()
        if self._mirror:
            self._mirror.close()
        self.samples = self._spare = self._work = self._state = self._mirror = self._mirrored = None

    def _sample(self, simulation: Simulation, blocks: Box, level: int, look: Look) -> Generator[None, None, None]:
        engine = self._on_gpu(simulation)
        target = self._spare = holding(self._spare, blocks.size, "f1")
        uniforms = {**look.uniforms, "level": level, "first_block": blocks[:2], "sampled_size": engine.size}
        uniforms |= {f"show_{layer}": layer in look.layers for layer in simulation.model.layers}
        uniforms["unfinished"] = simulation.phase is not None
        cost = max(0.125, 4**level * engine.colouring_cost)
        for band in bands(Box(0, 0, *blocks.size), cost):
            if band.y:
                yield
            engine.colour(target, band, uniforms, cost)
        self._spare = self.samples.target if self.samples else None
        self.samples = Samples(target, blocks, level, simulation.setup, engine.background)

    def _on_gpu(self, simulation: Simulation) -> GpuEngine[Any]:
        """The reference engine is drawn through a copy of its cells on the GPU."""
        if isinstance(simulation.engine, GpuEngine):
            return simulation.engine
        if self._mirror is None or self._mirrored != (simulation, simulation.revision):
            mirror = simulation.model.gpu(simulation.setup, self._shaders)
            assert isinstance(mirror, GpuEngine)
            mirror.mirror(simulation.engine, simulation.phase is not None)
            if self._mirror:
                self._mirror.close()
            self._mirror, self._mirrored = mirror, (simulation, simulation.revision)
        return self._mirror
