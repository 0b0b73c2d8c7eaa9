"""The editing tools, apart from the mouse: which is in hand, and its brush."""

from typing import Literal

from ferment.app.input.paste import Paste
from ferment.app.input.selection import Selection
from ferment.app.state.session import Session
from ferment.core.grid import Box
from ferment.core.legend import Brush

Tool = Literal["draw", "erase", "select"]
LARGEST_BRUSH = 64


class Editor:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.tool: Tool = "draw"
        self.size = 1
        self.brush_number = 0  # among the model's brushes
        self.selection = Selection(session)
        self.paste = Paste(session)

    @property
    def brush(self) -> Brush:
        """With the eraser and the size taken into account."""
        simulation = self.session.simulation
        brushes = simulation.model.brushes(simulation.parameters)
        brush = Brush("Eraser", 0) if self.tool == "erase" else brushes[self.brush_number % len(brushes)]
        return brush._replace(size=max(brush.size, self.size))

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self.paste.ghost = None
        if tool != "select":
            self.selection.box = None

    def resize_brush(self, by: int) -> None:
        self.size = min(max(self.size + by * (1 + self.size // 8), 1), LARGEST_BRUSH)

    def select(self, box: Box) -> None:
        self.use("select")
        self.selection.set(box)

    def select_all(self) -> None:
        self.select(self.session.simulation.bounds)

    def turn(self, how: str) -> None:
        """Rotate or flip the waiting pattern, or else the selection."""
        if self.paste.ghost:
            self.paste.turn(how)
        else:
            self.selection.turn(how)

    def follow_world(self) -> None:
        """Let go of what a new, resized or restored world has no place for."""
        self.selection.follow_world()
        self.paste.follow_world()
