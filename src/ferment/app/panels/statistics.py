"""The numbers, the plots and the legend."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from imgui_bundle import imgui, implot

from ferment.app.panels import jobs, theme, widgets
from ferment.app.state.session import Session
from ferment.core.legend import Plot
from ferment.study.identify import DEFAULT_STEPS, identify
from ferment.view.palette import Colour


def draw(session: Session) -> None:
    simulation, stats = session.simulation, session.trace.latest
    if not stats:
        return
    _figure("Generation", f"{simulation.generation:,}")
    late = stats["generation"] != simulation.generation
    _figure("Counted", f"at {stats['generation']:,}" if late else "now", faint=True)
    widgets.tooltip("The generation that the figures below describe. They lag so as not to slow a fast run.")
    _figure("Population", f"{stats['population']:,}")
    _figure("Density", f"{100 * stats['density']:.4g}%")
    if verdict := simulation.model.verdict(stats):
        widgets.text(verdict, "accent" if stats["outcome"] else "faint")
    if simulation.model.deterministic:
        tip = f"Runs a copy for up to {DEFAULT_STEPS:,} generations, to see if it dies, stands, oscillates or travels."
        jobs.button(session, "identify", "Identify", tip, _identify)
    plots = simulation.model.plots
    for plot in plots:
        _plot(session, plot, widgets.em(6.5))
    imgui.separator_text("Legend")
    left = imgui.get_cursor_pos_x()
    for number, swatch in enumerate(simulation.model.legend(simulation.parameters)):
        if number % 2:
            imgui.same_line(left + widgets.em(8))
        _swatch(session.look.inks(session.simulation.model)[swatch.ink], swatch.label)
    for layer in simulation.model.layers:
        if imgui.checkbox(layer, layer in session.look.layers)[0]:
            session.look = replace(session.look, layers=session.look.layers ^ {layer})
        widgets.tooltip(simulation.model.layers[layer])
        imgui.same_line()
    if simulation.model.layers:
        imgui.new_line()


def _identify(session: Session) -> Iterator[None]:
    for identity in identify(session.simulation, DEFAULT_STEPS):
        if identity:
            waited = f" The world did not repeat as a whole within {DEFAULT_STEPS:,} generations."
            session.notices.post(str(identity) + waited * (identity.kind == "unsettled"), "answer", "identify")
        yield


def _figure(name: str, value: str, *, faint: bool = False) -> None:
    imgui.text_disabled(name)
    imgui.same_line()
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, spare))
    (imgui.text_disabled if faint else imgui.text_unformatted)(value)


def _swatch(ink: Colour, words: str) -> None:
    corner, side = imgui.get_cursor_screen_pos(), imgui.get_text_line_height()
    fill = imgui.get_color_u32(imgui.ImVec4(*ink, 1))
    imgui.get_window_draw_list().add_rect_filled(corner, corner + imgui.ImVec2(side, side), fill, side / 5)
    imgui.dummy(imgui.ImVec2(side, side))
    imgui.same_line(0, side / 3)
    imgui.text_unformatted(words)


def _short(value: float) -> str:
    unit, letter = next(((u, s) for u, s in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if value >= u), (1, ""))
    return f"{value / unit:.3g}{letter}"


def _plot(session: Session, plot: Plot, height: float) -> None:
    imgui.separator_text(plot.title)
    flags = implot.Flags_.canvas_only | implot.Flags_.no_frame | implot.Flags_.no_inputs
    if not implot.begin_plot(f"##{plot.title}", imgui.ImVec2(-1, height), flags):
        return
    trace = session.trace
    generations = trace.line("generation")
    first, last = generations[0], max(generations[-1], generations[0] + 10)
    top = max(float(trace.line(name).max()) for name in plot.lines) or 1
    implot.setup_axis_limits(implot.ImAxis_.x1, first, last + (last - first) * 0.08, implot.Cond_.always)
    implot.setup_axis_limits(implot.ImAxis_.y1, 0, top * 1.1, implot.Cond_.always)
    for axis, ticks in (
        (implot.ImAxis_.x1, [first, (first + last) // 2, last]),
        (implot.ImAxis_.y1, [0, top / 2, top]),
    ):
        implot.setup_axis_ticks(axis, ticks, [_short(tick) for tick in ticks])
    timeline = session.timeline
    for role, marks in (("warning", timeline.marks), ("text", [timeline.now.generation] * timeline.rewound)):
        if marks:
            implot.plot_inf_lines(role, np.array(marks, np.float64), implot.Spec(line_color=theme.colour(role, 0.6)))
    for name, ink in plot.lines.items():
        colour = imgui.ImVec4(*session.look.inks(session.simulation.model)[ink], 0.45 if ink == "dim" else 1)
        implot.plot_line(
            name,
            generations,
            trace.line(name),
            implot.Spec(line_color=colour, line_weight=1.5 * session.viewpoint.scale),
        )
    implot.end_plot()
    if len(plot.lines) > 1:
        for name, ink in plot.lines.items():
            imgui.text_colored(
                imgui.ImVec4(*session.look.inks(session.simulation.model)[ink], 1),
                f"{name} {_short(trace.latest[name])}",
            )
            imgui.same_line()
        imgui.new_line()
