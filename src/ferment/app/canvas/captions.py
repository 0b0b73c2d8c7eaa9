"""Words on the grid itself: the hint for a newcomer, and what stays while the panels are hidden."""

from imgui_bundle import imgui

from ferment.app.canvas import legend
from ferment.app.state.session import Session
from ferment.app.state.settings import Settings
from ferment.app.ui import widgets
from ferment.app.ui.widgets import Flags, em
from ferment.core.model.appearance import Brush
from ferment.geometry.grid import Box

CLICK_THROUGH = widgets.FLOATING | Flags.no_inputs


def hint(settings: Settings, brush: Brush, area: Box) -> Box:
    """Draw the hints that the user has not yet followed. Returns the room above them."""
    parts = {
        _how_to_paint(brush): settings.has_clicked,
        "Press H for help.": settings.has_seen_help,
    }
    words = " ".join(words for words, used in parts.items() if not used)
    if not words:
        return area
    imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, area.bottom - em(0.8)), 0, imgui.ImVec2(0.5, 1))
    imgui.begin("##hint", None, CLICK_THROUGH)
    imgui.push_text_wrap_pos(max(em(8), area.width - em(2)))
    imgui.text_unformatted(words)
    imgui.pop_text_wrap_pos()
    taken = int(imgui.get_window_height() + em(0.4))
    imgui.end()
    return area._replace(height=area.height - taken)


def _how_to_paint(brush: Brush) -> str:
    if brush.function or brush.pointer:
        return "Drag across the grid."
    return "Drag to paint." if brush.is_round else "Click a cell to toggle it, or drag to paint."


def generation_and_legend(session: Session, area: Box) -> None:
    imgui.set_next_window_pos(imgui.ImVec2(area.x + em(0.8), area.bottom - em(0.8)), 0, imgui.ImVec2(0, 1))
    imgui.set_next_window_bg_alpha(0.88)
    imgui.begin("##caption", None, CLICK_THROUGH)
    imgui.push_font(None, imgui.get_style().font_size_base * 1.3)
    imgui.text_unformatted(f"Generation {session.simulation.generation:,}")
    imgui.pop_font()
    view = session.look.view_of(session.simulation)
    if view.scale:
        imgui.text_unformatted(view.scale.label)
        legend.colour_bar(session, view.scale, em(12))
    elif len(view.swatches) > 1:
        legend.swatches(session)
    imgui.end()
