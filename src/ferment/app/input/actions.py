"""What a key or a button does when that takes a dialog or the clipboard."""

from ferment.app.input.editor import Editor
from ferment.app.loop.screen import Screen
from ferment.app.loop.window import Window
from ferment.app.panels.file_dialog import FileDialog
from ferment.app.panels.model_editor import ModelEditor
from ferment.core.errors import BadInput
from ferment.formats.files import parse_pattern, save
from ferment.view.recorder import save_picture


class Actions:
    def __init__(self, editor: Editor, window: Window, screen: Screen) -> None:
        self.editor = editor
        self.session = editor.session
        self.window = window
        self.screen = screen
        self.files = FileDialog()
        self.model_editor = ModelEditor(self.session)
        self.helping = self.bare = False  # whether the help is shown, and whether the panels are hidden

    def open(self) -> None:
        self.files.ask_to_open("Open", "A pattern, a model, a scenario or a snapshot.", self.session.starts.open)

    def open_dropped(self) -> None:
        dropped = self.window.dropped
        if len(dropped) > 1:
            self.session.notices.post("Several files were dropped. Only the first is opened.", "warning")
        if dropped:
            self.session.starts.open(dropped[0])
            dropped.clear()

    def save(self) -> None:
        hint = "The suffix picks the format: .ferment keeps the whole world; .rle, .mc and .cells keep its cells."
        self.session.playback.settle()
        self.files.ask_to_save("Save", "world.ferment", hint, lambda path: save(self.session.simulation, path))

    def screenshot(self) -> None:
        picture = self.screen.picture()
        self.files.ask_to_save(
            "Save a picture", "ferment.png", "The grid as it was just now.", lambda path: save_picture(picture, path)
        )

    def record(self) -> None:
        if self.screen.recording:
            self.screen.stop_recording()
        else:
            hint = "Ends in .gif or .mp4. Each frame in which the grid changes is recorded until you stop."
            self.files.ask_to_save("Record", "ferment.gif", hint, self.screen.start_recording, verb="Record")

    def copy(self) -> None:
        self.window.copy(self.editor.selection.as_rle())
        self.session.notices.post("Copied as RLE.")

    def cut(self) -> None:
        self.copy()
        self.editor.selection.clear()

    def paste(self) -> None:
        if not (text := self.window.clipboard).strip():
            raise BadInput("The clipboard holds no text.")
        running = self.session.simulation.model
        self.editor.paste.hold(parse_pattern(text.encode(errors="replace"), "the clipboard", running=running))

    def apply_text(self) -> None:
        self.model_editor.wants_apply = self.model_editor.shown

    def toggle_help(self) -> None:
        self.helping = not self.helping

    def toggle_panels(self) -> None:
        self.bare = not self.bare
        if self.bare:
            self.session.notices.post("Tab brings the panels back.")

    def dismiss(self) -> None:
        """One thing at a time, the newest kind first."""
        if self.helping or self.editor.paste.ghost:
            self.helping = False
            self.editor.paste.ghost = None
        elif self.session.notices.shown:
            self.session.notices.shown.clear()
        else:
            self.editor.selection.box = None
