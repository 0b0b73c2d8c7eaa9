"""Drawn over the grid: the selection, the brush, a shape being dragged out, and the pattern that waits to be placed."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from ferment.app.input import gestures
from ferment.app.input.editor import Editor
from ferment.app.input.forecast import LAST, PASSED
from ferment.app.input.pointer import Pointer
from ferment.app.input.stroke import brush_at, points_between
from ferment.app.loop.imgui_renderer import ImguiRenderer
from ferment.app.panels import seams, theme
from ferment.app.panels.grid_pen import GridPen, Stamp
from ferment.app.state.session import Session
from ferment.core.model.base import Model
from ferment.geometry.grid import Block, Box

MAX_STAMPS = 400  # a longer line is shown as a plain one
LARGEST_LIFTED = 1 << 20  # cells; a larger selection is dragged as an outline


def _repeat_in_view(box: Box, session: Session) -> Box:
    middle_x, middle_y = box.x + box.width // 2, box.y + box.height // 2
    x, y = int(session.camera.x), int(session.camera.y)
    dx, dy = session.simulation.edges.shortest(middle_x - x, middle_y - y)
    return box.moved(x + dx - middle_x, y + dy - middle_y)


class Markers:
    def __init__(self, painter: ImguiRenderer) -> None:
        self._ghost = Stamp(painter)
        self._paths = Stamp(painter)
        self._lifted: tuple[object, Block | None] = None, None  # the gesture, and the cells that it drags

    def draw(self, editor: Editor, pointer: Pointer, area: Box) -> None:
        session = editor.session
        pen = GridPen(session.camera, area)
        gesture = pointer.gesture
        seams.draw(pen, session.simulation.edges)
        if found := session.census.marked:
            pen.outline(_repeat_in_view(found.grown(1), session), "marker")
        if editor.selection.box:
            box = _repeat_in_view(editor.selection.box, session)
            pen.fill(box, theme.packed("marker", 0.15))
            pen.outline(box, "marker")
            if isinstance(gesture, gestures.Moving) and any(gesture.offset):
                self._move(pen, gesture, box)
            elif pointer.cell and not editor.paste.ghost and editor.selection.holds(*pointer.cell):
                pen.outline(box, "text")
        if editor.paste.ghost:
            self._paste(pen, editor)
        elif isinstance(gesture, gestures.Line):
            _line(pen, gesture, editor.brush.size)
        elif isinstance(gesture, gestures.Rectangle):
            for box in gesture.boxes:
                pen.fill(box, theme.packed("marker", 0.7))
        elif pointer.cell and editor.tool != "select" and editor.brush.size * session.camera.zoom >= 5:
            ink = theme.packed("error" if editor.tool == "erase" else "text", 0.7)
            pen.trace(pen.rim(brush_at(*pointer.cell, editor.brush.size)), ink, 1)

    def _paste(self, pen: GridPen, editor: Editor) -> None:
        paste = editor.paste
        assert paste.ghost
        if paths := editor.forecast.paths:
            inks = np.zeros((LAST + 1, 4))
            inks[PASSED] = tuple(theme.colour("marker", 0.16))
            inks[LAST] = tuple(theme.colour("marker", 0.6))
            self._paths.draw(pen, paths, 0, 0, inks)
        if paste.overwrite:
            pen.fill(paste.box, imgui.get_color_u32(imgui.ImVec4(*editor.session.look.inks()["empty"], 0.9)))
        self._ghost.draw(pen, paste.ghost.block, *paste.at, _inks(editor.session, paste.model))
        pen.outline(paste.box, "marker" if editor.session.simulation.edges.fits(paste.box) else "error")

    def _move(self, pen: GridPen, gesture: gestures.Moving, box: Box) -> None:
        session = gesture.editor.session
        if self._lifted[0] is not gesture:
            small = box.size.area <= LARGEST_LIFTED and session.simulation.states
            self._lifted = gesture, Block(0, 0, session.simulation.reader.as_saved(box)) if small else None
        goal = box.moved(*gesture.offset)
        pen.fill(box, theme.packed("panel", 0.7))
        if lifted := self._lifted[1]:
            self._ghost.draw(pen, lifted, goal.x, goal.y, _inks(session, session.simulation.model))
        pen.outline(goal, "marker" if session.simulation.edges.fits(goal) else "error")


def _inks(session: Session, model: Model[Any]) -> np.ndarray:
    inks = session.look.inks(model, session.simulation.parameters)
    names = model.appearance.state_inks_under(session.simulation.parameters)
    return np.array([(*inks[name], 0 if name == "empty" else 0.95) for name in names])


def _line(pen: GridPen, line: gestures.Line, size: int) -> None:
    ink = theme.packed("marker", 1.0)
    if np.abs(np.subtract(line.end, line.start)).max() < MAX_STAMPS:
        for x, y in points_between(line.start, line.end).tolist():
            pen.fill(brush_at(x, y, size), ink)
    else:
        start, end = (pen.at(x + 0.5, y + 0.5) for x, y in (line.start, line.end))
        imgui.get_window_draw_list().add_line(start, end, ink, max(1, size * pen.camera.zoom))
