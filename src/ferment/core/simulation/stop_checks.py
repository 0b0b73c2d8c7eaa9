"""Finds the generation at which a run is to stop, from a value that is queued for each one and read later."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from ferment.core.model.conditions import Condition
from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.util.future import Future
from ferment.util.work import finish

T = TypeVar("T")


class StopCheck(ABC, Generic[T]):
    """Call `queue` whenever the world is at `due`, and `read` now and then. The world may by then be past `end`."""

    def __init__(self, simulation: Simulation, first: int) -> None:
        self.simulation = simulation
        self.due = first  # the next generation to be checked
        self.end: int | None = None  # the first at which the run is to stop, once that has been read
        self.lifespan: int | None = None  # if this is a check for settling, and `end` is known
        self._waiting: list[tuple[int, Future[T]]] = []

    def queue(self) -> None:
        """Ask for the present generation's value, if it is due. This does not wait for the GPU."""
        if self.end is None and self.simulation.generation == self.due:
            self._waiting.append((self.due, self._measure()))
            self.due += 1

    def read(self) -> None:
        """Wait for the queued values, and look for the end among them."""
        waiting, self._waiting = self._waiting, []
        for generation, value in waiting:
            if self._is_end(value.get()):
                self.end = generation
                return

    @property
    def is_past_end(self) -> bool:
        return self.end is not None and self.simulation.generation > self.end

    @abstractmethod
    def _measure(self) -> Future[T]:
        """Queue the value of the present generation."""

    @abstractmethod
    def _is_end(self, value: T) -> bool:
        """It is called once for each generation, in order."""


class ConditionCheck(StopCheck[Stats]):
    """Stops at the first generation at which a condition holds."""

    def __init__(self, simulation: Simulation, condition: Condition) -> None:
        super().__init__(simulation, simulation.generation)
        self.condition = condition
        quick = simulation.counts.quick().get()
        # Where the quick counts leave nothing out they are no quicker, and a full count is shared with the run's rows.
        are_fewer = any(each.name not in quick for each in simulation.model.statistics)
        self._is_quick = are_fewer and condition.statistic in quick

    def _measure(self) -> Future[Stats]:
        counts = self.simulation.counts
        return counts.quick() if self._is_quick else finish(counts.counting())

    def _is_end(self, value: Stats) -> bool:
        return self.condition.holds(value)
