"""Tells when an open world grows, so that a census need not wait for it to settle."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.study.census.boundaries import WorldCells
from ferment.study.census.groups import CellGroups
from ferment.study.census.growth import Emitter, finding_emitter
from ferment.study.census.joining import DEFAULT_PERIOD, FEW_UNSETTLED, joining_unsettled
from ferment.study.census.neighbours import TooManyCells
from ferment.study.census.objects import MAX_CELLS
from ferment.study.settling.lifespan import MAX_REPEATING, SettleTracker, steady_period
from ferment.util.errors import counted

FIRST_TRY = 120  # generations
MIN_STEADY = 1000  # for which growth must have been even, before the wait ends without a proof
# The wait also ends when a world has this many cells, and so many times as many as at first.
MANY_CELLS, MANY_TIMES = 1 << 16, 16
# For uneven growth. Golly's methuselahs stay below that record, except for the two arks, which grow for long.
DOUBLINGS, HIGH_RECORD = 3, 6000


class Growth(NamedTuple):
    message: str  # for the user
    is_proved: bool = False  # to go on for ever


class GrowthCheck:
    def __init__(self) -> None:
        self._next_try = FIRST_TRY

    def checking(
        self, tracker: SettleTracker, world_cells: Callable[[], WorldCells | None]
    ) -> Generator[None, None, Growth | None]:
        """Return how the world grows, or None. It looks at the generation that the tracker last recorded."""
        elapsed = tracker.generation - tracker.start
        if not elapsed:
            return None
        populations = tracker.populations
        first, now, most = int(populations[0]), tracker.population, int(populations.max())
        grown = f"has grown from {first:,} to as many as {most:,} cells"
        unproved = f"It has not settled by generation {tracker.generation:,}, and {grown}."
        if now > min(MAX_CELLS // 2, max(MANY_CELLS, MANY_TIMES * first)) and now > 2 * first:
            return Growth(unproved)
        if elapsed < self._next_try:
            return None
        self._next_try = elapsed + elapsed // 4
        latest = populations[-MAX_REPEATING:]
        if _rises_evenly(latest, order=2, min_length=FIRST_TRY // 2):
            emitter, is_unhindered = yield from _finding_emitter(world_cells())
            if emitter:  # if something is in its way, it may yet settle
                return Growth(_describe(emitter), is_proved=True) if is_unhindered else None
        keeps_rising = _rises_evenly(latest, order=3, min_length=MIN_STEADY) or _has_risen_all_along(populations)
        return Growth(unproved) if keeps_rising else None


def _rises_evenly(populations: NDArray[np.int64], order: int, min_length: int) -> bool:
    period = steady_period(populations, order, min_length)
    return bool(period and populations[-1] > populations[-1 - period])


def _has_risen_all_along(populations: NDArray[np.int64]) -> bool:
    """Whether the record has risen by half in each of the last few doublings of the time, to a high one."""
    records = np.array([populations[: 1 + (len(populations) >> back)].max() for back in range(DOUBLINGS + 1)])
    return bool(records[0] > HIGH_RECORD and (2 * records[:-1] >= 3 * records[1:]).all())


def _finding_emitter(world_cells: WorldCells | None) -> Generator[None, None, tuple[Emitter | None, bool]]:
    """Return a gun or a puffer, and whether it is proved that nothing else will ever disturb it or its output."""
    if world_cells is None:
        return None, False
    try:
        groups = CellGroups(world_cells)
    except TooManyCells:
        return None, False
    for _ in groups.running_each():
        yield
    emitter = yield from finding_emitter(groups)
    if not emitter and len(unsettled := groups.unsettled) <= FEW_UNSETTLED:  # some may be pieces of oscillators
        groups.allow(DEFAULT_PERIOD)
        yield from joining_unsettled(groups, DEFAULT_PERIOD, share_work=True)
        if groups.unsettled != unsettled:
            emitter = yield from finding_emitter(groups)
    return emitter, emitter is not None and (yield from emitter.is_unhindered(groups))


def _describe(emitter: Emitter) -> str:
    orbit = emitter.orbit
    kind = f"a puffer, which moves ({orbit.dx}, {orbit.dy})," if orbit.moves else "a gun"
    gain = f"{counted(emitter.gain, 'cell')} every {counted(orbit.period, 'generation')}"
    return f"It has not settled, and grows for ever: {kind} adds {gain}."
