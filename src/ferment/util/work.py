"""Long work comes as a generator that yields between short pieces. These run all of it, or a frame's share."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")
Y = TypeVar("Y")
Z = TypeVar("Z")
Work = Generator[None, None, None]


def finish(work: Generator[object, None, T]) -> T:
    """Run a generator to its end, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def map_yields(work: Generator[Y, None, T], convert: Callable[[Y], Z]) -> Generator[Z, None, T]:
    """Run a generator, yield what `convert` makes of each thing that it yields, and return its result."""
    with closing(work):
        while True:
            try:
                piece = next(work)
            except StopIteration as end:
                return end.value
            yield convert(piece)


def reporting(work: Generator[None, None, T], done: int) -> Generator[int, None, T]:
    """Run a generator as part of some longer work, and yield that work's progress, `done`, after each piece."""
    return map_yields(work, lambda _: done)


def work_on(work: Iterable[object], seconds: float) -> bool:
    """Do one piece, and more for about `seconds`. Returns whether it is done.

    This clock does not see work that is only queued on the GPU. For that there is gl/commands/meter.py.
    """
    deadline = time.perf_counter() + seconds
    return all(time.perf_counter() <= deadline for _ in work)
