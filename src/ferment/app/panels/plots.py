"""A plot of some statistics over the generations: small in the panel, or large over the grid."""

from functools import partial
from typing import Any

import numpy as np
from imgui_bundle import imgui, imgui_ctx, implot
from numpy.typing import NDArray

from ferment.app.input.actions import Actions
from ferment.app.state.disk.export import export_statistics
from ferment.app.state.session import Session
from ferment.app.ui import axes, theme, widgets
from ferment.app.ui.widgets import em
from ferment.app.undo.trace import Trace
from ferment.core.model.appearance import Plot
from ferment.geometry.grid import Box

PREVIOUS_RUN_ALPHAS = (0.42, 0.27, 0.16)  # the latest first
CSV_HINT = (
    "Every statistic, for every generation that was counted. "
    "A fast run counts only some of its generations, and ferment run --stats counts them all."
)


def small(actions: Actions, plot: Plot, height: float) -> None:
    imgui.spacing()
    widgets.text(plot.title)
    corner = imgui.get_cursor_screen_pos()
    imgui.set_next_item_allow_overlap()
    _draw(actions.session, plot, height, large=False)
    imgui.set_cursor_screen_pos(corner)
    if imgui.invisible_button(f"enlarge {plot.title}", imgui.ImVec2(-1, height)):
        actions.large_plot = plot
    widgets.tooltip("Click to enlarge it, or to export it.")
    if len(plot.lines) > 1:
        _line_labels(actions.session, plot)


def large(actions: Actions, area: Box, *, moved: bool) -> None:
    """Draw the enlarged plot, if there is one. It goes back to its usual place when the grid's area has `moved`."""
    session = actions.session
    plot = actions.large_plot
    if plot is None or plot not in session.simulation.model.appearance.plots:
        actions.large_plot = None
        return
    if not session.trace.latest:
        return
    size = imgui.ImVec2(max(em(30), area.width - em(1.6)), max(em(18), 0.55 * area.height))
    when = imgui.Cond_.always if moved else imgui.Cond_.appearing
    imgui.set_next_window_size(size, when)
    foot = imgui.ImVec2(area.x + area.width / 2, area.bottom - em(0.8))
    imgui.set_next_window_pos(foot, when, imgui.ImVec2(0.5, 1))
    imgui.set_next_window_size_constraints(imgui.ImVec2(em(20), em(12)), imgui.get_main_viewport().size)
    flags = widgets.Flags.no_collapse | widgets.Flags.no_saved_settings
    _, still_open = imgui.begin(f"{plot.title.replace('##', '#')}###large plot", True, flags)
    _draw(session, plot, imgui.get_content_region_avail().y - imgui.get_frame_height_with_spacing(), large=True)
    if widgets.button("Export CSV", "The numbers behind the plots"):
        export = partial(export_statistics, session.timeline)
        actions.dialogs.files.ask_to_save("Export the statistics", "statistics.csv", CSV_HINT, export)
    imgui.same_line(0, em(1))
    _line_labels(session, plot)
    imgui.end()
    if not still_open:
        actions.large_plot = None


def _draw(session: Session, plot: Plot, height: float, *, large: bool) -> None:
    flags = implot.Flags_.canvas_only | implot.Flags_.no_frame | implot.Flags_.no_inputs
    width = imgui.get_content_region_avail().x
    if not implot.begin_plot(f"##{plot.title}", imgui.ImVec2(-1, height), flags):
        return
    inks = session.look.inks(session.simulation.model)
    # Counts from another grid would set the scale, so a plot starts again at a resize.
    resized = session.timeline.resized_at
    previous_runs = [run.trace for run in session.story.differing_runs] if resized is None else []
    curves = [
        (name, alpha, *_curve(trace, plot, name, resized or 0))
        for trace, alpha in [*zip(previous_runs, PREVIOUS_RUN_ALPHAS, strict=False), (session.trace, 1)]
        for name in plot.lines
    ]
    parts = int(min(max(width // em(6), 3), 8)), int(min(max(height // em(3), 2), 6))
    _set_up_axes([curve[2] for curve in curves], [curve[3] for curve in curves], parts)
    _vertical_lines(session.timeline.rule_changes, "warning")
    _vertical_lines([event.step for event in session.simulation.script.events], "accent")
    if session.timeline.rewound:
        _vertical_lines([session.timeline.now.generation], "text")
    for name, alpha, generations, values in curves:
        colour = imgui.ImVec4(*inks[plot.lines[name]], alpha * 0.7 if name in plot.noisy else alpha)
        style = implot.Spec(line_color=colour, line_weight=em(1) * (0.13 if large else 0.1))
        implot.plot_line(f"{name} {alpha}", generations, values, style)
    if large:
        _read_out(session.trace, plot)
    implot.end_plot()


def _read_out(trace: Trace, plot: Plot) -> None:
    """Show the statistics nearest to the cursor in a tooltip."""
    corner = implot.get_plot_pos()
    if not imgui.is_window_hovered() or not imgui.is_mouse_hovering_rect(corner, corner + implot.get_plot_size()):
        return
    pointed = implot.pixels_to_plot(imgui.get_io().mouse_pos).x
    row = trace.rows[int(np.abs(trace.line("generation") - pointed).argmin())]
    _vertical_lines([row["generation"]], "faint")
    values = {name: row[name] for name in ("generation", *plot.lines) if row.get(name) is not None}
    with imgui_ctx.begin_tooltip():
        for name, value in values.items():
            imgui.text_unformatted(f"{name} {value:.5g}" if isinstance(value, float) else f"{name} {value:,}")


def _line_labels(session: Session, plot: Plot) -> None:
    inks = session.look.inks(session.simulation.model)
    end = 0.0
    for name, ink in plot.lines.items():
        label = name.removeprefix(plot.prefix)
        width = imgui.calc_text_size(f"{label} 0.000").x + em(1.8)  # whatever the value, so that the rows keep still
        if end:
            imgui.same_line()
            if end + width <= imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x:
                imgui.set_cursor_pos_x(end)
            else:
                imgui.new_line()
        end = imgui.get_cursor_pos_x() + width
        widgets.swatch(inks[ink], f"{label} {_latest(session, name)}")


def _curve(trace: Trace, plot: Plot, name: str, since: int) -> tuple[NDArray[Any], NDArray[Any]]:
    generations = trace.line("generation")
    first = min(int(np.searchsorted(generations, since)), len(generations) - 1)
    return generations[first:], (trace.smoothed(name) if name in plot.noisy else trace.line(name))[first:]


def _latest(session: Session, name: str) -> str:
    """Return a statistic's latest value as text. It is never smoothed, as that depends on which rows were counted."""
    value = session.trace.latest.get(name)
    return "" if value is None else axes.short(value)


def _set_up_axes(generations: list[NDArray[Any]], values: list[NDArray[Any]], parts: tuple[int, int]) -> None:
    """`parts` are the most steps between ticks, across and up."""
    first = min(line[0] for line in generations)
    last = max(first + 10, *(line[-1] for line in generations))
    across = axes.round_ticks(first, last, parts[0], whole=True)
    known = np.concatenate(values)
    known = known[np.isfinite(known)]
    whole = bool(np.all(known == known.round()))
    up = axes.round_ticks(known.min(initial=0), known.max(initial=0), parts[1], whole=whole)
    for axis, ticks, steps in ((implot.ImAxis_.x1, across, parts[0]), (implot.ImAxis_.y1, up, parts[1])):
        margin = (ticks[-1] - ticks[0]) * 0.24 / steps  # for the last label
        implot.setup_axis_limits(axis, ticks[0], ticks[-1] + margin, implot.Cond_.always)
        implot.setup_axis_ticks(axis, ticks, axes.labels(ticks))


def _vertical_lines(generations: list[int], role: str) -> None:
    if generations:
        style = implot.Spec(line_color=theme.colour(role, 0.6))
        implot.plot_inf_lines(role, np.array(generations, np.float64), style)
