"""Messages for the user, shown over the grid one at a time."""

import math
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ferment.util.errors import FermentError, FermentWarning, printable

SECONDS_SHOWN = {"info": 4.0, "hint": 10.0}
FADING = ("info", "hint")
MAX_KEPT = 12


class NoticeButton(NamedTuple):
    """A button on a notice."""

    label: str
    action: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    text: str
    kind: str  # "info" and "hint" fade; "result", "warning" and "error" stay until they are dismissed
    since: float
    button: NoticeButton | None


class Notices:
    def __init__(self) -> None:
        self.shown: dict[str, Notice] = {}  # by topic. The last is on screen, and the rest wait behind it
        self.posted_this_frame: set[str] = set()  # topics. Whoever draws the notices empties it

    @property
    def foremost(self) -> str | None:
        """The topic of the notice that is on screen."""
        return next(reversed(self.shown), None)

    @property
    def waiting(self) -> int:
        """How many lasting notices are behind the foremost."""
        return sum(notice.kind not in FADING for topic, notice in self.shown.items() if topic != self.foremost)

    @property
    def has_lasting(self) -> bool:
        return any(notice.kind not in FADING for notice in self.shown.values())

    def dismiss_foremost(self) -> None:
        self.dismiss(self.foremost or "")

    def post(self, text: str, kind: str = "info", topic: str = "", button: NoticeButton | None = None) -> None:
        """Show a notice. It replaces the last one on its topic, which by default is its kind."""
        self.dismiss(topic or kind)
        self.shown[topic or kind] = Notice(printable(text[:1500]), kind, time.perf_counter(), button)
        self.posted_this_frame.add(topic or kind)
        for other, notice in list(self.shown.items()):
            # A hint hides nothing, and "Saved" does not hide the warning that came with it.
            is_hidden_unseen = kind == "info" and other in self.posted_this_frame and notice.kind not in FADING
            if is_hidden_unseen or (kind == "hint" and notice.kind != "hint"):
                self.shown[other] = self.shown.pop(other)
        if len(self.shown) > MAX_KEPT:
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
