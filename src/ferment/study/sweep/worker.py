"""What runs on a worker."""

import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ferment.core.errors import FermentError, FermentWarning
from ferment.core.events import Event
from ferment.core.fields import Stats
from ferment.core.version import VERSION
from ferment.gl.context import renderer_name
from ferment.gl.shaders import Shaders
from ferment.sources import LoadedFile, Options, with_events
from ferment.study.runner import Runner
from ferment.study.sweep.measuring import Measure, Measured, MeasureFailed, take
from ferment.study.sweep.plan import UNDECIDED, Plan, Run
from ferment.view.palette import Look
from ferment.view.picture import thumbnail
from ferment.world import World, simulation_of

MOST_PICTURES = 500
PICTURE_SIDE = 256

# OpenGL works in one thread of a process, however many Dask gives a worker.
THREAD = ThreadPoolExecutor(1, "ferment")
_opened: dict[str, Future[str]] = {}
_opening = threading.Lock()


class Start(NamedTuple):
    source: LoadedFile
    events: tuple[Event, ...]


class Job(NamedTuple):
    """What all the runs of a sweep share."""

    starts: list[Start]  # of each point
    steps: int
    series: int | None
    engine: str
    measure: Measure | None
    columns: frozenset[str]  # that `measure` may not name

    @classmethod
    def of(cls, plan: Plan, engine: str, measure: Measure | None = None) -> "Job":
        starts = [Start(case.source, case.own_events) for case in plan.cases]
        shares = (*plan.model.outcomes, UNDECIDED, *(finding.name for finding in plan.model.findings))
        return cls(starts, plan.file.steps, plan.file.series, engine, measure, frozenset([*plan.varied, *shares]))


class Result(NamedTuple):
    steps: int | None = None
    stats: Stats | None = None
    series: list[Stats] | None = None
    renderer: str = ""
    picture: bytes = b""  # a PNG of its end
    measured: Measured | None = None
    error: str = ""
    measure_failed: bool = False


@cache
def shaders() -> Shaders:
    return Shaders()


@cache
def build() -> str:
    """What must be the same on every worker."""
    return f"Ferment {VERSION} with shaders {shaders().sources.digest}"


def open_driver(engine: str) -> Future[str]:
    """The renderer's name. Asked for before any run, so that a greeting never has to wait behind one."""
    with _opening:
        if engine not in _opened:
            _opened[engine] = THREAD.submit(_renderer, engine)
        return _opened[engine]


def greet(engine: str) -> dict[str, Any]:
    """Only plain values go in and out, as the other side may be another version."""
    try:
        return {"build": build(), "renderer": open_driver(engine).result()}
    except FermentError as error:
        return {"build": build(), "problem": str(error)}


def perform(job: Job, run: Run, cancelled: Callable[[], bool]) -> Result:
    """The result of a run that was cancelled is not to be used."""
    try:
        # The plan has given them, once, and the report tells of invalid cells.
        with warnings.catch_warnings(action="ignore", category=FermentWarning):
            source, events = job.starts[run.point - 1]
            recipe = source.recipe(Options.parse({**run.options, "seed": run.seed, "engine": job.engine}))
            with World(with_events(recipe, events).build(shaders())) as world:
                return _perform_on(world, job, run, cancelled)
    except MeasureFailed as error:
        return Result(error=str(error), measure_failed=True)
    except Exception as error:  # whatever it was, the other runs go on
        return Result(error=str(error) if isinstance(error, FermentError) else repr(error))


def _perform_on(world: World, job: Job, run: Run, cancelled: Callable[[], bool]) -> Result:
    simulation = simulation_of(world)
    runner = Runner(simulation, job.steps, cancelled=cancelled)
    series = [simulation.stats() for _ in runner.stops(job.series) if job.series]
    if runner.obstacle:
        raise runner.obstacle
    picture = b""
    if run.replicate == 1 and run.point <= MOST_PICTURES:
        with suppress(FermentError):  # the reference engine runs where nothing can be drawn, and the report says so
            picture = thumbnail(simulation, PICTURE_SIDE, Look(glow=False, contrast=False))  # so that runs compare
    result = Result(simulation.generation - runner.start, simulation.stats(), series, _renderer(job.engine), picture)
    # Last, as the user's function may step the world or close it.
    return result._replace(measured=take(job.measure, world, job.columns)) if job.measure else result


def _renderer(engine: str) -> str:
    return renderer_name() if engine == "gpu" else "numpy reference"
