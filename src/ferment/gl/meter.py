"""Gives the GPU about so many seconds of long work, without waiting to see how long it takes."""

import time
from collections import deque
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
        self._seconds_per_work: deque[float] = deque(maxlen=3)

    def work_on(self, work: Iterable[object], budget: Budget) -> bool:
        """Queue one piece, and more while the budget lasts. Returns whether the work is done."""
        # The worst of late, since too much work costs a frame and too little only a share of one.
        seconds_per_work = max(self._seconds_per_work, default=BAND_SECONDS / band_texels())
        began, first = time.perf_counter(), QUEUE.work
        queued = largest_piece = flush_at = 0.0
        done = True
        with QUEUE.timed(self._learn):
            for _ in work:
                largest_piece = max(largest_piece, QUEUE.work - first - queued)
                queued, elapsed = QUEUE.work - first, time.perf_counter() - began
                if elapsed >= flush_at:
                    QUEUE.flush()
                    flush_at = elapsed + FLUSH_SECONDS
                if elapsed >= budget.cpu or (queued + largest_piece) * seconds_per_work > budget.gpu:
                    done = False
                    break
        QUEUE.flush()
        cpu, gpu = time.perf_counter() - began, (QUEUE.work - first) * seconds_per_work
        budget.cpu -= cpu
        budget.gpu -= gpu
        self.seconds = max(cpu, gpu)
        return done

    def _learn(self, timing: Timing) -> None:
        self._seconds_per_work.append(timing.seconds / timing.work)
