"""The report's figures. Which there are depends on the model and on how many settings vary."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ferment.study.sweep.folder import Folder
from ferment.study.sweep.measuring import BOOL, NUMBER
from ferment.study.sweep.plan import LIFESPAN, SETTLED, SweepPlan
from ferment.study.sweep.report import drawing, lifespans, series
from ferment.study.sweep.report.drawing import DISTINCT, Chart, short, truncation_note
from ferment.study.sweep.report.intervals import Estimate, survival
from ferment.study.sweep.report.labels import show
from ferment.study.sweep.report.summary import PointSummary, outcomes_of

MAX_PANELS = 24
MAX_LABELS = 12
MAX_WORDS = 6  # along an axis. More points than that get a row each.
MAX_UNSORTED = 8
MAX_ROWS = 150
MAX_ACROSS = 4
MAX_MEASURED = 12  # of the user's own columns
T_INTERVALS = "95% t intervals, cut off where a value is impossible"

Points = list[PointSummary]


class Quantity(NamedTuple):
    column: str
    title: str
    is_share: bool
    is_difference: bool = False

    def of(self, point: PointSummary) -> Estimate:
        if self.is_difference:
            return point.differences[self.column]
        return (point.shares if self.is_share else point.means)[self.column]


class Quantities(NamedTuple):
    """The quantities that the report shows."""

    shares: list[Quantity]
    means: list[Quantity]
    measured: list[Quantity]

    @classmethod
    def of(cls, folder: Folder, first: PointSummary) -> "Quantities":
        model = folder.plan.model
        shares = [Quantity(name, f"Outcome: {name}", True) for name in outcomes_of(folder)]
        shares += [
            Quantity(each.name, each.title, True) for each in model.outcomes.findings if each.name in first.shares
        ]
        means = [Quantity(f"final_{name}", f"Final {name}", False) for name in model.outcomes.measures]
        if folder.plan.file.until_settled:
            shares.append(Quantity(SETTLED, "Settled", True))
            means.insert(0, Quantity(LIFESPAN, "Lifespan, of those that settled", False))
        measured = [Quantity(name, name, kind == BOOL) for kind in (BOOL, NUMBER) for name in folder.measured(kind)]
        return cls(shares, [each for each in means if each.column in first.means], measured[:MAX_MEASURED])

    @property
    def differences(self) -> list[Quantity]:
        telling = [each for each in self.shares if each.column != "undecided"]
        return [each._replace(is_difference=True) for each in (*telling, *self.means, *self.measured)]


def charts(folder: Folder, points: Points) -> Iterator[Chart]:
    """Yield the report's charts. Draw and save them within matplotlib.rc_context(drawing.STYLE)."""
    plan = folder.plan
    names = [name for name in plan.varied if len(_levels(points, name)) > 1]
    on_axes = _fits_axes(plan, points, names)
    quantities = Quantities.of(folder, points[0])
    shares, means, measured = quantities
    if on_axes and len(names) > 1 and (shares or means):
        yield _phase_diagram(points, names, (shares or means)[0])
    for name, title, shown, caption in (
        ("outcomes", "Outcomes", shares, "Each one's share of the runs, with 95% Wilson intervals."),
        ("means", "At the end of a run", means, f"Means of the last statistics, with {T_INTERVALS}."),
        ("measured", "Your measure", measured, "Means with 95% t intervals, or shares with Wilson's."),
    ):
        if shown and on_axes and len(names) <= 2 and not _has_many_text_levels(points, names):
            yield Chart(name, title, caption, _curves(points, names, shown))
        elif shown:
            yield _dots(Chart(name, title, caption, Figure()), points, shown)
    if plan.file.paired and len(points) > 1 and quantities.differences:
        caption = (
            f"Each point less “{points[0].label}”, over pairs of runs with one seed. Shares have Newcombe's 95% "
            f"intervals, and means have paired {T_INTERVALS}."
        )
        yield _dots(Chart("differences", "Paired differences", caption, Figure()), points[1:], quantities.differences)
    if plan.file.series and plan.model.outcomes.measures:
        yield series.chart(folder, points)
    if plan.file.until_settled:
        yield lifespans.chart(folder, points)
    if plan.model.outcomes.survival:
        yield _survival(plan, points, names, on_axes)


def _fits_axes(plan: SweepPlan, points: Points, names: list[str]) -> bool:
    """Whether the settings that vary tell the points apart, and lie along a line or on a lattice."""
    if plan.has_names or plan.has_sources or any(case.own_events for case in plan.cases):
        return False
    return len(names) == 1 or (len(names) > 1 and plan.file.crossed)


def _has_many_text_levels(points: Points, names: list[str]) -> bool:
    return any(isinstance(points[0].values[name], str) and len(_levels(points, name)) > MAX_WORDS for name in names)


def _curves(points: Points, names: list[str], measures: list[Quantity]) -> Figure:
    # The setting with more values runs along the axis, and the other has a line for each of its own.
    along, *others = sorted(names, key=lambda name: -len(_levels(points, name)))
    levels = _levels(points, along)
    lines = _groups(points, others)
    figure, panels = drawing.panels(len(measures))
    for axes, measure in zip(panels, measures, strict=True):
        for colour, (label, members) in zip(drawing.colours(len(lines)), lines.items(), strict=True):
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


def _dots(chart: Chart, points: Points, measures: list[Quantity]) -> Chart:
    """Draw a dot plot into an empty chart, with a labelled row for each point."""
    caption = chart.caption
    if len(points) > MAX_UNSORTED:
        leading = next((each for each in measures if len({each.of(point).value for point in points}) > 1), measures[0])
        points = sorted(points, key=lambda point: _rank(leading.of(point)))
        caption += f" The points are sorted by “{leading.title}”."
    if len(points) > MAX_ROWS:
        caption += f" Of {len(points):,}, the highest and the lowest {MAX_ROWS // 2} are drawn; summary.csv has all."
        points = points[: MAX_ROWS // 2] + points[-MAX_ROWS // 2 :]
    labels = [short(point.label) for point in points]
    rows = -(-len(measures) // MAX_ACROSS)
    across = -(-len(measures) // rows)
    row_height = 0.36 if any("\n" in label for label in labels) else 0.24
    chart.figure.set_size_inches(11 if across > 1 else 7, rows * (0.9 + row_height * len(points)))
    panels = chart.figure.subplots(rows, across, sharey=True, squeeze=False).ravel()
    for axes, measure in zip(panels, measures, strict=False):
        _draw_dots(axes, points, measure)
    for axes in panels[len(measures) :]:
        axes.remove()
    panels[0].set_yticks(range(len(points)), labels)
    return chart._replace(caption=caption)


def _rank(estimate: Estimate) -> float:
    return np.inf if estimate.value is None else -estimate.value


def _draw_dots(axes: Axes, points: Points, measure: Quantity) -> None:
    value, low, high = np.array([measure.of(point) for point in points], float).T
    axes.hlines(range(len(points)), low, high, color=DISTINCT[0])
    axes.plot(value, range(len(points)), "o", color=DISTINCT[0], markersize=4, clip_on=False)
    axes.set(title=short(measure.title), ylim=(len(points) - 0.5, -0.5))
    axes.grid(True)
    if len(points) > 2 * MAX_LABELS:
        axes.tick_params(labeltop=True)
    if measure.is_difference:
        axes.axvline(0, color="#333333", linewidth=0.8)
    elif np.nanmin(low, initial=0) >= 0:  # or the padding would show values that cannot be
        axes.set_xlim(left=max(0, axes.get_xlim()[0]))
    if measure.is_share:
        axes.set_xlim(-1 if measure.is_difference else 0, 1)
        axes.set_xticks(np.linspace(*axes.get_xlim(), 5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))


def _phase_diagram(points: Points, names: list[str], measure: Quantity) -> Chart:
    xs, ys = (_levels(points, name) for name in names[:2])
    groups = list(_groups(points, names[2:]).items())
    known = [value for point in points if (value := measure.of(point).value) is not None]
    least, most = (0, 1) if measure.is_share else (min(known), max(known))
    figure, panels = drawing.panels(min(len(groups), MAX_PANELS), height=4.2)
    for axes, (label, members) in zip(panels, groups, strict=False):
        grid = np.full((len(ys), len(xs)), np.nan)
        for point in members:
            grid[ys.index(point.values[names[1]]), xs.index(point.values[names[0]])] = measure.of(point).value
        image = axes.imshow(grid, "viridis", origin="lower", aspect="auto", vmin=least, vmax=most)
        if max(grid.shape) <= MAX_LABELS:
            _write_values(axes, grid, measure, dark_below=0.4 * least + 0.6 * most)
        axes.set(title=label or measure.title, xlabel=names[0], ylabel=names[1])
        _label_ticks(axes.xaxis, xs)
        _label_ticks(axes.yaxis, ys)
    figure.colorbar(image, ax=panels, format=PercentFormatter(1) if measure.is_share else None)
    caption = f"{measure.title}, as {'a share of the' if measure.is_share else 'a mean over the'} runs at each point."
    return Chart("phases", "Phase diagram", caption + truncation_note(groups, MAX_PANELS), figure)


def _write_values(axes: Axes, grid: np.ndarray, measure: Quantity, dark_below: float) -> None:
    for (y, x), value in np.ndenumerate(grid):
        if not np.isnan(value):
            text = f"{value:.0%}" if measure.is_share else f"{value:.3g}"
            colour = "white" if value <= dark_below else "black"
            axes.text(x, y, text, color=colour, ha="center", va="center", fontsize=8)


def _survival(plan: SweepPlan, points: Points, names: list[str], on_axes: bool) -> Chart:
    assert plan.model.outcomes.survival
    subject, ending = plan.model.outcomes.survival
    groups = list(_groups(points, names[1:]).items())
    on_axes = on_axes and not _has_many_text_levels(points, names)
    if not on_axes:
        groups = [("", points[first : first + len(DISTINCT)]) for first in range(0, len(points), len(DISTINCT))]
    figure, panels = drawing.panels(min(len(groups), MAX_PANELS), height=3 if on_axes else 4.6)
    for axes, (title, members) in zip(panels, groups, strict=False):
        for colour, point in zip(drawing.colours(len(members), ordered=on_axes), members, strict=True):
            at_risk = point.runs - point.false_starts
            curve = survival(point.steps[ending], at_risk, plan.file.steps) if at_risk else ([], [])
            label = _label(point, names[:1]) if on_axes else short(point.label)
            axes.step(*curve, where="post", color=colour, label=label, clip_on=False)
        axes.set(title=title, xlabel=drawing.steps_label(plan), ylabel="surviving", xlim=(0, max(1, plan.file.steps)))
        axes.grid(True)
        _as_shares(axes)
        if not on_axes:
            axes.legend(
                axes.lines,
                [short(point.label) for point in members],
                loc="upper center",
                bbox_to_anchor=(0.5, -0.2),
                fontsize=8,
            )
    if on_axes:
        _legend(figure, panels[0])
    caption = (
        f"Kaplan–Meier estimates. {subject.capitalize()} ends with the outcome “{ending}”. Undecided runs are censored "
        "at the step limit, and any other outcome counts as surviving to it."
    )
    return Chart("survival", f"Survival of {subject}", caption + truncation_note(groups, MAX_PANELS), figure)


def _levels(points: Points, name: str) -> list[Any]:
    levels = list(dict.fromkeys(point.values[name] for point in points))
    return levels if isinstance(levels[0], str) else sorted(levels)


def _label(point: PointSummary, names: list[str]) -> str:
    return ", ".join(f"{name} {show(point.values[name])}" for name in names)


def _groups(points: Points, names: list[str]) -> dict[str, Points]:
    groups: dict[tuple[Any, ...], Points] = {}
    for point in points:
        groups.setdefault(tuple(point.values[name] for name in names), []).append(point)
    return {_label(members[0], names): members for members in groups.values()}


def _as_shares(axes: Axes) -> None:
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _label_ticks(axis: Any, levels: list[Any]) -> None:
    shown = range(0, len(levels), -(-len(levels) // MAX_LABELS))
    slant = {"rotation": 30, "ha": "right"} if axis.axis_name == "x" and isinstance(levels[0], str) else {}
    axis.set_ticks(shown, [show(levels[n]) for n in shown], **slant)


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    every = -(-len(labels) // MAX_LABELS)
    figure.legend(handles[::every], labels[::every], loc="outside right upper")
