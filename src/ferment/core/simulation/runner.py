"""Runs a simulation for some steps, to its outcome or until a check stops it, pausing now and then to be looked at."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Protocol

from ferment.core.simulation.simulation import Simulation
from ferment.core.simulation.stop_checks import StopCheck
from ferment.geometry.size_limits import SizeLimit
from ferment.util.work import Work

MAX_UNCHECKED = 64  # generations that a run may go past its end, and then take back


class Detector(Protocol):
    """Runs a copy ahead of the world, to see where it has settled. `SettleDetector` describes each member."""

    reached: int

    @property
    def end(self) -> int | None: ...

    @property
    def lifespan(self) -> int | None: ...

    def is_due(self, last: int) -> bool: ...

    def looking(self, last: int) -> Work: ...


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
        detector: Detector | None = None,
        check: StopCheck[Any] | None = None,
    ) -> None:
        """`start` is the generation from which `steps` and stops count, if the run began earlier.

        With a `detector` or a `check`, the run stops at the `end` that it finds.
        """
        self.simulation = simulation
        self.start = simulation.generation if start is None else start
        self.goal = self.start + steps
        self._detector = detector
        self._check = check
        self._finder = detector or check
        self.seconds = 0.0  # of stepping, and of the counts that are queued among the steps
        self.size_error: SizeLimit | None = None  # what ended the run early
        self.on_progress: Callable[[], None] = lambda: None
        self.progress_due = self.goal  # a generation that no step may pass without a call of `on_progress`
        self._past_outcome = past_outcome
        self._cancelled = cancelled
        self._resumed = 0.0  # when the present stretch of `seconds` began
        self._outcome_is_near = False
        self._has_gone_back = False
        self._check_now()

    @property
    def finished(self) -> bool:
        if self.simulation.generation >= self.goal or self.has_stopped:
            return True
        return not self._past_outcome and bool(self.simulation.counts.outcome)

    @property
    def has_stopped(self) -> bool:
        """Whether the world is at the end that the detector or the check has found."""
        end = self._finder.end if self._finder else None
        return end is not None and self.simulation.generation >= end

    @property
    def lifespan(self) -> int | None:
        return self._finder.lifespan if self._finder and self.finished else None

    def stops(self, every: int | None, *, only_counted: bool = False) -> Iterator[None]:
        """Yields at the first generation, after every so many more, and at the last.

        With `only_counted` the caller does nothing at a stop but add to a RowQueue. The GPU is then not waited for,
        and the run may go a little past its end and come back to it.
        """
        simulation = self.simulation
        self._look_ahead()
        yield
        last_stop = simulation.generation
        self._resumed = time.perf_counter()
        while not self.finished and not self.size_error and not self._cancelled():
            before = simulation.generation
            if (end := self._unchecked_end(None if only_counted else every)) > before + 1:
                yield from self._run_unchecked(end, every)
            else:
                self._advance(self._next_stop(every))
                self._check_now()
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
            if simulation.generation > last_stop or (only_counted and self._has_gone_back):  # to take rows back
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
        reach = min(stop, self._detector.reached) if self._detector else stop
        if check := self._check:
            reach = min(reach, check.due if check.end is None else check.end)
        if before < self.progress_due:
            reach = min(reach, self.progress_due)
        try:
            while simulation.generation == before and not self._cancelled():
                simulation.advance(reach - before)
                simulation.throttle()  # or the queue of work outruns the progress bar and Ctrl-C
        except SizeLimit as error:
            self.size_error = error
        simulation.drop_step()

    def _check_now(self) -> None:
        if self._check:
            self._check.queue()
            self._check.read()

    def _unchecked_end(self, every: int | None) -> int:
        """How far to go before asking for the outcome or reading the check, which is a wait.

        No event may lie on the way, and no stop of `every`.
        """
        simulation = self.simulation
        generation = simulation.generation
        check = self._check
        asks_outcome = simulation.model.outcomes.names and not self._past_outcome
        is_checking = check and check.end is None and check.due <= generation + 1
        if self._outcome_is_near or not (asks_outcome or is_checking):
            return generation + 1
        ends = [self._next_stop(every), generation + min(simulation.steps_between_waits, MAX_UNCHECKED)]
        if (event := simulation.script.next_step(generation)) is not None:
            ends.append(event - 1)
        if generation < self.progress_due:
            ends.append(self.progress_due)
        if check and check.end is not None:
            ends.append(check.end)
        return min(ends)

    def _run_unchecked(self, end: int, every: int | None) -> Iterator[None]:
        """Go on to `end`, and yield at the stops before it. If the run's own end came on the way, go back."""
        simulation = self.simulation
        check = self._check
        before = simulation.save_state()
        while simulation.generation < end and not self.size_error and not self._cancelled():
            self._advance(min(end, self._next_stop(every)))
            if check:
                check.queue()
            if simulation.generation < end and self._is_stop(every):
                yield
        self._check_now()
        self._outcome_is_near = not self._past_outcome and bool(simulation.counts.outcome)
        if self.has_stopped:
            self.size_error = None  # which came after the end
        if self._outcome_is_near or (check and check.is_past_end):
            simulation.faults.keep_until(before.setup.generation)
            before.restore(simulation)
            self._has_gone_back = True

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
            while self._detector and self._detector.is_due(self.goal):
                if any(self._cancelled() for _ in self._detector.looking(self.goal)):
                    return
        except SizeLimit as error:
            self.size_error = error
