"""What the window shows and what its controls do, apart from any widget."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ferment.app.notices import Notices
from ferment.app.pacer import Pacer
from ferment.app.trace import Trace
from ferment.core.dice import checked_seed
from ferment.core.edits import Configure, Resize
from ferment.core.errors import FermentError
from ferment.core.grid import Box, Size
from ferment.core.recipe import Recipe
from ferment.core.simulation import Edit, Simulation
from ferment.gl.shaders import Shaders
from ferment.study.verify import check_sample
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.world import World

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
        self.scale = 1.0  # the display's
        self.framed = False  # whether the camera has been aimed at this world
        self.starting = recipe.setup.parameters.values(starting=True)  # for the next random start
        self.shader_check: Iterator[None] | None = None
        self._opening_edits: list[Edit] = []  # made before the first step, so part of what Reset returns to
        self.pacer.play(recipe.content is None)

    @property
    def simulation(self) -> Simulation:
        return self.world._simulation

    @property
    def recipe(self) -> Recipe:
        return self.world._recipe

    def edit(self, edit: Edit) -> bool:
        """Apply an edit, or show why not."""
        with self.notices.catching():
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
            self.world, self.trace, self._opening_edits = world, Trace(), []
            self.notices.dismiss("error")
            return True
        return False

    def reset(self) -> None:
        """Back to the first generation, keeping the rule or parameters as they are now."""
        edits, live = self._opening_edits, self.simulation.parameters.values(starting=False)
        grid = self.simulation.setup()
        if self.start(self.recipe):
            self.pacer.play(False)
            for edit in edits:
                self.edit(edit)
            self.configure(**live)
            self.framed = self.framed or self.simulation.engine.size == grid.size

    def randomize(self, seed: int | None = None) -> None:
        """A new random start on the same grid. With no seed, one is drawn."""
        parameters = self.simulation.parameters.changed(self.starting)
        setup = replace(self.simulation.setup(), seed=checked_seed(seed), parameters=parameters, generation=0)
        self.start(replace(self.recipe, setup=setup, content=None, comments=()))

    def toggle_play(self) -> None:
        self.simulation.drop_step()
        self.pacer.play(not self.pacer.playing)

    def step(self) -> None:
        if self.pacer.playing:
            self.simulation.drop_step()  # it may be one of several generations
        self.pacer.step_once()

    def fit(self) -> None:
        self.camera.fit(self.simulation.bounds, whole_pixels=True)

    def fit_cells(self) -> None:
        box = self.simulation.engine.extent()
        box = self.simulation.bounds if box.empty else box.grown(2 + max(box.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)

    def aim(self, view: Size) -> None:
        """Tell the camera its size, and point it at a new world."""
        self.camera.view = view
        if not self.framed:
            self.framed = True
            if self.recipe.content:
                self.fit_cells()
            else:
                self.fit()
                self.camera.zoom = max(self.camera.zoom, round(SOUP_ZOOM * self.scale))
        self.camera.stay_near(self.simulation.engine.box, wraps=self.simulation.engine.wraps)

    def on_grid(self, x: int, y: int) -> bool:
        return self.simulation.engine.wraps or self.simulation.bounds.holds(Box(x, y, 1, 1))

    def advance(self, budget: float, *, dragging: bool) -> None:
        """This frame's share of the work."""
        simulation = self.simulation
        # Compiling a rule in is worth a hitch only when more speed is wanted, and never under the hand.
        simulation.specialise = None if self.pacer.behind and not dragging else False
        with self.notices.catching():
            try:
                self.pacer.run(simulation, budget, lambda: self.trace.observe(simulation, hurried=True))
            except FermentError:
                self.pacer.play(False)
                raise
            self.trace.observe(simulation, hurried=self.pacer.behind or dragging)
        if self.shader_check and next(self.shader_check, True):
            self.shader_check = None

    def watch_files(self) -> bool:
        """Take up edited files. Returns whether there is anything new to show."""
        try:
            if not self.shaders.reload():
                return False
            self.notices.post("Shaders reloaded.", topic="shaders")
            self.simulation.drop_step()
        except FermentError as error:
            self.notices.post(f"{error}\nThe last good shaders are still running.", "error", "shaders")
        return True

    def check_shaders(self) -> None:
        def check() -> Iterator[None]:
            try:
                for difference in check_sample(self.simulation.model, self.simulation.setup(), self.shaders):
                    if difference:
                        self.notices.post(f"The shaders are wrong on a test grid: {difference}.", "error", "check")
                        return
                    yield
                self.notices.post("The running shaders agree with the reference.", topic="check")
            except FermentError as error:
                self.notices.post(str(error), "error", "check")

        self.shader_check = check()

    def close(self) -> None:
        self.world.close()
