"""How to make a world: everything that its SOURCE and options come down to."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ferment.core.engine import Setup
from ferment.core.model import Model
from ferment.core.simulation import Simulation

ENGINES = ("gpu", "reference")


class Content(Protocol):
    def pour(self, simulation: Simulation) -> None:
        """Put the starting cells into an empty world."""


@dataclass(frozen=True)
class Recipe:
    model: Model[Any]
    setup: Setup
    content: Content | None = None  # None for a random start
    comments: tuple[str, ...] = ()
    engine: str = "gpu"
    shaders: Path | None = None

    def with_setup(self, **changes: Any) -> "Recipe":
        return replace(self, setup=replace(self.setup, **changes))

    def on(self, engine: str) -> "Recipe":
        return replace(self, engine=engine)

    def build(self, shaders: Any) -> Simulation:
        make_engine = partial(self.model.gpu, shaders=shaders) if self.engine == "gpu" else self.model.reference
        simulation = Simulation(self.model, make_engine, self.setup)
        simulation.comments = self.comments
        try:
            if self.content is None:
                simulation.engine.randomize()
            else:
                self.content.pour(simulation)
        except BaseException:
            simulation.close()
            raise
        return simulation
