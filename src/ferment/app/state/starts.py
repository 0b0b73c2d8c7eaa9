"""Every way to begin a new world: opening, resetting, randomizing and clearing."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ferment.core.dice import checked_seed
from ferment.core.grid import Box, Size
from ferment.core.recipe import Recipe
from ferment.core.remodel import Remodel
from ferment.formats.pattern import Pattern
from ferment.formats.scenario import write_scenario
from ferment.sources import Options, from_pattern, from_source, to_scenario

if TYPE_CHECKING:
    from ferment.app.state.session import Session

OPEN_SOUP = Size(256, 256)


class Starts:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._values: dict[str, Any] = {}
        self._values_of: object = None
        self.rule_folder: Path | None = None  # for all that is opened

    @property
    def values(self) -> dict[str, Any]:
        """The starting parameters for the next random start. The sliders change them in place."""
        simulation = self._session.simulation
        if (simulation, simulation.model) != self._values_of:
            self._values_of = simulation, simulation.model
            self._values = simulation.parameters.values(starting=True)
        return self._values

    @property
    def next_parameters(self) -> Any:
        return self._session.simulation.chosen_parameters.changed(self.values)

    def start(self, recipe: Recipe, *, restart: bool = False) -> bool:
        """Replace the world. If the new one cannot be made, the old one stays."""
        session = self._session
        with session.notices.catching():
            session.playback.travel()
            session.timeline.begin(recipe, recipe.build(session.shaders), restart=restart)
            session.playback.accept_outcome()
            if session.pacer.trip:
                session.pacer.play(False)
            session.edits.begin_gesture()
            session.jobs.pop("identify", None)
            for topic in ("error", "identify", "invalid", "settling"):
                session.notices.dismiss(topic)
            return True
        return False

    def open(self, source: str | Path) -> None:
        """Open a file or a built-in name, on the engine and shaders that are running."""
        with self._session.notices.catching():
            self._open(from_source(source, self._options()))

    def open_pattern(self, pattern: Pattern) -> bool:
        with self._session.notices.catching():
            return self._open(from_pattern(pattern, self._options()))
        return False

    def reset(self) -> None:
        """Back to the first generation, keeping the rule or parameters as they are now, but for what events set."""
        session = self._session
        session.playback.travel()
        edits = session.timeline.opening_edits
        parameters = self.next_parameters
        recipe = session.recipe
        model = session.simulation.model
        if recipe.random:  # from the model's start as it is now
            still_fit = model.fields[0] == recipe.model.fields[0]
            edits = [edit for edit in edits if still_fit and not isinstance(edit, Remodel)]
            recipe = replace(recipe.with_setup(parameters=parameters), model=model)
        file = session.files.open
        is_saved = session.files.holds_start
        if not self.start(recipe, restart=True):
            return
        session.timeline.chapter.file = file
        session.pacer.play(False)
        for edit in edits:
            session.edits.apply(edit)
        if model.text and model is not session.simulation.model:
            session.edits.apply(Remodel(model))
        at_start = session.simulation.chosen_parameters.as_dict()
        if moved := {
            name: value for name, value in parameters.values(starting=False).items() if value != at_start[name]
        }:
            session.edits.configure(**moved)
        elif is_saved:
            session.files.mark_unchanged()
        if (variant := model.variant(session.simulation.parameters, {})).fields != session.simulation.model.fields:
            session.edits.apply(Remodel(variant))  # History's marks have been taken on, or dropped

    def randomize(self, seed: int | None = None) -> None:
        """A new random start on the same grid. With no seed, one is drawn."""
        recipe = self._current_recipe().with_setup(seed=checked_seed(seed))
        self.start(recipe if recipe.random else replace(_bare(recipe), random=True), restart=True)
        if self._session.simulation.is_open:
            self._session.viewpoint.aim_afresh()

    def clear(self) -> None:
        """A blank page: what is drawn on it before the first step is what Reset returns to."""
        blank = replace(_bare(self._current_recipe()), random=False, scenario=None)
        if self.start(blank):
            self._session.pacer.play(False)

    def save_scenario(self, path: Path) -> None:
        write_scenario(to_scenario(self._current_recipe()), path)
        self._session.timeline.chapter.recipe = replace(self._session.recipe, scenario=path)

    def _options(self) -> Options:
        recipe = self._session.recipe
        return Options(engine=recipe.engine, shaders=recipe.shaders, rule_folder=self.rule_folder)

    def _open(self, recipe: Recipe) -> bool:
        if started := self.start(recipe):
            self._session.files.opened()
            self._session.viewpoint.aim_afresh()
            self._session.pacer.stride = 1
            self._session.pacer.suggest(recipe.model.speed)
            self._session.pacer.play(recipe.random)
        return started

    def _current_recipe(self) -> Recipe:
        """For the grid and the parameters as they are now."""
        simulation = self._session.simulation
        recipe = replace(self._session.recipe, model=simulation.model)
        setup = replace(simulation.setup, parameters=self.next_parameters, generation=0)
        same_grid = setup.topology == recipe.setup.topology
        if simulation.is_open:  # its grid is only the box that it started with
            soup = simulation.edges.widened(Box(0, 0, *(recipe.setup.size if recipe.random else OPEN_SOUP)))
            same_grid &= soup.size == recipe.setup.edges.widened(soup).size
            setup = replace(setup, size=soup.size, origin=(0, 0))
        elif setup.size != recipe.setup.size:
            same_grid = False
        if same_grid:
            return replace(recipe, setup=setup)
        events = tuple(event for event in recipe.events if not event.stamps)  # cells were placed for the old grid
        return replace(recipe, setup=setup, random=True, contents=(), events=events)


def _bare(recipe: Recipe) -> Recipe:
    """Without its cells, and all that was said of them."""
    return replace(recipe, contents=(), comments=(), description="", events=())
