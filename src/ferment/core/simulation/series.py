"""A run's statistics as columns."""

from collections import deque

import numpy as np

from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.simulation import Simulation
from ferment.util.future import Future, arrivals
from ferment.util.memory import require_memory
from ferment.util.work import finish

BYTES_PER_FIGURE = 48  # as a Python number in a list, and then in an array


def run_series(simulation: Simulation, steps: int, every: int) -> dict[str, Array]:
    """Step, and return each statistic at the start, every so many generations and at the end, without waiting."""
    statistics = simulation.model.all_statistics
    rows = 1 + -(-steps // every)
    require_memory(rows * len(statistics) * BYTES_PER_FIGURE, f"a table of {rows:,} rows", "Raise every.")
    columns: dict[str, list[object]] = {statistic.name: [] for statistic in statistics}
    waiting: deque[Future[Stats]] = deque()

    def keep(stats: Stats) -> None:
        for name, column in columns.items():
            column.append(stats[name])
        simulation.faults.report(stats)

    goal = simulation.generation + steps
    waiting.append(finish(simulation.counts.counting()))
    while simulation.generation < goal:
        simulation.step(min(every, goal - simulation.generation))
        waiting.append(finish(simulation.counts.counting()))
        for stats in arrivals(waiting):
            keep(stats)
    for counted in waiting:
        keep(counted.get())
    simulation.faults.report_earlier()
    return {each.name: np.array(columns[each.name], object if each.optional else None) for each in statistics}
