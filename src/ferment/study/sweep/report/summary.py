"""What each point's runs come to: shares and means and, in a paired sweep, how they differ from the first point's."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ferment.core.model.fields import Array
from ferment.study.sweep.folder import FAILED, FIRST_INVALID, Folder, Row
from ferment.study.sweep.measuring import BOOL, NUMBER
from ferment.study.sweep.plan import LIFESPAN, REACHED, SETTLED, UNDECIDED, Settings
from ferment.study.sweep.report import intervals
from ferment.study.sweep.report.intervals import Estimate, Limits
from ferment.study.sweep.report.labels import labels
from ferment.study.sweep.report.quantities import STEPS_TO_REACH, Quantities, Quantity

BOOLS = {"True": 1.0, "False": 0.0}


@dataclass
class PointRuns:
    """A point's finished runs. Each array has a number for every replicate, or NaN. A bool is 1 or 0."""

    bools: dict[str, Array]
    numbers: dict[str, Array]  # by column of runs.csv
    limits: dict[str, Limits] = field(default_factory=dict)
    steps: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by outcome
    censored: list[float] = field(default_factory=list)  # the steps of undecided runs, but for false starts
    runs: int = 0  # failed ones count toward nothing else
    failed: int = 0
    false_starts: int = 0  # runs that began without what any outcome needs
    invalid: int = 0  # runs that had invalid cells at any time
    example: Row | None = None  # the first run that finished
    error: str = ""  # of the first that did not


@dataclass(frozen=True)
class PointSummary:
    number: int
    label: str
    columns: Settings  # that identify it in runs.csv and summary.csv
    values: Settings  # of the settings that vary
    runs: int
    failed: int
    false_starts: int
    invalid: int
    steps: dict[str, list[float]]
    censored: list[float]
    example: Row | None
    error: str
    counts: dict[str, int]
    shares: dict[str, Estimate]  # of outcomes, the model's findings and the user's bools
    means: dict[str, Estimate]
    differences: dict[str, Estimate]  # of both from the first point's, if the sweep is paired
    results: dict[str, Array]  # of each replicate, or NaN, for the quantities that the report shows
    median_time: Estimate | None  # to the stop condition, if the sweep has one. It is infinite past the step limit

    def estimate(self, quantity: Quantity) -> Estimate:
        if quantity.is_difference:
            return self.differences[quantity.column]
        return (self.shares if quantity.is_share else self.means)[quantity.column]

    def row(self, outcomes: tuple[str, ...]) -> dict[str, Any]:
        row = {**self.columns, "runs": self.runs, "failed": self.failed}
        for name, estimate in self.shares.items():
            row |= {name: self.counts[name], **_columns(name, "share", estimate)}
            if name in outcomes:
                row[f"{name}_median_steps"] = float(np.median(self.steps[name])) if self.steps[name] else None
        for name, estimate in self.means.items():
            row |= _columns(name, "mean", estimate)
        if self.median_time:
            known = (None if step == math.inf else step for step in self.median_time)
            row |= Estimate(*known).columns(f"{STEPS_TO_REACH}_median")
        if outcomes:
            row["false_starts"] = self.false_starts
        for name, estimate in self.differences.items():
            row |= estimate.columns(f"{name}_difference")
        return row


def _columns(name: str, kind: str, estimate: Estimate) -> dict[str, float | None]:
    return {f"{name}_{suffix}": value for suffix, value in zip((kind, "low", "high"), estimate, strict=True)}


def outcomes_of(folder: Folder) -> tuple[str, ...]:
    outcomes = folder.plan.model.outcomes.names
    return (*outcomes, UNDECIDED) if outcomes else ()


def summarise(folder: Folder) -> list[PointSummary]:
    plan = folder.plan
    first = _read_runs(folder, 1)
    shown = [quantity.column for quantity in Quantities.of(folder).shown]
    points = []
    for number, (values, label) in enumerate(zip(plan.points, labels(plan), strict=True), 1):
        own = first if number == 1 else _read_runs(folder, number)
        counts = {name: int(np.nansum(bools)) for name, bools in own.bools.items()}
        shares = {name: intervals.share(counts[name], len(_known(bools))) for name, bools in own.bools.items()}
        means = {name: intervals.mean(_known(numbers), own.limits[name]) for name, numbers in own.numbers.items()}
        differences = _differences(own, first) if plan.file.paired else {}
        runs = own.runs, own.failed, own.false_starts, own.invalid, own.steps, own.censored, own.example, own.error
        results = {name: (own.bools if name in own.bools else own.numbers)[name] for name in shown}
        median_time = intervals.median_time(reaching_times(results)) if plan.condition else None
        estimates = counts, shares, means, differences, results, median_time
        points.append(PointSummary(number, label, plan.columns_of(number), values, *runs, *estimates))
    return points


def reaching_times(results: dict[str, Array]) -> Array:
    """Return the steps that each finished run took to reach the stop condition, or infinity if it never did."""
    return np.where(results[REACHED] == 1, results[STEPS_TO_REACH], np.inf)[np.isfinite(results[REACHED])]


def results_of(points: list[PointSummary], quantity: Quantity) -> Array:
    """Return every run's result as [point, replicate], with NaN where there is none."""
    results = np.array([point.results[quantity.column] for point in points])
    return np.where(np.isfinite(results), results, np.nan)


def _differences(own: PointRuns, first: PointRuns) -> dict[str, Estimate]:
    """Return a point's differences from the first, over the replicates that have finished at both."""
    if own is first:
        return dict.fromkeys([*own.bools, *own.numbers], Estimate())
    found = {}
    for name, bools in own.bools.items():
        both = np.isfinite(bools) & np.isfinite(first.bools[name])
        found[name] = intervals.paired_share(bools[both], first.bools[name][both])
    for name, numbers in own.numbers.items():
        least, most = own.limits[name]
        first_least, first_most = first.limits[name]
        limits = least - first_most, most - first_least
        both = np.isfinite(numbers) & np.isfinite(first.numbers[name])
        found[name] = intervals.mean(numbers[both] - first.numbers[name][both], limits)
    return found


def _known(values: Array) -> Array:
    return values[np.isfinite(values)]


def _read_runs(folder: Folder, number: int) -> PointRuns:
    plan = folder.plan
    model = plan.model
    recorded = [name for name in plan.numbers if f"final_{name}" in folder.columns]
    findings = [finding for finding in model.outcomes.findings if set(finding.needs) <= set(recorded)]
    stored_bools = folder.measured(BOOL)
    bools = [*outcomes_of(folder), *(finding.name for finding in findings), *stored_bools]
    numbers = ["steps", *(f"final_{name}" for name in recorded), *folder.measured(NUMBER)]
    if plan.file.until_settled:
        bools.append(SETTLED)
        numbers.append(LIFESPAN)
    if plan.condition:
        stored_bools.append(REACHED)
        bools.append(REACHED)
    unknown = np.full(plan.file.replicates, np.nan)
    own = PointRuns({name: unknown.copy() for name in bools}, {name: unknown.copy() for name in numbers})
    for row in folder.rows(number):
        if row["outcome"] == FAILED:
            own.failed += 1
            own.error = own.error or row["error"]
            continue
        own.runs += 1
        own.invalid += bool(row.get(FIRST_INVALID) or float(row.get("final_invalid") or 0))
        own.example = own.example or row
        last = {name: float(row.get(f"final_{name}", "nan")) for name in plan.numbers}
        if model.outcomes.cannot_end(last):  # older results may call it a win
            row["outcome"] = UNDECIDED
            own.false_starts += 1
        elif row["outcome"] == UNDECIDED:
            own.censored.append(float(row["steps"]))
        own.steps[row["outcome"]].append(float(row["steps"]))
        found: dict[str, float] = {outcome: row["outcome"] == outcome for outcome in outcomes_of(folder)}
        found |= {finding.name: finding.holds(last) for finding in findings}
        found |= {name: _number(row[name]) for name in (*numbers, *stored_bools)}
        if plan.file.until_settled:
            found[SETTLED] = bool(row[LIFESPAN])
        for name, values in (own.bools | own.numbers).items():
            values[int(row["replicate"]) - 1] = found[name]
    if plan.condition:  # a run that its outcome ended will not reach the condition either
        own.numbers[STEPS_TO_REACH] = np.where(own.bools[REACHED] == 0, plan.file.steps, own.numbers["steps"])
    own.limits = _limits(folder, own, plan.cases[number - 1].origin)
    return own


def _number(text: str) -> float:
    return BOOLS[text] if text in BOOLS else float(text or "nan")


def _limits(folder: Folder, own: PointRuns, origin: int) -> dict[str, Limits]:
    sides = [own.numbers.get(f"final_{side}", np.array([np.inf])) for side in ("width", "height")]
    area = float(np.nanmax(sides[0] * sides[1], initial=0))
    limits = {f"final_{each.name}": each.limits(area) for each in folder.plan.model.all_statistics}
    limits["steps"] = limits[STEPS_TO_REACH] = 0, folder.plan.file.steps
    limits["final_generation"] = origin, origin + folder.plan.file.steps
    if folder.plan.file.until_settled:
        limits[LIFESPAN] = limits["final_generation"]
    return dict.fromkeys(own.numbers, intervals.ANY) | limits
