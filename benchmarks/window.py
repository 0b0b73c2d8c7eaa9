"""Frame times and the cost of live statistics, in the real window, running at full speed. Needs a display.

python benchmarks/window.py [SIDE ...]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import psutil

from ferment.app.loop.application import Application
from ferment.app.panels.statistics import StatisticsPanel
from ferment.app.undo.trace import Trace
from ferment.sources import Options, from_source

WARM_UP = 8
SECONDS = 30


class Stopwatch:
    """Adds up the time spent in some functions."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def around(self, function: Callable[..., None]) -> Callable[..., None]:
        def timed(*arguments: Any, **keywords: Any) -> None:
            began = time.perf_counter()
            function(*arguments, **keywords)
            self.seconds += time.perf_counter() - began

        return timed


def frame_times(app: Application, seconds: float) -> list[float]:
    ends = [time.perf_counter()]
    while ends[-1] < ends[0] + seconds:
        frames = app.frames
        app.tick()
        if app.frames > frames:
            ends.append(time.perf_counter())
    return list(np.diff(ends))


def main(sides: list[int]) -> None:
    app = Application(from_source(None, Options.parse({"size": 64})))
    watch = Stopwatch()
    session = app.session
    Trace.observe = watch.around(Trace.observe)
    StatisticsPanel.draw = watch.around(StatisticsPanel.draw)
    print("| Grid | View | Median frame | 95th percentile | Generations/s | Statistics | Memory |\n" + "|---" * 7 + "|")
    for side in sides:
        session.starts.start(from_source(None, Options.parse({"size": side, "seed": 1})))
        session.pacer.unlimited = True
        for view in ("close", "whole"):
            if view == "whole":
                session.viewpoint.fit()
            frame_times(app, WARM_UP)
            start = session.simulation.generation
            watch.seconds = 0.0
            times = frame_times(app, SECONDS)
            median, slow = 1000 * np.percentile(times, (50, 95))
            rate = (session.simulation.generation - start) / sum(times)
            share = watch.seconds / sum(times)
            memory = psutil.Process().memory_info().rss / 2**30
            print(
                f"| {side}² | {view} | {median:.0f} ms | {slow:.0f} ms | {rate:,.1f} | {share:.1%} | {memory:.2f} GiB |"
            )
    app.close()


if __name__ == "__main__":
    main([int(side) for side in sys.argv[1:]] or [512, 4096, 65536])
