"""A run's statistics as columns."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from ferment.core.model.base import Model
from ferment.core.model.conditions import Condition
from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.runner import MAX_UNCHECKED, Runner
from ferment.core.simulation.simulation import Simulation
from ferment.core.simulation.stop_checks import ConditionCheck
from ferment.util.future import Future
from ferment.util.memory import require_memory
from ferment.util.progress import ShowProgress
from ferment.util.work import finish

BYTES_PER_FIGURE = 48  # as a Python number in a list, and then in an array
ROWS_AT_ONCE = MAX_UNCHECKED  # that are read together. As many newer ones stay queued, and may yet be taken back


class RowQueue:
    """Counts a world now and then without waiting for the GPU, and hands the rows on in order, many at a time.

    They are handed on by their number and not when they arrive, so that every run gives the same warnings. If the
    world goes back, the rows that it has undone are dropped.
    """

    def __init__(self, simulation: Simulation, take: Callable[[Stats], object]) -> None:
        self._simulation = simulation
        self._take = take
        self._waiting: deque[tuple[int, Future[Stats]]] = deque()  # each with its generation
        self._taken = -1  # the generation of the last row that was handed on

    def add(self) -> None:
        """Queue a row for the present generation."""
        generation = self._simulation.generation
        self._drop_from(generation)
        assert generation >= self._taken, "a row that has been handed on cannot be taken back"
        if generation > self._taken:
            self._waiting.append((generation, finish(self._simulation.counts.counting())))
        if len(self._waiting) >= 2 * ROWS_AT_ONCE:
            self._hand_on(ROWS_AT_ONCE)

    def flush(self) -> None:
        """Wait for all the rows, and warn of any cell that was invalid only between two of them."""
        self._drop_from(self._simulation.generation + 1)
        self._hand_on(len(self._waiting))
        self._simulation.faults.report_earlier()

    def _drop_from(self, generation: int) -> None:
        while self._waiting and self._waiting[-1][0] >= generation:
            self._waiting.pop()

    def _hand_on(self, count: int) -> None:
        for _ in range(count):
            self._taken, counted = self._waiting.popleft()
            stats = dict(counted.get())
            self._take(stats)
            self._simulation.faults.report(stats)


def require_room_for_series(model: Model[Any], rows: int) -> None:
    require_memory(rows * len(model.all_statistics) * BYTES_PER_FIGURE, f"a table of {rows:,} rows", "Raise every.")


def run_series(
    simulation: Simulation, steps: int, every: int, until: Condition | None, show_progress: ShowProgress
) -> dict[str, Array]:
    """Step, past any outcome, and return each statistic at the start, every so many generations and at the end."""
    statistics = simulation.model.all_statistics
    require_room_for_series(simulation.model, 1 + -(-steps // every))
    columns: dict[str, list[object]] = {statistic.name: [] for statistic in statistics}

    def keep(stats: Stats) -> None:
        for name, column in columns.items():
            column.append(stats[name])

    rows = RowQueue(simulation, keep)
    simulation.drop_step()
    runner = Runner(simulation, steps, past_outcome=True, check=ConditionCheck(simulation, until) if until else None)
    runner.on_progress = lambda: show_progress(simulation.generation - runner.start)
    for _ in runner.stops(every, only_counted=True):
        rows.add()
    if runner.size_error:
        raise runner.size_error
    rows.flush()
    return {each.name: np.array(columns[each.name], object if each.optional else None) for each in statistics}
