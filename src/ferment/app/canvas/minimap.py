"""The frame of the minimap, and the mouse over it. GridView draws the cells inside."""

import math

from imgui_bundle import imgui

from ferment.app.canvas.grid_view import GridView
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.geometry.grid import Box, Size


def _around(cells: Box) -> Box:
    """Return a roomy box in round numbers, so that the map keeps still while the pattern moves a little."""
    level = max(4, max(cells.size).bit_length() - 3)
    return Box(*(number << level for number in cells.grown(1 << level - 1).coarse(level)))


def draw(session: Session, grid_view: GridView, view: Box) -> None:
    simulation = session.simulation
    camera = grid_view.map_camera
    grid = _around(simulation.extents.last) if simulation.is_open else simulation.grid
    seen = session.camera.visible
    edges = simulation.edges
    nearly_seen = seen.grown(math.ceil(1 / session.camera.zoom))  # `seen` stops at the middles of the outer pixels
    spans_all = nearly_seen.width >= grid.width and nearly_seen.height >= grid.height
    if spans_all or (simulation.is_open and nearly_seen.holds(simulation.extents.last)) or view.width < em(22):
        return
    scale = em(8) / max(grid.size)
    camera.view = Size(*(max(int(em(1.5)), round(side * scale)) for side in grid.size))
    camera.fit(grid)
    area = grid_view.map_area = Box(view.right - camera.view.width - int(em(0.7)), view.y + int(em(0.7)), *camera.view)
    imgui.set_next_window_pos(corner := imgui.ImVec2(area.x, area.y))
    imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(0, 0))
    imgui.begin("##minimap", None, widgets.FLOATING | widgets.Flags.no_background)
    imgui.pop_style_var()
    imgui.invisible_button("minimap", imgui.ImVec2(*area.size))
    if imgui.is_item_active():
        mouse = imgui.get_io().mouse_pos - corner
        x, y = (min(max(place, 0), side - 1) for place, side in zip(mouse, area.size, strict=True))
        session.camera.x, session.camera.y = camera.cell_at(x, y)
    draw_list = imgui.get_window_draw_list()
    far_corner = corner + imgui.ImVec2(*area.size)
    border = imgui.ImVec2(em(0.2), em(0.2))
    draw_list.push_clip_rect(corner - border, far_corner + border)
    draw_list.add_rect_filled(corner, far_corner, theme.packed("panel", 0.45))
    draw_list.add_rect(corner, far_corner, theme.packed("panel"), thickness=em(0.4))
    draw_list.add_rect(corner, far_corner, theme.packed("faint"))
    for place, _ in edges.pieces(edges.clip(seen)):
        box = place.overlap(camera.visible)
        first, end = (corner + imgui.ImVec2(*camera.pixel_of(*at)) for at in (box[:2], (box.right, box.bottom)))
        margin = imgui.ImVec2(1.5, 1.5)  # so that the smallest view can still be seen
        widgets.outline(first - margin, end + margin, "marker")
    draw_list.pop_clip_rect()
    imgui.end()
