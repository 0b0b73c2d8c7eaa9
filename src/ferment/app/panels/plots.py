"""A plot of some statistics over the generations."""

import numpy as np
from imgui_bundle import imgui, implot

from ferment.app.panels import theme, widgets
from ferment.app.state.session import Session
from ferment.core.legend import Plot

UNITS = {"G": 1e9, "M": 1e6, "k": 1e3}


def draw(session: Session, plot: Plot, height: float) -> None:
    imgui.separator_text(plot.title)
    flags = implot.Flags_.canvas_only | implot.Flags_.no_frame | implot.Flags_.no_inputs
    if not implot.begin_plot(f"##{plot.title}", imgui.ImVec2(-1, height), flags):
        return
    trace = session.trace
    inks = session.look.inks(session.simulation.model)
    _set_up_axes(session, plot)
    _mark(session.timeline.marks, "warning")
    if session.timeline.rewound:
        _mark([session.timeline.now.generation], "text")
    for name, ink in plot.lines.items():
        colour = imgui.ImVec4(*inks[ink], 0.45 if name in plot.faint else 1)
        style = implot.Spec(line_color=colour, line_weight=1.5 * session.viewpoint.scale)
        implot.plot_line(name, trace.line("generation"), trace.line(name), style)
    implot.end_plot()
    if len(plot.lines) > 1:
        for number, (name, ink) in enumerate(plot.lines.items()):
            words = f"{name.removeprefix(plot.prefix)} {_latest(session, name)}"
            if number:
                widgets.same_line_if_it_fits(words)
            imgui.text_colored(imgui.ImVec4(*inks[ink], 1), words)


def _latest(session: Session, name: str) -> str:
    value = session.trace.latest.get(name)
    return "" if value is None else _short(value)


def _set_up_axes(session: Session, plot: Plot) -> None:
    generations = session.trace.line("generation")
    first, last = generations[0], max(generations[-1], generations[0] + 10)
    values = np.concatenate([session.trace.line(name) for name in plot.lines])
    bottom = float(np.nanmin(values, initial=0))
    top = float(np.nanmax(values, initial=0))
    if top == bottom:
        top = 1
    implot.setup_axis_limits(implot.ImAxis_.x1, first, last + (last - first) * 0.08, implot.Cond_.always)
    implot.setup_axis_limits(implot.ImAxis_.y1, bottom * 1.1, top + (top - bottom) * 0.1, implot.Cond_.always)
    _set_ticks(implot.ImAxis_.x1, [first, (first + last) // 2, last])
    _set_ticks(implot.ImAxis_.y1, [bottom, (bottom + top) / 2, top])


def _set_ticks(axis: implot.ImAxis_, ticks: list[float]) -> None:
    implot.setup_axis_ticks(axis, ticks, [_short(tick) for tick in ticks])


def _mark(generations: list[int], role: str) -> None:
    if generations:
        style = implot.Spec(line_color=theme.colour(role, 0.6))
        implot.plot_inf_lines(role, np.array(generations, np.float64), style)


def _short(value: float) -> str:
    for letter, unit in UNITS.items():
        if unit <= abs(value) < 1e12:
            return f"{value / unit:.3g}{letter}"
    return f"{value:.3g}"
