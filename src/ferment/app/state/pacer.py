"""Steps a simulation at a chosen rate, within a time budget for each frame."""

import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ferment.core.simulation.simulation import Simulation
from ferment.gl.commands.meter import Budget, Meter

DEFAULT_RATE = 30
MAX_RATE = 100_000  # the top of the speed slider; beyond it is unlimited
MAX_STRIDE = 10**12
MIN_FAST_FORWARD_FRAMES = 100  # so that the plots show what happened on the way


class FastForward(NamedTuple):
    """A run at full speed from one generation to another."""

    start: int
    goal: int
    per_frame: float  # the most generations in a frame


class Pacer:
    def __init__(self) -> None:
        self.playing = False
        self.rate = DEFAULT_RATE  # generations per second
        self._suggested = False
        self.unlimited = False
        self.stride = 1  # generations in a step, and between the pictures of a run at a set speed
        self.fast_forward: FastForward | None = None  # a run at full speed to one generation
        self.generation_limit: int | None = None  # a generation that it may not pass yet
        self.behind = False  # the last frame's budget ran out
        self._meter = Meter()
        self._backlog = 0.0
        self._into_stride = 0  # generations into a stride that takes several frames
        self._last_run = time.perf_counter()
        self._done = 0
        self._progress: deque[tuple[float, int]] = deque()

    @property
    def achieved(self) -> float:
        """The generations per second over about the last second."""
        if not self.playing or len(self._progress) < 2:
            return 0.0
        (start, first), (end, last) = self._progress[0], self._progress[-1]
        return (last - first) / max(end - start, 1e-9)

    @property
    def next_due(self) -> float:
        """Seconds until there is a generation to run."""
        if self._due or (self.playing and self._full_speed):
            return 0.0
        lacking = self.stride - self._into_stride % self.stride - self._backlog
        return max(0.0, lacking / self.rate - (time.perf_counter() - self._last_run)) if self.playing else math.inf

    def play(self, playing: bool) -> None:
        self.playing = playing
        self.fast_forward = None
        self._into_stride = 0
        self.behind = False
        self._backlog = 0.0
        self._last_run = time.perf_counter()
        self._progress.clear()

    def run_to(self, now: int, goal: int, *, at_once: bool = False) -> None:
        self.play(True)
        self.fast_forward = FastForward(now, goal, math.inf if at_once else -((now - goal) // MIN_FAST_FORWARD_FRAMES))

    def set_stride(self, stride: int) -> None:
        """Set the stride, and raise the speed if need be so that a run still shows a picture each second."""
        if stride != self.stride and stride > self.rate:
            self.suggest(min(stride, MAX_RATE))
        self.stride = stride

    def suggest(self, rate: int | None) -> None:
        """Use a model's own speed. With None, go back to the default if the last model had set its own."""
        if rate or self._suggested:
            self.rate = rate or DEFAULT_RATE
        self._suggested = rate is not None

    def step_once(self) -> None:
        if self.playing:
            self.play(False)
        self._backlog += 1

    def run(
        self, simulation: Simulation, budget: Budget, now: float, may_step: Callable[[], bool] = lambda: True
    ) -> float:
        """Queue what is due at `now`, as far as the budget goes, and return the seconds that it will take.

        An unfinished step goes on next time. `may_step` is asked before each pass.
        """
        if self.playing:
            # Time that could not be kept up with is forgiven, or the world would race afterwards.
            due = min(self._backlog + max(0.0, now - self._last_run) * self.rate, self.stride + 0.5 + self.rate / 4)
            self._backlog = self.fast_forward.per_frame if self.fast_forward else math.inf if self.unlimited else due
        self._last_run = now
        self.behind = False
        if self._due < 1:
            return 0.0
        before = self._done
        self._meter.work_on(self._passes(simulation, may_step), budget)
        self.behind = self._due >= 1
        if self.fast_forward and simulation.generation >= self.fast_forward.goal:
            self.play(False)
        if self._done > before:
            self._progress.append((now, self._done))
            while len(self._progress) > 2 and self._progress[1][0] < now - 1:
                self._progress.popleft()
        return self._meter.seconds

    @property
    def _full_speed(self) -> bool:
        return self.unlimited or self.fast_forward is not None

    @property
    def _due(self) -> int:
        """How many generations are due: whole ones, and while playing whole strides. It allows for rounding."""
        due = int(min(self._backlog + 1e-6, sys.maxsize))
        return max(0, due - (due + self._into_stride) % self.stride) if self.playing and not self.fast_forward else due

    def _passes(self, simulation: Simulation, may_step: Callable[[], bool]) -> Iterator[None]:
        stops = [
            stop for stop in (self.generation_limit, self.fast_forward and self.fast_forward.goal) if stop is not None
        ]
        while (count := min([self._due, *(stop - simulation.generation for stop in stops)])) > 0 and may_step():
            before = simulation.generation
            simulation.advance(count)
            gained = simulation.generation - before
            self._backlog = max(0.0, self._backlog - gained)
            self._into_stride += gained
            self._done += gained
            yield
