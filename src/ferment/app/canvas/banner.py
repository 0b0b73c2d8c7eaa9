"""Over the top of the grid: the phase being shown, an extinction, or the outcome and how it came about."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.app.ui.widgets import em
from ferment.core.model.outcomes import RunSummary
from ferment.geometry.grid import Box

WIDTH = 33  # font heights, of wrapped text


def is_shown(session: Session) -> bool:
    return (
        bool(session.simulation.phase or session.extinction_detector.extinction)
        or session.playback.at_outcome
        or session.story.is_nearly_over
    )


def draw(session: Session, area: Box) -> None:
    if not is_shown(session):
        return
    imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, area.y + em(0.8)), 0, imgui.ImVec2(0.5, 0))
    imgui.begin("##banner", None, widgets.FLOATING)
    imgui.push_text_wrap_pos(max(em(14), min(em(WIDTH), area.width - em(3))))
    if session.simulation.phase:
        _phase(session, session.simulation.phase)
    elif extinction := session.extinction_detector.extinction:
        _extinction(session, str(extinction))
    elif session.playback.at_outcome:
        _outcome(session)
    else:
        _nearly_over(session)
    imgui.pop_text_wrap_pos()
    imgui.end()


def _phase(session: Session, phase: str) -> None:
    model = session.simulation.model
    _headline(f"Phase {list(model.phases).index(phase) + 1} of {len(model.phases)}: {phase.replace('_', ' ')}")
    if model.phases[phase]:
        imgui.text_disabled(model.phases[phase])
    for number, swatch in enumerate(model.appearance.phase_legend()):
        if number:
            imgui.same_line(0, em(1))
        widgets.swatch(session.look.inks(model)[swatch.ink], swatch.label)


def _extinction(session: Session, words: str) -> None:
    _headline(words)
    _restarts(session)
    imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_XMARK}  Close##banner"):
        session.extinction_detector.dismiss()


def _outcome(session: Session) -> None:
    _headline(session.simulation.model.outcomes.verdict(session.trace.latest))
    if summary := session.story.summary:
        _summary(session, summary)
    if widgets.button("Run on", highlighted=True):
        session.playback.toggle_play()
    imgui.same_line()
    _restarts(session)


def _nearly_over(session: Session) -> None:
    """Say that the run is nearly over. While it goes on that takes one line, so as to hide little of the grid."""
    verdict = session.simulation.model.outcomes.verdict(session.trace.latest)
    summary = None if session.pacer.playing else session.story.summary
    if not summary:
        imgui.text_unformatted(verdict)
        if widgets.button("Why?", "Pause, and see how it came to this"):
            session.playback.toggle_play()
    else:
        _headline(verdict)
        _summary(session, summary)
        if widgets.button("Run on", highlighted=True):
            session.playback.toggle_play()
        imgui.same_line()
        _restarts(session)
    imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_XMARK}  Close##banner"):
        session.story.dismiss()


def _summary(session: Session, summary: RunSummary) -> None:
    if summary.overview:
        imgui.text_unformatted(summary.overview)
    if summary.turning_point is not None:
        position = session.timeline.at(summary.turning_point)
        tip = "Go back there" if position else "History no longer reaches it"
        if widgets.button(f"Turning point: step {summary.turning_point:,}###turn", tip, enabled=position is not None):
            session.playback.go_to(position)
        imgui.text_unformatted(summary.turning_point_text)
    imgui.separator()
    left = imgui.get_cursor_pos_x()
    for tally in summary.tallies:
        imgui.text_disabled(tally.title)
        total = f"{tally.total:,}"
        imgui.same_line(left + max(em(6.5), em(9.5) - imgui.calc_text_size(total).x))
        imgui.text_unformatted(total)
        if tally.words:
            imgui.same_line(0, em(0.8))
            imgui.text_disabled(tally.words)
    if caveat := session.simulation.model.outcomes.caveat(session.trace.latest):
        imgui.text_disabled(caveat)
    imgui.separator()


def _restarts(session: Session) -> None:
    if widgets.button("Restart", "The same start again. Change a setting first, and this run stays on the plots."):
        session.starts.reset(play=True)
    if not session.spec.random:
        return
    imgui.same_line()
    if widgets.button("New seed", "Another random start"):
        session.starts.randomize(play=True)


def _headline(words: str) -> None:
    imgui.push_font(None, imgui.get_style().font_size_base * 1.3)
    imgui.text_unformatted(words)
    imgui.pop_font()
