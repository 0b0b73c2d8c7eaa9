"""The mouse over the grid. The grid is an ImGui item, so ImGui alone decides who gets each click."""

from imgui_bundle import imgui

from ferment.app.input.editor import Editor
from ferment.app.input.stroke import Point, stroke
from ferment.app.state.session import Session
from ferment.core.grid import Box

LEFT, RIGHT, MIDDLE = imgui.MouseButton_.left, imgui.MouseButton_.right, imgui.MouseButton_.middle
BUTTONS = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_right
    | imgui.ButtonFlags_.mouse_button_middle
)


class Pointer:
    def __init__(self) -> None:
        self.cell: Point | None = None  # under the cursor
        self._painted: Point | None = None  # where the stroke has got to
        self._anchor: Point | None = None  # where the selection began
        self._state: float = 1
        self._size = 1
        self._wheel = 0.0  # a touchpad sends fractions of a notch

    def handle(self, editor: Editor, area: Box) -> None:
        io = imgui.get_io()
        session = editor.session
        camera = session.camera
        imgui.invisible_button("grid", imgui.ImVec2(*area.size), BUTTONS)
        hovered = imgui.is_item_hovered()
        held = imgui.is_item_active()
        if not (hovered or held or self._painted or self._anchor) or not imgui.is_mouse_pos_valid():
            self.cell = self._painted = self._anchor = None
            return
        px, py = io.mouse_pos.x - area.x, io.mouse_pos.y - area.y
        if hovered and io.mouse_wheel:
            self._wheel += io.mouse_wheel
            camera.zoom_by(int(self._wheel), px, py, session.simulation.edges)
            self._wheel -= int(self._wheel)
            self._painted = self._painted and camera.cell_at(px, py)
        if held and not imgui.is_item_activated() and (io.mouse_down[RIGHT] or io.mouse_down[MIDDLE]):
            camera.pan(*io.mouse_delta)
        # Cells that the panels hide are not painted.
        cell = camera.cell_at(min(max(px, 0), area.width - 1), min(max(py, 0), area.height - 1))
        self.cell = cell if hovered and session.simulation.edges.has_cell(*cell) else None

        if imgui.is_item_activated() and io.mouse_down[LEFT]:
            self._press(editor, cell)
        elif self._anchor and (cell != self._anchor or editor.selection.box):
            editor.select(Box(*self._anchor, 1, 1).union(Box(*cell, 1, 1)))
        elif self._painted and cell != self._painted and any(io.mouse_delta):
            self._paint(session, self._painted, cell)
        if not io.mouse_down[LEFT]:
            self._painted = self._anchor = None

    def _press(self, editor: Editor, cell: Point) -> None:
        session = editor.session
        session.edits.end_gesture()
        if editor.paste.ghost:
            editor.paste.place(*cell, keep=imgui.get_io().key_shift)
        elif editor.tool == "select":
            self._anchor = cell
            editor.selection.box = None
        else:
            session.playback.settle()
            simulation = session.simulation
            brush = editor.brush
            self._state = brush.state
            self._size = brush.size
            if self._size == 1 and self.cell and simulation.read_pattern(Box(*cell, 1, 1))[0, 0] == brush.state:
                self._state = 0
            self._paint(session, cell, cell)

    def _paint(self, session: Session, start: Point, end: Point) -> None:
        for paint in stroke(session.simulation, start, end, self._state, self._size):
            session.edits.apply(paint)
        self._painted = end
