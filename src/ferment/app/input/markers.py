"""Drawn over the grid: the selection, the brush, a shape being dragged out, and the paste preview."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from ferment.app.canvas import captions, seams
from ferment.app.canvas.grid_painter import BlockImage, GridPainter
from ferment.app.input import gestures
from ferment.app.input.editor import Editor
from ferment.app.input.forecast import LAST, PASSED
from ferment.app.input.pointer import Pointer
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.session import Session
from ferment.app.ui import theme
from ferment.core.model.appearance import Brush
from ferment.core.model.base import Model
from ferment.core.simulation.dragging import Point, brush_at, points_between, radius_of
from ferment.geometry.grid import Block, Box

MIN_OUTLINE = 5  # pixels; a smaller brush gets none
MAX_STAMPS = 400  # a longer line is shown as a plain one
MAX_DRAGGED_CELLS = 1 << 20  # cells; a larger selection is dragged as an outline


def _repeat_in_view(box: Box, session: Session) -> Box:
    middle_x, middle_y = box.x + box.width // 2, box.y + box.height // 2
    x, y = int(session.camera.x), int(session.camera.y)
    dx, dy = session.simulation.edges.shortest(middle_x - x, middle_y - y)
    return box.moved(x + dx - middle_x, y + dy - middle_y)


class Markers:
    def __init__(self, renderer: ImguiRenderer) -> None:
        self._cells = BlockImage(renderer)
        self._paths = BlockImage(renderer)
        self._dragged: tuple[object, Block | None] = None, None  # the gesture, and the cells that it drags

    def draw(self, editor: Editor, pointer: Pointer, area: Box) -> None:
        session = editor.session
        painter = GridPainter(session.camera, area)
        gesture = pointer.gesture
        seams.draw(painter, session.simulation.edges)
        captions.labels(session, painter)
        if (panel := session.sidebar.panel) and (found := panel.highlighted):
            painter.outline(_repeat_in_view(found.grown(1), session), "marker")
        if editor.selection.box:
            box = _repeat_in_view(editor.selection.box, session)
            painter.fill(box, theme.packed("marker", 0.15))
            painter.outline(box, "marker")
            if isinstance(gesture, gestures.Moving) and any(gesture.offset):
                self._move(painter, gesture, box)
            elif pointer.cell and not editor.paste.preview and editor.selection.holds(*pointer.cell):
                painter.outline(box, "text")
        if editor.paste.preview:
            self._paste(painter, editor)
        elif isinstance(gesture, gestures.Line):
            _line(painter, gesture, editor.brush)
        elif isinstance(gesture, gestures.Rectangle):
            for box in gesture.boxes:
                painter.fill(box, theme.packed("marker", 0.7))
        elif pointer.cell and editor.tool != "select":
            ink = theme.packed("error" if editor.tool == "erase" else "text", 0.7)
            _brush(painter, editor.brush, pointer.cell, ink)

    def _paste(self, painter: GridPainter, editor: Editor) -> None:
        paste = editor.paste
        assert paste.preview
        if paths := editor.forecast.paths:
            inks = np.zeros((LAST + 1, 4))
            inks[PASSED] = tuple(theme.colour("marker", 0.16))
            inks[LAST] = tuple(theme.colour("marker", 0.6))
            self._paths.draw(painter, paths, 0, 0, inks)
        if paste.overwrite:
            painter.fill(paste.box, imgui.get_color_u32(imgui.ImVec4(*editor.session.look.inks()["empty"], 0.9)))
        self._cells.draw(painter, paste.preview.block, *paste.at, _inks(editor.session, paste.model))
        painter.outline(paste.box, "marker" if editor.session.simulation.edges.fits(paste.box) else "error")

    def _move(self, painter: GridPainter, gesture: gestures.Moving, box: Box) -> None:
        session = gesture.editor.session
        if self._dragged[0] is not gesture:
            small = box.size.area <= MAX_DRAGGED_CELLS and session.simulation.states
            self._dragged = gesture, Block(0, 0, session.simulation.reader.as_saved(box)) if small else None
        goal = box.moved(*gesture.offset)
        painter.fill(box, theme.packed("panel", 0.7))
        if lifted := self._dragged[1]:
            self._cells.draw(painter, lifted, goal.x, goal.y, _inks(session, session.simulation.model))
        painter.outline(goal, "marker" if session.simulation.edges.fits(goal) else "error")


def _inks(session: Session, model: Model[Any]) -> np.ndarray:
    inks = session.look.inks(model, session.simulation.parameters)
    names = model.appearance.state_inks_under(session.simulation.parameters)
    return np.array([(*inks[name], 0 if name == "empty" else 0.95) for name in names])


def _brush(painter: GridPainter, brush: Brush, cell: Point, ink: int) -> None:
    zoom = painter.camera.zoom
    if brush.pointer or brush.size * zoom < MIN_OUTLINE:
        return
    if brush.is_round:
        imgui.get_window_draw_list().add_circle(painter.at(cell[0] + 0.5, cell[1] + 0.5), radius_of(brush) * zoom, ink)
    else:
        painter.polygon(painter.border(brush_at(*cell, brush.size)), ink, 1)


def _line(painter: GridPainter, line: gestures.Line, brush: Brush) -> None:
    ink = theme.packed("marker", 0.5 if brush.is_round else 1.0)
    size = brush.size
    if not brush.is_round and np.abs(np.subtract(line.end, line.start)).max() < MAX_STAMPS:
        for x, y in points_between(line.start, line.end).tolist():
            painter.fill(brush_at(x, y, size), ink)
    else:
        start, end = (painter.at(x + 0.5, y + 0.5) for x, y in (line.start, line.end))
        imgui.get_window_draw_list().add_line(start, end, ink, max(1, size * painter.camera.zoom))
