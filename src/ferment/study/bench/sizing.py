"""Grows a piece of work until one timing of it is long enough to mean something."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ferment.util.errors import OutOfRoom

LONG_ENOUGH = 0.2  # seconds
WARM_UP = 1.0  # seconds of stepping, by which Ferment has compiled the rule in if it ever will
PATIENCE = 12.0  # seconds, after which sizing ends wherever it has got to


class Load(NamedTuple):
    side: int
    steps: int


class Sized(NamedTuple):
    load: Load
    note: str = ""  # why the load is smaller than its time would allow


def size_by_time(
    seconds_for: Callable[[Load], float],
    least: Load,
    most: Load,
    *,
    warm_up: float,
    clock: Callable[[], float] = time.perf_counter,
) -> Sized:
    """Double the side, and then the steps, until the work takes LONG_ENOUGH. Then repeat it for `warm_up` seconds.

    A timing that has had to compile a shader is long for another reason. So a load is kept only after two timings or
    more, and it grows again if any of them is short.
    """
    deadline = clock() + PATIENCE
    load = fitted = least
    note = ""
    timings: list[float] = []
    while True:
        try:
            timings.append(seconds_for(load))
        except OutOfRoom as error:
            if load.side == fitted.side:
                raise
            note = error.cause
            load, most = fitted, most._replace(side=fitted.side)
            continue
        fitted = load
        if clock() >= deadline:
            return Sized(load, f"sizing it took over {PATIENCE:g} seconds.")
        seconds = min(timings)
        if (larger := _grown(load, most, seconds)) != load:
            load, timings = larger, []
        # The largest load may be over in a moment, and the count of its repeats must not grow with that.
        elif len(timings) >= max(2, warm_up / max(seconds, LONG_ENOUGH)):
            return Sized(load, note)


def _grown(load: Load, most: Load, seconds: float) -> Load:
    if seconds >= LONG_ENOUGH:
        return load
    may_widen, may_lengthen = 2 * load.side <= most.side, 2 * load.steps <= most.steps
    if may_widen and (4 * seconds < 2 * LONG_ENOUGH or not may_lengthen):
        return load._replace(side=2 * load.side)
    return load._replace(steps=2 * load.steps) if may_lengthen else load
