"""Values that are on their way back from the GPU."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Future(Generic[T]):
    get: Callable[[], T]  # waits for the GPU unless the value is ready
    ready: Callable[[], bool]

    def then(self, convert: Callable[[T], U]) -> "Future[U]":
        """Return a future of the converted value. `convert` may run late, so it must not look at the world."""
        if self.ready():
            return resolved(convert(self.get()))
        converted: list[U] = []

        def get() -> U:
            if not converted:
                converted.append(convert(self.get()))
            return converted[0]

        return Future(get, self.ready)


def resolved(value: T) -> Future[T]:
    return Future(lambda: value, lambda: True)


def gather(parts: Iterable[Future[T]]) -> Future[list[T]]:
    listed = list(parts)
    return Future(lambda: [part.get() for part in listed], lambda: all(part.ready() for part in listed))


def arrivals(waiting: deque[Future[T]]) -> Iterator[T]:
    """Take the values that are ready from the front of a queue."""
    while waiting and waiting[0].ready():
        yield waiting.popleft().get()
