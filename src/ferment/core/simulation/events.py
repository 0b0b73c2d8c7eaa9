"""Changes that a scenario makes at given steps.

An event is applied as soon as the world reaches its step. So a world's generation alone says which have been
applied, and a rewind or a snapshot has nothing more to remember.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ferment.core.engine.base import Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field
from ferment.core.simulation import rebuilding
from ferment.core.simulation.painting import Stroke, write_field
from ferment.geometry.grid import NOWHERE, Box, Size
from ferment.geometry.size_limits import require_within
from ferment.util.errors import BadInput, at, warn

if TYPE_CHECKING:
    from ferment.core.simulation.simulation import Simulation


class Stamp(NamedTuple):
    """Some cells that an event paints."""

    cells: Array
    at: tuple[int, int] | None  # the top left, or None for the middle of a grid that is not known yet
    solid: bool  # whether its empty cells are painted too
    marked: bool = False  # whether its states are History's or Super's, of which the odd ones are alive
    field: str = ""  # the only one that it changes. With none it paints new cells

    @property
    def box(self) -> Box:
        assert self.at is not None
        return Box.of(self.cells, *self.at)

    @property
    def anchor(self) -> Box:
        """The part of its cells that a file places: without the marks, unless it has nothing else."""
        live = Box.around(self.cells & 1) if self.marked else NOWHERE
        return Box.of(self.cells) if live.empty else live

    def placed_on(self, grid: Size) -> "Stamp":
        x, y, width, height = self.anchor
        return self._replace(at=self.at or (grid.width // 2 - width // 2 - x, grid.height // 2 - height // 2 - y))


@dataclass(frozen=True, eq=False)
class Event:
    step: int
    values: Mapping[str, Any] = field(default_factory=dict)  # of parameters
    stamps: tuple[Stamp, ...] = ()
    note: str = ""
    written_at: str = ""  # its file and line, if it has just been read
    strokes: tuple[Stroke, ...] = ()

    @property
    def place(self) -> str:
        return self.written_at or f"the event at step {self.step:,}"

    @property
    def words(self) -> str:
        """Its note, or else what it does."""
        changes = [f"{name} {value}" for name, value in self.values.items()]
        if self.stamps:
            changes.append("new cells")
        changes += dict.fromkeys(f"a stroke of {stroke.name}" for stroke in self.strokes)
        return self.note or ", ".join(changes)

    def placed_on(self, grid: Size) -> "Event":
        return replace(self, stamps=tuple(stamp.placed_on(grid) for stamp in self.stamps))

    def moved(self, dx: int, dy: int) -> "Event":
        stamps = [stamp._replace(at=(stamp.box.x + dx, stamp.box.y + dy)) for stamp in self.stamps]
        return replace(self, stamps=tuple(stamps), strokes=tuple(stroke.moved(dx, dy) for stroke in self.strokes))

    def check(self, model: Model[Any], setup: Setup) -> Setup:
        """Refuse it if it cannot be applied to such a world. Returns the world's setup afterwards."""
        with at(self.place):
            parameters = setup.parameters.changed(self.values)
            if setup.topology.is_open:
                model.reach(parameters)
            for stamp in self.stamps:
                _check_place(stamp, setup)
                if not stamp.marked:
                    _check_cells(stamp.cells, model.field(stamp.field or None, parameters))
            for stroke in self.strokes:
                stroke.checked(model, setup.edges)
        return replace(setup, parameters=parameters)

    def apply_to(self, simulation: "Simulation") -> None:
        parameters = self.check(simulation.model, simulation.setup).parameters
        if self.values:
            rebuilding.configure(simulation, parameters, self.values)
        for stamp in self.stamps:
            cells = self._with_marks(stamp.cells, simulation) if stamp.marked else stamp.cells
            mask = None if stamp.solid else cells > 0
            if stamp.field:
                write_field(simulation, stamp.box.x, stamp.box.y, stamp.field, cells, mask)
            else:
                fields = simulation.model.painted(simulation.as_pattern(cells), parameters)
                simulation.writer.write(stamp.box.x, stamp.box.y, fields, mask)
        for stroke in self.strokes:
            stroke.apply(simulation)

    def _with_marks(self, cells: Array, simulation: "Simulation") -> Array:
        """Make the world History or Super if the cells need it, and return them, or only the live ones if it can't."""
        rebuilding.take_marks(simulation, int(cells.max()) + 1)
        if simulation.model.pattern_field:
            return cells
        rule = simulation.model.pattern_files.rule_text(simulation.parameters)
        warn(f"{self.place}: {rule} cannot keep History's marks or walls, so only the live cells are painted.")
        return cells & 1


@dataclass(frozen=True, eq=False)
class Script:
    """A world's events, past and to come, in the order in which they are applied."""

    events: tuple[Event, ...] = ()
    replaced: Mapping[str, Any] = field(default_factory=dict)  # what parameters were before events set them

    def adding(self, events: Iterable[Event]) -> "Script":
        return replace(self, events=tuple(sorted([*self.events, *events], key=lambda event: event.step)))

    def moved(self, dx: int, dy: int) -> "Script":
        return replace(self, events=tuple(event.moved(dx, dy) for event in self.events))

    def applied(self, generation: int) -> tuple[Event, ...]:
        return self.events[: self._count(generation)]

    def to_come(self, generation: int) -> tuple[Event, ...]:
        return self.events[self._count(generation) :]

    def at(self, generation: int) -> tuple[Event, ...]:
        return self.events[self._count(generation - 1) : self._count(generation)]

    def next_step(self, generation: int) -> int | None:
        count = self._count(generation)
        return self.events[count].step if count < len(self.events) else None

    def replacing(self, old_values: Mapping[str, Any]) -> "Script":
        return replace(self, replaced={**old_values, **self.replaced})

    def without_overrides(self, names: Iterable[str]) -> "Script":
        """Return the script without the earlier values of these parameters, which the user has now chosen."""
        chosen = set(names)
        return replace(self, replaced={name: value for name, value in self.replaced.items() if name not in chosen})

    def fitted_to(self, parameters: Any) -> "Script":
        """Return the script without any earlier values that another text of the model would not take."""
        kept = {}
        for name, value in self.replaced.items():
            with suppress(BadInput):
                kept[name] = parameters.changed({name: value}).as_dict()[name]
        return replace(self, replaced=kept)

    def _count(self, generation: int) -> int:
        return bisect_right(self.events, generation, key=lambda event: event.step)


def check_events(events: Iterable[Event], model: Model[Any], setup: Setup) -> None:
    """Refuse any event that could not be applied, before the first step and not hours into a run."""
    for event in Script().adding(events).events:
        if event.step < setup.generation:
            cause = f"step {event.step:,} is past, as this world starts at generation {setup.generation:,}"
            raise BadInput(f"{event.place}: {cause}. Steps count from generation 0.")
        setup = event.check(model, setup)


def _check_place(stamp: Stamp, setup: Setup) -> None:
    box = stamp.box
    corner = stamp.anchor._replace(width=1, height=1).moved(box.x, box.y)
    if setup.topology.is_open:
        require_within(box, setup.max_size)
    if not (setup.edges.fits(box) and (setup.topology.is_open or setup.grid.holds(corner))):
        raise BadInput(f"these {box.size} cells at ({box.x}, {box.y}) do not fit on the {setup.size} grid.")


def _check_cells(cells: Array, painted: Field) -> None:
    if (cells.dtype, cells.shape[2:]) != (painted.dtype, painted.shape):
        raise BadInput(f"its cells were made for another type of {painted.name}.")
    if painted.has_states and cells.max() > painted.limits[1]:
        raise BadInput(f"it paints state {cells.max()}, and by then the last state is {painted.limits[1]}.")
