"""Every way to begin a new world: opening, resetting, randomizing and clearing."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ferment.app.state.disk.files import OpenFiles
from ferment.app.state.disk.rule_folders import RuleFolders, WantedTable
from ferment.app.state.disk.unsaved import UnsavedWork
from ferment.app.state.edits import UserEdits
from ferment.app.state.jobs import Jobs
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.segments import Drawing
from ferment.app.undo.timeline import Timeline
from ferment.core.hash_rng import checked_seed
from ferment.core.simulation.edits import Configure
from ferment.core.simulation.remodel import Remodel
from ferment.core.world_spec import WorldSpec
from ferment.formats.archives import SeveralChoices
from ferment.formats.documents.scenario import write_scenario
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box, Size
from ferment.gl.device import device
from ferment.sources import Options, from_pattern, from_source, to_scenario
from ferment.util.errors import BadInput, missing_file_behind

OPEN_SOUP = Size(256, 256)

Then = Callable[[], object] | None
ReadSource = Callable[[str | Path], WorldSpec]


class Choice(NamedTuple):
    """The files of an archive, of which the user is to pick one."""

    archive: Path
    names: list[str]
    open: Callable[[Path], None]


class WorldStarter:
    """Replaces the running world. Undo brings the old one back."""

    def __init__(
        self,
        timeline: Timeline,
        playback: Playback,
        edits: UserEdits,
        unsaved: UnsavedWork,
        files: OpenFiles,
        viewpoint: Viewpoint,
        notices: Notices,
        jobs: Jobs,
    ) -> None:
        self._timeline = timeline
        self._playback = playback
        self._edits = edits
        self._unsaved = unsaved
        self._files = files
        self._viewpoint = viewpoint
        self._notices = notices
        self._jobs = jobs
        self._values: dict[str, Any] = {}
        self._values_of: object = None
        self.rule_folders = RuleFolders(notices)
        self.to_choose: Choice | None = None  # until the dialog takes it

    @property
    def options(self) -> Options:
        """The options for all that is opened: the engine and shaders that are running, and where rule tables are."""
        spec, folders = self._timeline.spec, self.rule_folders
        known = tuple(folders.remembered)
        return Options(engine=spec.engine, shaders=spec.shaders, rule_folder=folders.named, known_rule_folders=known)

    @property
    def values(self) -> dict[str, Any]:
        """The starting parameters for the next random start. The sliders change them in place."""
        simulation = self._timeline.simulation
        if (simulation, simulation.model) != self._values_of:
            self._values_of = simulation, simulation.model
            self._values = simulation.parameters.values(starting=True)
        return self._values

    @property
    def next_parameters(self) -> Any:
        return self._timeline.simulation.chosen_parameters.changed(self.values)

    def start(
        self, spec: WorldSpec, *, restart: bool = False, redrawn: Drawing | None = None, then: Then = None
    ) -> None:
        """Replace the world, and then call `then`. If the new one cannot be made, the old one stays.

        If that would lose a drawing other than the one to be `redrawn`, all of it waits for the user's answer.
        """
        if self._unsaved.asks_first(lambda: self.start(spec, restart=restart, redrawn=redrawn, then=then), redrawn):
            return
        with self._notices.catching():
            self._playback.continue_seek()
            simulation = spec.build(self._timeline.simulation.shaders)
            for topic in ("error", "identify", "invalid", "settling"):
                self._notices.dismiss(topic)
            self._timeline.begin(spec, simulation, restart=restart, drawing=redrawn)
            self._playback.accept_outcome()
            if self._playback.pacer.fast_forward:
                self._playback.pacer.play(False)
            self._edits.begin_gesture()
            self._jobs.pop("identify", None)
            if then:
                then()

    def open(self, source: str | Path, then: Then = None, read: ReadSource | None = None) -> None:
        """Open a file or a built-in name, on the engine and shaders that are running, unless `read` says otherwise."""
        with self._notices.catching():
            try:
                spec = sized_for_device(read(source) if read else from_source(source, self.options))
            except SeveralChoices as several:
                self.offer_choice(several, then, read)
                return
            except BadInput as error:
                if not (missing := missing_file_behind(error)):
                    raise
                table = WantedTable(missing, lambda: self.open(source, then, read))
                self.rule_folders.offer_to_locate(Path(source).name, table)
                return
            # It is read again after a question, as the answer may have been to save to this very file.
            if not self._unsaved.asks_first(lambda: self.open(source, then, read)):
                self._open(spec, then)

    def offer_choice(self, several: SeveralChoices, then: Then = None, read: ReadSource | None = None) -> None:
        self.to_choose = Choice(several.path, several.names, lambda path: self.open(path, then, read))

    def open_pattern(self, pattern: Pattern, then: Then = None) -> None:
        with self._notices.catching():
            self._open(from_pattern(pattern, self.options), then)

    def reset(self, *, play: bool = False) -> None:
        """Go back to the first generation. The rule and parameters stay as they are, except those set by events."""
        self._playback.continue_seek()
        edits = self._timeline.opening_edits
        redrawn = self._timeline.segment.opening_drawing
        parameters = self.next_parameters
        spec = self._timeline.spec
        model = self._timeline.simulation.model
        if spec.random:  # from the model's start as it is now
            if model.fields[0] != spec.model.fields[0]:
                edits, redrawn = [], None
            edits = [edit for edit in edits if not isinstance(edit, Remodel)]
            spec = replace(spec.with_setup(parameters=parameters), model=model)
        if spec.setup.edges != self._timeline.run.first_edges:  # its scenario has been given another grid
            redrawn = None
        file = self._files.open
        is_saved = self._files.holds_start

        def edit_again() -> None:
            self._timeline.run.file = file
            for edit in edits:
                self._edits.apply(edit, again=True)
            if model.text and model is not self._timeline.simulation.model:
                self._edits.apply(Remodel(model), again=True)
            at_start = self._timeline.simulation.chosen_parameters.as_dict()
            live = parameters.values(starting=False)
            if moved := {name: value for name, value in live.items() if value != at_start[name]}:
                with_files = self._timeline.simulation.model.with_files(moved, self._timeline.simulation.search_path)
                self._edits.apply(Configure(with_files), again=True)
            elif is_saved:
                self._files.mark_unchanged()
            if (
                variant := model.variant(self._timeline.simulation.parameters, {})
            ).fields != self._timeline.simulation.model.fields:
                self._edits.apply(Remodel(variant), again=True)  # History's marks have been taken on, or dropped
            self._playback.pacer.play(play)

        self.start(spec, restart=True, redrawn=redrawn, then=edit_again)

    def randomize(self, seed: int | None = None, *, play: bool = False) -> None:
        """Start a new random world on the same grid. With no seed, one is drawn."""
        spec = self._current_spec().with_setup(seed=checked_seed(seed))

        def show() -> None:
            if self._timeline.simulation.is_open:
                self._viewpoint.reset_aim()
            if play:
                self._playback.pacer.play(True)

        self.start(spec if spec.random else replace(_without_cells(spec), random=True), restart=True, then=show)

    def clear(self) -> None:
        """Start an empty world. What is drawn on it before the first step is what Reset returns to."""
        blank = replace(_without_cells(self._current_spec()), random=False, scenario=None)
        self.start(blank, then=lambda: self._playback.pacer.play(False))

    def save_scenario(self, path: Path) -> None:
        write_scenario(to_scenario(self._current_spec()), path)
        self._timeline.run.spec = replace(self._timeline.spec, scenario=path)

    def set_pace(self) -> None:
        """Give a world that has just been opened the speed and step size that its file or its model asks for."""
        spec, script, pacer = self._timeline.spec, self._viewpoint.script, self._playback.pacer
        pacer.stride = script.stride
        pacer.suggest(script.rate or spec.model.appearance.speed)
        pacer.play(spec.random)
        self._notices.dismiss("viewer script")
        if script.faults:
            self._notices.post(
                f"In its commands for LifeViewer: {' '.join(script.faults[:3])}", "warning", "viewer script"
            )

    def _open(self, spec: WorldSpec, then: Then) -> None:

        def show() -> None:
            self._files.opened()
            self._viewpoint.reset_aim()
            self.set_pace()
            if then:
                then()

        self.start(spec, then=show)

    def _current_spec(self) -> WorldSpec:
        """Return the world's spec, changed to the grid and the parameters as they are now."""
        simulation = self._timeline.simulation
        spec = replace(self._timeline.spec, model=simulation.model)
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
        # Cells and strokes were placed for the old grid.
        events = tuple(event for event in spec.events if not event.stamps and not event.strokes)
        return replace(spec, setup=setup, random=True, contents=(), events=events)


def sized_for_device(spec: WorldSpec) -> WorldSpec:
    """On a graphics card, give a model its `size_on_card`. Events are placed for the size that they were read for."""
    takes_it = spec.size_on_card and spec.engine == "gpu" and not spec.events and device().takes_size_on_card
    return spec.with_setup(size=spec.size_on_card) if takes_it else spec


def _without_cells(spec: WorldSpec) -> WorldSpec:
    """Return a spec without its cells, or the comments, title, description and events that go with them."""
    return replace(spec, contents=(), comments=(), title="", description="", events=())
