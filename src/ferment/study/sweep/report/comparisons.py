"""Tests one quantity in the way that suits the sweep's design, and puts what it finds into words.

Each test returns None unless chance alone would give such a difference with a probability under its `level`.
"""

import math
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ferment.core.model.fields import Array
from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.report import intervals
from ferment.study.sweep.report.design import fits_axes, groups_of, moving_settings
from ferment.study.sweep.report.labels import show
from ferment.study.sweep.report.permutation import differs, differs_by_seed
from ferment.study.sweep.report.quantities import Quantity
from ferment.study.sweep.report.rounding import interval_text, told_apart, value_text
from ferment.study.sweep.report.sensitivity import Ranking, sampled_trend
from ferment.study.sweep.report.summary import PointSummary, results_of
from ferment.study.sweep.report.trends import Bin, Shape, Trend, find_trend

MAX_TREATMENTS = 12  # that are each compared with the control. More points are tested all at once
MAX_NAMED = 3  # in a list within a sentence

Points = list[PointSummary]


class Claim(NamedTuple):
    """Sentences with no capital and no full stop. Neither may begin with a user's name, unless that is in quotes."""

    main: str
    remark: str = ""


def between_points(plan: SweepPlan, points: Points, quantity: Quantity, level: float) -> Claim | None:
    results = results_of(points, quantity)
    names = moving_settings(plan, points)
    if has_control(plan, points):
        return _against_the_control(points, quantity, results, level)
    if not fits_axes(plan, names):
        return _among_all(plan, points, quantity, results, level)
    if len(names) == 1:
        return _along_settings(plan, points, names, quantity, results, level)
    level /= len(names) + 1  # settings may also act only together, which the test of all points finds
    found = _along_settings(plan, points, names, quantity, results, level)
    return found or _among_all(plan, points, quantity, results, level)


def has_control(plan: SweepPlan, points: Points) -> bool:
    """Whether the first point is the control of a paired trial, and has results."""
    is_trial = plan.file.paired and not fits_axes(plan, moving_settings(plan, points))
    return is_trial and points[0].number == 1 and len(points) <= MAX_TREATMENTS + 1


def across_a_sample(points: Points, ranking: Ranking, level: float) -> Claim | None:
    means = ranking.means[[point.number - 1 for point in points]]
    found = []
    for effect in ranking.effects:
        values = [point.values[effect.parameter] for point in points]
        if effect.trend and (trend := sampled_trend(values, means, level / len(ranking.effects))):
            found.append((effect, trend))
    if not found:
        return None
    (first, trend), *others = found
    share, *shares = (value_text(effect.first_order, is_share=True) for effect, _ in found)
    remark = f"by itself, {first.parameter} explains {share} of the variance between the {ranking.points:,} points"
    if others:
        parts = [f"{effect.parameter} ({text})" for (effect, _), text in zip(others, shares, strict=True)]
        remark += f"; {_some(parts, 'more parameters')} also had an effect"
    return Claim(_trend_words(first.parameter, _with_round_bins(trend), ranking.quantity), remark)


def extremes(points: Points, quantity: Quantity, *, labelled: bool = True) -> str:
    """Give the lowest and the highest point's values, and claim nothing about them."""
    known = [point for point in points if point.estimate(quantity).value is not None]
    known.sort(key=lambda point: point.estimate(quantity).value or 0)
    ends = known[0], known[-1]
    low, high = told_apart([point.estimate(quantity) for point in ends], quantity.is_share)
    if low == high:
        return f"{quantity.phrase} was {low} at every point" + " that has one" * (len(known) < len(points))
    if labelled:
        low, high = f"{low} at “{ends[0].label}”", f"{high} at “{ends[1].label}”"
    if labelled and len(points) == 2:
        return f"{quantity.phrase} was {high}, against {low}"
    return f"{quantity.phrase} ranged from {low} to {high}"


def _among_all(plan: SweepPlan, points: Points, quantity: Quantity, results: Array, level: float) -> Claim | None:
    point_of, replicate_of = np.indices(results.shape).reshape(2, -1)
    test = differs_by_seed if plan.file.paired else differs
    if not test(results.ravel(), point_of, replicate_of * plan.file.paired, level):
        return None
    subject = "that difference is" if len(points) == 2 else f"the {len(points):,} points differ by"
    return Claim(extremes(points, quantity), f"{subject} more than chance would explain")


class Treatment(NamedTuple):
    point: PointSummary
    change: float
    before: str  # the control's value, over the pairs that both have
    after: str


def _against_the_control(points: Points, quantity: Quantity, results: Array, level: float) -> Claim | None:
    control, *treated = points
    found, unclear = [], []
    for point, own in zip(treated, results[1:], strict=True):
        pairs = np.array([results[0], own])[:, np.isfinite(results[0] + own)]
        side, seed = np.indices(pairs.shape).reshape(2, -1)
        if differs(pairs.ravel(), side, seed, level / len(treated)):
            texts = told_apart([intervals.mean(each) for each in pairs], quantity.is_share)
            found.append(Treatment(point, float(np.mean(pairs[1] - pairs[0])), *texts))
        else:
            unclear.append(f"“{point.label}”")
    if not found:
        return None
    first, *others = sorted(found, key=lambda each: -abs(each.change))
    main = (
        f"compared with “{control.label}”, “{first.point.label}” {_verb(first)} {quantity.phrase} "
        f"from {first.before} to {first.after}"
    )
    clauses = [_some([f"“{each.point.label}” {_verb(each)} it to {each.after}" for each in others], "more changed it")]
    if unclear:
        clauses.append(f"no change can be told from chance for {_some(unclear, 'more')}")
    return Claim(main, "; ".join(filter(None, clauses)) or _change_words(first.point, quantity))


def _verb(treatment: Treatment) -> str:
    return "raised" if treatment.change > 0 else "lowered"


def _change_words(point: PointSummary, quantity: Quantity) -> str:
    change = point.differences[quantity.column]
    value, interval = (text(change, quantity.is_share, True).replace("%", "") for text in (value_text, interval_text))
    words = f"that is a change of {value}" + " percentage points" * quantity.is_share
    return f"{words} (95% interval {interval})" if interval else words


def _along_settings(
    plan: SweepPlan, points: Points, names: list[str], quantity: Quantity, results: Array, level: float
) -> Claim | None:
    trends = {}
    for name in names:
        groups = groups_of(points, [other for other in names if other != name]).values()
        stratum_of = {point.number: stratum for stratum, members in enumerate(groups) for point in members}
        strata = np.array([stratum_of[point.number] for point in points])
        settings = [point.values[name] for point in points]
        if trend := find_trend(results, settings, strata, plan.file.paired, level):
            trends[name] = trend
    if not trends:
        return None
    first, *others = sorted(trends, key=lambda name: -trends[name].size)
    main = _trend_words(first, trends[first], quantity)
    if len(names) == 1:
        return Claim(main)
    rest = _some([name for name in names if name != first], "more settings")
    main += f", averaged over {rest}"
    if others:
        return Claim(main, f"it also changed with {_some(others, 'more settings')}")
    return Claim(main, f"no overall effect of {rest} can be told from chance")


def _trend_words(name: str, trend: Trend, quantity: Quantity) -> str:
    values = told_apart([each.mean for each in trend.bins], quantity.is_share)
    places = [_span(each) for each in trend.bins]
    ends = f"{values[0]} at {places[0]}", f"{values[1]} at {places[1]}"
    if trend.shape == Shape.VARIES:
        return f"{quantity.phrase} varied with {name}, from {ends[0]} to {ends[1]}"
    if trend.shape == Shape.WAVES:
        return f"{quantity.phrase} went up and down with {name}, between {ends[0]} and {ends[1]}"
    opening = f"as {name} went from {places[0]} to {places[-1]}, {quantity.phrase}"
    if trend.shape in (Shape.RISES, Shape.FALLS):
        return f"{opening} {'rose' if trend.shape == Shape.RISES else 'fell'} from {values[0]} to {values[1]}"
    there, turn, back = ("rose", "peak", "fell") if trend.shape == Shape.PEAKS else ("fell", "low", "rose")
    where = f"{'at' if trend.bins[1].first == trend.bins[1].last else 'within'} {places[1]}"
    return f"{opening} {there} from {values[0]} to a {turn} of {values[1]} {where}, and then {back} to {values[2]}"


def _span(span: Bin) -> str:
    first, last = _setting_text(span.first), _setting_text(span.last)
    if first == last:
        return first
    return f"({first} to {last})" if first.startswith("−") else f"{first}–{last}"


def _setting_text(value: Any) -> str:
    """A number has no exponent, which would be hard to read in a span."""
    if isinstance(value, str | bool):
        return show(value)
    return f"{Decimal(show(value)):f}".replace("-", "−")


def _with_round_bins(trend: Trend) -> Trend:
    """Round the ends of a sample's bins, which are wherever its points fell."""
    widths = [each.last - each.first for each in trend.bins if each.last != each.first]
    if not widths or isinstance(widths[0], int):
        return trend
    digits = -math.floor(math.log10(min(widths) / 5))

    def rounded(value: Any) -> float:
        return float(round(value, digits)) + 0.0  # which turns -0.0 into 0.0

    return trend._replace(bins=[Bin(rounded(each.first), rounded(each.last), each.mean) for each in trend.bins])


def _some(parts: list[str], rest: str) -> str:
    """Join parts as "a, b and c", or as "a, b and 5 REST" if they are many."""
    if len(parts) > MAX_NAMED:
        parts = [*parts[: MAX_NAMED - 1], f"{len(parts) - MAX_NAMED + 1} {rest}"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
