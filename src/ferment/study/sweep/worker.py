"""What runs on a worker."""

import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext, suppress
from functools import cache
from typing import Any, NamedTuple

from ferment.core.model.base import Capability
from ferment.core.model.fields import Stats
from ferment.core.simulation.events import Event
from ferment.core.simulation.runner import Runner
from ferment.core.simulation.series import RowQueue
from ferment.core.simulation.stop_checks import ConditionCheck, StopCheck
from ferment.core.world_spec import WorldSpec
from ferment.gl.context import exclusive, renderer_name
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.tuning import SCHEDULE
from ferment.sources import LoadedFile, Options, with_events
from ferment.study.settling.cycle_check import CycleCheck
from ferment.study.settling.detector import SettleDetector
from ferment.study.sweep.batched.run_rules import BatchedRun, RunRules
from ferment.study.sweep.batched.together import run_together
from ferment.study.sweep.measuring import Measure, Measured, MeasureFailed, call_measure
from ferment.study.sweep.plan import UNDECIDED, Run, SweepPlan
from ferment.util.errors import FermentError, FermentWarning
from ferment.util.version import VERSION
from ferment.view.palette import Look
from ferment.view.picture import thumbnail
from ferment.world import World, simulation_of

MAX_PICTURES = 500
PICTURE_SIDE = 256

# Runs take turns at OpenGL, so they share one thread however many Dask gives a worker.
THREAD = ThreadPoolExecutor(1, "ferment")
_opened: dict[str, Future[str]] = {}
_opening = threading.Lock()


class PointStart(NamedTuple):
    source: LoadedFile
    events: tuple[Event, ...]


class Job(NamedTuple):
    """What all the runs of a sweep share."""

    starts: list[PointStart]  # of each point
    rules: RunRules
    engine: str
    measure: Measure | None
    columns: frozenset[str]  # that `measure` may not name

    @classmethod
    def of(cls, plan: SweepPlan, engine: str, measure: Measure | None = None) -> "Job":
        starts = [PointStart(case.source, case.own_events) for case in plan.cases]
        shares = (*plan.model.outcomes.names, UNDECIDED, *(finding.name for finding in plan.model.outcomes.findings))
        file = plan.file
        columns = frozenset([*plan.varied, *shares, *plan.until_names])
        rules = RunRules(file.steps, file.until_settled, plan.condition, file.series)
        return cls(starts, rules, engine, measure, columns)

    def spec(self, run: Run) -> WorldSpec:
        source, events = self.starts[run.point - 1]
        return with_events(source.spec(Options.parse({**run.options, "seed": run.seed, "engine": self.engine})), events)


class Result(NamedTuple):
    """What a worker sends back for one run."""

    steps: int | None = None
    stats: Stats | None = None
    series: list[Stats] | None = None
    renderer: str = ""
    picture: bytes = b""  # a PNG of its end
    measured: Measured | None = None
    error: str = ""
    measure_failed: bool = False
    lifespan: int | None = None
    fault: str = ""  # its first warning of invalid cells


@cache
def shaders() -> Shaders:
    SCHEDULE.is_off = True  # workers share a card
    return Shaders()


@cache
def build() -> str:
    """Return the version and the shader digest, which must be the same on every worker."""
    return f"Ferment {VERSION} with shaders {shaders().sources.digest}"


def open_driver(engine: str) -> Future[str]:
    """Open OpenGL, and return the renderer's name. Tasks call it first, so that `greet` never waits behind a run."""
    with _opening:
        if engine not in _opened:
            _opened[engine] = THREAD.submit(_renderer, engine)
        return _opened[engine]


def greet(engine: str) -> dict[str, Any]:
    """Report this worker's build, and its renderer or problem.

    The caller may be another version, so use plain values.
    """
    try:
        return {"build": build(), "renderer": open_driver(engine).result()}
    except FermentError as error:
        return {"build": build(), "problem": str(error)}


def perform_all(job: Job, runs: list[Run], cancelled: Callable[[], bool]) -> list[Result]:
    """Perform runs, together where they can be. Each has the result that it has on its own."""
    results: dict[int, Result] = {}
    if len(runs) > 1:
        # If anything goes wrong, the rest are run on their own, so that only those at fault fail.
        with suppress(FermentError, MemoryError), _without_warnings():
            ends = run_together(list(map(job.spec, runs)), shaders(), job.rules, cancelled)
            while end := exclusive(lambda: next(ends, None))():
                index, batched = end
                results[index] = perform(job, runs[index], cancelled, batched)
    return [results.get(index) or perform(job, run, cancelled) for index, run in enumerate(runs) if not cancelled()]


def perform(job: Job, run: Run, cancelled: Callable[[], bool], batched: BatchedRun | None = None) -> Result:
    """Perform one run, or only finish it if it was `batched`. The result of a cancelled run is not to be used."""
    try:
        with _without_warnings():
            world, result = _finish(job, run, cancelled, batched)
            # Outside any exclusive call, as the user's function may hand the world to threads of its own.
            with world or nullcontext():
                if world and job.measure:
                    return result._replace(measured=call_measure(job.measure, world, job.columns))
                return result
    except MeasureFailed as error:
        return Result(error=str(error), measure_failed=True)
    except Exception as error:  # whatever it was, the other runs go on
        return Result(error=str(error) if isinstance(error, FermentError) else repr(error))


@exclusive
def _finish(
    job: Job, run: Run, cancelled: Callable[[], bool], batched: BatchedRun | None
) -> tuple[World | None, Result]:
    """Return a run's result with any picture, and the world at its end if that was made. The caller closes it."""
    with ExitStack() as on_failure:
        if batched is None:
            world = on_failure.enter_context(World(job.spec(run).build(shaders())))
            result = _run_alone(world, job, cancelled)
        else:
            renderer = _renderer(job.engine)
            result = Result(batched.steps, batched.stats, batched.series, renderer, lifespan=batched.lifespan)
            if not job.measure and not _has_picture(run):
                return None, result
            world = on_failure.enter_context(World(batched.end()))
        if _has_picture(run):
            result = result._replace(picture=_picture(world))
        on_failure.pop_all()
    return world, result


def _without_warnings() -> warnings.catch_warnings:
    """Silence Ferment's warnings. The plan has given them once, and the report tells of invalid cells."""
    return warnings.catch_warnings(action="ignore", category=FermentWarning)


def _run_alone(world: World, job: Job, cancelled: Callable[[], bool]) -> Result:
    simulation = simulation_of(world)
    with ExitStack() as stack:
        detector = None
        check: StopCheck[Any] | None = None
        if job.rules.condition:
            check = ConditionCheck(simulation, job.rules.condition)
        elif job.rules.until_settled and simulation.model.can(Capability.IDENTIFY):
            detector = stack.enter_context(closing(SettleDetector(simulation)))
        elif job.rules.until_settled:
            check = CycleCheck(simulation)
        runner = Runner(simulation, job.rules.steps, cancelled=cancelled, detector=detector, check=check)
        series: list[Stats] = []
        rows = RowQueue(simulation, series.append)
        for _ in runner.stops(job.rules.every, only_counted=True):
            if job.rules.every:
                rows.add()
        if job.rules.every:
            rows.flush()
    if runner.size_error:
        raise runner.size_error
    steps = simulation.generation - runner.start
    stats = simulation.stats()
    return Result(steps, stats, series, _renderer(job.engine), lifespan=runner.lifespan, fault=simulation.faults.first)


def _has_picture(run: Run) -> bool:
    return run.replicate == 1 and run.point <= MAX_PICTURES


def _picture(world: World) -> bytes:
    with suppress(FermentError):  # the reference engine runs where nothing can be drawn, and the report says so
        return thumbnail(simulation_of(world), PICTURE_SIDE, Look(glow=False, contrast=False))  # so that runs compare
    return b""


@exclusive
def _renderer(engine: str) -> str:
    return renderer_name() if engine == "gpu" else "numpy reference"
