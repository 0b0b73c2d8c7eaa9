"""How to make a world: everything that its SOURCE and options come down to."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ferment.core.engine import Setup
from ferment.core.model import Model
from ferment.core.paths import real_path
from ferment.core.simulation import Simulation

ENGINES = ("gpu", "reference")


class Content(Protocol):
    def pour(self, simulation: Simulation) -> None:
        """Lay some starting cells on a new world."""


@dataclass(frozen=True)
class Recipe:
    model: Model[Any]
    setup: Setup
    random: bool = True  # whether the contents lie on a random start, or on an empty grid
    contents: tuple[Content, ...] = ()
    comments: tuple[str, ...] = ()
    engine: str = "gpu"
    shaders: Path | None = None
    scenario: Path | None = None  # the file that this came from, if it is one
    files: tuple[Path, ...] = ()  # all that were read for it
    description: str = ""
    drawn_seed: bool = False  # whether the seed was left to chance

    def with_setup(self, **changes: Any) -> "Recipe":
        return replace(self, setup=replace(self.setup, **changes))

    def comes_from(self, path: Path) -> bool:
        return real_path(path) in map(real_path, self.files)

    def on(self, engine: str) -> "Recipe":
        return replace(self, engine=engine)

    def blank(self, shaders: Any, setup: Setup) -> Simulation:
        make_engine = partial(self.model.gpu, shaders=shaders) if self.engine == "gpu" else self.model.reference
        simulation = Simulation(self.model, make_engine, setup)
        simulation.comments = self.comments
        return simulation

    def build(self, shaders: Any) -> Simulation:
        simulation = self.blank(shaders, self.setup)
        try:
            if self.random:
                simulation.engine.randomize()
            for content in reversed(dict.fromkeys(reversed(self.contents))):  # of repeats, only the last shows
                content.pour(simulation)
        except BaseException:
            simulation.close()
            raise
        return simulation
