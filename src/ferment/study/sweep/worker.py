"""What runs on a worker."""

import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

from ferment.core.errors import FermentError, FermentWarning
from ferment.core.fields import Stats
from ferment.core.version import VERSION
from ferment.gl.context import renderer_name
from ferment.gl.shaders import Shaders
from ferment.sources import LoadedFile, Options
from ferment.study.runner import Runner
from ferment.study.sweep.plan import Run

# OpenGL works in one thread of a process, however many Dask gives a worker.
THREAD = ThreadPoolExecutor(1, "ferment")
_opened: dict[str, Future[str]] = {}
_opening = threading.Lock()


class Job(NamedTuple):
    """What all the runs of a sweep share."""

    source: LoadedFile
    steps: int
    series: int | None
    engine: str


class Result(NamedTuple):
    steps: int | None = None
    stats: Stats | None = None
    series: list[Stats] | None = None
    renderer: str = ""
    error: str = ""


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
            recipe = job.source.recipe(Options.parse({**run.options, "seed": run.seed, "engine": job.engine}))
            with closing(recipe.build(shaders())) as simulation:
                runner = Runner(simulation, job.steps, cancelled=cancelled)
                series = [simulation.stats() for _ in runner.stops(job.series) if job.series]
                if runner.obstacle:
                    raise runner.obstacle
                return Result(simulation.generation - runner.start, simulation.stats(), series, _renderer(job.engine))
    except Exception as error:  # whatever it was, the other runs go on
        return Result(error=str(error) if isinstance(error, FermentError) else repr(error))


def _renderer(engine: str) -> str:
    return renderer_name() if engine == "gpu" else "numpy reference"
