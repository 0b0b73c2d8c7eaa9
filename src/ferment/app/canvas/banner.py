"""The strip under the grid, which tells the story: its latest line, an event, a phase, an extinction or the outcome.

It takes its height from the grid, and so covers none of it.
"""

from collections.abc import Callable

from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.app.ui.widgets import em
from ferment.core.model.outcomes import RunSummary
from ferment.geometry.grid import Box

PADDING = 1.0, 0.55  # in font heights
HEADLINE_SIZE = 1.15
MAX_SHARE = 0.6  # of the height that it shares with the grid. Beyond that it scrolls

Buttons = dict[str, tuple[str, Callable[[], object]]]  # by label: the tooltip and the action


class Banner:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._shows_details = False
        self._height = 0
        self._measured_for: object = None
        self.is_resizing = False  # whether its height has just changed, so that another frame is needed

    def area_in(self, room: Box) -> Box:
        """Return the foot of `room` that it needs, which is empty if there is nothing to tell."""
        height = min(self._height or int(em(2.6)), int(MAX_SHARE * room.height)) if self._subject() else 0
        return Box(room.x, room.bottom - height, room.width, height)

    def draw(self, area: Box) -> None:
        subject = self._subject()
        self.is_resizing = bool(subject) == area.empty
        if not subject or area.empty:
            return
        with widgets.docked("##banner", area, padding=(em(PADDING[0]), em(PADDING[1]))):
            subject()
            height = int(imgui.get_cursor_pos_y() - imgui.get_style().item_spacing.y + em(PADDING[1]))
        # While it tells one kind of thing it only grows, or the grid would change its size from line to line.
        key = subject, self._session.timeline.run, area.width, em(1), self._shows_details
        height = max(height, self._height) if key == self._measured_for else height
        self.is_resizing = height != self._height
        self._height, self._measured_for = height, key

    def _subject(self) -> Callable[[], None] | None:
        session = self._session
        simulation = session.simulation
        if simulation.phase:
            return self._phase
        if session.extinction_detector.extinction:
            return self._extinction
        if session.playback.at_outcome:
            return self._outcome
        return self._story if simulation.model.outcomes.names or simulation.script.events else None

    def _phase(self) -> None:
        session = self._session
        model, phase = session.simulation.model, session.simulation.phase
        assert phase
        _headline(f"Phase {list(model.phases).index(phase) + 1} of {len(model.phases)}: {phase.replace('_', ' ')}")
        for swatch in model.appearance.phase_legend():
            widgets.same_line_if_it_fits(swatch.label, gap=1.2, beside=1.2)
            imgui.align_text_to_frame_padding()
            widgets.swatch(session.look.inks(model)[swatch.ink], swatch.label)
        if model.phases[phase]:
            widgets.text(model.phases[phase], "faint")

    def _extinction(self) -> None:
        detector = self._session.extinction_detector
        _headline(str(detector.extinction))
        _buttons(self._restarts() | {"Close##banner": ("Esc", detector.dismiss)})

    def _outcome(self) -> None:
        session = self._session
        verdict = session.simulation.model.outcomes.verdict(session.trace.latest)
        summary = session.story.summary
        _headline(summary.reason if summary else verdict)
        imgui.align_text_to_frame_padding()
        widgets.text(verdict if summary else "", "faint")
        run_on: Buttons = {"Run on": ("Space", session.playback.toggle_play)}
        _buttons(self._details_button() | run_on | self._restarts())
        self._details()

    def _story(self) -> None:
        session = self._session
        line, note = session.story.line, session.story.note
        _headline(line or note or " ", centred=True)
        _buttons(self._details_button())
        if line and session.simulation.script.events:
            _centre(note)
            widgets.text(note, "faint")
        self._details()

    def _details_button(self) -> Buttons:
        def toggle() -> None:
            self._shows_details = not self._shows_details
            self._session.playback.pause()

        if not self._session.story.has_summary:
            return {}
        return {"Less###details" if self._shows_details else "Details###details": ("How it came to this", toggle)}

    def _details(self) -> None:
        session = self._session
        self._shows_details &= session.story.has_summary and not session.pacer.playing
        if self._shows_details and (summary := session.story.summary):
            imgui.separator()
            _summary(session, summary)

    def _restarts(self) -> Buttons:
        starts = self._session.starts
        tip = "The same start again. Change a setting first, and this run stays on the plots."
        buttons: Buttons = {"Restart": (tip, lambda: starts.reset(play=True))}
        if self._session.spec.random:
            buttons["New seed"] = "Another random start", lambda: starts.randomize(play=True)
        return buttons


def _centre(words: str) -> None:
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, spare // 2))


def _headline(words: str, *, centred: bool = False) -> None:
    """Draw large words in a row that is as high as a button."""
    spare = max(0, (imgui.get_frame_height() - em(HEADLINE_SIZE)) // 2)
    with widgets.font(HEADLINE_SIZE):
        if centred:
            _centre(words)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, spare))
        imgui.align_text_to_frame_padding()
        widgets.text(words)
        imgui.pop_style_var()


def _buttons(buttons: Buttons) -> None:
    """Draw buttons at the right of the last row or, if there is no room, of the next."""
    if not buttons:
        return
    style = imgui.get_style()
    sizes = [imgui.calc_text_size(label, hide_text_after_double_hash=True).x for label in buttons]
    width = sum(sizes) + len(sizes) * (2 * style.frame_padding.x + style.item_spacing.x) - style.item_spacing.x
    imgui.same_line()
    if width > imgui.get_content_region_avail().x:
        imgui.new_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, imgui.get_content_region_avail().x - width))
    for number, (label, (tip, action)) in enumerate(buttons.items()):
        if number:
            imgui.same_line()
        if widgets.button(label, tip):
            action()


def _summary(session: Session, summary: RunSummary) -> None:
    if summary.overview:
        widgets.text(summary.overview)
    if summary.turning_point is not None:
        position = session.timeline.at(summary.turning_point)
        tip = "Go back there" if position else "History no longer reaches it"
        if widgets.button(f"Turning point: step {summary.turning_point:,}###turn", tip, enabled=position is not None):
            session.playback.go_to(position)
        imgui.same_line()
        widgets.text(summary.turning_point_text)
    left = imgui.get_cursor_pos_x()
    for tally in summary.tallies:
        imgui.text_disabled(tally.title)
        total = f"{tally.total:,}"
        imgui.same_line(left + max(em(6.5), em(9.5) - imgui.calc_text_size(total).x))
        imgui.text_unformatted(total)
        if tally.words:
            imgui.same_line(0, em(0.8))
            widgets.text(tally.words.removeprefix(f"{total} "), "faint")  # one cause has the total as its count
    if caveat := session.simulation.model.outcomes.caveat(session.trace.latest):
        widgets.text(caveat, "faint")
