"""The top of the left-hand panel: what this world is, and the key to its colours."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.canvas import legend
from ferment.app.panels import shown_field
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.app.ui.widgets import em
from ferment.view.telling import notes_of, sentence_of, story_of, title_of

MAX_SHARE = 0.58  # of the panel's height. Beyond that it scrolls
MAX_LARGE_TITLE = 40  # characters


class Heading:
    def __init__(self) -> None:
        self._tells_all = False

    def draw(self, session: Session) -> None:
        simulation = session.simulation
        title = title_of(simulation)
        with widgets.font(1.55 if len(title) <= MAX_LARGE_TITLE else 1.1, bold=True):
            widgets.text(title)
        room = MAX_SHARE * imgui.get_window_height() - imgui.get_cursor_pos_y()
        imgui.set_next_window_size_constraints(imgui.ImVec2(0, 0), imgui.ImVec2(imgui.FLT_MAX, max(room, em(4))))
        imgui.begin_child("##story", imgui.ImVec2(0, 0), imgui.ChildFlags_.auto_resize_y)
        self._words(session)
        imgui.dummy(imgui.ImVec2(0, 0))
        legend.draw(session, imgui.get_content_region_avail().x, whole=self._tells_all)
        imgui.end_child()
        words = f"Less  {icons.ICON_FA_ANGLE_UP}" if self._tells_all else f"More  {icons.ICON_FA_ANGLE_DOWN}"
        imgui.align_text_to_frame_padding()
        if widgets.link(f"{words}###tell all", "What am I looking at?"):
            self._tells_all = not self._tells_all
        shown_field.draw(session)

    def _words(self, session: Session) -> None:
        simulation = session.simulation
        if self._tells_all:
            notes = notes_of(simulation)
            for words, role in ((notes, "text"), (story_of(simulation), "faint" if notes else "text")):
                for paragraph in filter(None, words.split("\n")):
                    widgets.text(paragraph, role)
            return
        if sentence := sentence_of(simulation):
            widgets.text(sentence)
        if primer := simulation.model.appearance.primer:
            widgets.text(primer, "faint")
