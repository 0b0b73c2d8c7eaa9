"""A plot of some statistics over the generations."""

from typing import Any

import numpy as np
from imgui_bundle import imgui, implot
from numpy.typing import NDArray

from ferment.app.history.trace import Trace
from ferment.app.panels import theme, widgets
from ferment.app.state.session import Session
from ferment.core.legend import Plot

UNITS = {"G": 1e9, "M": 1e6, "k": 1e3}
GHOST_ALPHAS = (0.42, 0.27, 0.16)  # the latest first


def draw(session: Session, plot: Plot, height: float) -> None:
    imgui.separator_text(plot.title)
    flags = implot.Flags_.canvas_only | implot.Flags_.no_frame | implot.Flags_.no_inputs
    if not implot.begin_plot(f"##{plot.title}", imgui.ImVec2(-1, height), flags):
        return
    inks = session.look.inks(session.simulation.model)
    ghosts = [run.trace for run in session.story.earlier_runs]
    _set_up_axes([session.trace, *ghosts], plot)
    _mark(session.timeline.marks, "warning")
    _mark([event.step for event in session.simulation.script.events], "accent")
    if session.timeline.rewound:
        _mark([session.timeline.now.generation], "text")
    for trace, alpha in [*zip(ghosts, GHOST_ALPHAS, strict=False), (session.trace, 1)]:
        for name, ink in plot.lines.items():
            colour = imgui.ImVec4(*inks[ink], alpha * 0.7 if name in plot.noisy else alpha)
            style = implot.Spec(line_color=colour, line_weight=1.5 * session.viewpoint.scale)
            implot.plot_line(f"{name} {alpha}", trace.line("generation"), _line(trace, plot, name), style)
    implot.end_plot()
    if len(plot.lines) > 1:
        for number, (name, ink) in enumerate(plot.lines.items()):
            words = f"{name.removeprefix(plot.prefix)} {_latest(session, plot, name)}"
            if number:
                widgets.same_line_if_it_fits(words)
            imgui.text_colored(imgui.ImVec4(*inks[ink], 1), words)


def _line(trace: Trace, plot: Plot, name: str) -> NDArray[Any]:
    return trace.smoothed(name) if name in plot.noisy else trace.line(name)


def _latest(session: Session, plot: Plot, name: str) -> str:
    trace = session.trace
    value = trace.latest.get(name)
    if value is not None and name in plot.noisy:
        value = np.interp(trace.latest["generation"], trace.line("generation"), trace.smoothed(name)).round(2)
    return "" if value is None else _short(value)


def _set_up_axes(traces: list[Trace], plot: Plot) -> None:
    first = min(trace.line("generation")[0] for trace in traces)
    last = max(first + 10, *(trace.line("generation")[-1] for trace in traces))
    values = np.concatenate([_line(trace, plot, name) for trace in traces for name in plot.lines])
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
