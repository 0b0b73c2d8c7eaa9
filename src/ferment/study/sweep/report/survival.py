"""The figures of how long runs last: until the stop condition holds, until they settle, or until an outcome."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from ferment.study.sweep.plan import LIFESPAN, SETTLED, SweepPlan
from ferment.study.sweep.report import drawing, intervals
from ferment.study.sweep.report.design import groups_of, label_by
from ferment.study.sweep.report.drawing import DISTINCT, MAX_PANELS, Chart, short, truncation_note
from ferment.study.sweep.report.summary import PointSummary, reaching_times

MAX_TIMES = 400


class Lives(NamedTuple):
    """How long some runs lasted. Those that are in neither list outlasted the step limit."""

    total: int
    ends: list[float]
    censored: list[float]


LivesOf = Callable[[PointSummary], Lives]


def charts(plan: SweepPlan, points: list[PointSummary], names: list[str]) -> Iterator[Chart]:
    """`names` are the settings that lie along axes, if any do."""
    pooled = " The runs of all points are taken together." if plan.file.sample else ""
    if plan.condition:
        figure, note = _curves(plan, points, names, _until_reached, "not yet reached")
        caption = (
            f"Kaplan–Meier estimates of the share of runs that have not yet reached “{plan.condition}”. "
            "A run that never did is censored at the step limit."
        )
        yield Chart("reaching", "Time to the stop condition", caption + pooled + note, figure)
    if plan.file.until_settled:
        figure, note = _lifespans(plan, points)
        caption = "The share of runs whose lifespan is longer. One that did not settle outlives the last step."
        yield Chart("lifespans", "Lifespans", caption + pooled + note, figure)
    if plan.model.outcomes.survival:
        subject, ending = plan.model.outcomes.survival

        def until_ending(point: PointSummary) -> Lives:
            return Lives(point.runs - point.false_starts, point.steps[ending], point.censored)

        figure, note = _curves(plan, points, names, until_ending, "surviving")
        caption = (
            f"Kaplan–Meier estimates. {subject.capitalize()} ends with the outcome “{ending}”. Undecided runs are "
            "censored where they stopped, and any other outcome counts as surviving to the step limit."
        )
        yield Chart("survival", f"Survival of {subject}", caption + pooled + note, figure)


def _until_reached(point: PointSummary) -> Lives:
    times = reaching_times(point.results)
    return Lives(len(times), times[np.isfinite(times)].tolist(), [])


def _lines(plan: SweepPlan, points: list[PointSummary], lives_of: LivesOf) -> list[tuple[str, Lives]]:
    """Return a label and the lives for each point, or for all of a sample's points as one."""
    if not plan.file.sample:
        return [(short(point.label), lives_of(point)) for point in points]
    every = [lives_of(point) for point in points]
    ends = [step for lives in every for step in lives.ends]
    censored = [step for lives in every for step in lives.censored]
    return [("all points", Lives(sum(lives.total for lives in every), ends, censored))]


def _curves(
    plan: SweepPlan, points: list[PointSummary], names: list[str], lives_of: LivesOf, label: str
) -> tuple[Figure, str]:
    """Return the figure, and a note of what it leaves out."""
    if names:
        groups = [
            (title, [(label_by(point, names[:1]), lives_of(point)) for point in members])
            for title, members in groups_of(points, names[1:]).items()
        ]
    else:
        every = _lines(plan, points, lives_of)
        groups = [("", every[first : first + len(DISTINCT)]) for first in range(0, len(every), len(DISTINCT))]
    has_legends = not names and len(groups[0][1]) > 1
    figure, panels = drawing.panels(min(len(groups), MAX_PANELS), height=4.6 if has_legends else 3)
    for axes, (title, lines) in zip(panels, groups, strict=False):
        for colour, (name, lives) in zip(drawing.colours(len(lines), ordered=bool(names)), lines, strict=True):
            curve = intervals.survival(lives.ends, lives.total, plan.file.steps, lives.censored)
            axes.step(*curve, where="post", color=colour, label=name, clip_on=False)
        axes.set(title=title, xlabel=drawing.steps_label(plan), ylabel=label, xlim=(0, max(1, plan.file.steps)))
        axes.grid(True)
        drawing.as_shares(axes)
        if has_legends:
            texts = [name for name, _ in lines]
            axes.legend(axes.lines, texts, loc="upper center", bbox_to_anchor=(0.5, -0.2), fontsize=8)
    if names:
        drawing.legend(figure, panels[0])
    return figure, truncation_note(groups, MAX_PANELS)


def _lifespans(plan: SweepPlan, points: list[PointSummary]) -> tuple[Figure, str]:
    def until_settled(point: PointSummary) -> Lives:
        ends = point.results[LIFESPAN][point.results[SETTLED] == 1] - plan.cases[point.number - 1].origin
        return Lives(point.runs, ends.tolist(), [])

    lines = _lines(plan, points, until_settled)
    figure, (axes,) = drawing.panels(1, 3.6)
    times = np.unique(np.geomspace(1, max(2, plan.file.steps), MAX_TIMES).round())
    for (label, lives), colour in zip(lines, DISTINCT, strict=False):
        if lives.total:
            active = 1 - np.searchsorted(np.sort(lives.ends), times, side="right") / lives.total
            axes.step(times, active, where="post", color=colour, label=label)
    axes.set(
        xscale="log", xlim=(1, times[-1]), ylim=(-0.02, 1.02), xlabel=drawing.steps_label(plan), title="Not yet settled"
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(True)
    if len(axes.lines) > 1:
        figure.legend(list(axes.lines), [str(line.get_label()) for line in axes.lines], loc="outside right upper")
    return figure, truncation_note(lines, len(DISTINCT))
