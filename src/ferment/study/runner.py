"""Runs a simulation for some steps, to its outcome or until it has settled, stopping now and then to be looked at."""

import time
from collections.abc import Callable, Iterator

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.size_limits import SizeLimit
from ferment.study.settling.detector import SettleDetector


class Runner:
    """Steps a simulation while `stops` is iterated."""

    def __init__(
        self,
        simulation: Simulation,
        steps: int,
        *,
        past_outcome: bool = False,
        cancelled: Callable[[], bool] = lambda: False,
        start: int | None = None,
        detector: SettleDetector | None = None,
    ) -> None:
        """`start` is the generation from which `steps` and stops count, if the run began earlier.

        With a `detector`, the run ends where that finds that the world has settled.
        """
        self.simulation = simulation
        self.start = simulation.generation if start is None else start
        self.goal = self.start + steps
        self.detector = detector
        self.seconds = 0.0  # of stepping alone
        self.size_error: SizeLimit | None = None  # what ended the run early
        self.on_progress: Callable[[], None] = lambda: None
        self._past_outcome = past_outcome
        self._cancelled = cancelled

    @property
    def finished(self) -> bool:
        if self.simulation.generation >= self.goal or self.has_settled:
            return True
        return not self._past_outcome and bool(self.simulation.counts.outcome)

    @property
    def has_settled(self) -> bool:
        ending = self.detector.ending if self.detector else None
        return ending is not None and self.simulation.generation >= ending.generation

    @property
    def lifespan(self) -> int | None:
        return self.detector.lifespan if self.detector and self.finished else None

    def stops(self, every: int | None) -> Iterator[None]:
        """Yields at the first generation, after every so many more, and at the last."""
        simulation = self.simulation
        self._look_ahead()
        yield
        while not self.finished and not self.size_error and not self._cancelled():
            start = simulation.generation
            began = time.perf_counter()
            stop = self.goal
            if every:
                stop = min(stop, start + every - (start - self.start) % every)
            while simulation.generation < stop and not self._cancelled():
                try:
                    reach = min(stop, self.detector.reached) if self.detector else stop
                    simulation.advance(reach - simulation.generation)
                except SizeLimit as error:
                    self.size_error = error
                    break
                simulation.throttle()  # or the queue of work outruns the progress bar and Ctrl-C
                if not simulation.mid_step:
                    paused = time.perf_counter()
                    self.on_progress()
                    began += time.perf_counter() - paused
                    self._look_ahead()
                    if self.finished or self.size_error:
                        break
            simulation.drop_step()
            simulation.wait()  # for `seconds`; whoever looks at the stop would wait anyway
            self.seconds += time.perf_counter() - began
            if simulation.generation > start:
                yield

    def _look_ahead(self) -> None:
        try:
            while self.detector and self.detector.is_due(self.goal):
                if any(self._cancelled() for _ in self.detector.looking(self.goal)):
                    return
        except SizeLimit as error:
            self.size_error = error
