"""The figures of a sampled sweep: the rankings, and each quantity against each parameter."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ferment.core.model.fields import Array
from ferment.study.sweep.report import drawing, intervals
from ferment.study.sweep.report.drawing import DISTINCT, Chart, short
from ferment.study.sweep.report.rounding import interval_text, value_text
from ferment.study.sweep.report.sensitivity import Effect, Ranking
from ferment.study.sweep.report.summary import PointSummary

MAX_ACROSS = 4
MAX_PLOTTED = 12  # parameters
MAX_BINS = 20
CLEAR, UNCLEAR = DISTINCT[0], "#b8c0cc"


def ranking_chart(rankings: list[Ranking]) -> Chart:
    count = len(rankings[0].effects)
    figure, panels = drawing.panels(len(rankings), height=1 + 0.28 * min(count, MAX_PLOTTED))
    for axes, ranking in zip(panels, rankings, strict=True):
        effects = ranking.effects[:MAX_PLOTTED]
        value, low, high = np.array([effect.first_order for effect in effects], float).T
        places = range(len(effects))
        axes.barh(places, value, 0.6, color=[CLEAR if effect.trend else UNCLEAR for effect in effects])
        axes.hlines(places, low, high, color="#1b222d", linewidth=1)
        axes.set_yticks(places, [short(effect.parameter) for effect in effects])
        axes.set(title=short(ranking.quantity.title), xlim=(0, 1), ylim=(len(effects) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(True, axis="x")
    caption = (
        "The share of the variance between the points that each parameter explains by itself: its first-order "
        "sensitivity index, with a 95% bootstrap interval. A grey bar cannot be told from chance. What the bars leave "
        "of 100% comes from parameters acting together, and from chance."
    )
    if count > MAX_PLOTTED:
        caption += f" The first {MAX_PLOTTED} of {count} are drawn; sensitivity.csv has them all."
    return Chart("sensitivity", "Which parameters matter", caption, figure)


def scatter_charts(rankings: list[Ranking], points: list[PointSummary]) -> Iterator[Chart]:
    """Yield a chart for each quantity. They are numbered, since a user's column may be no name for a file."""
    for number, ranking in enumerate(rankings, 1):
        effects = ranking.effects[:MAX_PLOTTED]
        rows = -(-len(effects) // MAX_ACROSS)
        across = -(-len(effects) // rows)
        figure = Figure(figsize=(11 if across > 1 else 7, 2.6 * rows))
        panels = figure.subplots(rows, across, sharey=True, squeeze=False).ravel()
        known = np.isfinite(ranking.means)
        for axes, effect in zip(panels, effects, strict=False):
            values = np.array([point.values[effect.parameter] for point in points])
            _scatter(axes, values[known], ranking.means[known], effect, ranking.quantity.is_share)
        for axes in panels[len(effects) :]:
            axes.remove()
        caption = "A dot is a point. The line is the mean of neighbouring points, with its 95% interval." * (
            number == 1
        )
        yield Chart(f"effects-{number}", f"{ranking.quantity.title}, against each parameter", caption, figure)


def _scatter(axes: Axes, values: Array, means: Array, effect: Effect, is_share: bool) -> None:
    size, alpha = (3.5, 0.5) if len(values) <= 1000 else (1.5, 0.3)
    axes.plot(values, means, "o", color="#5a6678", markersize=size, markeredgewidth=0, alpha=alpha)
    levels, level_of = np.unique(values, return_inverse=True)
    count = min(len(levels), MAX_BINS, max(2, math.isqrt(len(values) // 3)))
    bins = [level_of * count // len(levels) == n for n in range(count)]
    at = [values[members].mean() for members in bins]
    limits = means.min(), means.max()
    middle, low, high = np.array([intervals.mean(means[members], limits) for members in bins], float).T
    colour = CLEAR if effect.trend else "#7d8796"
    axes.fill_between(at, low, high, color=colour, alpha=0.25, linewidth=0, zorder=3)
    axes.plot(at, middle, color=colour, linewidth=1.8, zorder=4)
    index = value_text(effect.first_order, is_share=True)
    interval = interval_text(effect.first_order, is_share=True)
    axes.set(xlabel=short(effect.parameter))
    axes.set_title(f"explains {index} ({interval})" if interval else f"explains {index}", fontsize=9)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=values.dtype.kind == "i"))
    axes.grid(True)
    if is_share:
        axes.set_ylim(-0.04, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
