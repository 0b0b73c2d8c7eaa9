"""The rows for work that follows the pattern. Cells a second mean nothing here, so they compare seconds."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from ferment.study.bench.case import BenchCase, open_case
from ferment.study.bench.golly import Golly, has_golly
from ferment.study.bench.row import Row
from ferment.study.bench.sizing import WARM_UP
from ferment.study.bench.timing import Timed, time_steps
from ferment.study.verify import verify
from ferment.util.errors import BadInput

PATTERN_ROUNDS = 3
WARM_UP_STEPS = 300
CHECKED_STEPS = 8


class PatternTimer:
    """Times a case again and again, and keeps its row up to date."""

    def __init__(self, case: BenchCase, shaders: Path | None, folder: Path, row: Row) -> None:
        self._case = case
        self._shaders = shaders
        self._row = row
        self._ours: list[Timed] = []
        self._theirs: list[float] = []
        with open_case(case, shaders) as world:
            self._golly = Golly(world, case, folder) if has_golly() else None
            spent = 0.0
            while spent < WARM_UP:
                spent += time_steps(world, WARM_UP_STEPS).seconds

    def time(self, rows: Sequence[Row]) -> None:
        """`rows` hold its baseline, if that is another case."""
        case, row = self._case, self._row
        with open_case(case, self._shaders) as world:
            self._ours.append(time_steps(world, case.steps))
            row.population = world.stats()["population"]
            row.take_timings(case, self._ours, whole_grid=False)
            if self._golly:
                self._theirs.append(self._golly.run())
                row.compare(self._golly.name, median(self._theirs))
                row.checks["bgolly"] = row.checks.get("bgolly", True) and bool(self._golly.agrees(world))
            for baseline in rows:
                if baseline.name == case.against and baseline.seconds:
                    row.compare(baseline.name, baseline.seconds)
            if "reference" not in row.checks and case.topology == "open":
                row.checks["reference"] = verify(world, CHECKED_STEPS) is None


def measure_patterns(
    cases: Sequence[BenchCase], shaders: Path | None, rounds: int, tick: Callable[[], None], rows: list[Row]
) -> None:
    """As `measure`, but with no first runs."""
    timers = []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            rows.append(row := Row.of(case))
            try:
                timers.append(PatternTimer(case, shaders, Path(tempfile.mkdtemp(dir=scratch)), row))
            except BadInput as error:  # too large for this machine
                row.skipped = str(error)
        for _ in range(rounds):
            for timer in timers:
                timer.time(rows)
                tick()
