"""The mouse over the grid. The grid is an ImGui item, so ImGui alone decides who gets each click."""

from imgui_bundle import imgui

from ferment.app.input import gestures
from ferment.app.input.editor import Editor
from ferment.core.simulation.dragging import Point
from ferment.geometry.grid import Box

LEFT, RIGHT, MIDDLE = imgui.MouseButton_.left, imgui.MouseButton_.right, imgui.MouseButton_.middle
BUTTONS = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_right
    | imgui.ButtonFlags_.mouse_button_middle
)


class Pointer:
    def __init__(self) -> None:
        self.cell: Point | None = None  # under the cursor
        self.gesture: gestures.Gesture | None = None
        self.has_clicked = False
        self._wheel = 0.0  # a touchpad sends fractions of a notch

    def handle(self, editor: Editor, area: Box) -> None:
        io = imgui.get_io()
        session = editor.session
        camera = session.camera
        imgui.invisible_button("grid", imgui.ImVec2(*area.size), BUTTONS)
        hovered = imgui.is_item_hovered()
        held = imgui.is_item_active()
        if not (hovered or held or self.gesture) or not imgui.is_mouse_pos_valid():
            self.cell = None
            self.cancel()
            return
        px, py = io.mouse_pos.x - area.x, io.mouse_pos.y - area.y
        if hovered and io.mouse_wheel:
            self._wheel += io.mouse_wheel
            camera.zoom_by(int(self._wheel), px, py, session.simulation.edges)
            self._wheel -= int(self._wheel)
            if isinstance(self.gesture, gestures.Painting):
                self.gesture.end = camera.cell_at(px, py)
        if held and not imgui.is_item_activated() and (io.mouse_down[RIGHT] or io.mouse_down[MIDDLE]):
            camera.pan(*io.mouse_delta)
        # Cells that the panels hide are not painted.
        cell = camera.cell_at(min(max(px, 0), area.width - 1), min(max(py, 0), area.height - 1))
        is_hidden = session.viewpoint.hides(*cell)
        self.cell = cell if hovered and session.simulation.edges.has_cell(*cell) and not is_hidden else None
        if hovered and not editor.paste.pinned:
            editor.paste.at = cell

        with session.notices.catching():
            if imgui.is_item_activated() and io.mouse_down[LEFT] and not is_hidden:
                self._press(editor, cell)
            elif self.gesture and (any(io.mouse_delta) or not isinstance(self.gesture, gestures.Painting)):
                self.gesture.drag(cell, shift=io.key_shift)
            if self.gesture and not io.mouse_down[LEFT]:
                done, self.gesture = self.gesture, None
                done.release()

    def cancel(self) -> None:
        if self.gesture:
            self.gesture.cancel()
        self.gesture = None

    def _press(self, editor: Editor, cell: Point) -> None:
        self.has_clicked = True
        editor.session.edits.end_gesture()
        editor.session.viewpoint.follow(False)
        if editor.paste.preview:
            editor.paste.click(*cell, keep=imgui.get_io().key_shift)
        else:
            self.gesture = gestures.begin(editor, cell)
