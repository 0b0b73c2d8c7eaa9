"""The figure of how long runs live, in a sweep that runs until they have settled."""

import numpy as np
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from ferment.study.sweep.folder import FAILED, Folder
from ferment.study.sweep.plan import LIFESPAN
from ferment.study.sweep.report import drawing
from ferment.study.sweep.report.drawing import Chart, short, truncation_note
from ferment.study.sweep.report.summary import PointSummary

MAX_POINTS = len(drawing.DISTINCT)
MAX_TIMES = 400


def chart(folder: Folder, points: list[PointSummary]) -> Chart:
    plan = folder.plan
    drawn = points[:MAX_POINTS]
    figure, (axes,) = drawing.panels(1, 3.6)
    times = np.unique(np.geomspace(1, max(2, plan.file.steps), MAX_TIMES).round())
    for point, colour in zip(drawn, drawing.DISTINCT, strict=False):
        rows = (row for row in folder.rows(point.number) if row["outcome"] != FAILED)
        lives = np.sort([float(row[LIFESPAN] or "inf") for row in rows]) - plan.cases[point.number - 1].origin
        if len(lives):
            active = 1 - np.searchsorted(lives, times, side="right") / len(lives)
            axes.step(times, active, where="post", color=colour, label=short(point.label))
    axes.set(
        xscale="log", xlim=(1, times[-1]), ylim=(-0.02, 1.02), xlabel=drawing.steps_label(plan), title="Not yet settled"
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(True)
    if len(axes.lines) > 1:
        figure.legend(list(axes.lines), [str(line.get_label()) for line in axes.lines], loc="outside right upper")
    caption = "The share of each point's runs whose lifespan is longer. One that did not settle outlives the last step."
    return Chart("lifespans", "Lifespans", caption + truncation_note(points, MAX_POINTS), figure)
