"""How to make a world: everything that its SOURCE and options come down to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from ferment.core.engine import Setup
from ferment.core.events import Event
from ferment.core.model import Model
from ferment.core.paths import real_path
from ferment.core.shelf import Shelf, texts_in
from ferment.core.simulation import Simulation


class Content(Protocol):
    def lay_on(self, simulation: Simulation) -> None:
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
    events: tuple[Event, ...] = ()  # besides any that its contents bring
    featured: tuple[str, ...] = ()  # the parameters that its story is about
    given: Mapping[str, Any] = field(default_factory=dict)  # the parameters that its scenario sets
    shelf: Shelf = field(default_factory=Shelf)

    def with_setup(self, **changes: Any) -> "Recipe":
        return replace(self, setup=replace(self.setup, **changes))

    def comes_from(self, path: Path) -> bool:
        return real_path(path) in map(real_path, self.files)

    def on(self, engine: str) -> "Recipe":
        return replace(self, engine=engine)

    def build(self, shaders: Any) -> Simulation:
        simulation = Simulation(self.model, self.setup, self.engine, shaders)
        simulation.comments = self.comments
        simulation.shelf = self.shelf.keeping(texts_in(self.setup.parameters.as_dict()))
        try:
            if self.random:
                simulation.randomize()
            for content in reversed(dict.fromkeys(reversed(self.contents))):  # of repeats, only the last shows
                content.lay_on(simulation)
            simulation.add_events(self.events)
        except BaseException:
            simulation.close()
            raise
        return simulation
