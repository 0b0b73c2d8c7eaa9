"""The benchmark's rows for work that follows the pattern. Cells a second mean nothing here, so they compare seconds."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ferment.study.bench.cases import BenchCase
from ferment.study.bench.golly import Golly
from ferment.study.bench.timer import WARM_UP, seconds_to_step
from ferment.study.verify import verify
from ferment.util.errors import BadInput
from ferment.world import World, load

PATTERN_ROUNDS = 3
WARM_UP_STEPS = 300
CHECKED_STEPS = 8


@dataclass
class PatternRow:
    name: str
    steps: int
    seconds: float | None = None
    population: int | None = None
    against: str = ""
    their_seconds: float | None = None
    ratio: float | None = None  # of speeds
    target: float | None = None
    checks: dict[str, bool] = field(default_factory=dict)
    skipped: str = ""  # why it could not run here


class PatternTimer:
    def __init__(self, case: BenchCase, shaders: Path | None, folder: Path) -> None:
        self._case = case
        self._options = {"seed": 1, "shaders": shaders, **case.options}
        self.ours: list[float] = []
        self.theirs: list[float] = []
        self.checks: dict[str, bool] = {}
        self.population = 0
        with self._open() as world:
            self._golly = Golly(world, case, folder) if shutil.which("bgolly") else None
            spent = 0.0
            while spent < WARM_UP:
                spent += seconds_to_step(world, WARM_UP_STEPS)

    def time(self) -> None:
        with self._open() as world:
            self.ours.append(seconds_to_step(world, self._case.steps))
            self.population = world.stats()["population"]
            if self._golly:
                self.theirs.append(self._golly.run())
                self.checks["bgolly"] = self.checks.get("bgolly", True) and self._golly.agrees_whole(world)
            if "reference" not in self.checks and self._case.options["topology"] == "open":
                self.checks["reference"] = verify(world, CHECKED_STEPS) is None

    def _open(self) -> World:
        return load(self._case.source, **self._options)


def measure_patterns(
    cases: Sequence[BenchCase], shaders: Path | None, rounds: int, tick: Callable[[], None]
) -> list[PatternRow]:
    """Time the cases in turn for so many rounds, and return a row for each. `tick` is called after each turn."""
    rows = {case.name: PatternRow(case.name, case.steps, target=case.target) for case in cases}
    timers: dict[str, PatternTimer] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            try:
                timers[case.name] = PatternTimer(case, shaders, Path(tempfile.mkdtemp(dir=scratch)))
            except BadInput as error:  # too large for this machine
                rows[case.name].skipped = str(error)
        for _ in range(rounds):
            for timer in timers.values():
                timer.time()
                tick()
    for case in cases:
        if case.name in timers:
            row = rows[case.name]
            timer = timers[case.name]
            row.seconds = median(timer.ours)
            row.population = timer.population
            row.checks = timer.checks
            row.against = case.against or f"bgolly {case.golly}"
            baseline = timers.get(case.against)
            theirs = baseline.ours if baseline else timer.theirs
            if theirs:
                row.their_seconds = median(theirs)
                row.ratio = row.their_seconds / row.seconds
    return list(rows.values())
