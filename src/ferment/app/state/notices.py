"""Messages for the user, shown over the grid."""

import math
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ferment.util.errors import FermentError, FermentWarning, printable

SECONDS_SHOWN = {"info": 4.0, "note": 10.0}
MAX_SHOWN = 4


class NoticeButton(NamedTuple):
    """A button on a notice."""

    label: str
    action: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    text: str
    kind: str  # "info" and an event's "note" fade; "result", "warning" and "error" stay until they are dismissed
    since: float
    button: NoticeButton | None


class Notices:
    def __init__(self) -> None:
        self.shown: dict[str, Notice] = {}

    def post(self, text: str, kind: str = "info", topic: str = "", button: NoticeButton | None = None) -> None:
        """Show a notice. It replaces the last one on its topic, which by default is its kind."""
        self.dismiss(topic or kind)
        self.shown[topic or kind] = Notice(printable(text[:1500]), kind, time.perf_counter(), button)
        if len(self.shown) > MAX_SHOWN:
            del self.shown[next(iter(self.shown))]

    def dismiss(self, topic: str) -> None:
        self.shown.pop(topic, None)

    def expire(self) -> bool:
        """Remove the notices that have been shown for long enough. Returns whether there were any."""
        now = time.perf_counter()
        old = [topic for topic, n in self.shown.items() if now - n.since > SECONDS_SHOWN.get(n.kind, math.inf)]
        for topic in old:
            self.dismiss(topic)
        return bool(old)

    @contextmanager
    def showing_warnings(self, topic: str = "") -> Iterator[None]:
        with warnings.catch_warnings():
            warnings.simplefilter("always", FermentWarning)
            warnings.showwarning = lambda message, *_, **__: self.post(str(message), "warning", topic)
            yield

    @contextmanager
    def catching(self, topic: str = "") -> Iterator[None]:
        """Turn warnings and a FermentError inside the block into notices, and carry on after it."""
        with self.showing_warnings():
            try:
                yield
            except FermentError as error:
                self.post(str(error), "error", topic)
            except MemoryError:
                self.post("There is not enough memory for that.", "error", topic)
