"""Runs the shaders beside the reference and reports where they first part."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ferment.core.engine.base import Setup, StepperChoice
from ferment.core.model.base import Model
from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Size, bands_of, whole
from ferment.geometry.seams import joinable
from ferment.gl.shaders import Shaders
from ferment.models.cellwise.model import CellModel
from ferment.models.cellwise.twin import Twin
from ferment.util.errors import BadInput
from ferment.util.paths import as_path
from ferment.world import World, simulation_of

STRIDE = 8  # generations that the fastest shaders take in a pair of draws
SAMPLE_SIZE = Size(131, 67)
SAMPLE_STEPS = 32
TOLERANCE = 1e-5  # of a float after one step, both absolute and as a share. Integers must be equal.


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


def verify(world: World, steps: int = 100, reference: str | PathLike[str] | None = None) -> Difference | None:
    """Step copies of a world on both engines. Returns the first difference, or None.

    `reference` is the Python file of a model file's twin, and is run.
    """
    simulation = simulation_of(world)
    model = None if reference is None else with_twin(simulation.model, as_path(reference))
    return next(filter(None, check_steps(simulation, whole(steps, "steps", 0), model)), None)


def with_twin(model: Model[Any], path: Path) -> Model[Any]:
    if not isinstance(model, CellModel):
        raise BadInput(f"{model.title} has a reference engine of its own. Only a model file takes a twin.")
    return model.with_twin(Twin(path))


def check_steps(simulation: Simulation, steps: int, model: Model[Any] | None = None) -> Iterator[Difference | None]:
    """One answer for each generation, up to the first difference.

    Two GPU copies run, because long runs use other variants of the shaders than single steps do.
    """
    model = model or simulation.model
    with ExitStack() as stack:
        reference, careful, fast = (
            stack.enter_context(closing(simulation.copy(engine, model))) for engine in ("reference", "gpu", "gpu")
        )
        careful.stepper = StepperChoice(specialised=False)
        fast.stepper = StepperChoice(specialised=True)
        for done in range(1, steps + 1):
            found = _check_phases(careful, reference)
            if not found and (done % STRIDE == 0 or done == steps):
                fast.step(reference.generation - fast.generation)
                found = _cells_differ(fast, reference, "whole steps") or _stats_differ(careful, reference)
            yield found
            if found:
                return
            if _has_floats(model):  # or their rounding would add up
                reference.take_state(careful)


def check_sample(model: Model[Any], setup: Setup, shaders: Shaders) -> Iterator[Difference | None]:
    """The same for a small random world with these parameters, which is quick whatever the real one's size."""
    size = joinable(setup.topology, model.grids.fitting(SAMPLE_SIZE))
    spec = WorldSpec(model, replace(setup, size=size, seed=1, generation=0))
    yield check_start(spec, shaders)
    with closing(spec.build(shaders)) as simulation:
        yield from check_steps(simulation, SAMPLE_STEPS)


def check_start(spec: WorldSpec, shaders: Shaders) -> Difference | None:
    """Whether both engines make the same world from a recipe: the test of the fill and paint shaders."""
    with closing(spec.on("gpu").build(shaders)) as gpu, closing(spec.on("reference").build(shaders)) as reference:
        return _cells_differ(gpu, reference, "start") or _stats_differ(gpu, reference)


def _check_phases(gpu: Simulation, reference: Simulation) -> Difference | None:
    while True:
        phase = reference.advance_phase()
        gpu.advance_phase()
        found = _cells_differ(gpu, reference, phase)
        if found or not reference.mid_step:
            return found


def _cells_differ(gpu: Simulation, reference: Simulation, phase: str) -> Difference | None:
    generation = reference.generation + 1 if reference.mid_step else reference.generation
    for band in bands_of(dict.fromkeys([*reference.boxes, *gpu.boxes])):
        found = gpu.reader.unfinished(band)
        for field, expected in reference.reader.unfinished(band).items():
            wrong = ~_close(found[field], expected) if expected.dtype.kind == "f" else found[field] != expected
            if wrong.any():
                y, x = (int(n) for n in np.argwhere(wrong)[0])
                values = found[field][y, x].item(), expected[y, x].item()
                return Difference(generation, phase, field, band.x + x, band.y + y, *values)
    return _first_unequal(reference.model, gpu.reader.values(), reference.reader.values(), generation, phase)


def _stats_differ(gpu: Simulation, reference: Simulation) -> Difference | None:
    found, expected = ({**run.stats(), "extent": tuple(run.extents.live)} for run in (gpu, reference))
    if reference.field().is_float:  # a value that is 0 on one engine may be nearly 0 on the other
        expected = {name: value for name, value in expected.items() if name not in ("population", "density", "extent")}
    return _first_unequal(reference.model, found, expected, reference.generation, "count")


def _first_unequal(model: Model[Any], found: Stats, expected: Stats, generation: int, phase: str) -> Difference | None:
    for name, value in expected.items():
        if value is None and name in model.unchecked:
            continue
        is_rounded = isinstance(value, float) and _has_floats(model)
        if not (_close(found[name], value) if is_rounded else found[name] == value):
            return Difference(generation, phase, name, None, None, found[name], value)
    return None


def _has_floats(model: Model[Any]) -> bool:
    return any(field.is_float for field in (*model.stored, *model.world_values))


def _close(found: Any, expected: Any) -> Any:
    return np.isclose(found, expected, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)
