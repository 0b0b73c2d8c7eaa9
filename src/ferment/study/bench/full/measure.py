"""Times the cases on whole grids, and turns their times into rows."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from ferment.study.bench.case import BenchCase
from ferment.study.bench.full.timer import CaseTimer
from ferment.study.bench.row import Row
from ferment.util.errors import BadInput

ROUNDS = 5
OTHER_TURNS = 3  # of each case, besides the rounds: its warm-up, its cold run and its check


def measure(
    cases: Sequence[BenchCase], shaders: Path | None, rounds: int, tick: Callable[[], None], rows: list[Row]
) -> None:
    """Time the cases in turn for so many rounds, and call `tick` after each turn.

    `rows` gains one for each case. After Ctrl-C they hold the turns that were done.
    """
    timers: list[tuple[Row, CaseTimer]] = []
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for case in cases:
                rows.append(row := Row.of(case))
                try:
                    timers.append((row, CaseTimer(case, shaders, Path(tempfile.mkdtemp(dir=scratch)))))
                except BadInput as error:  # too large for this machine, or its driver lacks the launch
                    row.skipped = str(error)
                tick()
            for turn in [CaseTimer.time_cold, *[CaseTimer.time] * rounds, CaseTimer.check]:
                for _, timer in timers:
                    turn(timer)
                    tick()
        finally:
            _fill([(row, timer) for row, timer in timers if timer.ours])


def _fill(timers: list[tuple[Row, CaseTimer]]) -> None:
    speeds: dict[str, float] = {}  # a baseline comes before the cases that are compared with it
    for row, timer in timers:
        case = timer.case
        row.take_timings(case, timer.ours, whole_grid=True)
        row.checks = timer.checks
        row.first_seconds_warm = median(timer.warm) if timer.warm else None
        row.first_seconds_cold = timer.cold
        speeds[case.name] = row.cells_per_second or 0
        if timer.theirs:
            row.compare(timer.golly.name if timer.golly else case.against, median(timer.theirs))
        elif case.against in speeds:
            row.compare(case.against, case.size.area * case.steps / speeds[case.against])
