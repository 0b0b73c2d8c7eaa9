"""Long work comes as a generator that yields between short pieces. These do all of it, or a frame's share."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")
Work = Generator[None, None, None]


def finish(work: Generator[object, None, T]) -> T:
    """Do all of it, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def reporting(work: Generator[None, None, T], done: int | Callable[[], int]) -> Generator[int, None, T]:
    """The same work, yielding how much is `done`, for a progress bar."""
    with closing(work):
        while True:
            try:
                next(work)
            except StopIteration as end:
                return end.value
            yield done() if callable(done) else done


def following(work: Generator[int, None, T], show: Callable[[int], object]) -> T:
    """Do all of such work, and return its result."""
    while True:
        try:
            done = next(work)
        except StopIteration as end:
            return end.value
        show(done)


def work_on(work: Iterable[object], seconds: float) -> bool:
    """Do one piece, and more for about `seconds`. Returns whether it is done.

    This clock does not see work that is only queued on the GPU. For that there is gl/meter.py.
    """
    deadline = time.perf_counter() + seconds
    return all(time.perf_counter() <= deadline for _ in work)
