"""The statistics over time, in bounded memory and a bounded share of the time."""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.app.undo.row_log import RowKey, RowLog
from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.gl.commands.meter import Budget, Meter
from ferment.util.future import Future, arrivals

MAX_POINTS = 1200
SMOOTHING = 1 / 50  # of a run, on each side of a row
MIN_SMOOTHING = 8  # generations
IDLE_FACTOR = 25  # while running, wait this many times as long as counting took before counting again


class Trace:
    """The statistics of one run: the latest, a thinned-out series for the plots, and full logs."""

    def __init__(self) -> None:
        self.latest: Stats = {}  # of a generation that may be some frames old
        self.samples = RowLog()  # every count that was made
        self.every_generation = RowLog()  # for the run summary: every generation that was stepped from
        self._last_logged: RowKey | None = None  # the last in `every_generation`
        self._rows: list[Stats] = []  # for the plots, thinned out
        self._spacing = 1  # generations between kept rows
        self._not_before = self._seconds = self._seconds_before = 0.0
        self._sampled_state: object = None  # the world's state when counting last began
        self._work: Iterator[None] | None = None
        self._meter = Meter()
        self._waiting: deque[Future[tuple[Stats, bool]]] = deque()
        self._lines: dict[str, NDArray[np.float64]] = {}

    @property
    def counting(self) -> bool:
        """Whether a count is unfinished. A huge grid takes several frames, and stepping would spoil the count."""
        return self._work is not None

    @property
    def rows(self) -> list[Stats]:
        """The rows of statistics that are plotted."""
        is_kept = self._rows and self.latest["generation"] <= self._rows[-1]["generation"]
        return [*self._rows] if is_kept else [*self._rows, self.latest]

    def observe(
        self, simulation: Simulation, key: RowKey, budget: Budget, *, throttled: bool, rewound: bool = False
    ) -> None:
        """Queue a count, or more of one. While `rewound` the plots keep their future."""
        state = simulation, simulation.revision
        if state != self._sampled_state:
            self._work = None
            if throttled and self.latest and time.perf_counter() < self._not_before:
                return
            self._sampled_state = state
            self._work = self._count(simulation, key, rewound)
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
            self._not_before = time.perf_counter() + IDLE_FACTOR * min(self._seconds, self._seconds_before)
            self._seconds_before = self._seconds

    def log_generation(self, simulation: Simulation, key: RowKey) -> None:
        """Log the counts for the run summary. Call it before each step: unlike `observe`, it skips none."""
        names = simulation.model.outcomes.summary_lines
        if not names or key == self._last_logged:
            return

        def needed(stats: Stats) -> Stats:
            """Keep the summary's lines before the outcome, every count at the outcome, and nothing after it."""
            row = {"generation": key.generation} | stats
            if stats["outcome_step"] is None:
                return {name: row[name] for name in ("generation", *names)}
            return row if stats["outcome_step"] == key.generation else {}

        self._last_logged = key
        self.every_generation.add(key, simulation.counts.quick().then(needed))

    def collect(self) -> None:
        """Take in the counts that have come back from the GPU."""
        self.every_generation.collect()
        self.samples.collect()
        for stats, rewound in arrivals(self._waiting):
            self.latest = stats
            self._lines.clear()
            if not rewound:
                self._keep(self.latest)

    def drop_after(self, last: RowKey) -> None:
        """Drop the logged rows after a key. The plots keep theirs until the next count, or as a previous run's."""
        self.samples.drop_after(last)
        self.every_generation.drop_after(last)
        if self._last_logged and self._last_logged > last:
            self._last_logged = None

    def interrupt(self) -> None:
        """Let go of a world that has been closed."""
        self._work = self._sampled_state = None

    def line(self, name: str) -> NDArray[Any]:
        """Return one statistic for every plotted row. It is NaN where the model of the time had no such statistic."""
        if name not in self._lines:
            self._lines[name] = np.array([row.get(name) for row in self.rows], np.float64)
        return self._lines[name]

    def smoothed(self, name: str) -> NDArray[Any]:
        """Return a line's moving mean. It is taken twice, so that a lone spike becomes a hill and not a box."""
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

    def _count(self, simulation: Simulation, key: RowKey, rewound: bool) -> Iterator[None]:
        counted = yield from simulation.counts.counting()
        self.samples.add(key, counted)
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
