"""Runs the shaders beside the reference and reports where they first part."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ferment.core.engine import Setup
from ferment.core.errors import BadInput
from ferment.core.grid import Size, whole
from ferment.core.model import EngineMaker, Model
from ferment.core.recipe import Recipe
from ferment.core.simulation import Simulation
from ferment.gl.shaders import Shaders
from ferment.world import World

STRIDE = 8  # generations that the fastest shaders take in a pair of draws
SAMPLE_SIZE, SAMPLE_STEPS = Size(131, 67), 32


@dataclass(frozen=True)
class Difference:
    """The first disagreement. `x` and `y` are None if it is in a statistic and not in a cell."""

    generation: int
    phase: str
    field: str
    x: int | None
    y: int | None
    gpu: Any
    reference: Any

    def __str__(self) -> str:
        place = "" if self.x is None else f" of cell ({self.x}, {self.y})"
        return (
            f'generation {self.generation}, phase "{self.phase}": {self.field}{place} is {self.gpu} on the GPU '
            f"and {self.reference} in the reference"
        )


def verify(world: World, steps: int = 100) -> Difference | None:
    """Step copies of a world on both engines. Returns the first difference, or None."""
    if not isinstance(world, World):
        raise BadInput(f"verify takes a World, not {type(world).__name__}. Open one with ferment.load.")
    return next(filter(None, check_steps(world._simulation, world._shaders, whole(steps, "steps", 0))), None)


def check_steps(simulation: Simulation, shaders: Shaders, steps: int) -> Iterator[Difference | None]:
    """One answer for each generation, up to the first difference.

    Two GPU copies run, because long runs use other variants of the shaders than single steps do.
    """
    model = simulation.model
    on_gpu: EngineMaker = partial(model.gpu, shaders=shaders)
    makers: list[EngineMaker] = [model.reference, on_gpu, on_gpu]
    with ExitStack() as stack:
        reference, careful, fast = (
            stack.enter_context(closing(simulation.copy(make_engine))) for make_engine in makers
        )
        careful.specialise, fast.specialise = False, True
        for done in range(1, steps + 1):
            found = _check_phases(careful, reference)
            if not found and (done % STRIDE == 0 or done == steps):
                fast.step(reference.generation - fast.generation)
                found = _cells_differ(fast, reference, "whole steps") or _stats_differ(careful, reference)
            yield found
            if found:
                return


def check_sample(model: Model[Any], setup: Setup, shaders: Shaders) -> Iterator[Difference | None]:
    """The same for a small random world with these parameters, which is quick whatever the real one's size."""
    recipe = Recipe(model, replace(setup, size=SAMPLE_SIZE, seed=1, generation=0))
    with World(recipe, shaders) as world:
        yield check_start(world)
        yield from check_steps(world._simulation, shaders, SAMPLE_STEPS)


def check_start(world: World) -> Difference | None:
    """Whether both engines make the same world from this one's recipe: the fill and paint shaders' test."""
    recipe = world._recipe
    with closing(recipe.on("gpu").build(world._shaders)) as gpu, closing(recipe.on("reference").build(None)) as cpu:
        return _cells_differ(gpu, cpu, "start") or _stats_differ(gpu, cpu)


def _check_phases(gpu: Simulation, reference: Simulation) -> Difference | None:
    while True:
        phase = reference.advance_phase()
        gpu.advance_phase()
        found = _cells_differ(gpu, reference, phase)
        if found or not reference.mid_step:
            return found


def _cells_differ(gpu: Simulation, reference: Simulation, phase: str) -> Difference | None:
    generation = reference.generation + reference.mid_step
    if gpu.grid != reference.grid:  # open grids grow alike as long as they measure their cells alike
        return Difference(generation, phase, "the grid", None, None, tuple(gpu.grid), tuple(reference.grid))
    left, top = reference.origin
    for band in reference.engine.box.bands():
        theirs, ours = gpu.engine.inspect(band), reference.engine.inspect(band)
        for field, expected in ours.items():
            if not np.array_equal(theirs[field], expected):
                y, x = (int(n) for n in np.argwhere(theirs[field] != expected)[0])
                values = int(theirs[field][y, x]), int(expected[y, x])
                return Difference(generation, phase, field, left + x, top + band.y + y, *values)
    return _first_unequal(gpu.engine.memory(), reference.engine.memory(), generation, phase)


def _stats_differ(gpu: Simulation, reference: Simulation) -> Difference | None:
    theirs, ours = ({**run.stats(), "extent": tuple(run.engine.extent())} for run in (gpu, reference))
    return _first_unequal(theirs, ours, reference.generation, "count")


def _first_unequal(theirs: dict[str, Any], ours: dict[str, Any], generation: int, phase: str) -> Difference | None:
    name = next((name for name in ours if theirs[name] != ours[name]), None)
    return None if name is None else Difference(generation, phase, name, None, None, theirs[name], ours[name])
