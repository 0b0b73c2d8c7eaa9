"""The running model's text, beside the grid."""

import re
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from imgui_bundle.imgui_color_text_edit import TextEditor

from ferment.app.state.model_editor import Draft
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.util.errors import printable
from ferment.util.paths import real_path

TEXT_WIDTHS = (24.0, 90.0)  # the least and the most, in font heights
CONFLICT = "The file has been changed outside, and so has the text here. Neither has been overwritten."


class ModelTextPanel:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.width = 36.0  # in font heights
        self._editors: dict[Path, DraftEditor] = {}

    def draw(self) -> None:
        session = self._session
        path = session.model_file.path
        assert path
        with session.notices.catching("editor"):
            if path not in self._editors:
                draft = session.model_editor.drafts[path] = Draft(path, session.simulation.model.text)
                self._editors[path] = DraftEditor(draft)
            self._editors[path].draft.follow_file()
        if editor := self._editors.get(path):
            with session.notices.catching("editor"):
                self._heading(editor.draft)
            with session.notices.catching("editor"):
                self._status(editor.draft)
            editor.draw(session.model_file.problem, session.look.theme)
            # Keys typed just before may still be on their way into the text.
            if session.model_editor.wants_apply and not imgui.get_current_context().input_events_queue.size():
                session.model_editor.wants_apply = False
                with session.notices.catching("editor"):
                    if editor.draft.save():
                        session.model_file.reload(path)

    def _heading(self, draft: Draft) -> None:
        behind = draft.unsaved or draft.text != self._session.simulation.model.text
        if widgets.button(
            f"{icons.ICON_FA_CHECK}  Apply###apply", "Save the file and run it (Ctrl+Enter)", highlighted=behind
        ):
            self._session.model_editor.wants_apply = True
        imgui.same_line()
        imgui.text_unformatted(printable(draft.path.name) + (" *" if draft.unsaved else ""))
        widgets.tooltip(printable(str(real_path(draft.path))))
        imgui.same_line(imgui.get_window_width() - em(5.2))
        if widgets.button(f"{icons.ICON_FA_COPY}###copy path", "Copy the file's path", em(2.1)):
            imgui.set_clipboard_text(printable(str(real_path(draft.path))))
        if widgets.icon(icons.ICON_FA_XMARK, "close editor", "Close the editor (M)"):
            self._session.model_editor.toggle()

    def _status(self, draft: Draft) -> None:
        session = self._session
        if draft.in_conflict:
            widgets.text(CONFLICT, "warning")
            if widgets.button("Keep both", "Save this text under a new name, and run it"):
                session.model_file.reload(draft.save_beside())
            imgui.same_line()
            if widgets.button("Take the file's", "Drop what was typed here"):
                draft.take_file()


class DraftEditor:
    """A draft in the editing widget."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._widget = TextEditor()
        self._widget.set_language(TextEditor.Language.glsl())
        self._widget.set_insert_spaces_on_tabs(True)
        self._widget.set_show_whitespaces_enabled(False)
        self._widget.set_complete_paired_glyphs(False)
        self._widget.set_word_wrap_enabled(True)
        self._given: str | None = None  # the draft's text, as the widget last had it
        self._echo = ""  # and the widget's own form of that
        self._marked: object = None

    def draw(self, problem: str, theme_name: str) -> None:
        widget = self._widget
        if self.draft.text != self._given:
            widget.set_text(self.draft.text)
            self._echo = widget.get_text()
            self._marked = None
        problem = problem.replace(f"{printable(str(self.draft.path))}, line", "Line")
        if self._marked != (problem, theme_name):
            self._marked = problem, theme_name
            widget.set_palette(widget.get_light_palette() if theme_name == "light" else widget.get_dark_palette())
            self._mark(problem)
        footer = f"{problem}\nThe last good model is still running." if problem else ""
        room = imgui.calc_text_size(footer, wrap_width=imgui.get_content_region_avail().x).y + em(0.5) if footer else 0
        imgui.push_font(theme.code_font(), 0)
        widget.render("##model text", imgui.ImVec2(0, -min(room, imgui.get_content_region_avail().y / 2)))
        imgui.pop_font()
        if imgui.is_window_focused(imgui.FocusedFlags_.child_windows) and imgui.is_key_pressed(imgui.Key.escape):
            imgui.set_window_focus("##grid")  # so that the keys are shortcuts again
        if (text := widget.get_text()) != self._echo:
            self.draft.text = self._echo = text
        self._given = self.draft.text
        if footer:
            widgets.text(footer, "error")

    def _mark(self, problem: str) -> None:
        self._widget.clear_markers()
        found = [(int(line) - 1, cause) for line, cause in re.findall(r"(?m)^Line (\d+): (.*)", problem)]
        found = [(min(line, self._widget.get_line_count() - 1), cause) for line, cause in found]
        for line, cause in reversed(found):  # of several on a line, the first is the cause of the rest
            self._widget.add_marker(line, theme.packed("error", 0.5), theme.packed("error", 0.2), cause, cause)
        if found and not self._widget.is_doc_pos_visible(TextEditor.DocPos(found[0][0], 0)):
            self._widget.scroll_to_line(found[0][0], TextEditor.Scroll.align_middle)
