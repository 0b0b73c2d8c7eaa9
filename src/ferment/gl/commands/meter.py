"""Gives the GPU about so many seconds of long work, without waiting to see how long it takes."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ferment.gl.commands.queue import QUEUE, Timing
from ferment.gl.device import device

BAND_SECONDS = 0.004  # assumed, until the first timing comes back
CAUTION = 4  # a program that has not been timed is taken to be this much slower than the last ones
FLUSH_SECONDS = 0.0005  # the longest that queued work is kept from the GPU


@dataclass
class Budget:
    """The seconds that are left of a frame. The processor and the GPU spend theirs side by side."""

    cpu: float
    gpu: float


class Meter:
    """For one kind of work, whose cost it learns from timer queries."""

    def __init__(self) -> None:
        self.seconds = 0.0  # that the last `work_on` is expected to take
        self._seconds_per_work: WeakKeyDictionary[object, float] = WeakKeyDictionary()  # by program
        self._overall: float | None = None  # the same for all together, to guess a new program's by

    def work_on(self, work: Iterable[object], budget: Budget) -> bool:
        """Queue one piece, and more while the budget lasts. Returns whether the work is done."""
        began = time.perf_counter()
        done = True
        queued = longest_piece = flush_at = 0.0
        with QUEUE.timed(self._learn) as timing:
            for _ in work:
                before = queued
                queued = self._expected_seconds(timing)
                longest_piece = max(longest_piece, queued - before)
                elapsed = time.perf_counter() - began
                if elapsed >= flush_at:
                    QUEUE.flush()
                    flush_at = elapsed + min(elapsed, FLUSH_SECONDS)  # sooner at first, while the GPU has little
                if elapsed >= budget.cpu or queued + longest_piece > budget.gpu:
                    done = False
                    break
        QUEUE.flush()
        cpu = time.perf_counter() - began
        gpu = self._expected_seconds(timing)
        budget.cpu -= cpu
        budget.gpu -= gpu
        self.seconds = max(cpu, gpu)
        return done

    def _rate(self, program: object) -> float:
        guess = CAUTION * self._overall if self._overall else BAND_SECONDS / device().draw_texels
        return self._seconds_per_work.get(program, guess)

    def _expected_seconds(self, timing: Timing) -> float:
        return sum(work * self._rate(program) for program, work in timing.work_by_program.items())

    def _learn(self, timing: Timing) -> None:
        """One timing covers several programs, and all share the blame. Frames mix them differently, parting them."""
        self._overall = timing.seconds / timing.work
        for program in timing.work_by_program:
            self._seconds_per_work.setdefault(program, self._overall)
        error = timing.seconds / self._expected_seconds(timing)
        for program in timing.work_by_program:
            self._seconds_per_work[program] *= error
