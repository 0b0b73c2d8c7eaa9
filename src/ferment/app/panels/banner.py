"""Over the top of the grid: the phase being shown, or the outcome."""

from imgui_bundle import imgui

from ferment.app.panels import widgets
from ferment.app.state.session import Session
from ferment.core.grid import Box


def is_shown(session: Session) -> bool:
    return bool(session.simulation.phase) or session.playback.at_outcome


def draw(session: Session, area: Box) -> None:
    simulation = session.simulation
    if not is_shown(session):
        return
    imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, area.y + widgets.em(0.8)), 0, imgui.ImVec2(0.5, 0))
    imgui.begin("##banner", None, widgets.FLOATING)
    if simulation.phase:
        phases = simulation.model.phases
        number = list(phases).index(simulation.phase) + 1
        _headline(f"Phase {number} of {len(phases)}: {simulation.phase.replace('_', ' ')}")
        if phases[simulation.phase]:
            imgui.text_disabled(phases[simulation.phase])
    else:
        _headline(simulation.model.verdict(session.trace.latest))
        if widgets.button("Run on", lit=True):
            session.playback.toggle_play()
        imgui.same_line()
        if widgets.button("Restart", "The same start again"):
            session.starts.reset()
            session.pacer.play(True)
        imgui.same_line()
        if widgets.button("New seed", "Another random start"):
            session.starts.randomize()
            session.pacer.play(True)
    imgui.end()


def _headline(words: str) -> None:
    imgui.push_font(None, imgui.get_style().font_size_base * 1.3)
    imgui.text_unformatted(words)
    imgui.pop_font()
