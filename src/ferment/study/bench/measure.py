"""Times the cases on whole grids, and turns their times into rows."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ferment.geometry.grid import Box, Size
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.target import TEXEL_BYTES, PingPong
from ferment.study.bench.cases import BenchCase
from ferment.study.bench.timer import CaseTimer
from ferment.util.errors import BadInput

ROUNDS = 5
OTHER_TURNS = 3  # of each case, besides the rounds: its warm-up, its cold run and its check
COPY_SIZE = Size(2048, 2048)  # 64 MiB, to be clear of most caches
COPIES = 8


@dataclass
class Row:
    name: str
    size: str
    steps: int
    seconds: float | None = None
    cells_per_second: float | None = None
    against: str = ""
    their_cells_per_second: float | None = None
    ratio: float | None = None
    target: float | None = None
    checks: dict[str, bool] = field(default_factory=dict)
    first_seconds_warm: float | None = None  # in a fresh process, with the driver's cache filled
    first_seconds_cold: float | None = None  # and with it empty
    skipped: str = ""  # why it could not run here


def measure(cases: Sequence[BenchCase], shaders: Shaders, rounds: int, tick: Callable[[], None]) -> list[Row]:
    """Time the cases in turn for so many rounds, and return a row for each. `tick` is called after each turn."""
    rows = {case.name: Row(case.name, str(case.size), case.steps, target=case.target) for case in cases}
    timers: dict[str, CaseTimer] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            try:
                timers[case.name] = CaseTimer(case, shaders.folder, Path(tempfile.mkdtemp(dir=scratch)))
            except BadInput as error:  # too large for this machine, or its driver lacks the launch
                rows[case.name].skipped = str(error)
            tick()
        for turn in [CaseTimer.time_cold, *[CaseTimer.time] * rounds, CaseTimer.check]:
            for timer in timers.values():
                turn(timer)
                tick()
    for name, timer in timers.items():
        row = rows[name]
        case = timer.case
        updates = case.size.area * case.steps
        row.seconds = median(timer.ours)
        row.checks = timer.checks
        row.first_seconds_warm = median(timer.warm)
        row.first_seconds_cold = timer.cold
        row.cells_per_second = updates / row.seconds
        row.against = f"bgolly {case.golly}" if case.golly else case.against
        if timer.theirs:
            row.their_cells_per_second = updates / median(timer.theirs)
        elif case.against in rows:
            row.their_cells_per_second = rows[case.against].cells_per_second
        if row.their_cells_per_second:
            row.ratio = row.cells_per_second / row.their_cells_per_second
    return list(rows.values())


def copy_speed(shaders: Shaders, size: Size = COPY_SIZE) -> float:
    """Return the bytes a second that a shader copies from one texture to another: the machine's speed, not ours."""
    targets = PingPong(size)

    def times() -> Iterator[float]:
        for _ in range(1 + ROUNDS):
            began = time.perf_counter()
            for _ in range(COPIES):
                shaders.draw(
                    "lib/copy.frag", targets.back.framebuffer, Box(0, 0, *size), {"source": targets.front.texture}
                )
                targets.swap()
            QUEUE.finish()
            yield time.perf_counter() - began

    try:
        return COPIES * size.area * TEXEL_BYTES / median(list(times())[1:])
    finally:
        targets.release()
