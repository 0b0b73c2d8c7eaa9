"""Words on the grid itself: a pattern's labels, and what stays while the panels are hidden."""

from imgui_bundle import imgui

from ferment.app.canvas import legend
from ferment.app.canvas.grid_painter import GridPainter
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import Flags, em
from ferment.geometry.grid import Box
from ferment.util.errors import printable, shortened
from ferment.view.telling import title_of

LABEL_ZOOM_RANGE = 4  # as in LifeViewer, a label shows up to so many times nearer or farther than its own zoom
LABEL_SIZES = 0.8, 1.2, 2.0  # in font heights: the least, at its own zoom, and the most
MAX_LABEL = 400  # characters


def labels(session: Session, painter: GridPainter) -> None:
    """Draw the labels that a pattern's file has for LifeViewer."""
    if session.timeline.resized_at is not None:  # the cells have moved
        return
    camera = painter.camera
    seen = camera.visible
    near = seen.grown(max(seen.size))
    draw_list = imgui.get_window_draw_list()
    for label in session.viewpoint.script.labels:
        first, last = label.generations
        scale = camera.zoom / session.viewpoint.scale / label.zoom
        in_range = first <= session.simulation.generation <= last and 1 / LABEL_ZOOM_RANGE <= scale <= LABEL_ZOOM_RANGE
        if not in_range or not near.holds(Box(int(label.x), int(label.y), 1, 1)):
            continue
        least, usual, most = LABEL_SIZES
        words = printable(shortened(label.text, MAX_LABEL))
        with widgets.font(round(min(max(usual * scale, least), most), 1)):
            half, padding = imgui.calc_text_size(words) / 2, imgui.ImVec2(em(0.35), em(0.15))
            middle = painter.at(label.x, label.y)
            draw_list.add_rect_filled(
                middle - half - padding, middle + half + padding, theme.packed("panel", 0.75), em(0.25)
            )
            draw_list.add_text(middle - half, theme.packed("text"), words)


def title_and_legend(session: Session, area: Box) -> None:
    imgui.set_next_window_pos(imgui.ImVec2(area.x + em(0.8), area.y + em(0.8)))
    imgui.set_next_window_bg_alpha(0.88)
    imgui.begin("##caption", None, widgets.FLOATING | Flags.no_inputs)
    imgui.push_text_wrap_pos(em(20))
    with widgets.font(1.3, bold=True):
        imgui.text_unformatted(title_of(session.simulation))
    imgui.pop_text_wrap_pos()
    imgui.text_unformatted(f"Generation {session.simulation.generation:,}")
    legend.draw(session, em(16))
    imgui.end()
