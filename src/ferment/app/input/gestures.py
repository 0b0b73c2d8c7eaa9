"""What a drag with the left button does, from the press to the release."""

from ferment.app.input.editor import Editor
from ferment.core.model.appearance import Brush
from ferment.core.simulation.dragging import Point, fill, rectangle, spanned, straightened, stroke, toggling, traced
from ferment.core.simulation.edits import MovePointer
from ferment.geometry.grid import Box
from ferment.models.cellwise.parameters import dragged_mouse


class Gesture:
    def __init__(self, editor: Editor, start: Point) -> None:
        self.editor = editor
        self.start = self.end = start
        self.shift = False

    def drag(self, cell: Point, *, shift: bool) -> None:
        self.end = cell
        self.shift = shift

    def release(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def _paint(self, start: Point, end: Point, brush: Brush) -> None:
        session = self.editor.session
        for edit in stroke(session.simulation, start, end, brush):
            if not session.edits.apply(edit):
                return


class Painting(Gesture):
    def __init__(self, editor: Editor, start: Point) -> None:
        super().__init__(editor, start)
        editor.session.playback.finish_pending()
        self._brush = toggling(editor.session.simulation, start, editor.brush)
        self._paint(start, start, self._brush)

    def drag(self, cell: Point, *, shift: bool) -> None:
        painted, self.end = self.end, cell
        if cell != painted:
            self._paint(painted, cell, self._brush._replace(size=self.editor.brush.size))


class Pointing(Gesture):
    """Tells a Shadertoy buffer of the mouse."""

    def __init__(self, editor: Editor, start: Point) -> None:
        super().__init__(editor, start)
        self._parameter = editor.brush.pointer
        self._pressed_at = editor.session.simulation.generation
        self._tell(is_down=True)

    def drag(self, cell: Point, *, shift: bool) -> None:
        self.end = cell
        self._tell(is_down=True)

    def release(self) -> None:
        self._tell(is_down=False)

    def cancel(self) -> None:
        self.release()

    def _tell(self, *, is_down: bool) -> None:
        session = self.editor.session
        simulation = session.simulation
        is_new = is_down and simulation.generation == self._pressed_at
        text = dragged_mouse(simulation.edges, simulation.grid, self.start, self.end, is_down=is_down, is_new=is_new)
        if simulation.parameters.as_dict().get(self._parameter, text) != text:
            session.edits.apply(MovePointer({self._parameter: text}))


class Line(Gesture):
    def drag(self, cell: Point, *, shift: bool) -> None:
        self.end = straightened(self.start, cell) if shift else cell

    def release(self) -> None:
        self._paint(self.start, self.end, self.editor.brush)


class Rectangle(Gesture):
    @property
    def boxes(self) -> tuple[Box, ...]:
        return rectangle(self._box, self.editor.brush.size, solid=self.shift)

    @property
    def _box(self) -> Box:
        return self.editor.session.simulation.edges.clip(spanned(self.start, self.end))

    def release(self) -> None:
        brush = self.editor.brush
        if not brush.function:
            self.editor.session.edits.apply(fill(self.boxes, brush))
            return
        for start, end in traced(self._box, brush, solid=self.shift):
            self._paint(start, end, brush)


class Selecting(Gesture):
    def __init__(self, editor: Editor, start: Point) -> None:
        super().__init__(editor, start)
        editor.selection.box = None

    def drag(self, cell: Point, *, shift: bool) -> None:
        self.end = cell
        if cell != self.start or self.editor.selection.box:
            self.editor.select(spanned(self.start, cell))


class Moving(Gesture):
    """Drags the selection's cells. A click that does not move them deselects."""

    def __init__(self, editor: Editor, start: Point) -> None:
        super().__init__(editor, start)
        self._was_playing = editor.session.pacer.playing
        if self._was_playing:  # so that what is dropped is what was picked up
            editor.session.playback.toggle_play()

    @property
    def offset(self) -> Point:
        return self.end[0] - self.start[0], self.end[1] - self.start[1]

    def release(self) -> None:
        try:
            if any(self.offset) and self.editor.selection.box:
                self.editor.selection.move(*self.offset, overwrite=self.shift)
            else:
                self.editor.selection.box = None
        finally:
            self.cancel()

    def cancel(self) -> None:
        if self._was_playing:
            self.editor.session.pacer.play(True)


def begin(editor: Editor, cell: Point) -> Gesture:
    if editor.tool == "select":
        return (Moving if editor.selection.holds(*cell) else Selecting)(editor, cell)
    if editor.brush.pointer:
        return Pointing(editor, cell)
    return {"line": Line, "rectangle": Rectangle}.get(editor.tool, Painting)(editor, cell)
