"""Results go to standard output, and messages and progress bars to standard error."""

import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import IO, Any, cast

from rich.console import Console

from ferment.util.errors import printable
from ferment.util.files import writing_to
from ferment.util.progress import ShowProgress, no_bar, terminal_bar


class Messages:
    """Standard error, for as long as it lasts. A run outlives its terminal, in order to write its results."""

    def __init__(self) -> None:
        self._stream = sys.stderr  # as it is now, since a progress bar puts its own in that place

    def write(self, text: str) -> None:
        with suppress(OSError):
            _write(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def message_console() -> Console:
    return Console(file=cast(IO[str], Messages()), stderr=True)


def tell(message: str) -> None:
    Messages().write(printable(message) + "\n")


def show(result: object) -> None:
    with writing_to("standard output"):
        try:
            _write(sys.stdout, printable(str(result)) + "\n")
        except BrokenPipeError:  # the reader has what it wanted, as head does
            sys.exit(1)


def show_fields(fields: Mapping[str, Any]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        show(f"{name:<{width}}  " + _as_text(value).replace("\n", "\n" + " " * (width + 2)))


def _as_text(value: Any) -> str:
    if value is None:
        return "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def progress_bar(label: str, total: int) -> AbstractContextManager[ShowProgress]:
    console = message_console()
    return terminal_bar(label, total, console) if console.is_terminal else no_bar(label, total)


def _write(stream: IO[str], text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        silence(stream)
        raise


def silence(stream: IO[str]) -> None:
    """Send a stream that has failed to nowhere, or Python would try it again as it exits."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
