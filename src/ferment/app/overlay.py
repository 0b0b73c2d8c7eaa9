"""Lays the panels out around the grid."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app import keys, widgets
from ferment.app.imgui_renderer import ImguiRenderer
from ferment.app.panels import (
    MODEL_PANELS,
    banner,
    brushes,
    help,
    messages,
    parameters,
    shaders,
    sources,
    statistics,
    status,
    toolbar,
)
from ferment.app.panels.file_dialog import FileDialog
from ferment.app.panels.library import Library
from ferment.app.panels.world import WorldPanel
from ferment.app.pointer import Pointer
from ferment.app.session import Session
from ferment.app.widgets import Flags, docked, em
from ferment.app.window import Window
from ferment.core.errors import BadInput
from ferment.core.grid import Box
from ferment.formats.files import parse_pattern

NO_SCROLLING = Flags.no_scrollbar | Flags.no_scroll_with_mouse


class Overlay:
    def __init__(self, session: Session, window: Window, painter: ImguiRenderer) -> None:
        self.session = session
        self.window: Window = window
        self.pointer = Pointer()
        self.helping = False
        self.files = FileDialog()
        self._library = Library(painter)
        self._world = WorldPanel()
        self._model_panels = {name: make() for name, make in MODEL_PANELS.items()}

    def toggle_help(self) -> None:
        self.helping = not self.helping

    def ask_to_open(self) -> None:
        self.files.ask_to_open("Open", "A pattern or a scenario.", self.session.open)

    def ask_to_save(self) -> None:
        self.files.ask_to_save(
            "Save", "world.rle", "The suffix picks the format: .rle or .cells.", self.session.world.save
        )

    def paste(self) -> None:
        if not (text := self.window.clipboard).strip():
            raise BadInput("The clipboard holds no text.")
        self.session.open_pattern(parse_pattern(text.encode(errors="replace"), "the clipboard"))

    def dismiss(self) -> None:
        self.helping = False
        self.session.notices.shown.clear()

    def draw(self) -> Box:
        """Build this frame's widgets and act on them. Returns the part of the window left for the grid."""
        session, (width, height) = self.session, self.window.size
        top, bottom = int(em(2.8)), height - int(em(1.9))
        grid = Box.between(int(em(20.5)), top, width - int(em(17)), bottom)
        grid = grid._replace(width=max(1, grid.width), height=max(1, grid.height))
        session.aim(grid.size)
        if self.window.dropped:
            if len(self.window.dropped) > 1:
                session.notices.post("Several files were dropped. Only the first is opened.", "warning")
            session.open(self.window.dropped[0])
            self.window.dropped.clear()
        while self.window.keys:
            key = self.window.keys.pop(0)
            if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
                keys.press(key, session, self)

        with docked("##grid", grid, Flags.no_background | NO_SCROLLING, padding=(0, 0)):
            self.pointer.handle(session, grid)
        with docked("##toolbar", Box(0, 0, width, top), NO_SCROLLING):
            toolbar.draw(session)
            brushes.draw(session)
            imgui.same_line(width - em(15))
            if widgets.button(f"{icons.ICON_FA_FOLDER_OPEN}  Open", "Ctrl+O", em(4.5)):
                self.ask_to_open()
            imgui.same_line()
            if widgets.button(f"{icons.ICON_FA_FLOPPY_DISK}  Save", "Ctrl+S", em(4.5)):
                self.ask_to_save()
            imgui.same_line()
            if widgets.button(f"{icons.ICON_FA_CIRCLE_QUESTION}  Help", "The mouse and the keys (H)", -0.001):
                self.toggle_help()
        with docked("##controls", Box.between(0, top, grid.x, bottom)):
            self._controls()
        with docked("##statistics", Box.between(grid.right, top, width, bottom)):
            statistics.draw(session)
            sources.tell_story(session)
        with docked("##status", Box.between(0, bottom, width, height), NO_SCROLLING, (em(0.8), em(0.4))):
            status.draw(session, self.pointer.cell)
        banner.draw(session, grid)
        self.files.draw(session)
        messages.draw(session.notices, grid)
        self.helping = self.helping and help.draw()
        session.aim(grid.size)  # the widgets may have moved the camera or replaced the world
        return grid

    def _controls(self) -> None:
        session = self.session
        sources.draw(session, self.files)
        model = session.simulation.model
        own = self._model_panels.get(model.name)
        if imgui.begin_tab_bar("tabs"):
            with widgets.tab("Rule###model" if own else "Parameters###model") as shown:
                if shown:
                    (own.draw if own else parameters.draw)(session)
            with widgets.tab("World") as shown:
                if shown:
                    self._world.draw(session)
                    shaders.draw(session)
            with widgets.tab("Library") as shown:
                if shown:
                    self._library.draw(session)
            imgui.end_tab_bar()
