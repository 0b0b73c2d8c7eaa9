"""Ctrl-C, kill and a closed terminal all ask for the same thing: stop at a good place, and keep the work."""

import _signal  # type: ignore[import-not-found]
import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

HANG_UP = [getattr(signal, name) for name in ("SIGHUP", "SIGBREAK") if hasattr(signal, name)]  # Unix's and Windows'
CONSOLE_CLOSING = (2, 5, 6)  # Windows' events for a closed console, logging off and shutting down

_on_console_close: list[Callable[[], None]] = []


@contextmanager
def interruption(notify: Callable[[], object] = lambda: None) -> Iterator[threading.Event]:
    """Yield an event that Ctrl-C, kill or a closed terminal sets.

    A second Ctrl-C stops at once. The others do not, as they often come twice by themselves.
    """
    asked = threading.Event()

    def ask() -> None:
        asked.set()
        notify()

    def handle(number: int, frame: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        ask()

    heeded = [number for number in HANG_UP if signal.getsignal(number) != signal.SIG_IGN]  # not under nohup
    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM, *heeded)}
    _listen_to_console()
    _on_console_close.append(ask)
    try:
        yield asked
    finally:
        _on_console_close.remove(ask)
        for number, handler in before.items():
            signal.signal(number, handler)


@cache
def _listen_to_console() -> object:
    """Windows sends no signal when a console is closed. The cache keeps the callback alive for as long as it is set."""
    if sys.platform != "win32":
        return None
    callback = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_handle_console_event)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(callback, True)
    return callback


def _handle_console_event(event: int) -> bool:
    """Windows calls this in a thread of its own, and ends the process when it returns, or after about five seconds."""
    if event not in CONSOLE_CLOSING or not _on_console_close:
        return False
    for ask in list(_on_console_close):
        ask()
    threading.main_thread().join()
    return True


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until a short change, which would leave a world torn if it stopped half way, is done."""
    # Every step comes here, and the wrappers in `signal` would take ten times as long as the calls that they wrap.
    handler = _signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    frames = []
    _signal.signal(signal.SIGINT, lambda _, frame: frames.append(frame))
    try:
        yield
    finally:
        _signal.signal(signal.SIGINT, handler)
        for frame in frames:
            handler(signal.SIGINT, frame)
