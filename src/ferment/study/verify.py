"""Runs the shaders beside the reference and reports where they first part."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ferment.core.engine.base import ACTIVE_REGIONS, Setup, StepperChoice
from ferment.core.model.base import Model
from ferment.core.model.fields import Stats
from ferment.core.simulation.painting import Stroke
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Size, bands_of, whole
from ferment.geometry.seams import joinable
from ferment.gl.context import exclusive
from ferment.gl.shaders import Shaders
from ferment.models.cellwise.model import CellModel
from ferment.models.cellwise.twin import Twin
from ferment.study.batch.engine_group import EngineGroup
from ferment.study.batch.groups import AtlasGroup, WorldGroup
from ferment.util.errors import BadInput
from ferment.util.paths import as_path
from ferment.util.work import finish
from ferment.world import World, simulation_of

# Generations between two comparisons of whole steps, in turn. A repeated length lets still regions be skipped, and an
# uneven one takes several draws of every kind.
STRIDES = (8, 8, 22)
GROUPS: tuple[type[AtlasGroup | EngineGroup], ...] = AtlasGroup, EngineGroup
SAMPLE_SIZE = Size(131, 67)
SAMPLE_STEPS = sum(STRIDES)
TOLERANCE = 1e-5  # of a float after one step, both absolute and as a share. Integers must be equal.


@dataclass(frozen=True)
class Difference:
    """The first place where the GPU and the reference disagree. `str` gives it as a sentence.

    Attributes:
        generation: The generation in which it was found.
        phase: The phase after which it was found, or "start", "whole steps", "count" or the name of a brush.
        field: The name of the field or the statistic. One number of a vector or an array is named as in "flow[1]".
        x, y: The cell, or None if it is a statistic that differs.
        gpu, reference: The two values.
        stepper: Which way of stepping gave the wrong value, such as "wide blocks (specialised)". It is empty if the
            difference is in the start, in a count, or after one phase of a step.
    """

    generation: int
    phase: str
    field: str
    x: int | None
    y: int | None
    gpu: Any
    reference: Any
    stepper: str = ""

    def __str__(self) -> str:
        stepper = f', stepper "{self.stepper}"' if self.stepper else ""
        place = "" if self.x is None else f" of cell ({self.x}, {self.y})"
        return (
            f'generation {self.generation}, phase "{self.phase}"{stepper}: {self.field}{place} is {self.gpu} on the '
            f"GPU and {self.reference} in the reference"
        )


@exclusive
def verify(world: World, steps: int = 100, reference: str | PathLike[str] | None = None) -> Difference | None:
    """Check the GPU against the numpy reference, on copies of a world.

    Every stepper that can run the world is checked, whichever its size would get, and so is a batch if it can join one.
    Integers must be equal. Floats must agree to within 1e-5 after each step.

    Args:
        world: The world to start from. It is not changed.
        steps: How many generations to compare.
        reference: For a model file, the Python file of its twin. That file is run.

    Returns:
        The first `Difference`, or None if there is none.

    Example:
        >>> assert ferment.verify(ferment.life(size=(131, 67)), steps=20) is None
    """
    simulation = simulation_of(world)
    model = None if reference is None else with_twin(simulation.model, as_path(reference))
    return next(filter(None, check_steps(simulation, whole(steps, "steps", 0), model)), None)


def with_twin(model: Model[Any], path: Path) -> Model[Any]:
    if not isinstance(model, CellModel):
        raise BadInput(f"{model.title} has a reference engine of its own. Only a model file takes a twin.")
    return model.with_twin(Twin(path))


def stepper_names(simulation: Simulation) -> list[str]:
    """The steppers that `check_steps` starts with for a world on the GPU."""
    choices = simulation.stepper_choices()
    names = [choice.name for choice in choices if choice.name] + [ACTIVE_REGIONS for choice in choices if choice.sparse]
    return list(dict.fromkeys([*names, *(kind.name for kind in GROUPS if kind.supports(simulation))]))


def check_steps(simulation: Simulation, steps: int, model: Model[Any] | None = None) -> Iterator[Difference | None]:
    """Yield one answer for each generation, up to the first difference.

    One copy on the GPU goes a phase at a time, and is compared after each. The steppers take many generations at once,
    as in a real run, and are compared every few.
    """
    model = model or simulation.model
    with ExitStack() as stack:
        reference, by_phase = (stack.enter_context(closing(simulation.copy(on, model))) for on in ("reference", "gpu"))
        copies = stack.enter_context(closing(StepperCopies()))
        strides = cycle(STRIDES)
        due = 0
        for done in range(1, steps + 1):
            if done > due:
                due += next(strides)
                copies.renew(by_phase)
            by_phase.stepper = copies.choices[0]
            found = _check_phases(by_phase, reference)
            if not found and (done in (due, steps) or reference.script.at(reference.generation)):
                found = copies.compare(reference) or _stats_differ(by_phase, reference)
                due = done  # an event may have changed the rule, and so the steppers
            if not found and done == steps:
                found = _check_brushes(by_phase, reference)
            yield found
            if found:
                return
            if _has_floats(model):  # or their rounding would add up
                reference.take_state(by_phase)


class StepperCopies:
    """A copy of a world for each way of stepping it."""

    def __init__(self) -> None:
        self.choices: list[StepperChoice] = []
        self._copies: list[Simulation] = []
        self._groups: list[WorldGroup] = []  # each with a copy as its last world

    def renew(self, world: Simulation) -> None:
        """Start again from a world on the GPU, if it has other steppers than the copies have."""
        choices = world.stepper_choices()
        kinds = [kind for kind in GROUPS if kind.supports(world)]
        if choices == self.choices and kinds == list(map(type, self._groups)):
            return
        self.close()
        self.choices = choices
        for choice in choices:
            self._copies.append(world.copy())
            self._copies[-1].stepper = choice
        for kind in kinds:
            self._groups.append(kind.of([world, world]))  # as a batch of one draws as a world on its own does

    def compare(self, reference: Simulation) -> Difference | None:
        """Step each copy to the reference's generation, and return the first difference."""
        generations = reference.generation - self._copies[0].generation
        for copy in self._copies:
            copy.step(generations)
            if found := _cells_differ(copy, reference, "whole steps"):
                return replace(found, stepper=str(copy.stepper))
        for group in self._groups:
            finish(group.stepping(generations))
            with closing(group.copy_of(len(group) - 1)) as copy:
                # A world alone has just passed for the reference, and a batch must round its floats just as that does.
                if found := _cells_differ(copy, self._copies[0], "whole steps", exactly=True):
                    return replace(found, stepper=group.name)
        return None

    def close(self) -> None:
        while self._groups:
            self._groups.pop().close()
        while self._copies:
            self._copies.pop().close()


def check_sample(model: Model[Any], setup: Setup, shaders: Shaders) -> Iterator[Difference | None]:
    """Check the start and some steps of a small random world with these parameters, whatever the real one's size."""
    spec = sample_of(model, setup)
    yield check_start(spec, shaders)
    with closing(spec.build(shaders)) as simulation:
        yield from check_steps(simulation, SAMPLE_STEPS)


def sample_of(model: Model[Any], setup: Setup) -> WorldSpec:
    size = joinable(setup.topology, model.grids.fitting(SAMPLE_SIZE))
    return WorldSpec(model, replace(setup, size=size, seed=1, generation=0))


def check_start(spec: WorldSpec, shaders: Shaders) -> Difference | None:
    """Whether both engines make the same world from a spec: the test of the fill and paint shaders."""
    with closing(spec.on("gpu").build(shaders)) as gpu, closing(spec.on("reference").build(shaders)) as reference:
        return _cells_differ(gpu, reference, "start") or _stats_differ(gpu, reference)


def _check_phases(gpu: Simulation, reference: Simulation) -> Difference | None:
    while True:
        phase = reference.advance_phase()
        gpu.advance_phase()
        found = _cells_differ(gpu, reference, phase)
        if found and not gpu.model.phases:  # it has taken a whole step
            return replace(found, stepper=str(gpu.stepper))
        if found or not reference.mid_step:
            return found


def _check_brushes(gpu: Simulation, reference: Simulation) -> Difference | None:
    """Make a slanting stroke with each of the model's own brushes that the twin has too."""
    width, height = gpu.grid.size
    path = BrushPath((0.3 * width, 0.4 * height), (0.4 * width, 0.6 * height), 1 + min(width, height) / 5)
    for brush in gpu.model.brush_functions:
        if brush not in reference.model.unchecked:
            reference.take_state(gpu)
            for world in (gpu, reference):
                world.apply(Stroke(brush, path))
            if found := _cells_differ(gpu, reference, brush):
                return found
    return None


def _cells_differ(gpu: Simulation, reference: Simulation, phase: str, *, exactly: bool = False) -> Difference | None:
    generation = reference.generation + 1 if reference.mid_step else reference.generation
    for band in bands_of(dict.fromkeys([*reference.boxes, *gpu.boxes])):
        found = gpu.reader.unfinished(band)
        for field, expected in reference.reader.unfinished(band).items():
            if expected.dtype.kind == "f":
                wrong = ~_close(found[field], expected, tolerance=0 if exactly else TOLERANCE)
            else:
                wrong = found[field] != expected
            if wrong.any():
                y, x, *index = place = tuple(int(n) for n in np.argwhere(wrong)[0])
                values = found[field][place].item(), expected[place].item()
                return Difference(generation, phase, f"{field}{index or ''}", band.x + x, band.y + y, *values)
    return _first_unequal(reference, gpu.reader.values(), reference.reader.values(), generation, phase)


def _stats_differ(gpu: Simulation, reference: Simulation) -> Difference | None:
    found, expected = ({**run.stats(), "extent": tuple(run.extents.live)} for run in (gpu, reference))
    if reference.field().is_float:  # a value that is 0 on one engine may be nearly 0 on the other
        expected = {name: value for name, value in expected.items() if name not in ("population", "density", "extent")}
    return _first_unequal(reference, found, expected, reference.generation, "count")


def _first_unequal(world: Simulation, found: Stats, expected: Stats, generation: int, phase: str) -> Difference | None:
    model = world.model
    sums = model.code.float_counts if isinstance(model, CellModel) else ()
    for name, value in expected.items():
        if value is None and name in model.unchecked:
            continue
        is_rounded = isinstance(value, float) and (_has_floats(model) or name in sums)
        terms = world.grid.size.area if name in sums else 1
        if not (_close(found[name], value, terms) if is_rounded else found[name] == value):
            return Difference(generation, phase, name, None, None, found[name], value)
    return None


def _has_floats(model: Model[Any]) -> bool:
    return any(field.is_float for field in (*model.stored, *model.world_values))


def _close(found: Any, expected: Any, terms: int = 1, tolerance: float = TOLERANCE) -> Any:
    """For a sum of so many terms, whose roundings add up as a random walk does."""
    return np.isclose(found, expected, rtol=tolerance, atol=tolerance * terms**0.5, equal_nan=True)
