"""The benchmark's rows for work that follows the pattern. Cells a second mean nothing here, so they compare seconds."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ferment.study.bench.cases import Case
from ferment.study.bench.golly import Golly
from ferment.study.bench.trial import WARM_UP, seconds_to_step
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


class PatternTrial:
    def __init__(self, case: Case, shaders: Path | None, folder: Path) -> None:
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
    cases: Sequence[Case], shaders: Path | None, rounds: int, tick: Callable[[], None]
) -> list[PatternRow]:
    """The cases take turns, as in `measure`."""
    rows = {case.name: PatternRow(case.name, case.steps, target=case.target) for case in cases}
    trials: dict[str, PatternTrial] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            try:
                trials[case.name] = PatternTrial(case, shaders, Path(tempfile.mkdtemp(dir=scratch)))
            except BadInput as error:  # too large for this machine
                rows[case.name].skipped = str(error)
        for _ in range(rounds):
            for trial in trials.values():
                trial.time()
                tick()
    for case in cases:
        if case.name in trials:
            row = rows[case.name]
            trial = trials[case.name]
            row.seconds = median(trial.ours)
            row.population = trial.population
            row.checks = trial.checks
            row.against = case.against or f"bgolly {case.golly}"
            rival = trials.get(case.against)
            theirs = rival.ours if rival else trial.theirs
            if theirs:
                row.their_seconds = median(theirs)
                row.ratio = row.their_seconds / row.seconds
    return list(rows.values())
