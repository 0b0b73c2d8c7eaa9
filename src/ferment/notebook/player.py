"""What a widget's controls do to its world."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PIL.Image import Image

from ferment.core.model.appearance import Brush
from ferment.core.simulation.dragging import MAX_MASKED_BRUSH, Point, default_size, stroke, toggling
from ferment.core.simulation.edits import Configure, MovePointer
from ferment.core.simulation.runner import Runner
from ferment.core.simulation.simulation import SavedState, Simulation
from ferment.geometry.grid import Size
from ferment.models.cellwise.parameters import dragged_mouse
from ferment.notebook.history import History
from ferment.util.errors import printable
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.web import facts
from ferment.view.web.facts import Json

DEFAULT_RATE = 30
MAX_RATE = 10**9  # which stands for as fast as it goes
STEPPING_SECONDS = 0.04  # for each picture, unless one step takes longer
MAX_BACKLOG_SECONDS = 0.25  # time that could not be kept up with is forgiven, or the world would race afterwards
NOTE_SECONDS = 6.0


@dataclass(frozen=True)
class Restore:
    """An edit that takes a world back to a saved state."""

    saved: SavedState

    def apply(self, simulation: Simulation) -> None:
        self.saved.restore(simulation)


@dataclass
class Drag:
    brush: Brush
    start: Point
    end: Point
    generation: int  # at which it began


class Player:
    """The methods in `ACTIONS` are those that the browser may name. Their places are pixels of the picture."""

    ACTIONS = ("play", "step", "reset", "speed", "set", "field", "pan", "zoom", "fit", "press", "drag", "release")

    def __init__(self, simulation: Callable[[], Simulation], size: Size, look: Look) -> None:
        """`simulation` returns the world's present one, or raises if there is none."""
        self._current = simulation
        self._look = look
        self._canvas = Canvas(simulation().shaders, size)
        self._camera: Camera | None = None  # until the user moves the view, the canvas frames the world
        self._start = simulation().save_state()
        self._start.state.get()
        self._history = History()
        self._drag: Drag | None = None
        self.playing = False
        self._rate = simulation().model.appearance.speed or DEFAULT_RATE
        self._backlog = self._last_run = 0.0
        self._past_outcome = False
        self._noted: tuple[object, float] = None, 0.0  # the latest event, and when it was first seen

    # Time

    def play(self, on: bool) -> None:
        self.playing = on
        self._backlog, self._last_run = 1.0, time.perf_counter()
        self._past_outcome = on and bool(self._current().counts.outcome)  # playing on is the user's answer to it

    def step(self) -> None:
        self.playing = False
        self._current().step(1)

    def speed(self, rate: int) -> None:
        self._rate = rate

    def advance(self) -> None:
        """Take the steps that are due, as far as one picture's time goes. It pauses at an outcome."""
        if not self.playing:
            return
        simulation, began = self._current(), time.perf_counter()
        self._backlog = min(self._backlog + (began - self._last_run) * self._rate, 1 + MAX_BACKLOG_SECONDS * self._rate)
        self._last_run, start = began, simulation.generation

        def is_time_up() -> bool:
            return simulation.generation > start and time.perf_counter() > began + STEPPING_SECONDS

        runner = Runner(simulation, int(self._backlog), past_outcome=self._past_outcome, cancelled=is_time_up)
        for _ in runner.stops(None):
            pass
        self._backlog -= simulation.generation - start
        if runner.size_error:
            raise runner.size_error
        self.playing = self._past_outcome or not simulation.counts.outcome

    @property
    def seconds_to_next_step(self) -> float:
        return max(0.0, (1 - self._backlog) / self._rate - (time.perf_counter() - self._last_run))

    def reset(self) -> None:
        """Go back to where the world was when the widget was made. Parameters stay, except those set by events."""
        simulation = self._current()
        model, chosen = simulation.model, simulation.chosen_parameters.values(starting=False)
        simulation.apply(Restore(self._start))
        at_start = simulation.chosen_parameters.as_dict()
        self._history = History()
        self._past_outcome = bool(simulation.counts.outcome)
        self._canvas.reframe()
        moved = {name: value for name, value in chosen.items() if value != at_start.get(name)}
        if moved and model == simulation.model:
            simulation.apply(Configure(moved))

    def set(self, name: str, value: Any) -> None:
        simulation = self._current()
        simulation.apply(Configure(simulation.model.with_files({name: value}, simulation.search_path)))

    # The view

    def field(self, name: str) -> None:
        self._look = replace(self._look, field=name)

    def pan(self, dx: float, dy: float) -> None:
        self._own_camera().pan(dx, dy)

    def zoom(self, notches: int, x: float, y: float) -> None:
        self._own_camera().zoom_by(notches, x, y, self._current().edges)

    def fit(self) -> None:
        self._camera = None
        self._canvas.reframe()

    def _own_camera(self) -> Camera:
        self._camera = self._camera or replace(self._canvas.camera)
        return self._camera

    # Painting

    def press(self, x: float, y: float, brush: int, size: int) -> None:
        simulation, cell = self._current(), self._cell_at(x, y)
        brushes = simulation.model.appearance.brushes(simulation.parameters)
        chosen = brushes[brush % len(brushes)]
        chosen = chosen._replace(size=max(chosen.size, size))
        if simulation.is_open:  # or the view would follow the new cells, away from under the mouse
            self._own_camera()
        chosen = chosen if chosen.pointer else toggling(simulation, cell, chosen)
        self._drag = Drag(chosen, cell, cell, simulation.generation)
        self._drag_to(cell, self._drag)

    def drag(self, x: float, y: float) -> None:
        if self._drag and (cell := self._cell_at(x, y)) != self._drag.end:
            self._drag_to(cell, self._drag)

    def release(self) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.brush.pointer:
            self._drag_to(drag.end, drag, is_down=False)

    def _drag_to(self, cell: Point, drag: Drag, *, is_down: bool = True) -> None:
        simulation = self._current()
        before, drag.end = drag.end, cell
        if drag.brush.pointer:
            is_new = is_down and simulation.generation == drag.generation
            mouse = dragged_mouse(simulation.edges, simulation.grid, drag.start, cell, is_down=is_down, is_new=is_new)
            simulation.apply(MovePointer({drag.brush.pointer: mouse}))
            return
        for edit in stroke(simulation, before, cell, drag.brush):
            simulation.apply(edit)

    def _cell_at(self, x: float, y: float) -> Point:
        return (self._camera or self._canvas.camera).cell_at(x, y)

    # What the browser shows

    @property
    def subject(self) -> object:
        """A value that differs whenever the picture may."""
        simulation = self._current()
        return simulation, simulation.revision, self._look, self._camera and replace(self._camera)

    def picture(self) -> Image:
        simulation = self._current()
        if self._camera:
            self._camera.hexagonal = self._look.shows_hexagons(simulation)
            self._camera.stay_near(simulation.edges)
        return self._canvas.picture(simulation, self._look, self._camera)

    def controls(self) -> Json:
        """Return what seldom changes."""
        simulation, look = self._current(), self._look
        appearance, parameters = simulation.model.appearance, simulation.parameters
        grid = simulation.grid.size
        brushes = [[printable(each.label), default_size(each, grid)] for each in appearance.brushes(parameters)]
        return {
            "about": facts.about(simulation),
            "legend": facts.legend(simulation, look),
            "plots": facts.plots(simulation, look),
            "parameters": [each for each in facts.parameters(simulation) if not each["starting"]],
            "views": [[view.name, printable(view.label)] for view in appearance.views(parameters)],
            "view": look.view_of(simulation).name,
            "brushes": brushes,
            "largestBrush": max(MAX_MASKED_BRUSH, max(grid) // 4),
            "rate": self._rate,
            "maxRate": MAX_RATE,
            "size": list(self._canvas.size),
        }

    def status(self) -> Json:
        """Return what changes with each step, and add that to the plots."""
        simulation = self._current()
        stats = simulation.stats()
        self._history.add(simulation.generation, facts.plotted_values(simulation, stats))
        outcomes = simulation.model.outcomes
        is_over = outcomes.names and stats["outcome"] and not self.playing
        return {
            "generation": str(simulation.generation),
            "series": self._history.series(simulation),
            "note": printable(outcomes.verdict(stats) if is_over else self._note(simulation)),
        }

    def _note(self, simulation: Simulation) -> str:
        """Return the words of the latest event, for some seconds."""
        latest = next(reversed(simulation.script.applied(simulation.generation)), None)
        if latest is not self._noted[0]:
            self._noted = latest, time.perf_counter()
        if not latest or time.perf_counter() > self._noted[1] + NOTE_SECONDS:
            return ""
        return f"Step {latest.step:,}: " + " ".join(event.words for event in simulation.script.at(latest.step)[-3:])

    def close(self) -> None:
        self._canvas.close()
