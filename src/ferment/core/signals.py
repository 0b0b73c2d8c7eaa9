"""Ctrl-C, kill and a closed terminal all ask for the same thing: stop at a good place, and keep the work."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

HANG_UP = [signal.SIGHUP] if hasattr(signal, "SIGHUP") else []  # Windows has none


@contextmanager
def interruption(notify: Callable[[], object] = lambda: None) -> Iterator[threading.Event]:
    """Turn those signals into an event. A second Ctrl-C stops at once; the others often come twice by themselves."""
    asked = threading.Event()

    def handle(number: int, frame: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()
        notify()

    heeded = [number for number in HANG_UP if signal.getsignal(number) != signal.SIG_IGN]  # not under nohup
    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM, *heeded)}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until a short change, which would leave a world torn if it stopped half way, is done."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    frames = []
    signal.signal(signal.SIGINT, lambda _, frame: frames.append(frame))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        for frame in frames:
            handler(signal.SIGINT, frame)
