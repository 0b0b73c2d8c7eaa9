"""The editing tools, apart from the mouse: which is chosen, and its brush."""

from typing import Any, Literal

from ferment.app.input.forecast import Forecast
from ferment.app.input.paste import Paste
from ferment.app.input.selection import Selection
from ferment.app.state.session import Session
from ferment.core.model.appearance import Brush
from ferment.core.model.fields import Field
from ferment.core.simulation.dragging import MAX_MASKED_BRUSH, default_size
from ferment.geometry.grid import Box, Size

Tool = Literal["draw", "erase", "line", "rectangle", "select"]
MAX_OPEN_WORLD_BRUSH = 1024  # the largest in an open world
FAR_NUDGE = 10  # cells
PAN = 48  # pixels


class Editor:
    def __init__(self, session: Session) -> None:
        self.session = session
        timeline, playback, viewpoint = session.timeline, session.playback, session.viewpoint
        self.tool: Tool = "draw"
        self.brush_number = 0  # among the model's brushes
        self.values: dict[Field, Any] = {}  # that the user has chosen for fields' brushes
        self._square_size = 1
        self._round_size: int | None = None  # until the user chooses, it suits the grid
        self.selection = Selection(timeline, playback, session.edits, session.starts, viewpoint, session.notices)
        self.paste = Paste(timeline, session.edits, session.starts, viewpoint, session.notices)
        self.forecast = Forecast(timeline, playback, viewpoint, session.jobs, self.paste)
        self._grid: Size | None = None  # that the brush was sized for
        self._model_name = session.simulation.model.name  # whose brush is chosen

    @property
    def largest_brush(self) -> int:
        simulation = self.session.simulation
        return MAX_OPEN_WORLD_BRUSH if simulation.is_open else max(MAX_MASKED_BRUSH, max(simulation.grid.size) // 4)

    @property
    def size(self) -> int:
        """The width of the brush, in cells. Round brushes have their own, as one cell of an amount soon fades."""
        if not self.chosen_brush.is_round:
            return self._square_size
        fitting = default_size(self.chosen_brush, self.session.simulation.grid.size)
        return min(self._round_size or fitting, self.largest_brush)

    @size.setter
    def size(self, size: int) -> None:
        if self.chosen_brush.is_round:
            self._round_size = size
        else:
            self._square_size = size

    @property
    def chosen_brush(self) -> Brush:
        """The model's brush that is chosen, with the value that is chosen for it."""
        simulation = self.session.simulation
        brushes = simulation.model.appearance.brushes(simulation.parameters)
        brush = brushes[self.brush_number % len(brushes)]
        if not brush.field:
            return brush
        return brush._replace(state=self.values.get(simulation.field(brush.field), brush.state))

    @property
    def brush(self) -> Brush:
        """The brush that paints now, with the eraser and the chosen size taken into account."""
        brush = self.chosen_brush
        if self.tool == "erase" and brush.field:  # which takes only that field back to its default
            brush = brush._replace(state=self.session.simulation.field(brush.field).default)
        elif self.tool == "erase":
            brush = Brush("Eraser", 0)
        return brush._replace(size=max(brush.size, self.size))

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self.paste.preview = None
        if tool != "select":
            self.selection.box = None

    def resize_brush(self, by: int) -> None:
        self.size = min(max(self.size + by * (1 + self.size // 8), 1), self.largest_brush)

    def select(self, box: Box) -> None:
        self.use("select")
        self.selection.set(box)

    def select_all(self) -> None:
        self.select(self.session.simulation.extents.frame)

    def turn(self, how: str) -> None:
        """Rotate or flip the paste preview, or else the selection."""
        if self.paste.preview:
            self.paste.turn(how)
        else:
            self.selection.turn(how)

    def arrow(self, dx: int, dy: int, *, far: bool = False) -> None:
        """Nudge the paste preview, or else pan."""
        if self.paste.preview:
            cells = FAR_NUDGE if far else 1
            self.paste.nudge(cells * dx, cells * dy)
        else:
            pixels = PAN * (5 if far else 1)
            self.session.camera.pan(-pixels * dx, -pixels * dy)

    def follow_world(self) -> None:
        """Drop any selection, paste or brush that a new, resized or restored world has no place for."""
        self.selection.follow_world()
        self.paste.follow_world()
        simulation = self.session.simulation
        if simulation.model.name != self._model_name:
            self._model_name, self.brush_number = simulation.model.name, 0
        grid = None if simulation.is_open else simulation.grid.size
        if grid != self._grid:
            self._round_size = None
            if self._square_size > MAX_MASKED_BRUSH:  # one click of it could bury the new world
                self._square_size = 1
        self._grid = grid
