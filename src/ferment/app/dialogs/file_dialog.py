"""Open and Save dialogs. They are ImGui's own, as native ones need programs that Linux may lack."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.notices import Notices
from ferment.app.ui import widgets
from ferment.util.errors import FermentError, printable
from ferment.util.paths import as_path, format_suffix, real_path

MAX_LISTED = 2000
SAVE_HINT = (
    "The suffix picks the format: .ferment keeps the whole world; .rle, .mc, .cells and .lif keep its cells.\n"
    "For numpy, .npy has the first field and .npz all of them."
)


class FileDialog:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._action: Callable[[Path], object] | None = None
        self.folder = Path()
        self._entries: list[tuple[bool, str]] = []  # is it a file, and its name
        self._title = self._name = self._hint = self._problem = self._verb = self._suffix = ""
        self._focus = False
        self._form: Callable[[], bool] | None = None
        self._suffixes: Collection[str] = ()  # of the files that are listed; with none, all are
        self._list_all = False
        self._recent: Sequence[Path] = ()
        self._replacing: Path | None = None  # the file that a second Save will overwrite

    @property
    def is_open(self) -> bool:
        return self._action is not None

    def ask_to_open(
        self, hint: str, action: Callable[[Path], object], suffixes: Collection[str], recent: Sequence[Path]
    ) -> None:
        self.ask_to_save("Open", "", hint, action, verb="Open")
        self._suffixes = suffixes
        self._recent = recent
        self._enter(self.folder)

    def ask_to_save(
        self,
        title: str,
        name: str,
        hint: str,
        action: Callable[[Path], object],
        verb: str = "Save",
        form: Callable[[], bool] | None = None,
    ) -> None:
        """Open the dialog. `form` draws further questions, and returns whether Enter was pressed in them."""
        self._form = form
        self._suffixes = self._recent = ()
        self._title = title
        self._name = name
        self._hint = hint
        self._action = action
        self._verb = verb
        self._suffix = Path(name).suffix
        self._focus = True
        self._enter(self.folder)

    def start_in(self, folder: Path) -> None:
        self.folder = folder

    def draw(self) -> None:
        if self._action is None:
            return
        with widgets.modal(self._title, 36) as visible:
            if not visible:
                return
            widgets.text(printable(str(self.folder)), "faint")
            chosen = self._list()
            widgets.label("Name", 3, spare=6.2 if self._suffixes else 0)
            if self._focus:
                imgui.set_keyboard_focus_here()
                self._focus = False
            flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
            entered, self._name = imgui.input_text("##file name", self._name, flags)
            if self._suffixes:
                imgui.same_line()
                if imgui.checkbox("All files", self._list_all)[0]:
                    self._list_all = not self._list_all
                    self._enter(self.folder)
                widgets.tooltip("Ferment knows a pattern by what it holds, whatever its name.")
            if self._form:
                entered |= self._form()
            widgets.text(self._problem or self._hint, "error" if self._problem else "faint")
            verb = "Replace" if self._replacing else self._verb
            pressed = widgets.button(f"{verb}###accept", width=widgets.equal_width(2), highlighted=True)
            imgui.same_line()
            if widgets.button("Cancel", width=-0.001) or imgui.is_key_pressed(imgui.Key.escape):
                self._action = None
            elif chosen or entered or pressed:
                self._accept(self._action)
            if self._action is None:
                imgui.close_current_popup()

    def _list(self) -> bool:
        """Draw the list of files. Returns whether one was double-clicked, or a recent one clicked."""
        chosen = False
        imgui.begin_child("files", imgui.ImVec2(0, widgets.em(11 if self._form else 17)), imgui.ChildFlags_.borders)
        for number, path in enumerate(self._recent):
            if imgui.selectable(f"##recent {number}", False, imgui.SelectableFlags_.no_auto_close_popups)[0]:
                self._name = printable(str(path))
                chosen = True
            imgui.same_line()
            imgui.text_unformatted(f"{icons.ICON_FA_CLOCK_ROTATE_LEFT}   {printable(path.name)}")
            imgui.same_line(0, widgets.em(1))
            imgui.text_disabled(printable(str(path.parent)))
        if self._recent:
            imgui.separator()
        for number, (is_file, name) in enumerate(self._entries):
            flags = imgui.SelectableFlags_.allow_double_click | imgui.SelectableFlags_.no_auto_close_popups
            if imgui.selectable(f"##entry {number}", name == self._name, flags)[0]:
                if is_file:
                    self._name = printable(name)
                    chosen = imgui.is_mouse_double_clicked(imgui.MouseButton_.left)
                elif not imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
                    self._enter(self.folder / name)
            imgui.same_line()
            imgui.text_unformatted(f"{icons.ICON_FA_FILE if is_file else icons.ICON_FA_FOLDER}   {printable(name)}")
        imgui.end_child()
        return chosen

    def _enter(self, folder: Path) -> None:
        self._problem = ""
        self._replacing = None
        try:
            found = [(not path.is_dir(), path.name) for path in folder.iterdir() if not path.name.startswith(".")]
            folder = real_path(folder)
        except OSError as error:
            self._problem = printable(f"{folder}: {error.strerror}.")
            return
        except FermentError as error:
            self._enter(Path.home())
            self._problem = printable(str(error))
            return
        if self._suffixes and not self._list_all:
            found = [
                (is_file, name) for is_file, name in found if not is_file or format_suffix(Path(name)) in self._suffixes
            ]
        found.sort(key=lambda entry: (entry[0], entry[1].lower()))
        self.folder = folder
        self._entries = [(False, ".."), *found[:MAX_LISTED]]
        if len(found) > MAX_LISTED:
            self._problem = f"Only the first {MAX_LISTED} names are listed. Type any other."

    def _accept(self, action: Callable[[Path], object]) -> None:
        self._focus = True
        try:
            path = self.folder / as_path(self._name.strip() or ".")
            if not path.suffix and not path.is_dir() and self._verb != "Open":
                path = path.with_suffix(self._suffix)
            if path.is_dir():
                self._name = ""
                self._enter(path)
            elif self._verb == "Open" and not path.exists():
                self._problem = f"There is no file {printable(str(path))}."
            elif self._verb != "Open" and path.exists() and path != self._replacing:
                self._problem = f"{printable(path.name)} exists. Replace it?"
                self._replacing = path
            else:
                with self._notices.showing_warnings():
                    action(path)
                if self._verb == "Save":
                    self._notices.post(f"Saved {path}")
                self.folder = path.parent
                self._action = None
        except (FermentError, OSError) as error:
            self._problem = printable(str(error))
            self._replacing = None
