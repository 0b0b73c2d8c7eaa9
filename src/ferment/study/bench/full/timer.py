"""One case of the benchmark. It makes, steps and reads worlds through the public interface alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ferment.gl.context import LAUNCH_VARIABLE
from ferment.new_worlds import load
from ferment.study.bench.case import REFERENCE, BenchCase
from ferment.study.bench.full.first_run import first_run
from ferment.study.bench.golly import Golly, has_golly
from ferment.study.bench.sizing import WARM_UP
from ferment.study.bench.soup_check import soup_steps_rightly
from ferment.study.bench.timing import Timed, time_steps
from ferment.study.sampling import checksum
from ferment.study.verify import verify
from ferment.world import World


class CaseTimer:
    """Times a case again and again from the same start. `folder` is its own, for files."""

    def __init__(self, case: BenchCase, shaders: Path | None, folder: Path) -> None:
        self.case = case
        self.ours: list[Timed] = []
        self.theirs: list[float] = []
        self.warm: list[float] = []  # first runs in a fresh process, with the driver's cache filled
        self.cold: float | None = None  # a first run with the cache empty; None if the driver's cache cannot be moved
        self.checks: dict[str, bool] = {}
        self._results: set[str] = set()
        self._stats: list[dict[str, Any]] = []
        self._cache = folder / "cache"
        self.golly: Golly | None = None

        own_shaders = {"shaders": str(shaders)} if shaders else {}
        self._source = case.source
        self._options = {"seed": 1, **case.options, **own_shaders}
        with self._open() as world:
            if case.start:
                world.step(case.start)
                self._source = str(folder / "start.ferment")
                self._options = dict(own_shaders)
                world.save(self._source)
            if case.golly and has_golly():
                self.golly = Golly(world, case, folder)
            spent = time_steps(world, case.steps).seconds
            while spent < WARM_UP:
                spent += time_steps(world, case.steps).seconds

    def time_cold(self) -> None:
        self._cache.mkdir()
        seconds = self._first_run()
        if any(self._cache.iterdir()):
            self.cold = seconds

    def time(self) -> None:
        with self._open() as world:
            self.ours.append(time_steps(world, self.case.steps))
            self._note_result(world)
            if self.golly:
                self.theirs.append(self.golly.run())
                if "bgolly" not in self.checks:
                    self.checks["bgolly"] = bool(self.golly.agrees(world))
        self.warm.append(self._first_run())
        if self.case.against == REFERENCE:
            with self._open(engine="reference") as world:
                self.theirs.append(time_steps(world, self.case.steps).seconds)
                if world.cells((0, 0, 1, 1)).dtype.kind != "f":  # amounts round differently, and `check` allows for it
                    self._note_result(world)

    def check(self) -> None:
        """Check that every timed run ended as one that the reference has followed."""
        with self._open() as world:
            if self.case.against == REFERENCE:
                right = verify(world, self.case.steps) is None  # it sees the fields that `cells` leaves out
            else:
                right = soup_steps_rightly(world, self.case, self.case.steps)
                self._note_result(world)
        alike = len(self._results) == 1 and all(stats == self._stats[0] for stats in self._stats)
        self.checks["reference"] = right and alike

    def _open(self, **options: Any) -> World:
        with _launched_as(self.case.launch):
            return load(self._source, **self._options, **options)

    def _first_run(self) -> float:
        with _launched_as(self.case.launch):
            seconds, stats = first_run(self._source, self._options, self.case.steps, self._cache)
        self._stats.append(stats)
        return seconds

    def _note_result(self, world: World) -> None:
        self._results.add(checksum(world))
        self._stats.append(world.stats())


@contextmanager
def _launched_as(launch: str) -> Iterator[None]:
    """Make the worlds that are opened in the block use a launch. A world keeps the one that it was made with."""
    before = os.environ.get(LAUNCH_VARIABLE, "")
    os.environ[LAUNCH_VARIABLE] = launch or before
    try:
        yield
    finally:
        os.environ[LAUNCH_VARIABLE] = before
