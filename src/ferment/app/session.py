"""What the window shows and what its controls do, apart from any widget."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ferment.app.inspector import Inspector
from ferment.app.notices import Notices
from ferment.app.pacer import Pacer
from ferment.app.timeline import BUDGET, LEAST_INTERVAL, Moment, Timeline
from ferment.app.trace import Trace
from ferment.core.dice import checked_seed
from ferment.core.edits import Configure, Resize
from ferment.core.grid import Box, Size, Topology
from ferment.core.machine import amount
from ferment.core.recipe import Recipe
from ferment.core.simulation import Edit, Simulation
from ferment.formats.pattern import Pattern
from ferment.formats.scenario import write_scenario
from ferment.gl.meter import Budget, Meter
from ferment.gl.shaders import Shaders
from ferment.sources import Options, from_pattern, from_source, to_scenario
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.world import World

OPEN_SOUP = Size(256, 256)
SOUP_ZOOM = 4  # a soup whose cells would be too small to see opens this close
PATTERN_ZOOM = 16  # and a pattern at most this close
TOO_LARGE = f"This grid is too large for undo and rewind, which need it to fit in {amount(BUDGET // 4)}."


class Session:
    def __init__(self, recipe: Recipe) -> None:
        self.notices = Notices()
        with self.notices.showing_warnings():
            self.shaders = Shaders(recipe.shaders)
            self.timeline = Timeline(World(recipe, self.shaders))
        self.pacer = Pacer()
        self.inspector = Inspector()
        self.camera = Camera(Size(1, 1))
        self.look = Look()
        self.announced = self.simulation.outcome is not None  # whether the user has seen the outcome
        self.scale = 1.0  # the display's
        self.framed = False  # whether the camera has been aimed at this world
        self.starting = recipe.setup.parameters.values(starting=True)  # for the next random start
        self.jobs: dict[str, Iterator[object]] = {}  # long work, done a little in each frame
        self.touched = False  # whether anything has been edited or opened
        self._in_gesture = False  # whether the next edit joins the last, as one thing to undo
        self._journey: Iterator[None] | None = None  # through the timeline
        self._travel_meter = Meter()
        self.pacer.play(recipe.random)

    @property
    def world(self) -> World:
        return self.timeline.chapter.world

    @property
    def trace(self) -> Trace:
        return self.timeline.chapter.trace

    @property
    def simulation(self) -> Simulation:
        return self.world._simulation

    @property
    def recipe(self) -> Recipe:
        return self.world._recipe

    @property
    def busy(self) -> bool:
        """Whether there is work for the next frame, whatever the clock says."""
        return self.pacer.behind or self.trace.counting or bool(self.jobs) or self.travelling

    @property
    def travelling(self) -> bool:
        return self._journey is not None

    @property
    def at_outcome(self) -> bool:
        """Whether the statistics tell of an outcome that the user has yet to answer."""
        step = self.trace.latest.get("outcome_step")
        if self.announced or self.travelling or step is None:
            return False
        return step <= self.simulation.generation  # or they are from before a rewind

    def edit(self, edit: Edit) -> bool:
        """Apply an edit, or show why not."""
        with self.notices.catching():
            self.settle()
            self.timeline.apply(edit, joined=self._in_gesture)
            self._in_gesture = self.touched = True
            return True
        return False

    def end_gesture(self) -> None:
        self._in_gesture = False

    def settle(self) -> None:
        """Finish a rewind, or a step that is being shown by phases: edits land between generations."""
        self.travel()
        while self.simulation.phase:
            self._advance_phase()

    def go_to(self, moment: Moment | None) -> None:
        if moment is not None:
            self.pacer.play(False)
            self.timeline.goal, self._journey = moment, self.timeline.travel()
        elif self.timeline.too_large:
            self.notices.post(TOO_LARGE, "warning")

    def undo(self) -> None:
        self.go_to(self.timeline.before_last_edit())

    def redo(self) -> None:
        self.go_to(self.timeline.after_next_edit())

    def step_back(self) -> None:
        if self.simulation.phase:
            self.simulation.drop_step()
        else:
            self.go_to(self.timeline.at((self.timeline.goal or self.timeline.now).generation - 1))

    def configure(self, **changes: Any) -> bool:
        return self.edit(Configure(changes))

    def resize(self, resize: Resize) -> None:
        dx, dy = resize.shift(self.simulation)
        if self.edit(resize):
            self.camera.x += dx
            self.camera.y += dy

    def start(self, recipe: Recipe) -> bool:
        """Replace the world. If the new one cannot be made, the old one stays."""
        with self.notices.catching():
            self.travel()
            world, before = World(recipe, self.shaders), self._scene()
            self.timeline.begin(world)
            self._follow(before)
            self._in_gesture = True
            self.touched = True
            self.jobs.pop("identify", None)
            for topic in ("error", "identify"):
                self.notices.dismiss(topic)
            return True
        return False

    def open(self, source: str | Path) -> None:
        """Open a file or a built-in name, on the engine and shaders that are running."""
        with self.notices.catching():
            self._begin(from_source(source, self._options))

    def open_pattern(self, pattern: Pattern) -> bool:
        with self.notices.catching():
            return self._begin(from_pattern(pattern, self._options))
        return False

    @property
    def _options(self) -> Options:
        return Options(engine=self.recipe.engine, shaders=self.recipe.shaders)

    def _begin(self, recipe: Recipe) -> bool:
        if started := self.start(recipe):
            self.framed = False
            self.pacer.play(recipe.random)
        return started

    @property
    def next_parameters(self) -> Any:
        return self.simulation.parameters.changed(self.starting)

    def reset(self) -> None:
        """Back to the first generation, keeping the rule or parameters as they are now."""
        self.travel()
        edits, size, framed = self.timeline.opening_edits, self.simulation.engine.size, self.framed
        recipe, parameters = self.recipe, self.next_parameters
        if self.start(recipe.with_setup(parameters=parameters) if recipe.random else recipe):
            self.pacer.play(False)
            for edit in edits:
                self.edit(edit)
            if parameters.values(starting=False) != self.simulation.parameters.values(starting=False):
                self.configure(**parameters.values(starting=False))
            self.framed = framed and (self.simulation.is_open or self.simulation.engine.size == size)

    def _settings(self) -> Recipe:
        """The recipe for the grid and the parameters as they are now."""
        recipe, setup = self.recipe, replace(self.simulation.setup, parameters=self.next_parameters, generation=0)
        if self.simulation.is_open:  # its grid is only where the cells have got to
            setup = replace(setup, size=recipe.setup.size if recipe.random else OPEN_SOUP, origin=(0, 0))
        same_grid = setup.topology == recipe.setup.topology and (
            self.simulation.is_open or setup.size == recipe.setup.size
        )
        return replace(recipe, setup=setup) if same_grid else replace(recipe, setup=setup, random=True, contents=())

    def randomize(self, seed: int | None = None) -> None:
        """A new random start on the same grid. With no seed, one is drawn."""
        recipe = self._settings().with_setup(seed=checked_seed(seed))
        self.start(recipe if recipe.random else replace(recipe, random=True, contents=(), comments=(), description=""))
        self.framed &= not self.simulation.is_open

    def clear(self) -> None:
        """A blank page: what is drawn on it before the first step is what Reset returns to."""
        blank = replace(self._settings(), random=False, contents=(), comments=(), description="", scenario=None)
        if self.start(blank):
            self.pacer.play(False)

    def save_scenario(self, path: Path) -> None:
        write_scenario(to_scenario(self._settings()), path)
        self.world._recipe = replace(self.recipe, scenario=path)

    def toggle_play(self) -> None:
        self.travel()
        if self.pacer.playing:
            self.simulation.drop_step()
        self.announced = self.simulation.outcome is not None  # playing on is an answer to the banner
        self.pacer.play(not self.pacer.playing)

    def step(self) -> None:
        self.travel()
        if self.pacer.playing:
            self.simulation.drop_step()  # it may be one of several generations
        self.pacer.step_once()

    def step_phase(self) -> None:
        if self.pacer.playing:
            self.toggle_play()
        self.travel()
        with self.notices.catching():
            self._advance_phase()

    def fit(self) -> None:
        if self.simulation.is_open:
            self.fit_cells()
        else:
            self.camera.fit(self.simulation.bounds, whole_pixels=True)

    def fit_cells(self) -> None:
        box = self.simulation.extent
        box = self.simulation.grid if box.empty else box.grown(2 + max(box.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)

    def aim(self, view: Size) -> None:
        """Tell the camera its size, and point it at a new world."""
        self.camera.view = view
        if not self.framed:
            self.framed = True
            if not self.recipe.random:
                self.fit_cells()
            else:
                self.fit()
                if self.camera.zoom < SOUP_ZOOM / 2 * self.scale:
                    self.camera.zoom = round(SOUP_ZOOM * self.scale)
        if not self.simulation.is_open:
            self.camera.stay_near(self.simulation.engine.box, wraps=self.simulation.engine.wraps)

    def on_grid(self, x: int, y: int) -> bool:
        return self.simulation.topology != Topology.PLANE or self.simulation.grid.holds(Box(x, y, 1, 1))

    def travel(self, budget: Budget | None = None) -> None:
        """Go on through the timeline. With no budget, all the way."""
        journey, self._journey = self._journey, None
        if journey is None:
            return
        before = self._scene()
        with self.notices.catching():
            if not self._travel_meter.work_on(journey, budget or Budget(math.inf, math.inf)):
                self._journey = journey
        if self._journey is None:
            self.timeline.goal = None
        self._follow(before)

    def close(self) -> None:
        self.world.close()

    def _advance_phase(self) -> None:
        self.simulation.advance_phase()
        if not self.simulation.mid_step:
            self.timeline.stepped(LEAST_INTERVAL / 10)

    def _scene(self) -> tuple[World, object]:
        simulation = self.simulation
        return self.world, (simulation.model, None if simulation.is_open else simulation.grid)

    def _follow(self, before: tuple[World, object]) -> None:
        """Keep up with a world that may have been replaced, resized or rewound."""
        world, grid = self._scene()
        self.framed &= grid == before[1]
        if self._journey is None:  # not on the way, as it waits for the GPU
            self.announced = self.simulation.outcome is not None
        if world is not before[0]:
            self.starting = self.simulation.parameters.values(starting=True)
