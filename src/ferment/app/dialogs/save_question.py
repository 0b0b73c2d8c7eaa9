"""The question that is asked before a drawing would be lost."""

from imgui_bundle import imgui

from ferment.app.dialogs.file_dialog import SAVE_HINT, FileDialog
from ferment.app.state.disk.unsaved import DrawingAtRisk, PendingQuestion
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.util.errors import FermentError, printable
from ferment.util.paths import free_name

MAX_LISTED = 6
KEYS = (imgui.Key.enter, imgui.Key.keypad_enter, imgui.Key.escape)


class SaveQuestion:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = FileDialog(session.notices)
        self._asking: PendingQuestion | None = None
        self._accepts_keys = False  # not the Enter or Esc that has led here
        self._problem = ""

    def draw(self) -> None:
        unsaved = self._session.unsaved
        question = unsaved.question
        if question is not self._asking:
            self._asking = question
            self._accepts_keys = False
            self._problem = ""
        if question is None:
            return
        if self._files.is_open:
            self._accepts_keys = False
            self._files.draw()
            return
        at_risk = unsaved.at_risk(quitting=question.quitting)
        title = "Save your drawings?" if at_risk[1:] else "Save your drawing?"
        with widgets.modal(f"{title}###save question", 30) as visible:
            if not visible:
                return
            answer = self._ask(question, at_risk) if at_risk else "go on"
            if answer == "save":
                self._save(at_risk[0])
            if answer in ("go on", "cancel") or self._files.is_open:
                imgui.close_current_popup()
        if answer == "go on":
            unsaved.proceed()
        elif answer == "cancel":
            unsaved.cancel()

    def _ask(self, question: PendingQuestion, at_risk: list[DrawingAtRisk]) -> str | None:
        cause = "Quitting" if question.quitting else "This grid is too large for undo, so going on"
        widgets.text(f"{cause} would lose what you drew on:")
        imgui.spacing()
        imgui.indent()
        for each in at_risk[:MAX_LISTED]:
            widgets.text(f"{each.name}, at generation {each.generation:,}", "accent")
            where = "" if each.is_current else ". Another world has replaced it"
            widgets.text(f"Last drawn on at {each.drawing.time:%H:%M}{where}.", "faint")
        if more := len(at_risk[MAX_LISTED:]):
            widgets.text(f"and {more} more", "accent")
        imgui.unindent()
        imgui.spacing()
        if self._problem:
            widgets.text(self._problem, "error")
        widgets.text(self._what_save_does(at_risk), "faint")
        width = widgets.equal_width(3)
        save = widgets.button("Save###save drawing", "Enter", width, highlighted=True)
        imgui.same_line()
        discard = widgets.button("Don't save", width=width)
        imgui.same_line()
        cancel = widgets.button("Cancel###cancel question", "Esc", -0.001)
        enter, keypad, escape = (self._accepts_keys and imgui.is_key_pressed(key, repeat=False) for key in KEYS)
        self._accepts_keys |= not (
            imgui.get_current_context().input_events_queue.size() or any(map(imgui.is_key_down, KEYS))
        )
        if save or enter or keypad:
            return "save"
        return "go on" if discard else "cancel" if cancel or escape else None

    def _what_save_does(self, at_risk: list[DrawingAtRisk]) -> str:
        file = self._session.files.open
        first = f"writes to {file.name}" if file and self._fits_open_file(at_risk[0]) else "asks for a file name"
        if not at_risk[1:]:
            return f"Save {first}."
        return f"Save takes them one by one, and first {first}. Don't save gives them all up."

    def _fits_open_file(self, at_risk: DrawingAtRisk) -> bool:
        """Return whether Save can write a drawing to the open file. After a failure, the user chooses another."""
        return at_risk.is_current and self._session.files.can_save_drawing and not self._problem

    def _save(self, at_risk: DrawingAtRisk) -> None:
        session = self._session
        file = session.files.open
        if file and self._fits_open_file(at_risk):
            try:
                with session.notices.showing_warnings():
                    at_risk.save(file.path)
                session.notices.post(f"Saved {file.path}")
            except FermentError as error:
                self._problem = printable(str(error))
        else:
            self._problem = ""
            name = free_name(self._files.folder / "drawing.ferment").name  # not that of the one just saved
            self._files.ask_to_save("Save the drawing", name, SAVE_HINT, at_risk.save)
