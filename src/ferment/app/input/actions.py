"""What a key or a button does when that takes a dialog, the clipboard or the window."""

from functools import partial
from pathlib import Path

from ferment.app.canvas.grid_view import GridView
from ferment.app.dialogs.file_dialog import SAVE_HINT
from ferment.app.dialogs.registry import Dialogs
from ferment.app.input.editor import Editor
from ferment.app.input.pointer import Pointer
from ferment.app.platform.window import Window
from ferment.app.state.settings import TEXT_SIZES, Settings
from ferment.core import document
from ferment.core.model.appearance import Plot
from ferment.formats.files import parse_pattern
from ferment.formats.patterns import registry
from ferment.util.archive import on_disk
from ferment.util.errors import BadInput, printable
from ferment.util.paths import is_plain_file
from ferment.view.film_files import save_picture

TABLE_SUFFIXES = (".rule", ".table", ".tree")
OTHER_SUFFIXES = (".ferment", *document.SUFFIXES, ".glsl", ".rule", ".zip")
SAVE_AS_HINT = f"{SAVE_HINT} A scenario (.yaml or .json) keeps only the settings and the start."
OPEN_HINT = (
    "Patterns (.rle, .mc, .cells, .lif, .mcl, also with .gz or in a .zip), pictures, snapshots (.ferment), "
    "scenarios (.yaml, .json), rule tables (.rule), models (.glsl) and Lenia's animals (.json)."
)


class Actions:
    """The actions, and the parts that they act on. Most panels are given this."""

    def __init__(
        self, editor: Editor, window: Window, grid_view: GridView, dialogs: Dialogs, settings: Settings
    ) -> None:
        self.editor = editor
        self.session = editor.session
        self.window = window
        self.grid_view = grid_view
        self.settings = settings
        self.pointer = Pointer()
        self.dialogs = dialogs
        self.help_shown = False
        self.panels_hidden = False
        self.large_plot: Plot | None = None

    def open(self) -> None:
        recent = [path for path in self.session.files.recent if is_plain_file(on_disk(path))]
        self._start_beside_open_file()
        self.dialogs.files.ask_to_open(OPEN_HINT, self.session.starts.open, registry.SUFFIXES + OTHER_SUFFIXES, recent)

    def locate_rule_table(self) -> None:
        """Ask where a missing rule table is, if the user has offered to say."""
        folders = self.session.starts.rule_folders
        table, folders.to_locate = folders.to_locate, None
        if table:
            hint = f"Choose {table.file_name}. Its folder is then searched for whatever you open."
            found = partial(folders.found, table)
            self.dialogs.files.ask_to_open(printable(hint), found, TABLE_SUFFIXES, [], title="Locate a rule table")

    def choose_from_archive(self) -> None:
        """Ask which of an archive's patterns to open, if one with several has just been opened."""
        choice, self.session.starts.to_choose = self.session.starts.to_choose, None
        if choice:
            self.dialogs.files.ask_to_choose(choice.archive, choice.names, choice.open)

    def _start_beside_open_file(self) -> None:
        if folder := self.session.files.folder:
            self.dialogs.files.start_in(folder)

    def open_dropped(self) -> None:
        dropped = self.window.dropped
        if self.session.unsaved.question:  # they wait for the answer
            return
        if len(dropped) > 1:
            self.session.notices.post("Several files were dropped. Only the first is opened.", "warning")
        if dropped and not self.session.inputs.take_drop(Path(dropped[0])):
            self.session.starts.open(dropped[0])
        dropped.clear()

    def save(self) -> None:
        """Save to the open file, or ask for a name if that would lose something."""
        session = self.session
        file = session.files.open
        if not file or not file.is_writable:
            self.save_as()
        elif not session.files.can_save:
            self.save_as(f"{file.path.name} has been changed by another program since it was opened.")
        else:
            session.playback.finish_pending()
            session.files.save(file.path)
            session.notices.post(f"Saved {file.path} at generation {session.simulation.generation:,}")

    def save_as(self, hint: str = SAVE_AS_HINT) -> None:
        session = self.session
        session.playback.finish_pending()
        name = "world.ferment"
        self._start_beside_open_file()
        if (file := session.files.open) and file.is_writable:
            name = printable(file.path.name)
        self.dialogs.files.ask_to_save("Save", name, printable(hint), self._save_to)

    def _save_to(self, path: Path) -> None:
        if path.suffix.lower() in document.SUFFIXES:
            self.session.starts.save_scenario(path)
        else:
            self.session.files.save(path)

    def screenshot(self) -> None:
        picture = self.grid_view.picture()
        self.dialogs.files.ask_to_save(
            "Save a picture", "ferment.png", "The grid as it was just now.", lambda path: save_picture(picture, path)
        )

    def record(self) -> None:
        if self.grid_view.recording:
            self.grid_view.stop_recording()
            return

        def start(path: Path) -> None:
            self.grid_view.recording = self.dialogs.record_form.start(path)

        self.dialogs.record_form.prepare()
        hint = "It shows what the window shows. End the name in .gif, .mp4, or .html for a page with plots."
        self.dialogs.files.ask_to_save(
            "Record", "ferment.gif", hint, start, verb="Record", form=self.dialogs.record_form.draw
        )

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
        self.editor.paste.hold(
            parse_pattern(
                text.encode(errors="replace"),
                "the clipboard",
                running=running,
                search_path=self.session.simulation.search_path,
            )
        )

    def apply_text(self) -> None:
        self.session.model_editor.wants_apply = self.session.model_editor.shown

    def toggle_help(self) -> None:
        self.help_shown = not self.help_shown
        self.settings.has_seen_help = True

    def toggle_panels(self) -> None:
        self.panels_hidden = not self.panels_hidden
        if self.panels_hidden:
            self.session.notices.post("Tab brings the panels back.")

    def change_text_size(self, way: int) -> None:
        """Make the text one size larger or smaller, or with 0 go back to the default size."""
        shown = min(self.settings.text_size, self.window.largest_text)
        if way > 0:
            size = min((size for size in TEXT_SIZES if size > shown), default=shown)
        else:
            size = max((size for size in TEXT_SIZES if size < shown), default=shown) if way else 1.0
        self.set_text_size(size)

    def set_text_size(self, size: float) -> None:
        self.settings.text_size = size
        if size > self.window.largest_text:
            self.session.notices.post(f"Text of {size:.0%} needs a larger window. It is as large as fits.")

    def dismiss(self) -> None:
        """Do what Esc does: close, cancel or deselect one thing, the most recent kind first."""
        session = self.session
        if self.help_shown or self.large_plot:
            self.help_shown = False
            self.large_plot = None
        elif self.pointer.gesture:
            self.pointer.cancel()
        elif session.pacer.fast_forward:
            self.cancel_fast_forward()
        elif self.editor.paste.preview:
            self.editor.paste.preview = None
        elif session.notices.has_lasting:
            session.notices.dismiss_foremost()
        elif self.editor.selection.box:
            self.editor.selection.box = None
        elif session.extinction_detector.extinction or session.playback.at_outcome:
            session.extinction_detector.dismiss()
            session.playback.accept_outcome()
        elif session.sidebar.shown:
            session.sidebar.show(None)
        elif self.window.is_full_screen and not session.notices.shown:
            self.window.toggle_full_screen()
        else:
            session.notices.shown.clear()

    def cancel_fast_forward(self) -> None:
        """Stop fast-forwarding. A recording of a range ends with it."""
        self.session.playback.toggle_play()
        if self.grid_view.recording and self.grid_view.recording.has_end:
            with self.session.notices.catching():
                self.grid_view.stop_recording()
