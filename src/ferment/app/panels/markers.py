"""Drawn over the grid: the selection, the brush's outline, and the pattern that waits to be placed."""

import numpy as np
from imgui_bundle import imgui

from ferment.app import theme, widgets
from ferment.app.editor import Editor, Ghost
from ferment.app.imgui_renderer import ImguiRenderer
from ferment.app.stroke import Point
from ferment.core.grid import Box

LARGEST_GHOST = 2048  # pixels a side; a larger pattern shows every so many cells
FAR = 1e5  # pixels; ImGui's floats get coarse beyond


class Markers:
    def __init__(self, painter: ImguiRenderer) -> None:
        self._painter = painter
        self._picture: int | None = None
        self._pictured: tuple[Ghost | None, object] = None, None

    def draw(self, editor: Editor, cell: Point | None, area: Box) -> None:
        session, canvas = editor.session, imgui.get_window_draw_list()

        def corners(box: Box) -> list[imgui.ImVec2]:
            camera, (width, height) = session.camera, session.simulation.engine.size
            if session.simulation.engine.wraps and box is editor.selection:  # the repeat that is in view
                dx, dy = camera.x - box.x - box.width / 2, camera.y - box.y - box.height / 2
                box = box.moved(round(dx / width) * width, round(dy / height) * height)
            places = np.array([camera.pixel_of(box.x, box.y), camera.pixel_of(box.right, box.bottom)])
            return [imgui.ImVec2(*place) for place in np.clip(places.round() + area[:2], -FAR, FAR)]

        self._prepare(editor)
        if editor.selection:
            first, end = corners(editor.selection)
            canvas.add_rect_filled(first, end, theme.packed("marker", 0.15))
            widgets.outline(first, end, "marker")
        if editor.ghost and self._picture:
            box = editor.ghost.box_at(*(cell or (int(session.camera.x), int(session.camera.y))))
            fits = session.on_grid(box.x, box.y) and session.on_grid(box.right - 1, box.bottom - 1)
            first, end = corners(box)
            canvas.add_rect_filled(first, end, theme.packed("panel", 0.6))
            canvas.add_image(imgui.ImTextureRef(self._picture), first, end)
            widgets.outline(first, end, "marker" if fits else "error")
        elif cell and editor.tool != "select" and (side := editor.brush.size) * session.camera.zoom >= 5:
            first, end = corners(Box(cell[0] - (side - 1) // 2, cell[1] - (side - 1) // 2, side, side))
            canvas.add_rect(first, end, theme.packed("error" if editor.tool == "erase" else "text", 0.7))

    def _prepare(self, editor: Editor) -> None:
        ghost, look = editor.ghost, editor.session.look
        if ghost is self._pictured[0] and look == self._pictured[1]:
            return
        if self._picture:
            self._painter.remove_picture(self._picture)
        self._picture, self._pictured = None, (ghost, look)
        if ghost:
            names = editor.session.simulation.model.inks
            inks = np.array([(*look.inks[name], 0.8 * (name != "empty")) for name in names]) * 255
            stride = -(-max(ghost.cells.shape) // LARGEST_GHOST)
            pixels = inks.astype(np.uint8)[np.minimum(ghost.cells[::stride, ::stride], len(names) - 1)]
            self._picture = self._painter.add_picture(pixels, sharp=True)
