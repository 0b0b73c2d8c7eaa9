"""The window's frames in time: when each falls, and how much of it is left for stepping."""

import math
import time
from collections import deque
from statistics import median

from ferment.gl.commands.meter import Budget
from ferment.gl.commands.queue import Timing
from ferment.gl.device import device

USABLE = 0.92  # of a frame; the rest is a margin, so that it does not miss its refresh
MAX_BUDGET = 0.036
UNATTENDED_FRAME = 1 / 59  # smooth enough to watch; shorter frames lose more of their time to drawing
MIN_FRAME = 0.8  # of a refresh. Frames come faster only where vsync does not work.


class FrameClock:
    def __init__(self) -> None:
        self.period = 1 / 60  # between the display's refreshes
        self.time = self._began = time.perf_counter()
        self._building: deque[float] = deque([0.0], maxlen=9)  # the overlay's widgets, on the processor
        self._drawing: deque[Timing] = deque([Timing()], maxlen=9)

    def await_turn(self) -> None:
        """Sleep if frames are coming too fast. It returns at once while vsync paces them."""
        # Not glfw's wait, which on Windows wakes in steps of 16 ms.
        if (early := self._began + MIN_FRAME * self.period - time.perf_counter()) > 0:
            time.sleep(early)
        self._began = time.perf_counter()

    def begin(self) -> None:
        """Advance `time`, by exactly one refresh if possible. The clock's jitter would make a steady rate uneven."""
        now = time.perf_counter()
        self.time += self.period
        if abs(now - self.time) > 0.75 * self.period:
            self.time = now

    def budget(self, *, drawn: bool, in_use: bool) -> Budget:
        """The most that this frame may spend on stepping. `in_use` says that there has lately been input."""
        if not drawn:
            return Budget(cpu=self.period, gpu=self.period)
        on_gpu = median(timing.gpu_seconds for timing in self._drawing)
        in_all = median(self._building) + median(timing.seconds for timing in self._drawing)
        # Where drawing is slow, a frame takes several refreshes, so that stepping still has about half of it.
        refreshes = max(1, math.ceil(2 * in_all / self.period))
        if not in_use:
            refreshes = max(refreshes, int(UNATTENDED_FRAME / self.period))
        usable = USABLE * refreshes * self.period
        cpu = min(usable - in_all, MAX_BUDGET)
        if device().swap_waits:  # its passes are long and it has no refresh to miss, so the last one may run over
            return Budget(cpu, gpu=2 * cpu)
        return Budget(cpu, gpu=min(usable - on_gpu, MAX_BUDGET))

    def built(self, seconds: float) -> None:
        self._building.append(seconds)

    def drew(self, timing: Timing) -> None:
        self._drawing.append(timing)
