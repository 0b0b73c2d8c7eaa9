"""Open and Save dialogs. They are ImGui's own, as native ones need programs that Linux may lack."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.notices import Notices
from ferment.app.ui import theme, widgets
from ferment.formats.patterns.registry import SUFFIXES
from ferment.util.archive import on_disk
from ferment.util.errors import FermentError, printable
from ferment.util.paths import as_path, format_suffix, real_path

MAX_LISTED = 2000
PREVIEW_WIDTH = 13  # in font heights
ARROWS = {imgui.Key.up_arrow: -1, imgui.Key.down_arrow: 1, imgui.Key.page_up: -10, imgui.Key.page_down: 10}
SAVE_HINT = (
    "The suffix picks the format: .ferment keeps the whole world; .rle, .mc, .cells and .lif keep its cells. "
    "For numpy, .npy has the first field and .npz all of them."
)


class FileDialog:
    def __init__(self, notices: Notices, preview: Callable[[Path | None], None] | None = None) -> None:
        """`preview` draws what a file holds, beside the list of those to open."""
        self._preview = preview
        self._row: int | None = None  # that is chosen, counting the recent files and then the entries
        self._scrolls_to_row = False
        self._notices = notices
        self._action: Callable[[Path], object] | None = None
        self.folder = Path()
        self._archive: Path | None = None  # in that folder, while its files are listed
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

    @property
    def _listed(self) -> Path:
        return self._archive or self.folder

    def ask_to_open(
        self,
        hint: str,
        action: Callable[[Path], object],
        suffixes: Collection[str],
        recent: Sequence[Path],
        title: str = "Open",
    ) -> None:
        self.ask_to_save(title, "", hint, action, verb="Open")
        self._suffixes = suffixes
        self._recent = recent
        self._enter(self.folder)

    def ask_to_choose(self, archive: Path, names: Sequence[str], action: Callable[[Path], object]) -> None:
        """Open the dialog on some of an archive's files, as if that were a folder."""
        self.folder = archive.parent
        hint = f"This archive holds {len(names):,} files that Ferment can open. Each finds its rule in the archive."
        self.ask_to_open(hint, action, SUFFIXES, [], title="Choose from the archive")
        self._archive = self.folder / archive.name
        self._list_entries([(True, name) for name in names])
        self._choose(1)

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
        preview = self._preview if ".rle" in self._suffixes else None
        with widgets.modal(self._title, 36 + (PREVIEW_WIDTH if preview else 0)) as visible:
            if not visible:
                return
            widgets.text(printable(str(self._listed)), "faint")
            self._take_arrows()
            chosen = self._list(PREVIEW_WIDTH if preview else 0)
            if preview:
                imgui.same_line()
                imgui.begin_child(
                    "preview", imgui.ImVec2(0, imgui.get_item_rect_size().y), 0, widgets.Flags.no_scrollbar
                )
                preview(self._chosen_path())
                imgui.end_child()
            filters = bool(self._suffixes) and not self._archive
            widgets.label("Name", 3, spare=6.4 if filters else 0)
            if self._focus:
                imgui.set_keyboard_focus_here()
                self._focus = False
            flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
            entered, typed = imgui.input_text("##file name", self._name, flags)
            if typed != self._name:
                self._name, self._row = typed, None
            if filters:
                imgui.same_line()
                if widgets.switch("All files", self._list_all)[0]:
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

    def _chosen_path(self) -> Path | None:
        with suppress(FermentError):
            return self._listed / as_path(self._name.strip()) if self._name.strip() else None
        return None

    def _take_arrows(self) -> None:
        """Let the keys move through the list, while the name's field keeps the typing."""
        rows = len(self._recent) + len(self._entries)
        step = sum(by for key, by in ARROWS.items() if imgui.is_key_pressed(key))
        if step and rows and not self._form:
            start = self._row if self._row is not None else -1 if step > 0 else rows
            self._choose(min(max(start + step, 0), rows - 1))
            self._scrolls_to_row = True

    def _choose(self, row: int) -> None:
        names = [*map(str, self._recent), *(name for _, name in self._entries)]
        self._row, self._name = row, printable(names[row])
        # While a field is being typed in, it shows a copy of its own.
        if field := imgui.internal.get_input_text_state(imgui.internal.get_active_id()):
            field.reload_user_buf_and_select_all()

    def _list(self, spare: float) -> bool:
        """Draw the list of files. Returns whether one was double-clicked, or a recent one clicked."""
        chosen = False
        size = imgui.ImVec2(-widgets.em(spare), widgets.em(11 if self._form else 18))
        imgui.begin_child("files", size, imgui.ChildFlags_.borders)
        imgui.push_style_color(imgui.Col_.header, theme.colour("chosen"))
        for number, path in enumerate(self._recent):
            if self._selectable(f"##recent {number}", number):
                self._choose(number)
                chosen = True
            imgui.text_unformatted(f"{icons.ICON_FA_CLOCK_ROTATE_LEFT}   {printable(path.name)}")
            imgui.same_line(0, widgets.em(1))
            imgui.text_disabled(printable(str(path.parent)))
        if self._recent:
            imgui.separator()
        for number, (is_file, name) in enumerate(self._entries):
            if self._selectable(f"##entry {number}", len(self._recent) + number):
                if is_file:
                    self._choose(len(self._recent) + number)
                    chosen = imgui.is_mouse_double_clicked(imgui.MouseButton_.left)
                elif not imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
                    self._enter(self._listed / name)
            imgui.text_unformatted(f"{icons.ICON_FA_FILE if is_file else icons.ICON_FA_FOLDER}   {printable(name)}")
        imgui.pop_style_color()
        imgui.end_child()
        return chosen

    def _selectable(self, name: str, row: int) -> bool:
        flags = imgui.SelectableFlags_.allow_double_click | imgui.SelectableFlags_.no_auto_close_popups
        clicked, _ = imgui.selectable(name, row == self._row, flags)
        if row == self._row and self._scrolls_to_row:
            imgui.set_scroll_here_y()
            self._scrolls_to_row = False
        self._focus |= clicked and not imgui.is_mouse_down(imgui.MouseButton_.left)  # so that Enter opens it
        imgui.same_line()
        return clicked

    def _enter(self, folder: Path) -> None:
        self._problem = ""
        self._replacing = self._row = None
        if self._archive and folder == self._archive / "..":
            folder = self.folder
        self._archive = None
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
        self._list_entries(found)

    def _list_entries(self, found: list[tuple[bool, str]]) -> None:
        self._entries = [(False, ".."), *found[:MAX_LISTED]]
        if len(found) > MAX_LISTED:
            self._problem = f"Only the first {MAX_LISTED} names are listed. Type any other."

    def _accept(self, action: Callable[[Path], object]) -> None:
        self._focus = True
        try:
            path = self._listed / as_path(self._name.strip() or ".")
            if not path.suffix and not path.is_dir() and self._verb != "Open":
                path = path.with_suffix(self._suffix)
            if path.is_dir() or path == self._listed / "..":
                self._name = ""
                self._enter(path)
            elif self._verb == "Open" and not on_disk(path).exists():
                self._problem = f"There is no file {printable(str(path))}."
            elif self._verb != "Open" and path.exists() and path != self._replacing:
                self._problem = f"{printable(path.name)} exists. Replace it?"
                self._replacing = path
            else:
                with self._notices.showing_warnings():
                    action(path)
                if self._verb == "Save":
                    self._notices.post(f"Saved {path}")
                self.folder = on_disk(path).parent
                self._action = None
        except (FermentError, OSError) as error:
            self._problem = printable(str(error))
            self._replacing = None
