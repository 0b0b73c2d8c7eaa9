"""Gives the GPU about so many seconds of long work, without waiting to see how long it takes."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from ferment.gl.engine import band_texels
from ferment.gl.queue import QUEUE, Timing

BAND_SECONDS = 0.004  # assumed, until the first timing comes back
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
        self._seconds_per_work: dict[str, float] = {}  # by shader
        self._overall: float | None = None  # the same for all together, to guess a new shader's by

    def work_on(self, work: Iterable[object], budget: Budget) -> bool:
        """Queue one piece, and more while the budget lasts. Returns whether the work is done."""
        began, done = time.perf_counter(), True
        queued = longest_piece = flush_at = 0.0
        with QUEUE.timed(self._learn) as timing:
            for _ in work:
                before, queued = queued, self._expected_seconds(timing)
                longest_piece = max(longest_piece, queued - before)
                elapsed = time.perf_counter() - began
                if elapsed >= flush_at:
                    QUEUE.flush()
                    flush_at = elapsed + min(elapsed, FLUSH_SECONDS)  # sooner at first, while the GPU has little
                if elapsed >= budget.cpu or queued + longest_piece > budget.gpu:
                    done = False
                    break
        QUEUE.flush()
        cpu, gpu = time.perf_counter() - began, self._expected_seconds(timing)
        budget.cpu -= cpu
        budget.gpu -= gpu
        self.seconds = max(cpu, gpu)
        return done

    def _rate(self, shader: str) -> float:
        return self._seconds_per_work.get(shader) or self._overall or BAND_SECONDS / band_texels()

    def _expected_seconds(self, timing: Timing) -> float:
        return sum(work * self._rate(shader) for shader, work in timing.work_by_shader.items())

    def _learn(self, timing: Timing) -> None:
        """One timing covers several shaders, and all share the blame. Frames mix them differently, which parts them."""
        error = timing.seconds / self._expected_seconds(timing)
        self._seconds_per_work |= {shader: self._rate(shader) * error for shader in timing.work_by_shader}
        self._overall = timing.seconds / timing.work
