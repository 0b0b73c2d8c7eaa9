"""Decides from a world's populations, and hashes of its cells, that it has settled, and since when."""

from array import array
from collections.abc import Iterable, Sequence
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine import Setup

LONGEST_PERIOD = 120  # of the population, unless the cells repeat too
LEAST_QUIET = 100  # generations for which the population must have repeated, when there are no more to come
LEAST_REPEATS = 4
LEAST_PATIENCE = 300  # the same to stop a run early
MOST_PATIENCE = 9000
REMEMBERED = MOST_PATIENCE + 1000  # populations, which are enough to take a watch up again
CHECK_EVERY = 60
GLIDER_PERIOD = 4  # generations in which it goes one cell


class Ending(NamedTuple):
    generation: int  # at which it was known
    lifespan: int


class Cycle(NamedTuple):
    since: int
    period: int


def repeating_from(series: NDArray[Any], period: int) -> int:
    """The first index from which each value, or row, comes again `period` later."""
    breaks = np.nonzero(series[period:] != series[:-period])[0]
    return int(breaks[-1]) + 1 if len(breaks) else 0


class Watch:
    """Is shown one world's generations in order."""

    def __init__(self, setup: Setup, start: int | None = None, earlier: Sequence[int] = ()) -> None:
        """`setup` is at the first of them. One that is taken up has an earlier `start`, and `earlier` populations."""
        self.start = setup.generation if start is None else start
        self.generation = setup.generation - 1  # the last one shown
        self.cycle: Cycle | None = None  # once the cells are as they once were, in the same place
        self.died = False
        self._first = setup.generation - len(earlier)
        self._populations = array("q", earlier)
        self._seen: dict[int, int] = {}
        self._can_die = setup.parameters.parsed_rule.stays_blank
        self._crossing = _crossing(setup)

    @property
    def populations(self) -> NDArray[np.int64]:
        return np.array(self._populations)

    @property
    def population(self) -> int:
        return self._populations[-1]

    @property
    def until_check(self) -> int:
        """The generations to show it before `ending` is asked next."""
        return CHECK_EVERY - (self.generation - self.start) % CHECK_EVERY

    def show(self, populations: Iterable[int], hashes: Iterable[int]) -> None:
        """It takes no more once there is a `cycle`."""
        for population, hashed in zip(populations, hashes, strict=True):
            if self.cycle:
                return
            self.generation += 1
            self._populations.append(population)
            if not population and self._can_die:
                self.died = True
                self.cycle = Cycle(self.generation, 1)
            elif (since := self._seen.setdefault(hashed, self.generation)) != self.generation:
                self.cycle = Cycle(since, self.generation - since)

    def before(self, generation: int) -> list[int]:
        """The populations that a watch needs, to be taken up there."""
        end = generation - self._first
        return self._populations[max(0, end - REMEMBERED) : max(0, end)].tolist()

    def lifespan_under(self, cycle: Cycle) -> int:
        """If the cells repeat, in place or moved."""
        shown = self.populations[: cycle.since + cycle.period - self._first + 1]
        return cycle.since if self.died else self._first + repeating_from(shown, cycle.period)

    def lifespan(self) -> int | None:
        """The best that can be said if no more generations are to come."""
        if self.cycle:
            return self.lifespan_under(self.cycle)
        return self._quiet_since(self.populations, LEAST_QUIET)

    def ending(self) -> Ending | None:
        """Whether a run may stop here. Without proof it waits, in case a spaceship is on its way to a crash."""
        if self.cycle:
            return Ending(self.generation, self.lifespan_under(self.cycle))
        if (self.generation - self.start) % CHECK_EVERY:
            return None
        since = self._quiet_since(np.array(self._populations[-REMEMBERED:]), LEAST_PATIENCE)
        if since is None:
            return None
        patience = max(LEAST_PATIENCE + self._crossing, (since - self.start) // 2)
        return Ending(self.generation, since) if self.generation - since >= min(patience, MOST_PATIENCE) else None

    def _quiet_since(self, latest: NDArray[np.int64], least: int) -> int | None:
        """The generation from which they repeat, if they have for `least` generations."""
        if len(latest) <= least:
            return None
        for period in (np.flatnonzero(latest[-2 : -2 - LONGEST_PERIOD : -1] == latest[-1]) + 1).tolist():
            needed = max(least, LEAST_REPEATS * period)
            if len(latest) > needed and not repeating_from(latest[-needed - 1 :], period):
                return self.generation + 1 - len(latest) + repeating_from(latest, period)
        return None


def _crossing(setup: Setup) -> int:
    """How long a glider can fly before it meets a wall, or is back where it was."""
    if setup.topology.is_open:
        return GLIDER_PERIOD * setup.edges.across if setup.topology.is_tube else 0
    if setup.topology.has_seams:
        return 2 * GLIDER_PERIOD * setup.size.area  # it may pass every cell, once each way round
    return GLIDER_PERIOD * (lcm(*setup.size) if setup.edges.wraps else max(setup.size))
