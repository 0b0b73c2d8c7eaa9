"""Steps a simulation at a chosen rate, within a time budget for each frame."""

import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ferment.core.simulation.simulation import Simulation
from ferment.gl.meter import Budget, Meter

DEFAULT_RATE = 30
FASTEST = 100_000  # the top of the speed slider; beyond it is unlimited
LONGEST_STRIDE = 10**12
LEGS = 100  # frames that a trip takes at least, so that the plots show what happened on the way


class Trip(NamedTuple):
    start: int
    goal: int
    leg: float  # the most generations in a frame


class Pacer:
    def __init__(self) -> None:
        self.playing = False
        self.rate = DEFAULT_RATE  # generations per second
        self._suggested = False
        self.unlimited = False
        self.stride = 1  # generations in a step, and between the pictures of a run at a set speed
        self.trip: Trip | None = None  # a run flat out to one generation
        self.fence: int | None = None  # a generation that it may not pass yet
        self.behind = False  # the last frame's budget ran out
        self._meter = Meter()
        self._owed = 0.0
        self._strode = 0  # generations into a stride that takes several frames
        self._then = time.perf_counter()
        self._done = 0
        self._marks: deque[tuple[float, int]] = deque()

    @property
    def achieved(self) -> float:
        """Generations per second, lately."""
        if not self.playing or len(self._marks) < 2:
            return 0.0
        (start, first), (end, last) = self._marks[0], self._marks[-1]
        return (last - first) / max(end - start, 1e-9)

    @property
    def next_due(self) -> float:
        """Seconds until there is a generation to run."""
        if self._due or (self.playing and self._flat_out):
            return 0.0
        lacking = self.stride - self._strode % self.stride - self._owed
        return max(0.0, lacking / self.rate - (time.perf_counter() - self._then)) if self.playing else math.inf

    def play(self, playing: bool) -> None:
        self.playing = playing
        self.trip = None
        self._strode = 0
        self.behind = False
        self._owed = 0.0
        self._then = time.perf_counter()
        self._marks.clear()

    def run_to(self, now: int, goal: int, *, at_once: bool = False) -> None:
        self.play(True)
        self.trip = Trip(now, goal, math.inf if at_once else -((now - goal) // LEGS))

    def set_stride(self, stride: int) -> None:
        """With a speed at which a run still shows a picture each second."""
        if stride != self.stride and stride > self.rate:
            self.suggest(min(stride, FASTEST))
        self.stride = stride

    def suggest(self, rate: int | None) -> None:
        """Take a model's own speed, or drop that of the model before."""
        if rate or self._suggested:
            self.rate = rate or DEFAULT_RATE
        self._suggested = rate is not None

    def step_once(self) -> None:
        if self.playing:
            self.play(False)
        self._owed += 1

    def run(
        self, simulation: Simulation, budget: Budget, now: float, may_step: Callable[[], bool] = lambda: True
    ) -> float:
        """Queue what is due at `now`, as far as the budget goes, and return the seconds that it will take.

        An unfinished step goes on next time. `may_step` is asked before each pass.
        """
        if self.playing:
            # Time that could not be kept up with is forgiven, or the world would race afterwards.
            due = min(self._owed + max(0.0, now - self._then) * self.rate, self.stride + 0.5 + self.rate / 4)
            self._owed = self.trip.leg if self.trip else math.inf if self.unlimited else due
        self._then = now
        self.behind = False
        if self._due < 1:
            return 0.0
        before = self._done
        self._meter.work_on(self._passes(simulation, may_step), budget)
        self.behind = self._due >= 1
        if self.trip and simulation.generation >= self.trip.goal:
            self.play(False)
        if self._done > before:
            self._marks.append((now, self._done))
            while len(self._marks) > 2 and self._marks[1][0] < now - 1:
                self._marks.popleft()
        return self._meter.seconds

    @property
    def _flat_out(self) -> bool:
        return self.unlimited or self.trip is not None

    @property
    def _due(self) -> int:
        """Whole generations, and in a run whole strides. Two halves make one, however the floats round."""
        due = int(min(self._owed + 1e-6, sys.maxsize))
        return max(0, due - (due + self._strode) % self.stride) if self.playing and not self.trip else due

    def _passes(self, simulation: Simulation, may_step: Callable[[], bool]) -> Iterator[None]:
        stops = [stop for stop in (self.fence, self.trip and self.trip.goal) if stop is not None]
        while (count := min([self._due, *(stop - simulation.generation for stop in stops)])) > 0 and may_step():
            before = simulation.generation
            simulation.advance(count)
            gained = simulation.generation - before
            self._owed = max(0.0, self._owed - gained)
            self._strode += gained
            self._done += gained
            yield
