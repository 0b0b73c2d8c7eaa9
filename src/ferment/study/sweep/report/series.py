"""The figure of statistics over time, from the series that a sweep has kept."""

import csv
import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ferment.core.model.fields import Array
from ferment.study.sweep.folder import FAILED, Folder
from ferment.study.sweep.report.drawing import DISTINCT, Chart, short, steps_label, truncation_note
from ferment.study.sweep.report.summary import PointSummary
from ferment.util.errors import warn

POINTS_IN_A_ROW = 5
MAX_POINTS = 60
MAX_RUNS = 100  # of a point
MAX_MEASURES = 4
MAX_TIMES = 500
MAX_EVENT_LINES = 20


def chart(folder: Folder, points: list[PointSummary]) -> Chart:
    plan = folder.plan
    names = plan.model.outcomes.measures[:MAX_MEASURES]
    drawn = points[:MAX_POINTS]
    across = math.ceil(len(drawn) / math.ceil(len(drawn) / POINTS_IN_A_ROW))  # so that the rows are about even
    groups = [drawn[first : first + across] for first in range(0, len(drawn), across)]
    figure = Figure(figsize=(11, 3.2 * len(groups)))
    for part, group in zip(figure.subfigures(len(groups), squeeze=False)[:, 0], groups, strict=True):
        panels = list(part.subplots(1, len(names), squeeze=False)[0])
        last = max(max(steps, default=0) for point in group for steps in [[], *point.steps.values()])
        times = np.unique(np.linspace(0, last, MAX_TIMES).round())
        for point, colour in zip(group, DISTINCT, strict=False):
            _draw_point(folder, point, dict(zip(names, panels, strict=True)), times, colour)
        for name, axes in zip(names, panels, strict=True):
            axes.set(title=name, xlabel=steps_label(plan), xlim=(0, max(1, last)))
            axes.grid(True)
        lines = [Line2D([], [], color=colour) for colour in DISTINCT[: len(group)]]
        labels = [short(point.label) for point in group]
        columns = len(group) if max(map(len, labels)) < 28 else 3
        part.legend(lines, labels, loc="outside upper center", ncols=columns)
    caption = (
        "The median of each point's runs, and a band that holds the middle 80% of them. A run that has ended keeps its "
        "last values. Dotted lines mark events."
    )
    if plan.file.replicates > MAX_RUNS:
        caption += f" The first {MAX_RUNS} runs of each point are used."
    return Chart("series", "Over time", caption + truncation_note(points, MAX_POINTS), figure)


def _draw_point(folder: Folder, point: PointSummary, panels: dict[str, Axes], times: Array, colour: str) -> None:
    runs = list(islice(_runs(folder, point.number, list(panels), times), MAX_RUNS))
    if not runs:
        return
    case = folder.plan.cases[point.number - 1]
    bands = np.percentile(runs, [10, 50, 90], axis=0)
    for axes, (low, median, high) in zip(panels.values(), bands.swapaxes(0, 1), strict=True):
        axes.fill_between(times, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(times, median, color=colour, linewidth=1.4)
        for step in sorted({event.step for event in case.events})[:MAX_EVENT_LINES]:
            axes.axvline(step - case.origin, color=colour, linestyle=":", linewidth=1)


def _runs(folder: Folder, point: int, names: list[str], times: Array) -> Iterator[Array]:
    """Yield an array [statistic, time] for each run of a point whose series can be read."""
    unread = []
    for row in folder.rows(point):
        if row["outcome"] == FAILED:
            continue
        path = folder.series_path(point, int(row["replicate"]))
        try:
            yield _read(path, names, times)
        except (OSError, ValueError, KeyError, IndexError, TypeError, csv.Error):
            unread.append(path)
    if unread:
        warn(f"{unread[0]} is missing, or not as the sweep wrote it. The plots over time leave out {len(unread):,}.")


def _read(path: Path, names: list[str], times: Array) -> Array:
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = [(int(row["generation"]), [float(row[name]) for name in names]) for row in csv.DictReader(file)]
    steps = [generation - rows[0][0] for generation, _ in rows]
    return np.array([np.interp(times, steps, column) for column in np.array([values for _, values in rows]).T])
