"""Steps a simulation at a chosen rate, within a time budget for each frame."""

import math
import time
from collections import deque
from collections.abc import Callable

from ferment.core.simulation import Simulation

FASTEST = 100_000  # the top of the speed slider; beyond it is unlimited
LONGEST_WALK = 64  # generations asked of the engine at once


class Pacer:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.playing = False
        self.rate = 30  # generations per second
        self.unlimited = False
        self.behind = False  # the last frame's budget ran out
        self._clock = clock
        self._owed = self._step_seconds = 0.0
        self._then = clock()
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
        if self._owed >= 1 or (self.playing and self.unlimited):
            return 0.0
        return max(0.0, (1 - self._owed) / self.rate - (self._clock() - self._then)) if self.playing else math.inf

    def play(self, playing: bool) -> None:
        self.playing, self.behind, self._owed, self._then = playing, False, 0.0, self._clock()
        self._marks.clear()

    def step_once(self) -> None:
        if self.playing:
            self.play(False)
        self._owed += 1

    def run(self, simulation: Simulation, budget: float, after_step: Callable[[float], bool]) -> None:
        """Run what is due, for about `budget` seconds at most. An unfinished step goes on next time.

        `after_step` is told how long the step took, and may answer True to stop for now.
        """
        now = self._clock()
        if self.playing:
            # Time that could not be kept up with is forgiven, or the world would race afterwards.
            due = min(self._owed + (now - self._then) * self.rate, 1.5 + self.rate / 4)
            self._owed = math.inf if self.unlimited else due
        self._then, done_before = now, self._done
        while self._owed >= 1:
            before, began = simulation.generation, self._clock()
            simulation.advance(int(min(self._owed, LONGEST_WALK)))
            simulation.engine.wait()
            self._step_seconds += self._clock() - began
            if gained := simulation.generation - before:
                self._owed = max(0.0, self._owed - gained)
                self._done += gained
                seconds, self._step_seconds = self._step_seconds, 0.0
                if after_step(seconds):
                    break
            if self._clock() - now >= budget:
                break
        self.behind = self._owed >= 1
        if self._done > done_before:
            self._marks.append((self._clock(), self._done))
            while len(self._marks) > 2 and self._marks[1][0] < now - 1:
                self._marks.popleft()
