"""Follows a world's populations and the hashes of its cells, says when to try for a proof, and gives the lifespan."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Setup
from ferment.study.census.ground import Scene
from ferment.study.census.groups import LONGEST_PERIOD, QUICK_PERIOD
from ferment.study.settling.proof import Forecast, prove
from ferment.util.work import Work

CHECK_EVERY = 60
REMEMBERED = 1 << 18  # populations, in a checkpoint
# A population that repeats proves nothing. These only choose the times at which a proof is worth trying for.
DEFAULT_PERIOD = 120
MIN_QUIET = 60  # generations for which it must have repeated
CELLS_PER_QUIET = 1000  # and one more for so many cells, since a proof then costs more
LONGEST_QUIET = 1 << 14
FIRST_LONG_TRY = 8 * CHECK_EVERY  # from which on a longer period is allowed for
FIRST_BLIND_TRY = 128 * CHECK_EVERY  # and one too long to have shown itself, such as that of many oscillators together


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


def steady_period(series: NDArray[Any], order: int, least: int = MIN_QUIET) -> int:
    """The least period for which the differences of some order have been 0, for a period and `least` values. Or 0.

    Under the order 1 a series repeats, under 2 it may also rise evenly, and under 3 it may rise as a square does.
    """
    periods = np.arange(1, max(0, len(series) - least) // (order + 1) + 1)
    for back in range(1, least + 1):  # which rules out nearly all, at once
        if not len(periods):
            break
        periods = periods[np.diff(series[-back - np.arange(order + 1)[:, None] * periods], order, axis=0)[0] == 0]
    for period in periods.tolist():
        rows = order + -(-least // period)
        if not np.diff(series[-rows * period :].reshape(rows, period), order, axis=0).any():
            return period
    return 0


def is_doubling(generations: int, first: int) -> bool:
    times, rest = divmod(generations, first)
    return not rest and times.bit_count() == 1


class Watch:
    """Is shown one world's generations in order. What it does depends on those alone, so every engine stops alike."""

    def __init__(self, setup: Setup, start: int | None = None, earlier: Sequence[int] = ()) -> None:
        """`setup` is at the first of them. One that is taken up has an earlier `start`, and `earlier` populations."""
        self.start = setup.generation if start is None else start
        self.generation = setup.generation - 1  # the last one shown
        self.cycle: Cycle | None = None  # once the cells are as they once were, in the same place
        self.died = False
        self._proved: Ending | None = None  # by its parts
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
        """The generations to show it before `proving` is called next."""
        return CHECK_EVERY - (self.generation - self.start) % CHECK_EVERY

    @property
    def ending(self) -> Ending | None:
        """Where a run may stop."""
        if self.cycle and not self._proved:
            return Ending(self.generation, self.lifespan_under(self.cycle))
        return self._proved

    @property
    def lifespan(self) -> int | None:
        return ending.lifespan if (ending := self.ending) else None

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

    def forget_cycle(self) -> None:
        """The hashes were the same by chance."""
        self.cycle = None

    def before(self, generation: int) -> list[int]:
        """The populations that a watch needs, to be taken up there."""
        end = max(0, generation - self.first)
        return self._populations[max(0, end - REMEMBERED) : end].tolist()

    def lifespan_under(self, cycle: Cycle) -> int:
        """If the cells repeat, in place or moved."""
        shown = self.populations[: cycle.since + cycle.period - self.first + 1]
        return cycle.since if self.died else self.first + repeating_from(shown, cycle.period)

    def proving(self, scene: Callable[[], Scene | None], *, is_last: bool) -> Work:
        """Try for a proof from the generation last shown, if that is worth it, or if no more are to come."""
        if not self.cycle and not self._proved and (longest := self._period_to_try(is_last)):
            forecast = yield from prove(scene(), min(max(longest, QUICK_PERIOD), LONGEST_PERIOD))
            if forecast is not None:
                self._proved = Ending(self.generation, self._following_since(forecast))

    def _following_since(self, forecast: Forecast) -> int:
        """The generation from which the populations have been those of the forecast, taken backwards."""
        times = np.arange(1 - len(self._populations), 1)
        breaks = np.flatnonzero(self.populations != sum(each[times % len(each)] for each in forecast))
        return self.first + (int(breaks[-1]) + 1 if len(breaks) else 0)

    def _period_to_try(self, is_last: bool) -> int:
        """The longest that a proof should look for now, or 0. After each failure the wait for the next try doubles."""
        watched = self.generation - self.start
        if not watched or (watched % CHECK_EVERY and not is_last):
            return 0
        if is_last or is_doubling(watched, FIRST_LONG_TRY):
            if period := steady_period(np.array(self._populations[-LONGEST_QUIET:]), order=1):
                return 2 * period + MIN_QUIET
            if watched >= FIRST_BLIND_TRY and self._is_level(watched // 4):
                return watched // 2
        quiet, needed = self._quiet()
        has_doubled = (quiet // needed).bit_length() > (max(0, quiet - CHECK_EVERY) // needed).bit_length()
        return quiet if has_doubled or is_last else 0

    def _is_level(self, length: int) -> bool:
        """Whether the population has been much the same in the last two stretches of that length."""
        earlier, later = np.array_split(np.array(self._populations[-2 * length :], float), 2)
        return bool(abs(later.mean() - earlier.mean()) <= min(earlier.std(), later.std()) / 2)

    def _quiet(self) -> tuple[int, int]:
        """For how many generations the population has repeated, and how many it takes to try for a proof."""
        latest = np.array(self._populations[-3 * DEFAULT_PERIOD :])
        for period in (np.flatnonzero(latest[-2 : -2 - DEFAULT_PERIOD : -1] == latest[-1]) + 1).tolist():
            needed = max(MIN_QUIET, 3 * period)
            if len(latest) >= needed and not repeating_from(latest[-needed:], period):
                latest = np.array(self._populations[-LONGEST_QUIET:])
                if (quiet := len(latest) - repeating_from(latest, period)) == LONGEST_QUIET:
                    break  # and it is left to the blind tries
                return quiet, needed + min(int(latest[-period:].max()) // CELLS_PER_QUIET, DEFAULT_PERIOD * 4)
        return 0, 1
