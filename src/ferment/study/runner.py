"""Runs a simulation for some steps, to its outcome or until it has settled, stopping now and then to be looked at."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from ferment.core.simulation.series import ROWS_AT_ONCE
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
        self.seconds = 0.0  # of stepping, and of the counts that are queued among the steps
        self.size_error: SizeLimit | None = None  # what ended the run early
        self.on_progress: Callable[[], None] = lambda: None
        self.progress_due = self.goal  # a generation that no step may pass without a call of `on_progress`
        self._past_outcome = past_outcome
        self._cancelled = cancelled
        self._resumed = 0.0  # when the present stretch of `seconds` began
        self._outcome_is_near = False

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

    def stops(self, every: int | None, *, only_counted: bool = False) -> Iterator[None]:
        """Yields at the first generation, after every so many more, and at the last.

        With `only_counted` the caller does nothing at a stop but add to a RowQueue. The GPU is then not waited for,
        and the run may go a little past its outcome and come back to it.
        """
        simulation = self.simulation
        self._look_ahead()
        yield
        last_stop = simulation.generation
        self._resumed = time.perf_counter()
        while not self.finished and not self.size_error and not self._cancelled():
            before = simulation.generation
            if (only_counted or not every) and (unchecked := self._unchecked_steps()) > 1:
                yield from self._run_unchecked(before + unchecked, every)
            else:
                self._advance(self._next_stop(every))
            if simulation.generation == before:  # it was cancelled or refused, or has come back
                continue
            with self._not_stepping(wait=False):
                self.on_progress()
            self._look_ahead()
            if self._is_stop(every):
                last_stop = simulation.generation
                with nullcontext() if only_counted else self._not_stepping(wait=True):
                    yield
        with self._not_stepping(wait=True):
            if simulation.generation > last_stop or (only_counted and self._outcome_is_near):  # to take rows back
                yield

    def _next_stop(self, every: int | None) -> int:
        generation = self.simulation.generation
        return min(self.goal, generation + every - (generation - self.start) % every) if every else self.goal

    def _is_stop(self, every: int | None) -> bool:
        return every is not None and (self.simulation.generation - self.start) % every == 0

    def _advance(self, stop: int) -> None:
        """Take one step, of as many generations toward `stop` as the engine takes at once."""
        simulation = self.simulation
        before = simulation.generation
        reach = min(stop, self.detector.reached) if self.detector else stop
        if before < self.progress_due:
            reach = min(reach, self.progress_due)
        try:
            while simulation.generation == before and not self._cancelled():
                simulation.advance(reach - before)
                simulation.throttle()  # or the queue of work outruns the progress bar and Ctrl-C
        except SizeLimit as error:
            self.size_error = error
        simulation.drop_step()

    def _unchecked_steps(self) -> int:
        """How many generations to take before asking for the outcome, which is a wait. No event may lie among them."""
        simulation = self.simulation
        if self._past_outcome or self.detector or self._outcome_is_near or not simulation.model.outcomes.names:
            return 1
        event = simulation.script.next_step(simulation.generation)
        end = self.goal if event is None else min(self.goal, event - 1)
        return min(simulation.steps_between_waits, ROWS_AT_ONCE, end - simulation.generation)

    def _run_unchecked(self, end: int, every: int | None) -> Iterator[None]:
        """Go on to `end`, and yield at the stops before it. If the outcome came on the way, go back."""
        simulation = self.simulation
        before = simulation.save_state()
        while simulation.generation < end and not self.size_error and not self._cancelled():
            self._advance(min(end, self._next_stop(every)))
            if simulation.generation < end and self._is_stop(every):
                yield
        if simulation.counts.outcome:
            before.restore(simulation)
            self._outcome_is_near = True

    @contextmanager
    def _not_stepping(self, *, wait: bool) -> Iterator[None]:
        """Keep a block out of `seconds`. With `wait`, the steps that the GPU has still to take are kept in."""
        if wait:
            self.simulation.wait()
        self.seconds += time.perf_counter() - self._resumed
        yield
        self._resumed = time.perf_counter()

    def _look_ahead(self) -> None:
        try:
            while self.detector and self.detector.is_due(self.goal):
                if any(self._cancelled() for _ in self.detector.looking(self.goal)):
                    return
        except SizeLimit as error:
            self.size_error = error
