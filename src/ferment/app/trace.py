"""The statistics over time, for the plots, in bounded memory and a bounded share of the time."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine import Stats
from ferment.core.simulation import Simulation

MOST_POINTS = 1200
REST = 25  # while running, wait this many times as long as counting took before counting again


class Trace:
    def __init__(self) -> None:
        self.latest: Stats = {}
        self._rows: list[Stats] = []
        self._spacing = 1  # generations between kept rows
        self._not_before = 0.0
        self._lines: dict[str, NDArray[np.float64]] = {}

    def observe(self, simulation: Simulation, *, hurried: bool) -> None:
        began = time.perf_counter()
        if hurried and self.latest and began < self._not_before:
            return
        stats = simulation.stats()
        if stats == self.latest:
            return
        self._not_before = began + REST * (time.perf_counter() - began)
        self.latest, generation = stats, stats["generation"]
        while self._rows and self._rows[-1]["generation"] >= generation:
            self._rows.pop()
        if not self._rows or generation - self._rows[-1]["generation"] >= self._spacing:
            self._rows.append(stats)
        if len(self._rows) > MOST_POINTS:
            del self._rows[1::2]
            self._spacing = (generation - self._rows[0]["generation"]) // len(self._rows)
        self._lines.clear()

    def line(self, name: str) -> NDArray[Any]:
        if name not in self._lines:
            self._lines[name] = np.array([row[name] for row in (*self._rows, self.latest)], np.float64)
        return self._lines[name]
