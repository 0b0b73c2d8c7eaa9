"""Runs the rows that a user has picked, in either mode, and keeps what is done in a report."""

from collections.abc import Callable, Collection, Sequence

from ferment.gl.shaders import Shaders
from ferment.study.bench.batches import BATCH_CASES, measure_batch
from ferment.study.bench.case import BenchCase
from ferment.study.bench.copying import copy_speed
from ferment.study.bench.full.cases import CASES, PATTERN_CASES
from ferment.study.bench.full.measure import OTHER_TURNS, ROUNDS, measure
from ferment.study.bench.full.patterns import PATTERN_ROUNDS, measure_patterns
from ferment.study.bench.machine import describe_machine
from ferment.study.bench.quick.cases import GROWTHS
from ferment.study.bench.quick.measure import measure_row
from ferment.study.bench.report import Report
from ferment.study.bench.soup_check import driver_draws
from ferment.study.profile import measure_profile


def all_cases(*, full: bool) -> list[BenchCase]:
    return [*([*CASES, *PATTERN_CASES] if full else [growth.case for growth in GROWTHS]), *BATCH_CASES]


class Benchmark:
    def __init__(self, keys: Collection[str], *, full: bool) -> None:
        self._shaders = Shaders()
        self._growths = [] if full else [growth for growth in GROWTHS if growth.case.key in keys]
        self._cases = _with_baselines(CASES, keys) if full else []
        self._patterns = _with_baselines(PATTERN_CASES, keys) if full else []
        self._batches = [case for case in BATCH_CASES if case.key in keys]
        self.report = Report(describe_machine(self._shaders), full)

    @property
    def turns(self) -> int:
        """How often `run` calls its `tick`."""
        in_rounds = len(self._cases) * (ROUNDS + OTHER_TURNS) + len(self._patterns) * PATTERN_ROUNDS
        return len(self._growths) + in_rounds + len(self._batches)

    def run(self, tick: Callable[[], None]) -> None:
        """Fill the report. Ctrl-C ends it early, and the report says so."""
        report, folder = self.report, self._shaders.folder
        try:
            if not driver_draws():
                report.draws = False
                return
            measure_profile()
            self._shaders = Shaders()  # the launch may have changed
            report.about |= describe_machine(self._shaders)
            report.about["copy_bytes_per_second"] = copy_speed(self._shaders)
            for growth in self._growths:
                rows = report.pattern_rows if growth.case.topology == "open" else report.rows
                rows.append(measure_row(growth, folder))
                tick()
            measure(self._cases, folder, ROUNDS, tick, report.rows)
            measure_patterns(self._patterns, folder, PATTERN_ROUNDS, tick, report.pattern_rows)
            for case in self._batches:
                report.batch_rows.append(measure_batch(case))
                tick()
        except KeyboardInterrupt:
            report.interrupted = True


def _with_baselines(cases: Sequence[BenchCase], keys: Collection[str]) -> list[BenchCase]:
    """A case whose target is set against another needs that one too."""
    baselines = {case.against for case in cases if case.key in keys}
    return [case for case in cases if case.key in keys or case.name in baselines]
