"""The report's figures. Which there are depends on the model and on how many settings vary."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ferment.study.sweep.folder import Folder
from ferment.study.sweep.report import drawing, sensitivity_figures, series, survival
from ferment.study.sweep.report.design import fits_axes, groups_of, levels_of, moving_settings
from ferment.study.sweep.report.drawing import DISTINCT, MAX_LABELS, MAX_PANELS, Chart, short, truncation_note
from ferment.study.sweep.report.intervals import Estimate
from ferment.study.sweep.report.labels import show
from ferment.study.sweep.report.quantities import Quantities, Quantity
from ferment.study.sweep.report.rounding import value_text
from ferment.study.sweep.report.sensitivity import Ranking
from ferment.study.sweep.report.summary import PointSummary

MAX_WORDS = 6  # along an axis. More points than that get a row each.
MAX_UNSORTED = 8
MAX_ROWS = 150
MAX_ACROSS = 4
T_INTERVALS = "95% t intervals, cut off where a value is impossible"

Points = list[PointSummary]


def charts(folder: Folder, points: Points, subject: Quantity | None = None) -> Iterator[Chart]:
    """Yield the report's charts. Draw and save them within matplotlib.rc_context(drawing.STYLE).

    A phase diagram shows the `subject` of the headline, if there is one.
    """
    plan = folder.plan
    names = moving_settings(plan, points)
    on_axes = fits_axes(plan, names)
    quantities = Quantities.of(folder)
    shares, means, measured, _ = quantities
    if on_axes and len(names) > 1 and (shares or means):
        yield _phase_diagram(points, names, subject or (shares or means)[0])
    for name, title, shown, caption in (
        ("outcomes", "Outcomes", shares, "Each one's share of the runs, with 95% Wilson intervals."),
        ("means", "At the end of a run", means, f"Means over each point's runs, with {T_INTERVALS}."),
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
    yield from survival.charts(plan, points, names if on_axes and not _has_many_text_levels(points, names) else [])


def sample_charts(folder: Folder, points: Points, rankings: list[Ranking], listed: Points) -> Iterator[Chart]:
    """Yield the charts of a sampled sweep, in place of those. Only the `listed` points are drawn over time."""
    plan = folder.plan
    if ranked := [ranking for ranking in rankings if ranking.effects]:
        yield sensitivity_figures.ranking_chart(ranked)
        yield from sensitivity_figures.scatter_charts(ranked, points)
    if plan.file.series and plan.model.outcomes.measures:
        yield series.chart(folder, listed)
    yield from survival.charts(plan, points, [])


def _has_many_text_levels(points: Points, names: list[str]) -> bool:
    return any(isinstance(points[0].values[name], str) and len(levels_of(points, name)) > MAX_WORDS for name in names)


def _curves(points: Points, names: list[str], measures: list[Quantity]) -> Figure:
    # The setting with more values runs along the axis, and the other has a line for each of its own.
    along, *others = sorted(names, key=lambda name: -len(levels_of(points, name)))
    levels = levels_of(points, along)
    lines = groups_of(points, others)
    figure, panels = drawing.panels(len(measures))
    for axes, measure in zip(panels, measures, strict=True):
        for colour, (label, members) in zip(drawing.colours(len(lines)), lines.items(), strict=True):
            members = sorted(members, key=lambda point: levels.index(point.values[along]))
            values = [point.values[along] for point in members]
            value, low, high = np.array([point.estimate(measure) for point in members], float).T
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
            drawing.as_shares(axes)
    if others:
        drawing.legend(figure, panels[0])
    return figure


def _dots(chart: Chart, points: Points, measures: list[Quantity]) -> Chart:
    """Draw a dot plot into an empty chart, with a labelled row for each point."""
    caption = chart.caption
    if len(points) > MAX_UNSORTED:
        leading = next(
            (each for each in measures if len({point.estimate(each).value for point in points}) > 1), measures[0]
        )
        points = sorted(points, key=lambda point: _rank(point.estimate(leading)))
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
    value, low, high = np.array([point.estimate(measure) for point in points], float).T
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
    else:
        axes.locator_params("x", nbins=3)  # as long numbers would run into each other


def _phase_diagram(points: Points, names: list[str], measure: Quantity) -> Chart:
    xs, ys = (levels_of(points, name) for name in names[:2])
    groups = list(groups_of(points, names[2:]).items())
    known = [value for point in points if (value := point.estimate(measure).value) is not None]
    least, most = (0, 1) if measure.is_share else (min(known, default=0), max(known, default=1))
    figure, panels = drawing.panels(min(len(groups), MAX_PANELS), height=4.2)
    for axes, (label, members) in zip(panels, groups, strict=False):
        grid = np.full((len(ys), len(xs)), np.nan)
        texts = {}
        for point in members:
            place = ys.index(point.values[names[1]]), xs.index(point.values[names[0]])
            grid[place] = point.estimate(measure).value
            texts[place] = value_text(point.estimate(measure), measure.is_share)
        image = axes.imshow(grid, "viridis", origin="lower", aspect="auto", vmin=least, vmax=most)
        if max(grid.shape) <= MAX_LABELS:
            _write_values(axes, grid, texts, dark_below=0.4 * least + 0.6 * most)
        axes.set(title=label or measure.title, xlabel=names[0], ylabel=names[1])
        _label_ticks(axes.xaxis, xs)
        _label_ticks(axes.yaxis, ys)
    figure.colorbar(image, ax=panels, format=PercentFormatter(1) if measure.is_share else None)
    caption = f"{measure.title}, as {'a share of the' if measure.is_share else 'a mean over the'} runs at each point."
    return Chart("phases", "Phase diagram", caption + truncation_note(groups, MAX_PANELS), figure)


def _write_values(axes: Axes, grid: np.ndarray, texts: dict[tuple[int, int], str], dark_below: float) -> None:
    for (y, x), text in texts.items():
        colour = "white" if grid[y, x] <= dark_below else "black"
        axes.text(x, y, text, color=colour, ha="center", va="center", fontsize=8)


def _label_ticks(axis: Any, levels: list[Any]) -> None:
    shown = range(0, len(levels), -(-len(levels) // MAX_LABELS))
    slant = {"rotation": 30, "ha": "right"} if axis.axis_name == "x" and isinstance(levels[0], str) else {}
    axis.set_ticks(shown, [show(levels[n]) for n in shown], **slant)
