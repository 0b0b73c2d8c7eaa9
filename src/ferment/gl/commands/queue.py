"""The GPU's queue of work: timing it, reading results back and waiting for it, all without emptying it.

A draw only joins the queue, and a card is fast only while the queue is full. So nothing here waits but
`keep_up` and `finish`. Timings and texels that were asked for earlier are delivered during those two.
"""

import ctypes
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from numpy.typing import NDArray

from ferment.geometry.grid import Box
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.commands.draws import forbid_replay
from ferment.gl.commands.readback import Readback, bytes_of
from ferment.gl.context import OutOfVideoMemory, check_memory, context
from ferment.gl.target import Target
from ferment.util.errors import FermentError
from ferment.util.future import Future, resolved
from ferment.util.signals import uninterrupted

WAIT_NANOSECONDS = 100_000_000  # at a time, so that Ctrl-C gets through
THROTTLE_SECONDS = 0.004


@dataclass
class Timing:
    """What some draws took."""

    work_by_program: dict[object, float] = field(default_factory=dict)  # see Queue.work
    cpu_seconds: float = 0.0  # to queue them
    gpu_seconds: float = 0.0  # to run them

    @property
    def work(self) -> float:
        return sum(self.work_by_program.values())

    @property
    def seconds(self) -> float:
        """The two go on side by side, so the slower sets the pace."""
        return max(self.cpu_seconds, self.gpu_seconds)


class Queue:
    def __init__(self) -> None:
        self.work = 0.0  # queued so far, in texels of an ordinary shader
        self.compile_seconds = 0.0  # so far
        self.waited_seconds = 0.0  # so far, for the GPU
        self.reads = 0  # buffers of them that are not yet delivered
        self._readback: Readback | None = None  # the one that reads join until the next fence
        self._unfenced: list[Callable[[], None]] = []  # to call once all that is queued has run
        self._fences: deque[tuple[int, list[Callable[[], None]]]] = deque()
        self._last_wait = 0.0, 0.0  # `work` and the time
        self._timings: list[Timing] = []  # those that are open, outermost first
        self._query: tuple[ctypes.c_uint, float] | None = None  # the running timer, and `work` when it began

    def add_work(self, program: object, work: float) -> None:
        self.work += work
        for timing in self._timings:
            timing.work_by_program[program] = timing.work_by_program.get(program, 0.0) + work

    def flush(self) -> None:
        """Let the GPU start on what is queued. A driver would else hold it back."""
        raw().glFlush()

    def throttle(self, most_work: float) -> None:
        """For a loop that queues without end: `keep_up` after so much work, or after a few milliseconds."""
        work, moment = self._last_wait
        if self.work - work >= most_work or time.perf_counter() - moment >= THROTTLE_SECONDS:
            self.keep_up()

    def keep_up(self) -> None:
        """Wait for what was queued before the last call. What came since keeps the GPU busy meanwhile."""
        self._wait(leave=1)

    def finish(self) -> None:
        """Wait for all that is queued."""
        self._wait(leave=0)

    def read(self, target: Target, box: Box | None = None, layer: int = 0) -> Future[NDArray[Any]]:
        """`Target.read`, of the texels as all that is queued so far will leave them."""
        forbid_replay()
        box = box or target.box
        context()  # refuses a forked process
        size = bytes_of(target, box)
        if not self._readback or not self._readback.has_room(size):
            check_memory("this world")
            with uninterrupted():
                try:
                    self._readback = Readback(size)
                except OutOfVideoMemory:  # the same texels, at the cost of a wait
                    return resolved(target.read(box, layer))
                self._unfenced.append(partial(self._deliver, self._readback))
                self.reads += 1
        readback = self._readback
        texels = readback.add(target, box, layer)

        def get() -> NDArray[Any]:
            if not readback.is_delivered:
                self.finish()
            return texels

        return Future(get, lambda: readback.is_delivered)

    def _deliver(self, readback: Readback) -> None:
        readback.deliver()
        self.reads -= 1

    @contextmanager
    def timed(self, report: Callable[[Timing], None]) -> Iterator[Timing]:
        """Time the draws made inside. Nothing is reported if a shader had to be compiled for them."""
        timing = Timing()
        compile_seconds = self.compile_seconds
        began = time.perf_counter()
        self._time([*self._timings, timing])
        try:
            yield timing
        finally:
            self._time(self._timings[:-1])
        timing.cpu_seconds = time.perf_counter() - began
        if timing.work and self.compile_seconds == compile_seconds:
            self._unfenced.append(lambda: report(timing))

    def _time(self, timings: list[Timing]) -> None:
        """From now on, add the GPU's time to these. Timer queries do not nest, so each change starts a new one."""
        gl = raw()
        if self._query:
            query, work = self._query
            counted = self._timings
            gl.glEndQuery(calls.TIME_ELAPSED)
            drew = self.work > work

            def deliver() -> None:
                nanoseconds = ctypes.c_uint64()
                gl.glGetQueryObjectui64v(query, calls.QUERY_RESULT, nanoseconds)
                gl.glDeleteQueries(1, query)
                if drew:
                    for timing in counted:
                        timing.gpu_seconds += nanoseconds.value / 1e9

            self._unfenced.append(deliver)
        self._timings = timings
        self._query = None
        if timings:
            self._query = ctypes.c_uint(), self.work
            gl.glGenQueries(1, self._query[0])
            gl.glBeginQuery(calls.TIME_ELAPSED, self._query[0])

    def _wait(self, leave: int) -> None:
        forbid_replay()
        gl = raw()
        began = time.perf_counter()
        self._readback = None
        self._fences.append((gl.glFenceSync(calls.SYNC_GPU_COMMANDS_COMPLETE, 0), self._unfenced))
        self._unfenced = []
        gl.glFlush()
        if len(self._fences) > leave:
            fence = self._fences[-1 - leave][0]
            answer = calls.TIMEOUT_EXPIRED
            while answer == calls.TIMEOUT_EXPIRED:
                answer = gl.glClientWaitSync(fence, 0, WAIT_NANOSECONDS)
            if answer == calls.WAIT_FAILED:
                raise FermentError("the graphics driver has stopped answering. Start Ferment again.")
        self.waited_seconds += time.perf_counter() - began
        while len(self._fences) > leave:
            fence, deliveries = self._fences[0]
            with uninterrupted():  # or a result would be lost, and its empty array taken for it
                while deliveries:
                    deliveries.pop(0)()
                self._fences.popleft()
                gl.glDeleteSync(fence)
        self._last_wait = self.work, time.perf_counter()
        check_memory("this world")


QUEUE = Queue()
