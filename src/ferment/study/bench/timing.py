"""Times one call of a world's `step` or `run`, and the host's part in it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ferment.gl.calls import raw
from ferment.world import World

ONE_CELL = (0, 0, 1, 1)  # reading it waits for the GPU


class Timed(NamedTuple):
    seconds: float  # until a cell can be read
    host_seconds: float  # the calling thread's CPU time in the call, without its waits for the GPU


def time_steps(world: World, steps: int, *, series: bool = False) -> Timed:
    world.cells(ONE_CELL)
    began = time.perf_counter()
    with _host_clock() as host_time:
        (world.run if series else world.step)(steps)
        host_seconds = host_time()
    world.cells(ONE_CELL)
    return Timed(time.perf_counter() - began, host_seconds)


@contextmanager
def _host_clock() -> Iterator[Callable[[], float]]:
    """Yield a clock of this thread's CPU time, which starts at 0 and stands still while the thread waits for the GPU.

    Some drivers spin while they wait, and plain CPU time would then make every row seem bound by the host.
    """
    gl = raw()
    wait = gl.glClientWaitSync
    left_out = time.thread_time()

    def timed_wait(*arguments: int) -> int:
        nonlocal left_out
        began = time.thread_time()
        answer: int = wait(*arguments)
        left_out += time.thread_time() - began
        return answer

    gl.glClientWaitSync = timed_wait
    try:
        yield lambda: time.thread_time() - left_out
    finally:
        gl.glClientWaitSync = wait
