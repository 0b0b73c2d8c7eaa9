"""The sentence or two with which the report opens.

The quantities are tested in their order of interest, and the first that differs by more than chance is told. The first
quantity has half of the 5% risk of a false finding, and the others share the rest. A quantity's part is in turn split
among its tests, such as one for each setting. That is Bonferroni's rule, with weights.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ferment.core.model.fields import Array
from ferment.study.sweep.folder import Folder
from ferment.study.sweep.plan import LIFESPAN, REACHED, SETTLED, UNDECIDED, SweepPlan
from ferment.study.sweep.report import comparisons
from ferment.study.sweep.report.comparisons import Claim
from ferment.study.sweep.report.intervals import SIGNIFICANCE, Estimate
from ferment.study.sweep.report.quantities import STEPS_TO_REACH, Quantities, Quantity
from ferment.study.sweep.report.rounding import interval_text, median_texts, value_text
from ferment.study.sweep.report.sensitivity import Ranking
from ferment.study.sweep.report.summary import PointSummary, results_of
from ferment.util.errors import counted

FEW_RUNS = 16  # of a point. With fewer, even a large difference may fail its test


class Headline(NamedTuple):
    text: str
    tested: int = 0  # how many quantities it was chosen from
    subject: Quantity | None = None  # the one that it compares


def headline(folder: Folder, points: list[PointSummary], rankings: list[Ranking]) -> Headline:
    """`rankings` are those of a sampled sweep."""
    plan = folder.plan
    finished = [point for point in points if point.runs]
    if not finished:
        return Headline("Every run failed, so there is nothing to report.")
    quantities = [_with_limit_noted(each, finished) for each in Quantities.of(folder).by_interest]
    known = [each for each in quantities if np.isfinite(results_of(finished, each)).any()]
    varying = [each for each in known if _varies(results_of(finished, each))]
    if not known:
        return Headline("No run gave a finite number to report.")
    tested, subject = 0, None
    if len(finished) == 1:
        claim = _of_one_point(plan, finished[0], known)
        if len(points) > 1:
            claim = claim._replace(main=f"only “{finished[0].label}” has any, and there {claim.main}")
        elif finished[0].runs == plan.total > 1:
            claim = claim._replace(main=f"over {plan.total:,} runs, {claim.main}")
    elif not varying:
        claim = _of_equal_runs(finished, known)
    else:
        claim, subject = _of_many_points(plan, finished, varying, rankings)
        tested = len(varying)
    runs = sum(point.runs for point in points)
    scope = f"in the {runs:,} of {plan.total:,} runs that have results, " if runs < plan.total else ""
    sentences = filter(None, [scope + claim.main, claim.remark, *_caveats(plan, finished)])
    return Headline(" ".join(f"{text[0].upper()}{text[1:]}." for text in sentences), tested, subject)


def _caveats(plan: SweepPlan, points: list[PointSummary]) -> Iterator[str]:
    """Yield what would make the finding misleading, if it were left out."""
    runs = sum(point.runs for point in points)
    if invalid := sum(point.invalid for point in points):
        yield f"invalid cells may have spoilt {invalid:,} of {counted(runs, 'run')}"
    if plan.condition and len(points) > 1 and not any(point.counts[REACHED] for point in points):
        yield f"no run reached “{plan.condition}”"
    if plan.condition and runs > 1:
        at_once = sum(np.count_nonzero(point.results[STEPS_TO_REACH] == 0) for point in points)
        if at_once and plan.file.steps:
            yield f"in {at_once:,} of {runs:,} runs the condition held from the start"


def _varies(results: Array) -> bool:
    return bool(np.nanmin(results) < np.nanmax(results))


def _with_limit_noted(quantity: Quantity, points: list[PointSummary]) -> Quantity:
    if quantity.column == STEPS_TO_REACH and any((point.results[REACHED] == 0).any() for point in points):
        return quantity._replace(phrase=f"{quantity.phrase} or the step limit")
    return quantity


def _of_many_points(
    plan: SweepPlan, points: list[PointSummary], quantities: list[Quantity], rankings: list[Ranking]
) -> tuple[Claim, Quantity]:
    lead, *others = quantities
    for quantity in quantities:
        level = SIGNIFICANCE / (2 if others else 1) / (1 if quantity is lead else len(others))
        if plan.file.sample:
            ranking = next(each for each in rankings if each.quantity.column == quantity.column)
            claim = comparisons.across_a_sample(points, ranking._replace(quantity=quantity), level)
        else:
            claim = comparisons.between_points(plan, points, quantity, level)
        if claim and quantity is lead:
            return claim, lead
        if claim:
            return claim._replace(remark=f"no difference in {lead.phrase} can be told from chance"), quantity
    if not plan.file.sample and max(point.runs for point in points) < FEW_RUNS:
        widest = max(quantities, key=lambda each: _share_between_points(results_of(points, each)))
        return _too_few_runs(points, widest), widest
    return _nothing_found(plan, points, lead), lead


def _share_between_points(results: Array) -> float:
    """Return the share of the variance of all runs [point, replicate] that lies between the points."""
    known = np.ma.masked_invalid(results / np.nanmax(np.abs(results)))
    return round(float(1 - known.anom(axis=1).var() / known.var()), 6)  # so that of equals the first is taken


def _too_few_runs(points: list[PointSummary], quantity: Quantity) -> Claim:
    most = max(point.runs for point in points)
    runs = f"{'only' if all(point.runs == most for point in points) else 'at most'} {counted(most, 'run')}"
    return Claim(comparisons.extremes(points, quantity), f"with {runs} of each point, that cannot be told from chance")


def _nothing_found(plan: SweepPlan, points: list[PointSummary], lead: Quantity) -> Claim:
    extremes = comparisons.extremes(points, lead, labelled=not plan.file.sample)
    if plan.file.sample:
        return Claim(f"no parameter has an effect that {len(points):,} points can tell from chance", extremes)
    if comparisons.has_control(plan, points):
        return Claim(f"no difference from “{points[0].label}” can be told from chance", extremes)
    return Claim("no difference between the points can be told from chance", extremes)


def _of_one_point(plan: SweepPlan, point: PointSummary, quantities: list[Quantity]) -> Claim:
    if point.runs == 1:
        return _of_one_run(plan, point, quantities)
    told = [_with_interval(point, each) for each in quantities[:2]]
    if point.median_time:
        median, interval = median_texts(point.median_time, plan.file.steps)
        if point.median_time.value == np.inf:
            told[1] = f"most had not reached it after {counted(plan.file.steps, 'step')}"
        else:
            told[1] = f"the median run took {median} steps to reach it" + f" (95% interval {interval})" * bool(interval)
    return Claim(*told)


def _with_interval(point: PointSummary, quantity: Quantity) -> str:
    estimate = point.estimate(quantity)
    interval = interval_text(estimate, quantity.is_share)
    text = f"{quantity.phrase} was {value_text(estimate, quantity.is_share)}"
    return f"{text} (95% interval {interval})" if interval else text


def _of_one_run(plan: SweepPlan, point: PointSummary, quantities: list[Quantity]) -> Claim:
    steps = counted(int(point.means["steps"].value or 0), "step")
    outcome = next(name for name, ends in point.steps.items() if ends)
    if plan.condition:
        verb = "reached" if point.counts[REACHED] else "had not reached"
        ending = f"{verb} “{plan.condition}” after {steps}"
    elif plan.file.until_settled:
        lifespan = value_text(point.means[LIFESPAN])
        ending = (
            f"settled, with a lifespan of {lifespan}" if point.counts[SETTLED] else f"had not settled after {steps}"
        )
    elif plan.model.outcomes.names:
        ending = f"was {UNDECIDED} after {steps}" if outcome == UNDECIDED else f"ended in “{outcome}” after {steps}"
    else:
        ending = f"took {steps}"
    numbers = [
        each for each in quantities if not each.is_share and each.column not in ("steps", STEPS_TO_REACH, LIFESPAN)
    ]
    values = " and ".join(
        f"{each.phrase.replace('the mean ', 'its ', 1)} was {value_text(point.estimate(each))}" for each in numbers[:2]
    )
    return Claim(f"the one run {ending}", values)


def _of_equal_runs(points: list[PointSummary], quantities: list[Quantity]) -> Claim:
    told = []
    for quantity in quantities[:2]:
        estimate = next(each for point in points if (each := point.estimate(quantity)).value is not None)
        told.append(f"{quantity.phrase} was {value_text(Estimate(estimate.value), quantity.is_share)}")
    return Claim("no result differs between the runs", " and ".join(told))
