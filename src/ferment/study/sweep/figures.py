"""The report's figures. Which there are depends on the model and on how many settings vary."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ferment.study.sweep.plan import Plan
from ferment.study.sweep.summary import Estimate, PointSummary, survival

STYLE: Any = {
    "text.parse_math": False,  # users' text stays text
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlepad": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
DISTINCT = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#999999")  # Okabe and Ito
MOST_PANELS = 24
MOST_LABELS = 12
MOST_ROWS = 60

Points = list[PointSummary]


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    figure: Figure


class Measure(NamedTuple):
    title: str
    of: Callable[[PointSummary], Estimate]
    is_share: bool


def show(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def charts(plan: Plan, points: Points) -> Iterator[Chart]:
    """Draw and save them within matplotlib.rc_context(STYLE)."""
    names = [name for name in plan.varied if len(_levels(points, name)) > 1]
    on_axes = len(names) == 1 or (len(names) > 1 and plan.file.crossed)
    shares = [Measure(f"Outcome: {name}", _share_of(name), True) for name in points[0].shares]
    recorded = [name for name in plan.model.measures if f"final_{name}" in points[0].means]
    means = [Measure(f"Final {name}", _mean_of(f"final_{name}"), False) for name in recorded]
    if on_axes and len(names) > 1 and (shares or means):
        yield _phase_diagram(points, names, (shares or means)[0])
    for name, title, measures, caption in (
        ("outcomes", "Outcomes", shares, "Each outcome's share of the runs, with 95% Wilson intervals."),
        ("means", "At the end of a run", means, "Means of the last statistics, with 95% t intervals."),
    ):
        if measures and on_axes and len(names) <= 2:
            yield Chart(name, title, caption, _curves(points, names, measures))
        elif measures:
            yield Chart(name, title, caption + _cut(points, MOST_ROWS), _dots(points[:MOST_ROWS], names, measures))
    if plan.model.survival:
        yield _survival(plan, points, names, on_axes)


def _curves(points: Points, names: list[str], measures: list[Measure]) -> Figure:
    # The setting with more values runs along the axis, and the other has a line for each of its own.
    along, *others = sorted(names, key=lambda name: -len(_levels(points, name)))
    levels = _levels(points, along)
    lines = _groups(points, others)
    figure, panels = _panels(len(measures))
    for axes, measure in zip(panels, measures, strict=True):
        for colour, (label, members) in zip(_colours(len(lines)), lines.items(), strict=True):
            members = sorted(members, key=lambda point: levels.index(point.values[along]))
            values = [point.values[along] for point in members]
            value, low, high = np.array([measure.of(point) for point in members], float).T
            if isinstance(values[0], str):  # nothing lies between two rules, so no line joins them
                at = [levels.index(level) for level in values]
                axes.vlines(at, low, high, color=colour)
                axes.plot(at, value, "o", color=colour, label=label, clip_on=False)
                _label_ticks(axes.xaxis, levels)
            else:
                axes.fill_between(values, low, high, color=colour, alpha=0.25 / len(lines) ** 0.7, linewidth=0)
                axes.plot(values, value, "o-", color=colour, markersize=3, label=label, clip_on=False)
        axes.set(title=measure.title, xlabel=along)
        axes.grid(True)
        if measure.is_share:
            _as_shares(axes)
    if others:
        _legend(figure, panels[0])
    return figure


def _dots(points: Points, names: list[str], measures: list[Measure]) -> Figure:
    figure = Figure(figsize=(11, 1 + 0.26 * len(points)))
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        value, low, high = np.array([measure.of(point) for point in points], float).T
        axes.hlines(range(len(points)), low, high, color=DISTINCT[0])
        axes.plot(value, range(len(points)), "o", color=DISTINCT[0], markersize=4, clip_on=False)
        axes.set(title=measure.title, ylim=(len(points) - 0.5, -0.5))
        axes.grid(True)
        if measure.is_share:
            axes.set_xlim(0, 1)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    panels[0].set_yticks(range(len(points)), [_distinction(point, points, names) for point in points])
    return figure


def _phase_diagram(points: Points, names: list[str], measure: Measure) -> Chart:
    xs, ys = (_levels(points, name) for name in names[:2])
    groups = list(_groups(points, names[2:]).items())
    known = [value for point in points if (value := measure.of(point).value) is not None]
    least, most = (0, 1) if measure.is_share else (min(known), max(known))
    figure, panels = _panels(min(len(groups), MOST_PANELS), height=4.2)
    for axes, (label, members) in zip(panels, groups, strict=False):
        grid = np.full((len(ys), len(xs)), np.nan)
        for point in members:
            grid[ys.index(point.values[names[1]]), xs.index(point.values[names[0]])] = measure.of(point).value
        image = axes.imshow(grid, "viridis", origin="lower", aspect="auto", vmin=least, vmax=most)
        if max(grid.shape) <= MOST_LABELS:
            _write_values(axes, grid, measure, dark_below=0.4 * least + 0.6 * most)
        axes.set(title=label or measure.title, xlabel=names[0], ylabel=names[1])
        _label_ticks(axes.xaxis, xs)
        _label_ticks(axes.yaxis, ys)
    figure.colorbar(image, ax=panels, format=PercentFormatter(1) if measure.is_share else None)
    caption = f"{measure.title}, as {'a share of the' if measure.is_share else 'a mean over the'} runs at each point."
    return Chart("phases", "Phase diagram", caption + _cut(groups, MOST_PANELS), figure)


def _write_values(axes: Axes, grid: np.ndarray, measure: Measure, dark_below: float) -> None:
    for (y, x), value in np.ndenumerate(grid):
        if not np.isnan(value):
            text = f"{value:.0%}" if measure.is_share else f"{value:.3g}"
            colour = "white" if value <= dark_below else "black"
            axes.text(x, y, text, color=colour, ha="center", va="center", fontsize=8)


def _survival(plan: Plan, points: Points, names: list[str], on_axes: bool) -> Chart:
    assert plan.model.survival
    subject, ending = plan.model.survival
    groups = list(_groups(points, names[1:]).items())
    if not on_axes:
        groups = [("", points[first : first + len(DISTINCT)]) for first in range(0, len(points), len(DISTINCT))]
    figure, panels = _panels(min(len(groups), MOST_PANELS), height=3 if on_axes else 4.6)
    for axes, (title, members) in zip(panels, groups, strict=False):
        for colour, point in zip(_colours(len(members), ordered=on_axes), members, strict=True):
            at_risk = point.runs - point.false_starts
            curve = survival(point.steps[ending], at_risk, plan.file.steps) if at_risk else ([], [])
            label = _label(point, names[:1]) if on_axes else _distinction(point, points, names)
            axes.step(*curve, where="post", color=colour, label=label, clip_on=False)
        axes.set(title=title, xlabel="step", ylabel="surviving", xlim=(0, max(1, plan.file.steps)))
        axes.grid(True)
        _as_shares(axes)
        if not on_axes:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), fontsize=8)
    if on_axes:
        _legend(figure, panels[0])
    caption = (
        f"Kaplan–Meier estimates. {subject.capitalize()} ends with the outcome “{ending}”. Undecided runs are censored "
        "at the step limit, and any other outcome counts as surviving to it."
    )
    return Chart("survival", f"Survival of {subject}", caption + _cut(groups, MOST_PANELS), figure)


def _share_of(outcome: str) -> Callable[[PointSummary], Estimate]:
    return lambda point: point.shares[outcome]


def _mean_of(column: str) -> Callable[[PointSummary], Estimate]:
    return lambda point: point.means[column]


def _levels(points: Points, name: str) -> list[Any]:
    levels = list(dict.fromkeys(point.values[name] for point in points))
    return levels if isinstance(levels[0], str) else sorted(levels)


def _label(point: PointSummary, names: list[str]) -> str:
    return ", ".join(f"{name} {show(point.values[name])}" for name in names)


def _distinction(point: PointSummary, points: Points, names: list[str]) -> str:
    """A short label: only where this point departs from what most of them have."""
    own = [n for n in names if 2 * sum(other.values[n] == point.values[n] for other in points) <= len(points)]
    return f"{point.number}. {_label(point, own) or 'base'}"


def _groups(points: Points, names: list[str]) -> dict[str, Points]:
    groups: dict[tuple[Any, ...], Points] = {}
    for point in points:
        groups.setdefault(tuple(point.values[name] for name in names), []).append(point)
    return {_label(members[0], names): members for members in groups.values()}


def _cut(things: list[Any], most: int) -> str:
    if len(things) <= most:
        return ""
    return f" Only the first {most} of {len(things)} are drawn; summary.csv has them all."


def _panels(count: int, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = Figure(figsize=(7 if count == 1 else 11, height * rows))
    return figure, [figure.add_subplot(rows, columns, n + 1) for n in range(count)]


def _colours(count: int, *, ordered: bool = True) -> list[Any]:
    if ordered and count > 2:
        return list(matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count)))
    return list(DISTINCT[:count])


def _as_shares(axes: Axes) -> None:
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _label_ticks(axis: Any, levels: list[Any]) -> None:
    shown = range(0, len(levels), -(-len(levels) // MOST_LABELS))
    slant = {"rotation": 30, "ha": "right"} if axis.axis_name == "x" and isinstance(levels[0], str) else {}
    axis.set_ticks(shown, [show(levels[n]) for n in shown], **slant)


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    every = -(-len(labels) // MOST_LABELS)
    figure.legend(handles[::every], labels[::every], loc="outside right upper")
