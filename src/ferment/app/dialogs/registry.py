"""The window's dialogs. A new one is made in `Dialogs.__init__`, and drawn in `Dialogs.draw`."""

from ferment.app.dialogs.file_dialog import FileDialog
from ferment.app.dialogs.file_preview import FilePreview
from ferment.app.dialogs.gallery import Gallery
from ferment.app.dialogs.go_to import GoTo
from ferment.app.dialogs.record_form import RecordForm
from ferment.app.dialogs.save_question import SaveQuestion
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.session import Session


class Dialogs:
    def __init__(self, session: Session, renderer: ImguiRenderer) -> None:
        self._unsaved = session.unsaved
        self.files = FileDialog(session.notices, FilePreview(session, renderer).draw)
        self.record_form = RecordForm(session)  # it is drawn inside the file dialog
        self.go_to = GoTo(session)
        self.gallery = Gallery(session, renderer)
        self._save_question = SaveQuestion(session)

    def draw(self) -> None:
        """Draw whichever is open. ImGui shows one at a time, so the question about unsaved drawings hides the rest."""
        if not self._unsaved.question:
            self.files.draw()
            self.go_to.draw()
            self.gallery.draw()
        self._save_question.draw()
