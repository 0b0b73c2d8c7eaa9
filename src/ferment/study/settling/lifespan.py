"""Follows a world's populations and the hashes of its cells, says when to try for a proof, and gives the lifespan."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Setup
from ferment.study.census.boundaries import WorldCells
from ferment.study.census.groups import MAX_PERIOD, QUICK_PERIOD
from ferment.study.settling.proof import Forecast, prove
from ferment.util.work import Work

CHECK_EVERY = 60
MAX_SAVED_POPULATIONS = 1 << 18  # in a checkpoint
# A population that repeats proves nothing. These only choose the times at which a proof is worth trying for.
DEFAULT_PERIOD = 120
MIN_REPEATING = 60  # generations for which it must have repeated
CELLS_PER_EXTRA_WAIT = 1000  # and one more for so many cells, since a proof then costs more
MAX_REPEATING = 1 << 14
FIRST_LONG_TRY = 8 * CHECK_EVERY  # from which on a longer period is allowed for
FIRST_UNPROMPTED_TRY = (
    128 * CHECK_EVERY
)  # and one too long to have shown itself, such as that of many oscillators together


class Ending(NamedTuple):
    generation: int  # at which it was known
    lifespan: int


class Cycle(NamedTuple):
    since: int
    period: int


def repeating_from(series: NDArray[Any], period: int) -> int:
    """Return the first index from which each value, or row, comes again `period` later."""
    breaks = np.nonzero(series[period:] != series[:-period])[0]
    return int(breaks[-1]) + 1 if len(breaks) else 0


def steady_period(series: NDArray[Any], order: int, min_length: int = MIN_REPEATING) -> int:
    """Return the least period at which the differences of some order are 0, or 0 if there is none.

    They must have been 0 for the last period, and for the last `min_length` values. Under the order 1 a series repeats,
    under 2 it may also rise linearly, and under 3 it may rise quadratically.
    """
    periods = np.arange(1, max(0, len(series) - min_length) // (order + 1) + 1)
    for back in range(1, min_length + 1):  # which rules out nearly all, at once
        if not len(periods):
            break
        periods = periods[np.diff(series[-back - np.arange(order + 1)[:, None] * periods], order, axis=0)[0] == 0]
    for period in periods.tolist():
        rows = order + -(-min_length // period)
        if not np.diff(series[-rows * period :].reshape(rows, period), order, axis=0).any():
            return period
    return 0


def is_doubling(generations: int, first: int) -> bool:
    times, rest = divmod(generations, first)
    return not rest and times.bit_count() == 1


class SettleTracker:
    """Records one world's generations in order. It depends on those alone, so every engine stops alike."""

    def __init__(self, setup: Setup, start: int | None = None, earlier: Sequence[int] = ()) -> None:
        """`setup` is at the first generation to be recorded. A resumed run passes `start` and `earlier` populations."""
        self.start = setup.generation if start is None else start
        self.generation = setup.generation - 1  # the last one recorded
        self.cycle: Cycle | None = None  # once the cells are as they once were, in the same place
        self.died = False
        self.proved: Ending | None = None  # by a proof from its components
        self.forecast: Forecast | None = None  # of that proof, from the generation of `proved` on
        self.first = setup.generation - len(earlier)  # the first generation whose population it knows
        self._populations = array("q", earlier)
        self._seen: dict[int, int] = {}
        self._can_die = setup.parameters.parsed_rule.stays_blank

    @property
    def populations(self) -> NDArray[np.int64]:
        return np.array(self._populations)

    @property
    def population(self) -> int:
        return self._populations[-1]

    @property
    def until_check(self) -> int:
        """How many generations to record before `proving` is next called."""
        return CHECK_EVERY - (self.generation - self.start) % CHECK_EVERY

    @property
    def ending(self) -> Ending | None:
        """Where a run may stop, once that is known."""
        if self.cycle and not self.proved:
            return Ending(self.generation, self.lifespan_under(self.cycle))
        return self.proved

    @property
    def lifespan(self) -> int | None:
        return ending.lifespan if (ending := self.ending) else None

    def record(self, populations: Iterable[int], hashes: Iterable[int]) -> None:
        """Add the next generations. Those after a `cycle` is found are ignored."""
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

    def record_searched(self, populations: NDArray[np.int64], cycle: Cycle | None) -> None:
        """`record`, for generations that have been searched for a cycle elsewhere."""
        if self.cycle:
            return
        if self._can_die and not populations[-1]:
            self.died = True
            cycle = Cycle(self.generation + 1 + int(populations.argmin()), 1)
        if cycle:
            last = cycle.since if self.died else cycle.since + cycle.period
            populations = populations[: last - self.generation]
        self.cycle = cycle
        self.generation += len(populations)
        self._populations.frombytes(populations.tobytes())

    def populations_before(self, generation: int) -> list[int]:
        """Return the populations that a new tracker needs in order to resume at a generation."""
        end = max(0, generation - self.first)
        return self._populations[max(0, end - MAX_SAVED_POPULATIONS) : end].tolist()

    def lifespan_under(self, cycle: Cycle) -> int:
        """Return the lifespan, given that the cells repeat in that cycle, in place or moved."""
        shown = self.populations[: cycle.since + cycle.period - self.first + 1]
        return cycle.since if self.died else self.first + repeating_from(shown, cycle.period)

    def proving(self, world_cells: Callable[[], WorldCells | None], *, is_last: bool) -> Work:
        """Try for a proof from the last recorded generation, if that is worth it, or if no more are to come."""
        if not self.cycle and not self.proved and (max_period := self._period_to_try(is_last)):
            forecast = yield from prove(world_cells(), min(max(max_period, QUICK_PERIOD), MAX_PERIOD))
            if forecast is not None:
                self.forecast = forecast
                self.proved = Ending(self.generation, self._following_since(forecast))

    def _following_since(self, forecast: Forecast) -> int:
        """Return the generation from which the populations have been those of the forecast, taken backwards."""
        times = np.arange(1 - len(self._populations), 1)
        breaks = np.flatnonzero(self.populations != sum(each[times % len(each)] for each in forecast.populations))
        return self.first + (int(breaks[-1]) + 1 if len(breaks) else 0)

    def _period_to_try(self, is_last: bool) -> int:
        """Return the longest period that a proof should look for now, or 0. Each failure doubles the next wait."""
        elapsed = self.generation - self.start
        if not elapsed or (elapsed % CHECK_EVERY and not is_last):
            return 0
        if is_last or is_doubling(elapsed, FIRST_LONG_TRY):
            if period := steady_period(np.array(self._populations[-MAX_REPEATING:]), order=1):
                return 2 * period + MIN_REPEATING
            if elapsed >= FIRST_UNPROMPTED_TRY and self._is_level(elapsed // 4):
                return elapsed // 2
        repeating, needed = self._repeating_for()
        has_doubled = (repeating // needed).bit_length() > (max(0, repeating - CHECK_EVERY) // needed).bit_length()
        return repeating if has_doubled or is_last else 0

    def _is_level(self, length: int) -> bool:
        """Whether the population has been much the same in the last two stretches of that length."""
        earlier, later = np.array_split(np.array(self._populations[-2 * length :], float), 2)
        return bool(abs(later.mean() - earlier.mean()) <= min(earlier.std(), later.std()) / 2)

    def _repeating_for(self) -> tuple[int, int]:
        """Return for how many generations the population has repeated, and how many it takes to try for a proof."""
        known = self._populations
        for period in (np.flatnonzero(np.array(known[-2 : -2 - DEFAULT_PERIOD : -1]) == known[-1]) + 1).tolist():
            needed = max(MIN_REPEATING, 3 * period)
            if len(known) >= needed and known[period - needed :] == known[-needed:-period]:
                latest = np.array(self._populations[-MAX_REPEATING:])
                if (repeating := len(latest) - repeating_from(latest, period)) == MAX_REPEATING:
                    break  # and it is left to the blind tries
                return repeating, needed + min(int(latest[-period:].max()) // CELLS_PER_EXTRA_WAIT, DEFAULT_PERIOD * 4)
        return 0, 1
