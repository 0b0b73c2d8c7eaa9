"""Under the plots: the key to the previous runs' curves, and the list of events."""

from imgui_bundle import imgui

from ferment.app.panels import plots
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.util.errors import printable

MAX_EVENTS = 6
MAX_DIFFERENCES = 4


def differing_runs(session: Session) -> None:
    runs = session.story.differing_runs
    if not runs:
        return
    imgui.separator_text("Earlier runs had")
    for run, alpha in zip(runs, plots.PREVIOUS_RUN_ALPHAS, strict=False):
        start = imgui.get_cursor_screen_pos() + imgui.ImVec2(0, em(0.55))
        colour = theme.packed("text", alpha)
        imgui.get_window_draw_list().add_line(start, start + imgui.ImVec2(em(1), 0), colour, em(0.13))
        words = run.differences[:MAX_DIFFERENCES]
        if more := len(run.differences) - len(words):
            words.append(f"and {more} more")
        imgui.indent(em(1.4))
        widgets.text(printable("\n".join(words)), "faint")
        imgui.unindent(em(1.4))
    if widgets.link("Forget them"):
        session.timeline.run.previous_runs = []


def events(session: Session) -> None:
    """List the scenario's events that are nearest to the present generation."""
    simulation = session.simulation
    every = simulation.script.events
    if not every:
        return
    imgui.separator_text("Events")
    applied = len(simulation.script.applied(simulation.generation))
    first = max(0, min(applied - MAX_EVENTS // 2, len(every) - MAX_EVENTS))
    for number, event in enumerate(every[first : first + MAX_EVENTS], first):
        position = session.timeline.at(event.step)
        imgui.begin_disabled(position is None)
        if imgui.small_button(f"{event.step:,}##event {number}"):
            session.playback.go_to(position)
        imgui.end_disabled()
        widgets.tooltip("Go to this step")
        imgui.same_line()
        widgets.text(printable(event.words), "text" if number < applied else "faint")
    if len(every) > MAX_EVENTS:
        imgui.text_disabled(f"and {len(every) - MAX_EVENTS:,} more")
