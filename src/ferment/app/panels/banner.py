"""Over the top of the grid: the phase being shown, a death, or the outcome and how it came about."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.panels import widgets
from ferment.app.panels.widgets import em
from ferment.app.state.session import Session
from ferment.core.model.outcomes import RunSummary
from ferment.geometry.grid import Box

WIDTH = 33  # font heights, of wrapped text


def is_shown(session: Session) -> bool:
    return (
        bool(session.simulation.phase or session.death_watch.death)
        or session.playback.at_outcome
        or session.story.is_all_but_over
    )


def draw(session: Session, area: Box) -> None:
    if not is_shown(session):
        return
    imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, area.y + em(0.8)), 0, imgui.ImVec2(0.5, 0))
    imgui.begin("##banner", None, widgets.FLOATING)
    imgui.push_text_wrap_pos(max(em(14), min(em(WIDTH), area.width - em(3))))
    if session.simulation.phase:
        _phase(session, session.simulation.phase)
    elif death := session.death_watch.death:
        _death(session, str(death))
    elif session.playback.at_outcome:
        _outcome(session)
    else:
        _all_but_over(session)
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


def _death(session: Session, words: str) -> None:
    _headline(words)
    _restarts(session)
    imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_XMARK}  Close##banner"):
        session.death_watch.put_away()


def _outcome(session: Session) -> None:
    _headline(session.simulation.model.outcomes.verdict(session.trace.latest))
    if account := session.story.account:
        _account(session, account)
    if widgets.button("Run on", lit=True):
        session.playback.toggle_play()
    imgui.same_line()
    _restarts(session)


def _all_but_over(session: Session) -> None:
    """Only a line while the run goes on, so that it hides little of the grid."""
    verdict = session.simulation.model.outcomes.verdict(session.trace.latest)
    account = None if session.pacer.playing else session.story.account
    if not account:
        imgui.text_unformatted(verdict)
        if widgets.button("Why?", "Pause, and see how it came to this"):
            session.playback.toggle_play()
    else:
        _headline(verdict)
        _account(session, account)
        if widgets.button("Run on", lit=True):
            session.playback.toggle_play()
        imgui.same_line()
        _restarts(session)
    imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_XMARK}  Close##banner"):
        session.story.put_away()


def _account(session: Session, account: RunSummary) -> None:
    if account.course:
        imgui.text_unformatted(account.course)
    if account.turning_point is not None:
        moment = session.timeline.at(account.turning_point)
        tip = "Go back there" if moment else "History no longer reaches it"
        if widgets.button(f"Turning point: step {account.turning_point:,}###turn", tip, enabled=moment is not None):
            session.playback.go_to(moment)
        imgui.text_unformatted(account.turn)
    imgui.separator()
    left = imgui.get_cursor_pos_x()
    for tally in account.tallies:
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
