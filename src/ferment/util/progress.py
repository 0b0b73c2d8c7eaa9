"""Progress bars, for a terminal and for a notebook. Nothing is ever written to a pipe or a file."""

import html
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

DELAY = 1.0  # seconds that a script's call may last without a bar
INTERVAL = 0.2  # seconds between two changes of such a bar
OFF_VARIABLE = "FERMENT_NO_PROGRESS"

ShowProgress = Callable[[int], None]  # takes how much is done


class DelayedBar:
    """The bar of a call from a script. It appears once the call has lasted for a while, and goes when the call ends.

    Every `World.step` makes one, so until then it only reads the clock.
    """

    def __init__(self, label: str, total: int) -> None:
        self._label = label
        self._total = total
        self._due = time.perf_counter() + DELAY
        self._shown: tuple[ExitStack, ShowProgress] | None = None

    def __enter__(self) -> ShowProgress:
        return self._update

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            self._shown[0].close()

    def _update(self, done: int) -> None:
        if (now := time.perf_counter()) < self._due or (done == self._total and not self._shown):
            return
        self._due = now + INTERVAL
        if not self._shown:
            stack = ExitStack()
            self._shown = stack, stack.enter_context(_bar_for_here(self._label, self._total))
        self._shown[1](done)


def notebook_shell() -> Any:
    """Return IPython's shell if this is a notebook's kernel, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


@contextmanager
def no_bar(label: str, total: int) -> Iterator[ShowProgress]:
    yield lambda done: None


@contextmanager
def terminal_bar(label: str, total: int, console: "Console") -> Iterator[ShowProgress]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn(label), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, speed_estimate_period=600, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


def _bar_for_here(label: str, total: int) -> AbstractContextManager[ShowProgress]:
    # Another thread's bar would land in whatever the main thread is writing.
    if os.environ.get(OFF_VARIABLE) or threading.current_thread() is not threading.main_thread():
        return no_bar(label, total)
    if notebook_shell():
        return _notebook_bar(label, total)
    if sys.stderr and sys.stderr.isatty():
        from rich.console import Console

        return terminal_bar(label, total, Console(file=sys.stderr))
    return no_bar(label, total)


@contextmanager
def _notebook_bar(label: str, total: int) -> Iterator[ShowProgress]:
    """Show plain HTML, which needs no widgets."""
    from IPython.display import DisplayHandle

    blank = {"text/plain": ""}
    handle = DisplayHandle()
    handle.display(blank, raw=True)

    def show(done: int) -> None:
        bar = f'<progress value="{done}" max="{total}" style="width: 18em; margin: 0 0.6em"></progress>'
        count = f"{done:,} of {total:,}"
        handle.update({"text/html": html.escape(label) + bar + count, "text/plain": f"{label} {count}"}, raw=True)

    try:
        yield show
    finally:
        handle.update(blank, raw=True)
