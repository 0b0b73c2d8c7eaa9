"""Lays the panels out around the grid."""

from imgui_bundle import imgui

from ferment.app.canvas import captions, messages, minimap
from ferment.app.canvas.banner import Banner
from ferment.app.canvas.grid_view import GridView
from ferment.app.dialogs.registry import Dialogs
from ferment.app.input import help, shortcuts
from ferment.app.input.actions import Actions
from ferment.app.input.editor import Editor
from ferment.app.input.markers import Markers
from ferment.app.panels import playback_bar, plots, status, toolbar
from ferment.app.panels.heading import Heading
from ferment.app.panels.model_text import TEXT_WIDTHS, ModelTextPanel
from ferment.app.panels.registry import Tab, make_side_panels, make_tabs
from ferment.app.panels.statistics import StatisticsPanel
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.platform.window import Window
from ferment.app.state.hints import Hints
from ferment.app.state.session import Session
from ferment.app.state.settings import CONTROLS_WIDTHS, STATISTICS_WIDTHS, Settings
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import Flags, docked, em
from ferment.geometry.grid import NOWHERE, Box

NO_SCROLLING = Flags.no_scrollbar | Flags.no_scroll_with_mouse
# In font heights.
BAR = 2.6
STATUS = 1.6
EDGE = 0.3
MIN_GRID = 12
MIN_SIDE_PANEL = 21
USUAL_WINDOW = 85  # its width. The panels' stored widths are for that, and they grow with it within these bounds:
GROWTH = 0.93, 1.25


class Overlay:
    def __init__(
        self, session: Session, window: Window, renderer: ImguiRenderer, grid_view: GridView, settings: Settings
    ) -> None:
        self.session = session
        self.window = window
        self.grid_view = grid_view
        self.settings = settings
        self.editor = Editor(session)
        self._dialogs = Dialogs(session, renderer)
        self.actions = Actions(self.editor, window, grid_view, self._dialogs, settings)
        self.pointer = self.actions.pointer
        self._markers = Markers(renderer)
        self._model_text = ModelTextPanel(session)
        self._heading = Heading()
        self._statistics = StatisticsPanel(self.actions)
        self._banner = Banner(session)
        self._hints = Hints(session.notices, settings)
        self._tabs = make_tabs(self.actions, renderer)
        session.sidebar.panels = make_side_panels(self.actions, renderer)
        self._last_grid = NOWHERE
        self._wanted_tab: str | None = settings.tab

    @property
    def animating(self) -> bool:
        panel = self.session.sidebar.panel
        in_panel = panel is not None and panel.animating and not self.actions.panels_hidden
        return in_panel or self._banner.is_resizing or self.editor.forecast.is_waiting

    def draw(self) -> Box:
        """Build this frame's widgets and act on them. Returns the part of the window left for the grid."""
        session = self.session
        actions = self.actions
        if not imgui.is_any_item_active():
            session.edits.end_gesture()
        actions.open_dropped()
        actions.locate_rule_table()
        actions.choose_from_archive()
        for key in self.window.keyboard.take():
            if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup) and not session.unsaved.question:
                shortcuts.press(key, actions)
        session.model_file.show_in_editor(session.model_editor.shown and not actions.panels_hidden)
        session.sidebar.follow_world()
        middle = self._middle_area()
        banner = self._banner.area_in(middle)
        grid = middle._replace(height=middle.height - banner.height)
        self._aim(grid)
        self.editor.follow_world()
        with docked("##grid", grid, Flags.no_background | NO_SCROLLING, padding=(0, 0)):
            self.pointer.handle(self.editor, grid)
            session.inspector.cell = None if actions.panels_hidden else self.pointer.cell
            self.editor.forecast.update()
            with session.notices.catching():
                self._markers.draw(self.editor, self.pointer, grid)
        self.settings.has_clicked |= self.pointer.has_clicked
        self.grid_view.map_area = None
        if not actions.panels_hidden:
            self._panels(middle)
            if self.settings.minimap:
                minimap.draw(session, self.grid_view, grid)
        elif self.settings.caption:
            captions.title_and_legend(session, grid)
        self._banner.draw(banner)
        plots.large(actions, grid, moved=grid != self._last_grid)
        self._last_grid = grid
        self._dialogs.draw()
        self._hints.update(session.simulation.model, self.editor.chosen_brush, is_over=session.story.has_summary)
        messages.draw(session.notices, grid)
        actions.help_shown = actions.help_shown and help.draw()
        self._aim(grid)  # the widgets may have moved the camera or replaced the world
        return grid

    def _aim(self, grid: Box) -> None:
        session = self.session
        session.viewpoint.aim(grid.size, hexagonal=session.look.shows_hexagons(session.simulation))

    @property
    def _panel_unit(self) -> float:
        """The pixels in a unit of a panel's stored width."""
        return em(1) * min(max(self.window.size.width / em(USUAL_WINDOW), GROWTH[0]), GROWTH[1])

    def _middle_area(self) -> Box:
        """Return what the panels leave for the grid and the banner."""
        settings = self.settings
        width, height = self.window.size
        if self.actions.panels_hidden:
            return Box(0, 0, width, height)
        unit = self._panel_unit
        left = min(unit * settings.controls_width, max(unit * CONTROLS_WIDTHS[0], 0.4 * width))
        right = min(unit * settings.statistics_width, max(unit * STATISTICS_WIDTHS[0], 0.4 * width))
        if self.session.model_editor.shown:  # in place of the statistics
            right = min(em(self._model_text.width), width - left - em(MIN_GRID))
        elif side := self.session.sidebar.panel:
            right = min(em(side.width), width - left - em(MIN_GRID))
        elif not settings.show_statistics:
            right = 0
        grid = Box.between(int(left), int(em(BAR)), width - int(right), height - int(em(BAR + STATUS)))
        return grid._replace(width=max(1, grid.width), height=max(1, grid.height))

    def _panels(self, middle: Box) -> None:
        settings = self.settings
        width, height = self.window.size
        padding = (em(0.8), (em(BAR) - imgui.get_frame_height()) // 2)
        edge = int(em(EDGE))
        with docked("##toolbar", Box.between(middle.x, 0, width, middle.y), NO_SCROLLING, padding):
            toolbar.draw(self.actions)
        with docked("##controls", Box(0, 0, middle.x - edge, middle.bottom), NO_SCROLLING):
            self._heading.draw(self.session)
            self._controls()
        if (x := _edge("left edge", Box(middle.x - edge, 0, edge, middle.bottom))) is not None:
            settings.controls_width = min(max(x / self._panel_unit, CONTROLS_WIDTHS[0]), CONTROLS_WIDTHS[1])
        if middle.right < width:
            self._right_panel(Box.between(middle.right, middle.y, width, middle.bottom))
        with docked("##playback bar", Box.between(0, middle.bottom, width, height), NO_SCROLLING, padding):
            playback_bar.draw(self.actions)
            imgui.spacing()
            status.draw(self.actions, self.pointer)

    def _right_panel(self, area: Box) -> None:
        edge = int(em(EDGE))
        inner = Box.between(area.x + edge, area.y, area.right, area.bottom)
        editing = self.session.model_editor.shown
        sidebar = self.session.sidebar
        sidebar.follow_world()  # the controls may just have opened another model
        side = sidebar.panel
        if editing:
            with docked("##model editor", inner, NO_SCROLLING):
                self._model_text.draw()
        elif side:
            with docked(f"##{sidebar.shown}", inner, NO_SCROLLING):
                side.draw()
        else:
            with docked("##statistics", inner, 0 if self._statistics.scrolls else NO_SCROLLING):
                self._statistics.draw()
        if (x := _edge("right edge", area._replace(width=edge))) is None:
            return
        width = (area.right - x) / em(1)
        if editing:
            self._model_text.width = min(max(width, TEXT_WIDTHS[0]), TEXT_WIDTHS[1])
        elif side:
            side.width = max(width, MIN_SIDE_PANEL)
        else:
            width *= em(1) / self._panel_unit
            self.settings.statistics_width = min(max(width, STATISTICS_WIDTHS[0]), STATISTICS_WIDTHS[1])

    def _controls(self) -> None:
        session = self.session
        tabs: dict[str, Tab] = {}
        for tab in self._tabs:
            if tab.needs is None or session.simulation.model.can(tab.needs):
                tabs.setdefault(tab.name, tab)
        if imgui.begin_tab_bar("tabs"):
            for name, tab in tabs.items():
                with widgets.tab(f"{tab.title}###{name} tab", select=name == self._wanted_tab) as shown:
                    if shown:
                        self.settings.tab = name
                        tab.draw()
            self._wanted_tab = None
            imgui.end_tab_bar()


def _edge(name: str, area: Box) -> float | None:
    """Draw a panel's draggable edge. While it is dragged, returns the mouse's x."""
    with docked(f"##{name}", area, NO_SCROLLING, padding=(0, 0)):
        imgui.invisible_button(name, imgui.ImVec2(*area.size))
        held = imgui.is_item_active()
        if held or imgui.is_item_hovered():
            imgui.get_window_draw_list().add_rect_filled(
                imgui.get_item_rect_min(), imgui.get_item_rect_max(), theme.packed("accent")
            )
    return imgui.get_io().mouse_pos.x if held else None
