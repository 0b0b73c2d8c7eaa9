"""Values that are on their way back from the GPU."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Later(Generic[T]):
    def __init__(self, get: Callable[[], T], ready: Callable[[], bool]) -> None:
        self._get, self._ready = get, ready

    def ready(self) -> bool:
        return self._ready()

    def get(self) -> T:
        """Waits for the GPU unless the value is ready."""
        return self._get()

    def then(self, convert: Callable[[T], U]) -> "Later[U]":
        """The world may have moved on by the time that `convert` runs, so it must not look there."""
        if self.ready():
            return AtHand(convert(self.get()))
        return Later(cache(lambda: convert(self.get())), self.ready)


class AtHand(Later[T]):
    """Holds no function, so that a world on the reference engine can still be pickled."""

    def __init__(self, value: T) -> None:
        self._value = value

    def ready(self) -> bool:
        return True

    def get(self) -> T:
        return self._value


def together(parts: Iterable[Later[T]]) -> Later[list[T]]:
    listed = list(parts)
    return Later(lambda: [part.get() for part in listed], lambda: all(part.ready() for part in listed))


def arrivals(waiting: deque[Later[T]]) -> Iterator[T]:
    """Take the values that are ready from the front of a line."""
    while waiting and waiting[0].ready():
        yield waiting.popleft().get()
