"""Long work comes as a generator that yields between short pieces. These do all of it, or a frame's share."""

import time
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

T = TypeVar("T")


def finish(work: Generator[None, None, T]) -> T:
    """Do all of it, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def work_on(work: Iterable[object], seconds: float, wait: Callable[[], None] = lambda: None) -> bool:
    """Do one piece, and more for about `seconds`. Returns whether it is done.

    `wait` follows each piece, so that the clock also sees what the piece has queued on the GPU.
    """
    deadline = time.perf_counter() + seconds
    for _ in work:
        wait()
        if time.perf_counter() > deadline:
            return False
    return True
