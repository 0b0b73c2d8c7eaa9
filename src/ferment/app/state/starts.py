"""Every way to begin a new world: opening, resetting, randomizing and clearing."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ferment.app.history.segments import Drawing
from ferment.core.hash_rng import checked_seed
from ferment.core.simulation.edits import Configure
from ferment.core.simulation.remodel import Remodel
from ferment.core.world_spec import WorldSpec
from ferment.formats.documents.scenario import write_scenario
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box, Size
from ferment.sources import Options, from_pattern, from_source, to_scenario

if TYPE_CHECKING:
    from ferment.app.state.session import Session

OPEN_SOUP = Size(256, 256)

Then = Callable[[], object] | None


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

    def start(
        self, spec: WorldSpec, *, restart: bool = False, redrawn: Drawing | None = None, then: Then = None
    ) -> None:
        """Replace the world, and then call `then`. If the new one cannot be made, the old one stays.

        If that would lose a drawing other than the one to be `redrawn`, all of it waits for the user's answer.
        """
        session = self._session
        if session.unsaved.holds_back(lambda: self.start(spec, restart=restart, redrawn=redrawn, then=then), redrawn):
            return
        with session.notices.catching():
            session.playback.travel()
            simulation = spec.build(session.shaders)
            for topic in ("error", "identify", "invalid", "settling"):
                session.notices.dismiss(topic)
            session.timeline.begin(spec, simulation, restart=restart, drawing=redrawn)
            session.playback.accept_outcome()
            if session.pacer.trip:
                session.pacer.play(False)
            session.edits.begin_gesture()
            session.jobs.pop("identify", None)
            if then:
                then()

    def open(self, source: str | Path, then: Then = None) -> None:
        """Open a file or a built-in name, on the engine and shaders that are running."""
        with self._session.notices.catching():
            spec = from_source(source, self._options())
            # It is read again after a question, as the answer may have been to save to this very file.
            if not self._session.unsaved.holds_back(lambda: self.open(source, then)):
                self._open(spec, then)

    def open_pattern(self, pattern: Pattern, then: Then = None) -> None:
        with self._session.notices.catching():
            self._open(from_pattern(pattern, self._options()), then)

    def reset(self, *, play: bool = False) -> None:
        """Back to the first generation, keeping the rule or parameters as they are now, but for what events set."""
        session = self._session
        session.playback.travel()
        edits = session.timeline.opening_edits
        redrawn = session.timeline.stretch.opening_drawing
        parameters = self.next_parameters
        spec = session.spec
        model = session.simulation.model
        if spec.random:  # from the model's start as it is now
            if model.fields[0] != spec.model.fields[0]:
                edits, redrawn = [], None
            edits = [edit for edit in edits if not isinstance(edit, Remodel)]
            spec = replace(spec.with_setup(parameters=parameters), model=model)
        if spec.setup.edges != session.timeline.chapter.first_edges:  # its scenario has been given another grid
            redrawn = None
        file = session.files.open
        is_saved = session.files.holds_start

        def edit_again() -> None:
            session.timeline.chapter.file = file
            for edit in edits:
                session.edits.apply(edit, again=True)
            if model.text and model is not session.simulation.model:
                session.edits.apply(Remodel(model), again=True)
            at_start = session.simulation.chosen_parameters.as_dict()
            live = parameters.values(starting=False)
            if moved := {name: value for name, value in live.items() if value != at_start[name]}:
                with_files = session.simulation.model.with_files(moved, session.simulation.search_path)
                session.edits.apply(Configure(with_files), again=True)
            elif is_saved:
                session.files.mark_unchanged()
            if (variant := model.variant(session.simulation.parameters, {})).fields != session.simulation.model.fields:
                session.edits.apply(Remodel(variant), again=True)  # History's marks have been taken on, or dropped
            session.pacer.play(play)

        self.start(spec, restart=True, redrawn=redrawn, then=edit_again)

    def randomize(self, seed: int | None = None, *, play: bool = False) -> None:
        """A new random start on the same grid. With no seed, one is drawn."""
        session = self._session
        spec = self._current_recipe().with_setup(seed=checked_seed(seed))

        def show() -> None:
            if session.simulation.is_open:
                session.viewpoint.aim_afresh()
            if play:
                session.pacer.play(True)

        self.start(spec if spec.random else replace(_bare(spec), random=True), restart=True, then=show)

    def clear(self) -> None:
        """A blank page: what is drawn on it before the first step is what Reset returns to."""
        blank = replace(_bare(self._current_recipe()), random=False, scenario=None)
        self.start(blank, then=lambda: self._session.pacer.play(False))

    def save_scenario(self, path: Path) -> None:
        write_scenario(to_scenario(self._current_recipe()), path)
        self._session.timeline.chapter.spec = replace(self._session.spec, scenario=path)

    def _options(self) -> Options:
        spec = self._session.spec
        return Options(engine=spec.engine, shaders=spec.shaders, rule_folder=self.rule_folder)

    def _open(self, spec: WorldSpec, then: Then) -> None:
        session = self._session

        def show() -> None:
            session.files.opened()
            session.viewpoint.aim_afresh()
            session.pacer.stride = 1
            session.pacer.suggest(spec.model.appearance.speed)
            session.pacer.play(spec.random)
            if then:
                then()

        self.start(spec, then=show)

    def _current_recipe(self) -> WorldSpec:
        """For the grid and the parameters as they are now."""
        simulation = self._session.simulation
        spec = replace(self._session.spec, model=simulation.model)
        setup = replace(simulation.setup, parameters=self.next_parameters, generation=0)
        same_grid = setup.topology == spec.setup.topology
        if simulation.is_open:  # its grid is only the box that it started with
            soup = simulation.edges.widened(Box(0, 0, *(spec.setup.size if spec.random else OPEN_SOUP)))
            same_grid &= soup.size == spec.setup.edges.widened(soup).size
            setup = replace(setup, size=soup.size, origin=(0, 0))
        elif setup.size != spec.setup.size:
            same_grid = False
        if same_grid:
            return replace(spec, setup=setup)
        events = tuple(event for event in spec.events if not event.stamps)  # cells were placed for the old grid
        return replace(spec, setup=setup, random=True, contents=(), events=events)


def _bare(spec: WorldSpec) -> WorldSpec:
    """Without its cells, and all that was said of them."""
    return replace(spec, contents=(), comments=(), description="", events=())
