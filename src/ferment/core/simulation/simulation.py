"""A running world: it holds an engine, runs its passes, and applies edits and events."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, Protocol

from ferment.core.engine.base import Engine, Pass, Setup, StepperChoice
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field, Stats
from ferment.core.search_path import SearchPath
from ferment.core.simulation.about import About
from ferment.core.simulation.counts import Counts
from ferment.core.simulation.events import Event, Script
from ferment.core.simulation.extents import Extents
from ferment.core.simulation.faults import Faults
from ferment.core.simulation.reader import CellReader
from ferment.core.simulation.writer import CellWriter
from ferment.geometry import size_limits
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.util.errors import BadInput, FermentError
from ferment.util.future import Future
from ferment.util.signals import uninterrupted
from ferment.util.work import Work, finish

ENGINES = ("gpu", "reference")


class Edit(Protocol):
    """A change to cells or parameters. It happens whole or not at all."""

    def apply(self, simulation: "Simulation") -> None: ...


class SavedState(NamedTuple):
    """A world as it once was, in its engine's own form."""

    model: Model[Any]
    setup: Setup
    script: Script
    state: Future[Any]
    bytes: int

    def restore(self, simulation: "Simulation") -> None:
        """Take a world on the same kind of engine back to this state, even after it has been closed."""
        simulation.rebuild(self.model, self.setup, lambda engine, _: engine.load_state(self.state.get()))
        simulation.script = self.script


class Simulation:
    """A running world, and the only holder of its engine.

    Its `reader`, `writer`, `counts`, `extents` and `faults` each reach the engine for one job.
    """

    def __init__(
        self, model: Model[Any], setup: Setup, engine_name: str, shaders: Any, engine: Engine[Any] | None = None
    ) -> None:
        """`shaders` step a world on the GPU, and draw any. Only a batch gives an `engine`."""
        self.model = model.variant(setup.parameters, {})
        self.engine_name = engine_name
        self.shaders = shaders
        self.comments: tuple[str, ...] = ()
        self.about = About()
        self.script = Script()
        self.search_path = SearchPath()  # for the files that later values of its parameters may name
        self.revision = 0  # rises whenever there is something new to show
        self.stepper = StepperChoice()
        self.phase: str | None = None  # the last one run, while a step is being taken a phase at a time
        self._engine = engine or self._new_engine(self.model, setup)
        self._passes: Generator[Pass, None, None] | None = None
        self.faults = Faults(self._engine)
        self.extents = Extents(self._engine)
        self.counts = Counts(self._engine, self.extents, self.faults)

    @property
    def reader(self) -> CellReader:
        return CellReader(self._engine, mid_phase=self.phase is not None)

    @property
    def writer(self) -> CellWriter:
        return CellWriter(self._engine, self._changed)

    # What it is

    @property
    def setup(self) -> Setup:
        return self._engine.setup

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def parameters(self) -> Any:
        return self._engine.parameters

    @property
    def chosen_parameters(self) -> Any:
        """The parameters as they would be if no event had set any."""
        replaced = self.script.replaced
        return self.parameters.changed(replaced) if replaced else self.parameters

    @property
    def states(self) -> int:
        return self.model.states(self.parameters)

    @property
    def saved_states(self) -> int:
        """How many states `reader.as_saved` may give."""
        return self.field(self.model.pattern_field).limits[1] + 1 if self.model.pattern_field else self.states

    @property
    def background(self) -> int:
        return self._engine.background

    def as_pattern(self, cells: Array) -> Array:
        """Cells as files and tools hold them, where 0 is the background whatever its state. It also converts back."""
        return self._engine.as_pattern(cells)

    def field(self, name: Any = None) -> Field:
        return self.model.field(name, self.parameters)

    # Where it is

    @property
    def topology(self) -> Topology:
        return self._engine.topology

    @property
    def is_open(self) -> bool:
        return self.topology.is_open

    @property
    def edges(self) -> Edges:
        return self._engine.edges

    @property
    def grid(self) -> Box:
        """All the places there are or, in an open world, only the box that it started with."""
        return self._engine.grid

    @property
    def boxes(self) -> list[Box]:
        """The parts of the world that may hold anything. Files and verify walk these."""
        return self._engine.boxes

    @property
    def bounds(self) -> Box:
        """What the user sees as the whole world."""
        return self.extents.bounds

    def stats(self) -> Stats:
        return self.counts.stats()

    # Stepping

    def stepper_choices(self) -> list[StepperChoice]:
        """The values of `stepper` that between them use every way of stepping this world."""
        return self._engine.stepper_choices()

    @property
    def mid_step(self) -> bool:
        return self._passes is not None

    def advance(self, limit: int, *, by_phase: bool = False) -> Pass:
        """Run one pass on the way to at most `limit` more generations."""
        before = self.generation
        limit = min(limit, size_limits.LAST_GENERATION - before)
        if not limit:
            raise size_limits.SizeLimit(
                f"stopped at generation {before}, the last that a file can hold. The world is kept."
            )
        events: list[Event] = []
        if (event_step := self.script.next_step(before)) is not None:
            limit = min(limit, event_step - before)
            events += self.script.at(event_step)
        engine = self._engine
        engine.stepper = self.stepper
        passes = self._passes or (engine.advance_by_phase if by_phase else engine.advance)(limit)
        self._passes = None  # a pass that fails ends the step
        self._show_phase(None)
        try:
            done = next(passes)
            if self.generation == before:
                self._passes = passes
            else:
                self._end_step(passes, events)
        except (KeyboardInterrupt, FermentError):
            self.revision += 1  # the cells may have moved to other textures
            if self.generation != before:  # or changed
                self._end_step(passes, events)
            raise
        return done

    def advance_phase(self) -> str:
        """Run to the end of the next phase, and name it."""
        if not self.phase:
            self.drop_step()  # a whole step may have run phases together
        done = self.advance(1, by_phase=True)
        while not done.ends_phase:
            done = self.advance(1)
        self._show_phase(done.phase if self.mid_step else None)
        return done.phase

    def step(self, generations: int) -> None:
        finish(self.stepping(generations))

    def stepping(self, generations: int) -> Work:
        self.drop_step()
        goal = self.generation + generations
        while self.generation < goal:
            self.advance(goal - self.generation)
            self.throttle()
            yield

    def drop_step(self) -> None:
        """Forget an unfinished step. The cells are still those of the last whole generation."""
        if self._passes:
            self._passes.close()
        self._passes = None
        self._show_phase(None)

    def throttle(self) -> None:
        """Call between passes, so that the work handed out never runs far ahead of the work done."""
        self._engine.throttle()

    @property
    def steps_between_waits(self) -> int:
        return self._engine.steps_between_waits

    def wait(self) -> None:
        self._engine.wait()

    # Changing

    def apply(self, edit: Edit) -> None:
        self.drop_step()
        edit.apply(self)
        self.faults.forget_after(self.generation)
        self._changed()

    def add_events(self, events: tuple[Event, ...]) -> None:
        """Add events to the script. Those for the present generation are applied at once."""
        self.script = self.script.adding(events)
        self._apply_events([event for event in events if event.step == self.generation])

    def rebuild(self, model: Model[Any], setup: Setup, fill: Callable[[Engine[Any], Engine[Any]], None]) -> None:
        """Go on in a new engine, which `fill(new, old)` gives its cells. If it cannot be had, the old one stays."""
        engine = self._new_engine(model, setup)
        try:
            fill(engine, self._engine)
        except BadInput:
            engine.close()
            raise
        self.close()
        self.model = model
        self._engine = self.faults.engine = engine
        self._changed()

    # Copies

    def copy(self, engine_name: str | None = None, model: Model[Any] | None = None) -> "Simulation":
        """Return an independent copy, on any engine. `model` may be an equal one that has a reference engine."""
        copy = Simulation(model or self.model, self.setup, engine_name or self.engine_name, self.shaders)
        copy.comments = self.comments
        copy.about = self.about
        copy.script = self.script
        copy.search_path = self.search_path
        try:
            copy.take_state(self)
        except BadInput:
            copy.close()
            raise
        return copy

    def take_state(self, other: "Simulation") -> None:
        """Copy the cells and values of a world with the same setup. This one is blank, or a bounded reference."""
        self._engine.adopt(other._engine, 0, 0)  # noqa: SLF001
        self._changed()

    def copy_for_drawing(self) -> "Simulation":
        """A copy on the GPU that is good only for drawing. It shows an unfinished step too."""
        copy = self.copy("gpu")
        if self.phase:
            copy._engine.show_unfinished(self._engine)  # noqa: SLF001
        return copy

    def save_state(self) -> SavedState:
        return SavedState(self.model, self.setup, self.script, self._engine.save_state(), self._engine.state_bytes)

    def close(self) -> None:
        self.drop_step()
        self._engine.close()

    def _end_step(self, passes: Generator[Pass, None, None], events: list[Event]) -> None:
        """Note the new cells, and apply the next `events` if this is their step. If interrupted, it can be repeated."""
        passes.close()
        self._changed()
        if events and events[0].step == self.generation:
            self._apply_events(events)

    def _apply_events(self, events: list[Event]) -> None:
        """Take each from the list as it is applied."""
        while events:
            with uninterrupted():
                event = events.pop(0)
                old_values = self.parameters.as_dict()
                event.apply_to(self)
                self.script = self.script.replacing({name: old_values[name] for name in event.values})
                self._changed()

    def _new_engine(self, model: Model[Any], setup: Setup) -> Engine[Any]:
        model.grids.check(model.title, setup.size, setup.topology)
        if setup.topology.is_open:
            model.reach(setup.parameters)  # refuses what cannot run there
        return model.gpu(setup, self.shaders) if self.engine_name == "gpu" else model.reference(setup)

    def _show_phase(self, phase: str | None) -> None:
        if phase != self.phase:
            self.revision += 1
        self.phase = phase

    def _changed(self) -> None:
        self.revision += 1
        self.extents = Extents(self._engine, self.extents.last)
        self.counts = Counts(self._engine, self.extents, self.faults)
