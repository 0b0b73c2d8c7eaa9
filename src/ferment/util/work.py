"""Long work comes as a generator that yields between short pieces. These do all of it, or a frame's share."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")
Y = TypeVar("Y")
Z = TypeVar("Z")
Work = Generator[None, None, None]


def finish(work: Generator[object, None, T]) -> T:
    """Do all of it, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def relayed(work: Generator[Y, None, T], convert: Callable[[Y], Z]) -> Generator[Z, None, T]:
    """The same work, with each thing that it yields passed through a function, such as a progress bar's."""
    with closing(work):
        while True:
            try:
                piece = next(work)
            except StopIteration as end:
                return end.value
            yield convert(piece)


def reporting(work: Generator[None, None, T], done: int) -> Generator[int, None, T]:
    """Part of some longer work, whose progress stands at `done` meanwhile."""
    return relayed(work, lambda _: done)


def work_on(work: Iterable[object], seconds: float) -> bool:
    """Do one piece, and more for about `seconds`. Returns whether it is done.

    This clock does not see work that is only queued on the GPU. For that there is gl/meter.py.
    """
    deadline = time.perf_counter() + seconds
    return all(time.perf_counter() <= deadline for _ in work)
