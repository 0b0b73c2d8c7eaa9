"""What a drag with the left button does, from the press to the release."""

from ferment.app.input.editor import Editor
from ferment.app.input.stroke import Point, rectangle, spanned, straightened, stroke
from ferment.core.simulation.edits import Fill
from ferment.geometry.grid import Box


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

    def _paint(self, start: Point, end: Point, state: float) -> None:
        session = self.editor.session
        for edit in stroke(session.simulation, start, end, state, self.editor.brush.size):
            if not session.edits.apply(edit):
                return


class Painting(Gesture):
    def __init__(self, editor: Editor, start: Point) -> None:
        super().__init__(editor, start)
        editor.session.playback.finish_pending()
        simulation = editor.session.simulation
        brush = editor.brush
        toggles = brush.size == 1 and simulation.edges.has_cell(*start)
        self._state = (
            0 if toggles and simulation.reader.as_saved(Box(*start, 1, 1))[0, 0] == brush.state else brush.state
        )
        self._paint(start, start, self._state)

    def drag(self, cell: Point, *, shift: bool) -> None:
        painted, self.end = self.end, cell
        if cell != painted:
            self._paint(painted, cell, self._state)


class Line(Gesture):
    def drag(self, cell: Point, *, shift: bool) -> None:
        self.end = straightened(self.start, cell) if shift else cell

    def release(self) -> None:
        self._paint(self.start, self.end, self.editor.brush.state)


class Rectangle(Gesture):
    @property
    def boxes(self) -> tuple[Box, ...]:
        box = self.editor.session.simulation.edges.clip(spanned(self.start, self.end))
        return rectangle(box, self.editor.brush.size, solid=self.shift)

    def release(self) -> None:
        self.editor.session.edits.apply(Fill(self.boxes, self.editor.brush.state))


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
    return {"line": Line, "rectangle": Rectangle}.get(editor.tool, Painting)(editor, cell)
