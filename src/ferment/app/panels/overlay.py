"""Lays the panels out around the grid."""

from collections.abc import Callable

from imgui_bundle import imgui

from ferment.app.input import keys
from ferment.app.input.actions import Actions
from ferment.app.input.editor import Editor
from ferment.app.loop.imgui_renderer import ImguiRenderer
from ferment.app.loop.screen import Screen
from ferment.app.loop.window import Window
from ferment.app.panels import (
    banner,
    captions,
    census,
    explorer,
    help,
    look,
    messages,
    minimap,
    model_editor,
    parameters,
    plots,
    sources,
    statistics,
    status,
    theme,
    toolbar,
    transport,
    widgets,
)
from ferment.app.panels.gallery import Gallery
from ferment.app.panels.library import Library
from ferment.app.panels.markers import Markers
from ferment.app.panels.model_panels import MODEL_PANELS
from ferment.app.panels.save_question import SaveQuestion
from ferment.app.panels.widgets import Flags, docked, em
from ferment.app.panels.world import WorldPanel
from ferment.app.state.session import Session
from ferment.app.state.settings import CONTROLS_WIDTHS, STATISTICS_WIDTHS, Settings
from ferment.core.model.base import Capability
from ferment.geometry.grid import NOWHERE, Box

NO_SCROLLING = Flags.no_scrollbar | Flags.no_scroll_with_mouse
# In font heights.
BAR = 2.6
STATUS = 1.6
EDGE = 0.3
MIN_GRID = 12


class Overlay:
    def __init__(
        self, session: Session, window: Window, painter: ImguiRenderer, screen: Screen, settings: Settings
    ) -> None:
        self.session = session
        self.window = window
        self.screen = screen
        self.settings = settings
        self.editor = Editor(session)
        self.actions = Actions(self.editor, window, screen, settings)
        self.pointer = self.actions.pointer
        self._gallery = Gallery(painter)
        self._save_question = SaveQuestion(session)
        self._library = Library(painter)
        self._markers = Markers(painter)
        self._sides = {"explorer": explorer.ExplorerPanel(painter).draw, "census": census.CensusPanel(painter).draw}
        self._side_widths = {"explorer": explorer.WIDTH, "census": census.WIDTH}
        self._last_grid = NOWHERE
        self._world = WorldPanel()
        self._model_panels = {model: make() for model, make in MODEL_PANELS.items()}
        self._wanted_tab: str | None = settings.tab

    @property
    def animating(self) -> bool:
        return self.session.side == "explorer" and bool(self.session.explorer.candidates) and not self.actions.bare

    def draw(self) -> Box:
        """Build this frame's widgets and act on them. Returns the part of the window left for the grid."""
        session = self.session
        actions = self.actions
        if not imgui.is_any_item_active():
            session.edits.end_gesture()
        actions.open_dropped()
        for key in self.window.keyboard.take():
            if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup) and not session.unsaved.question:
                keys.press(key, actions)
        session.model_file.show_in_editor(actions.model_editor.shown and not actions.bare)
        self._drop_side_without_life()
        grid = self._grid_area()
        self._aim(grid)
        self.editor.follow_world()
        with docked("##grid", grid, Flags.no_background | NO_SCROLLING, padding=(0, 0)):
            self.pointer.handle(self.editor, grid)
            session.inspector.cell = None if actions.bare else self.pointer.cell
            self.editor.forecast.keep_up()
            with session.notices.catching():
                self._markers.draw(self.editor, self.pointer, grid)
        self.settings.has_clicked |= self.pointer.has_clicked
        self.screen.map_area = None
        if not actions.bare:
            self._panels(grid)
            if self.settings.minimap and not banner.is_shown(session):
                minimap.draw(session, self.screen, grid)
        elif self.settings.caption:
            captions.generation_and_legend(session, grid)
        banner.draw(session, grid)
        plots.large(actions, grid, moved=grid != self._last_grid)
        self._last_grid = grid
        if not session.unsaved.question:  # ImGui shows one dialog at a time
            actions.files.draw(session)
            actions.go_to.draw()
            self._gallery.draw(actions)
        self._save_question.draw()
        messages.draw(session.notices, grid if actions.bare else captions.hint(self.settings, grid))
        actions.helping = actions.helping and help.draw()
        self._aim(grid)  # the widgets may have moved the camera or replaced the world
        return grid

    def _drop_side_without_life(self) -> None:
        if self.session.side and not self.session.simulation.model.can(Capability.CENSUS):
            self.session.show_side(None)

    def _aim(self, grid: Box) -> None:
        session = self.session
        session.viewpoint.aim(grid.size, hexagonal=session.look.shows_hexagons(session.simulation))

    def _grid_area(self) -> Box:
        settings = self.settings
        width, height = self.window.size
        if self.actions.bare:
            return Box(0, 0, width, height)
        left = min(em(settings.controls_width), max(em(CONTROLS_WIDTHS[0]), 0.4 * width))
        right = min(em(settings.statistics_width), max(em(STATISTICS_WIDTHS[0]), 0.4 * width))
        if self.actions.model_editor.shown:  # in place of the statistics
            right = min(em(self.actions.model_editor.width), width - left - em(MIN_GRID))
        elif self.session.side:
            right = min(em(self._side_widths[self.session.side]), width - left - em(MIN_GRID))
        elif not settings.show_statistics:
            right = 0
        grid = Box.between(int(left), int(em(BAR)), width - int(right), height - int(em(BAR + STATUS)))
        return grid._replace(width=max(1, grid.width), height=max(1, grid.height))

    def _panels(self, grid: Box) -> None:
        settings = self.settings
        width, height = self.window.size
        padding = (em(0.8), (em(BAR) - imgui.get_frame_height()) // 2)
        edge = int(em(EDGE))
        with docked("##toolbar", Box(0, 0, width, grid.y), NO_SCROLLING, padding):
            toolbar.draw(self.actions)
        with docked("##controls", Box(0, grid.y, grid.x - edge, grid.height)):
            self._controls()
        if (x := _edge("left edge", Box(grid.x - edge, grid.y, edge, grid.height))) is not None:
            settings.controls_width = min(max(x / em(1), CONTROLS_WIDTHS[0]), CONTROLS_WIDTHS[1])
        if grid.right < width:
            self._right_panel(Box.between(grid.right, grid.y, width, grid.bottom))
        with docked("##transport", Box.between(0, grid.bottom, width, height), NO_SCROLLING, padding):
            transport.draw(self.actions)
            imgui.spacing()
            status.draw(self.actions, self.pointer)

    def _right_panel(self, area: Box) -> None:
        edge = int(em(EDGE))
        inner = Box.between(area.x + edge, area.y, area.right, area.bottom)
        editor = self.actions.model_editor
        editing = editor.shown
        self._drop_side_without_life()  # the controls may just have opened another model
        side = self.session.side
        if editing:
            with docked("##model editor", inner, NO_SCROLLING):
                editor.draw()
        elif side:
            with docked(f"##{side}", inner, NO_SCROLLING):
                self._sides[side](self.actions)
        else:
            with docked("##statistics", inner):
                statistics.draw(self.actions)
                sources.tell_story(self.session)
        if (x := _edge("right edge", area._replace(width=edge))) is None:
            return
        width = (area.right - x) / em(1)
        if editing:
            editor.width = min(max(width, model_editor.WIDTHS[0]), model_editor.WIDTHS[1])
        elif side:
            self._side_widths[side] = max(width, census.WIDTH)
        else:
            self.settings.statistics_width = min(max(width, STATISTICS_WIDTHS[0]), STATISTICS_WIDTHS[1])

    def _controls(self) -> None:
        session = self.session
        sources.draw(self.actions)
        own = self._model_panels.get(session.simulation.model)
        model_title, draw_model = ("Rule", own.draw) if own else ("Parameters", parameters.draw)
        tabs: dict[str, tuple[str, Callable[[], None]]] = {
            "model": (model_title, lambda: draw_model(session)),
            "world": ("World", lambda: self._world.draw(session)),
            "library": ("Library", lambda: self._library.draw(self.editor)),
            "look": ("Look", lambda: look.draw(self.actions)),
        }
        if not session.simulation.model.can(Capability.PATTERN_LIBRARY):
            del tabs["library"]
        if imgui.begin_tab_bar("tabs"):
            for name, (title, draw) in tabs.items():
                with widgets.tab(f"{title}###{name} tab", select=name == self._wanted_tab) as shown:
                    if shown:
                        self.settings.tab = name
                        draw()
            self._wanted_tab = None
            imgui.end_tab_bar()


def _edge(name: str, area: Box) -> float | None:
    """A panel's edge. While it is dragged, returns where the mouse is."""
    with docked(f"##{name}", area, NO_SCROLLING, padding=(0, 0)):
        imgui.invisible_button(name, imgui.ImVec2(*area.size))
        held = imgui.is_item_active()
        if held or imgui.is_item_hovered():
            imgui.get_window_draw_list().add_rect_filled(
                imgui.get_item_rect_min(), imgui.get_item_rect_max(), theme.packed("accent")
            )
    return imgui.get_io().mouse_pos.x if held else None
