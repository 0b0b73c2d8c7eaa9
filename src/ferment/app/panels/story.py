"""Under the plots: what their ghosts and their marks stand for."""

from imgui_bundle import imgui

from ferment.app.panels import plots, theme, widgets
from ferment.app.panels.widgets import em
from ferment.app.state.session import Session
from ferment.util.errors import printable

MAX_EVENTS = 6
MAX_DIFFERENCES = 4


def earlier_runs(session: Session) -> None:
    runs = session.story.earlier_runs
    if not runs:
        return
    imgui.separator_text("Earlier runs had")
    for run, alpha in zip(runs, plots.GHOST_ALPHAS, strict=False):
        start = imgui.get_cursor_screen_pos() + imgui.ImVec2(0, em(0.55))
        colour = theme.packed("text", alpha)
        imgui.get_window_draw_list().add_line(start, start + imgui.ImVec2(em(1), 0), colour, em(0.13))
        words = run.differences[:MAX_DIFFERENCES]
        if more := len(run.differences) - len(words):
            words.append(f"and {more} more")
        imgui.indent(em(1.4))
        widgets.text(printable("\n".join(words)), "faint")
        imgui.unindent(em(1.4))
    if imgui.small_button("Forget them"):
        session.timeline.chapter.ghosts = []


def events(session: Session) -> None:
    """Those nearest to now."""
    simulation = session.simulation
    every = simulation.script.events
    if not every:
        return
    imgui.separator_text("Events")
    landed = len(simulation.script.landed(simulation.generation))
    first = max(0, min(landed - MAX_EVENTS // 2, len(every) - MAX_EVENTS))
    for number, event in enumerate(every[first : first + MAX_EVENTS], first):
        moment = session.timeline.at(event.step)
        imgui.begin_disabled(moment is None)
        if imgui.small_button(f"{event.step:,}##event {number}"):
            session.playback.go_to(moment)
        imgui.end_disabled()
        widgets.tooltip("Go to this step")
        imgui.same_line()
        widgets.text(printable(event.words), "text" if number < landed else "faint")
    if len(every) > MAX_EVENTS:
        imgui.text_disabled(f"and {len(every) - MAX_EVENTS:,} more")
