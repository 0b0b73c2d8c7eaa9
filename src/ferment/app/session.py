"""What the window shows and what its controls do, apart from any widget."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ferment.app.notices import Notices
from ferment.app.pacer import Pacer
from ferment.app.trace import Trace
from ferment.core.dice import checked_seed
from ferment.core.edits import Configure, Resize
from ferment.core.errors import BadInput, FermentError
from ferment.core.files import stamp
from ferment.core.grid import Box, Size, Topology
from ferment.core.recipe import Recipe
from ferment.core.simulation import Edit, Simulation
from ferment.formats.pattern import Pattern
from ferment.formats.scenario import parse_scenario, write_scenario
from ferment.formats.text import read_file
from ferment.gl.shaders import Shaders
from ferment.sources import Options, from_pattern, from_scenario, from_source, to_scenario
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.world import World

OPEN_SOUP = Size(256, 256)
SOUP_ZOOM = 4  # a soup opens at least this close, so that cells can be seen
PATTERN_ZOOM = 16  # and a pattern at most this close


class Session:
    def __init__(self, recipe: Recipe) -> None:
        self.notices = Notices()
        with self.notices.showing_warnings():
            self.shaders = Shaders(recipe.shaders)
            self.world = World(recipe, self.shaders)
        self.pacer = Pacer()
        self.trace = Trace()
        self.camera = Camera(Size(1, 1))
        self.look = Look()
        self.brush = 0  # among the model's brushes
        self.announced = False  # whether the user has seen the outcome
        self.scale = 1.0  # the display's
        self.framed = False  # whether the camera has been aimed at this world
        self.starting = recipe.setup.parameters.values(starting=True)  # for the next random start
        self.jobs: dict[str, Iterator[object]] = {}  # long work, done a little in each frame
        self._opening_edits: list[Edit] = []  # made before the first step, so part of what Reset returns to
        self._scenario_stamp = recipe.scenario and stamp(recipe.scenario)
        self.pacer.play(recipe.random)

    @property
    def simulation(self) -> Simulation:
        return self.world._simulation

    @property
    def recipe(self) -> Recipe:
        return self.world._recipe

    def edit(self, edit: Edit) -> bool:
        """Apply an edit, or show why not."""
        with self.notices.catching():
            if self.simulation.phase:  # edits land between generations
                while self.simulation.mid_step:
                    self.simulation.advance_phase()
            self.simulation.apply(edit)
            if self.simulation.generation == self.recipe.setup.generation and not isinstance(edit, Configure):
                self._opening_edits.append(edit)
            return True
        return False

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
            world = World(recipe, self.shaders)
            self.framed &= world.bounds == self.world.bounds
            self.world.close()
            if recipe.model is not self.recipe.model:
                self.brush, self.framed = 0, False
            self.world, self.trace, self._opening_edits = world, Trace(), []
            self.starting, self.announced = recipe.setup.parameters.values(starting=True), False
            self._scenario_stamp = recipe.scenario and stamp(recipe.scenario)
            self.notices.dismiss("error")
            return True
        return False

    def open(self, source: str | Path) -> None:
        """Open a file or a built-in name, on the engine and shaders that are running."""
        with self.notices.catching():
            self._begin(from_source(source, self._options))

    def open_pattern(self, pattern: Pattern) -> None:
        with self.notices.catching():
            self._begin(from_pattern(pattern, self._options))

    @property
    def _options(self) -> Options:
        return Options(engine=self.recipe.engine, shaders=self.recipe.shaders)

    def _begin(self, recipe: Recipe) -> None:
        if self.start(recipe):
            self.framed = False
            self.pacer.play(recipe.random)

    @property
    def next_parameters(self) -> Any:
        return self.simulation.parameters.changed(self.starting)

    def reset(self) -> None:
        """Back to the first generation, keeping the rule or parameters as they are now."""
        edits, size, framed = self._opening_edits, self.simulation.engine.size, self.framed
        recipe, parameters = self.recipe, self.next_parameters
        if self.start(recipe.with_setup(parameters=parameters) if recipe.random else recipe):
            self.pacer.play(False)
            for edit in edits:
                self.edit(edit)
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

    def save_scenario(self, path: Path) -> None:
        write_scenario(to_scenario(self._settings()), path)
        self.world._recipe = replace(self.recipe, scenario=path)
        self._scenario_stamp = stamp(path)

    def toggle_play(self) -> None:
        if self.pacer.playing:
            self.simulation.drop_step()
        self.announced = self.simulation.outcome is not None  # playing on is an answer to the banner
        self.pacer.play(not self.pacer.playing)

    def step(self) -> None:
        if self.pacer.playing:
            self.simulation.drop_step()  # it may be one of several generations
        self.pacer.step_once()

    def step_phase(self) -> None:
        if self.pacer.playing:
            self.toggle_play()
        with self.notices.catching():
            self.simulation.advance_phase()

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
                self.camera.zoom = max(self.camera.zoom, round(SOUP_ZOOM * self.scale))
        if not self.simulation.is_open:
            self.camera.stay_near(self.simulation.engine.box, wraps=self.simulation.engine.wraps)

    def on_grid(self, x: int, y: int) -> bool:
        return self.simulation.topology != Topology.PLANE or self.simulation.grid.holds(Box(x, y, 1, 1))

    def advance(self, budget: float, *, dragging: bool) -> None:
        """This frame's share of the work."""
        simulation = self.simulation
        # Compiling a rule in is worth a hitch only when more speed is wanted, and never under the hand.
        simulation.specialise = None if self.pacer.behind and not dragging else False
        with self.notices.catching():
            try:
                self.pacer.run(simulation, budget, self._after_step)
            except FermentError:
                self.pacer.play(False)
                raise
            self.trace.observe(simulation, hurried=self.pacer.behind or dragging)
        for topic in list(self.jobs):
            job, deadline = self.jobs.pop(topic), time.perf_counter() + budget
            with self.notices.catching(topic):
                for _ in job:
                    if time.perf_counter() > deadline:
                        self.jobs[topic] = job
                        break

    def _after_step(self) -> None:
        self.trace.observe(self.simulation, hurried=True)
        if not self.announced and self.simulation.outcome and self.pacer.playing:
            self.pacer.play(False)

    def watch_files(self) -> bool:
        """Take up edited files. Returns whether there is anything new to show."""
        return self._reload_shaders() | self._reload_scenario()

    def _reload_scenario(self) -> bool:
        old, path = self.recipe, self.recipe.scenario
        if path is None or (now := stamp(path)) in (None, self._scenario_stamp):
            return False
        self._scenario_stamp = now
        with self.notices.catching("scenario"):
            scenario = parse_scenario(read_file(path), path)
            if scenario.model is not old.model:
                raise BadInput(f"{path}: it is now a scenario of {scenario.model.title}. Open it to switch.")
            seed = old.setup.seed if scenario.seed is None else None
            new = from_scenario(scenario, Options(seed=seed, engine=old.engine, shaders=old.shaders))
            before, parameters = self.next_parameters, new.setup.parameters
            if self.configure(**parameters.values(starting=False)):
                self.world._recipe, self.starting = replace(new, scenario=path), parameters.values(starting=True)
                changed = [f"{name} = {value}" for name, value in parameters if value != getattr(before, name)]
                news = f"Reloaded {path.name}: {', '.join(changed) or 'no parameter changed'}."
                self.notices.post(f"{news} Its grid and start apply on Reset.", topic="scenario")
        return True

    def _reload_shaders(self) -> bool:
        try:
            if not self.shaders.reload():
                return False
            self.notices.post("Shaders reloaded.", topic="shaders")
            self.simulation.drop_step()
        except FermentError as error:
            self.notices.post(f"{error}\nThe last good shaders are still running.", "error", "shaders")
        return True

    def close(self) -> None:
        self.world.close()
