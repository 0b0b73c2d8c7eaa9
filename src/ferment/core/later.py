"""Values that are on their way back from the GPU."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Later(Generic[T]):
    get: Callable[[], T]  # waits for the GPU unless the value is ready
    ready: Callable[[], bool]

    def then(self, convert: Callable[[T], U]) -> "Later[U]":
        """The world may have moved on by the time that `convert` runs, so it must not look there."""
        if self.ready():
            return at_hand(convert(self.get()))
        return Later(cache(lambda: convert(self.get())), self.ready)


def at_hand(value: T) -> Later[T]:
    return Later(lambda: value, lambda: True)


def together(parts: Iterable[Later[T]]) -> Later[list[T]]:
    listed = list(parts)
    return Later(lambda: [part.get() for part in listed], lambda: all(part.ready() for part in listed))


def arrivals(waiting: deque[Later[T]]) -> Iterator[T]:
    """Take the values that are ready from the front of a line."""
    while waiting and waiting[0].ready():
        yield waiting.popleft().get()
