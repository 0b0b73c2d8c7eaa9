"""What was measured for one case. `--json` gives these fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Self

from ferment.study.bench.case import BenchCase
from ferment.study.bench.timing import Timed


@dataclass
class Row:
    key: str
    name: str
    size: str  # of the grid, or of the soup that an open world starts from
    steps: int
    seconds: float | None = None
    host_seconds: float | None = None
    cells_per_second: float | None = None  # None where the work follows the pattern
    state_bytes_per_second: float | None = None  # that one copy of the state for each generation would move
    population: int | None = None  # at the end
    against: str = ""
    their_seconds: float | None = None  # that the baseline takes for as much work
    their_cells_per_second: float | None = None
    ratio: float | None = None  # of speeds
    target: float | None = None
    checks: dict[str, bool] = field(default_factory=dict)
    first_seconds_warm: float | None = None  # in a fresh process, with the driver's cache filled
    first_seconds_cold: float | None = None  # and with it empty
    skipped: str = ""  # why it could not run here
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, case: BenchCase) -> Self:
        size = str(case.size) if "size" in case.options else ""
        return cls(case.key, case.name, size, case.steps, target=case.target)

    @property
    def is_wrong(self) -> bool:
        return not all(self.checks.values())

    def take_timings(self, case: BenchCase, timings: Sequence[Timed], *, whole_grid: bool) -> None:
        self.seconds = median(timed.seconds for timed in timings)
        self.host_seconds = median(timed.host_seconds for timed in timings)
        if whole_grid:
            self.cells_per_second = case.size.area * case.steps / self.seconds
            self.state_bytes_per_second = self.cells_per_second * case.bits / 8

    def compare(self, against: str, their_seconds: float) -> None:
        assert self.seconds
        self.against = against
        self.their_seconds = their_seconds
        self.ratio = their_seconds / self.seconds
        if self.cells_per_second:
            self.their_cells_per_second = self.cells_per_second / self.ratio
