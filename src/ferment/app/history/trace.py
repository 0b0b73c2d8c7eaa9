"""The statistics over time, in bounded memory and a bounded share of the time."""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.app.history.row_log import Place, RowLog
from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.gl.meter import Budget, Meter
from ferment.util.future import Future, arrivals

MAX_POINTS = 1200
SMOOTHING = 1 / 50  # of a run, on each side of a row
MIN_SMOOTHING = 8  # generations
REST = 25  # while running, wait this many times as long as counting took before counting again


class Trace:
    def __init__(self) -> None:
        self.latest: Stats = {}  # of a generation that may be some frames old
        self.counted = RowLog()  # every count that was made
        self.course = RowLog()  # for the model's account: every generation that was stepped from
        self._noted: Place | None = None  # the last in `course`
        self._rows: list[Stats] = []  # for the plots, thinned out
        self._spacing = 1  # generations between kept rows
        self._not_before = self._seconds = self._seconds_before = 0.0
        self._counted: object = None  # the world's state when counting last began
        self._work: Iterator[None] | None = None
        self._meter = Meter()
        self._waiting: deque[Future[tuple[Stats, bool]]] = deque()
        self._lines: dict[str, NDArray[np.float64]] = {}

    @property
    def counting(self) -> bool:
        """A huge grid is counted over several frames. Meanwhile it must not step, or the count is lost."""
        return self._work is not None

    @property
    def rows(self) -> list[Stats]:
        """Those that are plotted."""
        is_kept = self._rows and self.latest["generation"] <= self._rows[-1]["generation"]
        return [*self._rows] if is_kept else [*self._rows, self.latest]

    def observe(
        self, simulation: Simulation, place: Place, budget: Budget, *, hurried: bool, rewound: bool = False
    ) -> None:
        """Queue a count, or more of one. While `rewound` the plots keep their future."""
        state = simulation, simulation.revision
        if state != self._counted:
            self._work = None
            if hurried and self.latest and time.perf_counter() < self._not_before:
                return
            self._counted = state
            self._work = self._count(simulation, place, rewound)
            self._seconds = 0.0
        work = self._work
        self._work = None
        if work is None:
            return
        if not self._meter.work_on(work, budget):
            self._work = work
        self._seconds += self._meter.seconds
        if not self._work:
            # The lesser of two, as a first count includes compiling its shader.
            self._not_before = time.perf_counter() + REST * min(self._seconds, self._seconds_before)
            self._seconds_before = self._seconds

    def note(self, simulation: Simulation, place: Place) -> None:
        """Call before each step. Unlike `observe` it leaves no generation out, whatever the speed."""
        names = simulation.model.outcomes.summary_lines
        if not names or place == self._noted:
            return

        def needed(stats: Stats) -> Stats:
            """The lines before the outcome, every count at the outcome, and nothing after it."""
            row = {"generation": place.generation} | stats
            if stats["outcome_step"] is None:
                return {name: row[name] for name in ("generation", *names)}
            return row if stats["outcome_step"] == place.generation else {}

        self._noted = place
        self.course.add(place, simulation.counts.quick().then(needed))

    def collect(self) -> None:
        """Take in the counts that have come back from the GPU."""
        self.course.collect()
        self.counted.collect()
        for stats, rewound in arrivals(self._waiting):
            self.latest = stats
            self._lines.clear()
            if not rewound:
                self._keep(self.latest)

    def drop_after(self, last: Place) -> None:
        """History has dropped its future. The plots keep theirs until the next count, or as an earlier run's."""
        self.counted.drop_after(last)
        self.course.drop_after(last)
        if self._noted and self._noted > last:
            self._noted = None

    def interrupt(self) -> None:
        """Let go of a world that has been closed."""
        self._work = self._counted = None

    def line(self, name: str) -> NDArray[Any]:
        """NaN where the model of the time had no such statistic."""
        if name not in self._lines:
            self._lines[name] = np.array([row.get(name) for row in self.rows], np.float64)
        return self._lines[name]

    def smoothed(self, name: str) -> NDArray[Any]:
        """The mean of the rows around each one, taken twice so that a lone spike becomes a hill and not a box."""
        key = f"smoothed {name}"
        if key not in self._lines:
            generations = self.line("generation")
            reach = max(MIN_SMOOTHING, (generations[-1] - generations[0]) * SMOOTHING)
            first = np.searchsorted(generations, generations - reach, "left")
            end = np.searchsorted(generations, generations + reach, "right")
            values = self.line(name)
            for _ in range(2):
                sums = np.concatenate([[0], np.nancumsum(values)])
                values = (sums[end] - sums[first]) / (end - first)
            self._lines[key] = values
        return self._lines[key]

    def _count(self, simulation: Simulation, place: Place, rewound: bool) -> Iterator[None]:
        counted = yield from simulation.counts.counting()
        self.counted.add(place, counted)
        self._waiting.append(counted.then(lambda stats: (stats, rewound)))

    def _keep(self, stats: Stats) -> None:
        generation = stats["generation"]
        while self._rows and self._rows[-1]["generation"] >= generation:
            self._rows.pop()
        if not self._rows or generation - self._rows[-1]["generation"] >= self._spacing:
            self._rows.append(stats)
        if len(self._rows) > MAX_POINTS:
            del self._rows[1::2]
            self._spacing = (generation - self._rows[0]["generation"]) // len(self._rows)
