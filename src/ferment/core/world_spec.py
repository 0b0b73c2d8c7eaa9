"""How to make a world: everything that its SOURCE and options come down to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from ferment.core.engine.base import Engine, Setup
from ferment.core.model.base import Model
from ferment.core.search_path import SearchPath, texts_in
from ferment.core.simulation.about import About
from ferment.core.simulation.events import Event
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Size
from ferment.util.paths import real_path


class Content(Protocol):
    def lay_on(self, simulation: Simulation) -> None:
        """Lay some starting cells on a new world."""


@dataclass(frozen=True)
class WorldSpec:
    model: Model[Any]
    setup: Setup
    random: bool = True  # whether the contents lie on a random start, or on an empty grid
    contents: tuple[Content, ...] = ()
    comments: tuple[str, ...] = ()
    engine: str = "gpu"
    shaders: Path | None = None
    scenario: Path | None = None  # the file that this came from, if it is one
    files: tuple[Path, ...] = ()  # all that were read for it
    title: str = ""  # unless the model's own will do
    description: str = ""
    drawn_seed: bool = False  # whether the seed was left to chance
    events: tuple[Event, ...] = ()  # besides any that its contents bring
    featured: tuple[str, ...] = ()  # the parameters that its story is about
    given: Mapping[str, Any] = field(default_factory=dict)  # the parameters that its scenario sets
    search_path: SearchPath = field(default_factory=SearchPath)
    picked: Mapping[str, str] = field(default_factory=dict)  # the options that chose a part of its SOURCE
    size_on_card: Size | None = None  # that the window may take in place of the setup's, which nobody has asked for

    @property
    def about(self) -> About:
        rule = None if self.model.text else self.given.get("rule") or self.setup.parameters.as_dict().get("rule")
        return About(self.title, self.description, self.featured, rule)

    def with_setup(self, **changes: Any) -> "WorldSpec":
        return replace(self, setup=replace(self.setup, **changes))

    def comes_from(self, path: Path) -> bool:
        return real_path(path) in map(real_path, self.files)

    def on(self, engine: str) -> "WorldSpec":
        return replace(self, engine=engine)

    def build(self, shaders: Any, engine: Engine[Any] | None = None) -> Simulation:
        """A batch gives the `engine`, which then has any random start already."""
        simulation = Simulation(self.model, self.setup, self.engine, shaders, engine)
        simulation.comments = self.comments
        simulation.about = self.about
        simulation.search_path = self.search_path.keeping(texts_in(self.setup.parameters.as_dict()))
        try:
            if self.random and not engine:
                simulation.writer.randomize()
            for content in reversed(dict.fromkeys(reversed(self.contents))):  # of repeats, only the last shows
                content.lay_on(simulation)
            simulation.add_events(self.events)
        except BaseException:
            simulation.close()
            raise
        return simulation
