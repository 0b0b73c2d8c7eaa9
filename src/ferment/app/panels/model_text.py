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
from ferment.models.cellwise.code.listing import listing
from ferment.models.cellwise.model import CellModel
from ferment.util.errors import printable
from ferment.util.paths import real_path

TEXT_WIDTHS = (24.0, 90.0)  # the least and the most, in font heights
LIST_SHARE = 0.42  # of the height, for the list of what is given
MEANING_COLUMN = 16.5  # in font heights
CONFLICT = "The file has been changed outside, and so has the text here. Neither has been overwritten."


class ModelTextPanel:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.width = 36.0  # in font heights
        self._editors: dict[Path, DraftEditor] = {}
        self._lists_given = False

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
            model = session.simulation.model
            if self._lists_given and isinstance(model, CellModel) and (code := _given_list(model)):
                editor.insert(code)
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
        imgui.same_line(imgui.get_window_width() - em(10.9))
        tip = "List what the code is given. Click a line to insert it."
        if widgets.button(f"{icons.ICON_FA_LIST}  Given###given", tip, em(5.4), highlighted=self._lists_given):
            self._lists_given = not self._lists_given
        imgui.same_line(0, em(0.25))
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


def _given_list(model: CellModel) -> str:
    """Draw the list, and return the code of any line that was clicked."""
    clicked = ""
    imgui.begin_child("##given", imgui.ImVec2(0, LIST_SHARE * imgui.get_content_region_avail().y))
    for heading, lines in listing(model.header).items():
        imgui.separator_text(heading)
        for line in lines:
            imgui.push_font(theme.code_font(), 0)
            if imgui.selectable(f"{line.code}##{heading}", False)[0]:
                clicked = line.code
            left = max(em(MEANING_COLUMN), imgui.calc_text_size(line.code).x + em(1))
            imgui.pop_font()
            widgets.tooltip(line.meaning)
            imgui.same_line(left)
            imgui.text_disabled(line.meaning)
    imgui.end_child()
    imgui.separator()
    return clicked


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

    def insert(self, code: str) -> None:
        """Put some code at the cursor, in place of any selection."""
        self._widget.replace_text_in_current_cursor(code)
        self._widget.set_focus()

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
