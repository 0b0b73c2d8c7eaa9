"""Drawn over the grid: the selection, the brush's outline, and the pattern that waits to be placed."""

import numpy as np
from imgui_bundle import imgui

from ferment.app.input.editor import Editor
from ferment.app.input.paste import Ghost
from ferment.app.input.stroke import Point
from ferment.app.loop.imgui_renderer import ImguiRenderer
from ferment.app.panels import theme, widgets
from ferment.app.state.session import Session
from ferment.core.grid import Box

LARGEST_GHOST = 2048  # pixels a side; a larger pattern shows every so many cells
FAR = 1e5  # pixels; ImGui's floats get coarse beyond


def _repeat_in_view(box: Box, session: Session) -> Box:
    middle_x, middle_y = box.x + box.width // 2, box.y + box.height // 2
    x, y = int(session.camera.x), int(session.camera.y)
    dx, dy = session.simulation.edges.shortest(middle_x - x, middle_y - y)
    return box.moved(x + dx - middle_x, y + dy - middle_y)


class Markers:
    def __init__(self, painter: ImguiRenderer) -> None:
        self._painter = painter
        self._picture: int | None = None
        self._pictured: tuple[Ghost | None, object] = None, None

    def draw(self, editor: Editor, cell: Point | None, area: Box) -> None:
        session = editor.session
        canvas = imgui.get_window_draw_list()

        def corners(box: Box) -> list[imgui.ImVec2]:
            camera = session.camera
            places = np.array([camera.pixel_of(box.x, box.y), camera.pixel_of(box.right, box.bottom)])
            return [imgui.ImVec2(*place) for place in np.clip(places.round() + area[:2], -FAR, FAR)]

        self._prepare(editor)
        if editor.selection.box:
            first, end = corners(_repeat_in_view(editor.selection.box, session))
            canvas.add_rect_filled(first, end, theme.packed("marker", 0.15))
            widgets.outline(first, end, "marker")
        if editor.paste.ghost and self._picture:
            box = editor.paste.ghost.box_at(*(cell or (int(session.camera.x), int(session.camera.y))))
            fits = session.simulation.edges.fits(box)
            first, end = corners(box)
            canvas.add_rect_filled(first, end, theme.packed("panel", 0.6))
            canvas.add_image(imgui.ImTextureRef(self._picture), first, end)
            widgets.outline(first, end, "marker" if fits else "error")
        elif cell and editor.tool != "select" and (side := editor.brush.size) * session.camera.zoom >= 5:
            first, end = corners(Box(cell[0] - (side - 1) // 2, cell[1] - (side - 1) // 2, side, side))
            canvas.add_rect(first, end, theme.packed("error" if editor.tool == "erase" else "text", 0.7))

    def _prepare(self, editor: Editor) -> None:
        ghost = editor.paste.ghost
        look = editor.session.look
        if ghost is self._pictured[0] and look == self._pictured[1]:
            return
        if self._picture:
            self._painter.remove_picture(self._picture)
        self._picture = None
        self._pictured = ghost, look
        if ghost:
            model = editor.session.simulation.model
            names = model.state_inks
            inks = np.array([(*look.inks(model)[name], 0 if name == "empty" else 0.8) for name in names]) * 255
            stride = -(-max(ghost.cells.shape) // LARGEST_GHOST)
            pixels = inks.astype(np.uint8)[np.minimum(ghost.cells[::stride, ::stride], len(names) - 1)]
            self._picture = self._painter.add_picture(pixels, sharp=True)
