"""A world's statistics, and the warnings of invalid cells that they lead to."""

from collections.abc import Generator
from functools import partial
from typing import Any

from ferment.core.engine.base import Engine
from ferment.core.model.fields import Stats
from ferment.core.simulation.extents import Extents
from ferment.core.simulation.faults import Faults
from ferment.util.future import Future
from ferment.util.work import finish


class Counts:
    """The statistics of the cells as they stand. Simulation makes a new one at each change."""

    def __init__(self, engine: Engine[Any], extents: Extents, faults: Faults) -> None:
        self._engine = engine
        self._extents = extents
        self._faults = faults
        self._stats: Future[Stats] | None = None

    def stats(self) -> Stats:
        """Every statistic. It waits for the GPU, and warns of invalid cells."""
        stats = dict(finish(self.counting()).get())
        if not self._faults.report(stats):
            self._faults.report_earlier()
        return stats

    def counting(self) -> Generator[None, None, Future[Stats]]:
        """Every statistic, in short pieces of work that never wait. Drop it if the world's `revision` changes."""
        if self._stats is None:
            engine, bounds = self._engine, self._extents.bounds
            complete = partial(engine.model.all_stats, engine.generation, engine.seed, bounds.size)
            counted = yield from engine.counting(bounds)
            self._stats = counted.then(complete)
        return self._stats

    def quick(self) -> Future[Stats]:
        """The statistics that cost little enough to ask for at every generation. It never waits."""
        return self._engine.quick_counts()

    @property
    def outcome(self) -> str | None:
        return self.stats()["outcome"] if self._engine.model.outcomes.names else None

    def unlike_space(self, stats: Stats) -> int:
        """How many cells differ from the background, by some statistics of this world."""
        engine = self._engine
        if not engine.topology.is_open and engine.model.background(engine.parameters, stats["generation"]):
            return stats["width"] * stats["height"] - stats["population"]
        return stats["population"]

    def check_faults(self) -> None:
        """Warn if a step has met an invalid cell. Unless one has, this costs less than a count."""
        if self._faults.has_earlier():
            self.stats()

    def check_faults_after_step(self) -> None:
        """Now and then, warn if a step has met an invalid cell. Those still invalid are left to the next count."""
        if self._faults.has_fault_throttled() and not finish(self.counting()).get()["invalid"]:
            self.stats()
