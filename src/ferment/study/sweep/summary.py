"""What each point's runs come to: shares, means and survival, with 95% intervals."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ferment.study.sweep.folder import FAILED, UNDECIDED, Folder, Row
from ferment.study.sweep.plan import Plan, Settings

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """None where there are too few runs to say."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def share(count: int, total: int) -> Estimate:
    if not total:
        return Estimate()
    interval = stats.binomtest(count, total).proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(count / total, float(interval.low), float(interval.high))


def mean(values: list[float]) -> Estimate:
    """With Student's t interval."""
    if len(values) < 2:
        return Estimate(*values)
    middle = float(np.mean(values))
    reach = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * np.std(values, ddof=1) / len(values) ** 0.5)
    return Estimate(middle, middle - reach, middle + reach)


def survival(ends: list[float], total: int, limit: int) -> tuple[list[float], list[float]]:
    """Kaplan–Meier: the steps at which the curve changes, and its height from each on.

    Of `total` runs, some ended at the steps in `ends`. The rest are censored at the limit.
    """
    curve = stats.ecdf(stats.CensoredData(uncensored=ends, right=[limit] * (total - len(ends)))).sf
    return [0, *curve.quantiles, limit], [1, *curve.probabilities, curve.probabilities[-1]]


@dataclass(frozen=True)
class PointSummary:
    number: int
    values: Settings
    runs: int  # that finished; failed ones count toward nothing else
    failed: int
    false_starts: int  # runs that began without what any outcome needs
    shares: dict[str, Estimate]
    means: dict[str, Estimate]  # by column of runs.csv
    steps: dict[str, list[float]]  # by outcome
    example: Row | None  # the first run that finished
    error: str  # of the first that did not

    @property
    def row(self) -> dict[str, Any]:
        settings = {Plan.column(name): value for name, value in self.values.items()}
        row = {"point": self.number, **settings, "runs": self.runs, "failed": self.failed}
        for name, estimate in self.shares.items():
            row |= {name: len(self.steps[name]), **_columns(name, "share", estimate)}
            row[f"{name}_median_steps"] = float(np.median(self.steps[name])) if self.steps[name] else None
        for name, estimate in self.means.items():
            row |= _columns(name, "mean", estimate)
        if self.shares:
            row["false_starts"] = self.false_starts
        return row


def _columns(name: str, kind: str, estimate: Estimate) -> dict[str, float | None]:
    return {f"{name}_{suffix}": value for suffix, value in zip((kind, "low", "high"), estimate, strict=True)}


def summarise(folder: Folder) -> list[PointSummary]:
    return [_summarise(folder, number, values) for number, values in enumerate(folder.plan.points, 1)]


def _summarise(folder: Folder, number: int, values: Settings) -> PointSummary:
    plan = folder.plan
    example = None
    failed = 0
    error = ""
    false_starts = 0
    names = [name for name in ("steps", *(f"final_{name}" for name in plan.numbers)) if name in folder.columns]
    columns: dict[str, list[float]] = {name: [] for name in names}
    steps: dict[str, list[float]] = defaultdict(list)
    for row in folder.rows(number):
        if row["outcome"] == FAILED:
            failed += 1
            error = error or row["error"]
            continue
        example = example or row
        last = {name: float(row.get(f"final_{name}", "nan")) for name in plan.numbers}
        if plan.model.cannot_end(last):  # older results may call it a win
            row["outcome"] = UNDECIDED
            false_starts += 1
        steps[row["outcome"]].append(float(row["steps"]))
        for name, column in columns.items():
            column.append(float(row[name]))
    runs = len(columns["steps"])
    outcomes = (*plan.model.outcomes, UNDECIDED) if plan.model.outcomes else ()
    shares = {outcome: share(len(steps[outcome]), runs) for outcome in outcomes}
    means = {name: mean(column) for name, column in columns.items()}
    return PointSummary(number, values, runs, failed, false_starts, shares, means, steps, example, error)
