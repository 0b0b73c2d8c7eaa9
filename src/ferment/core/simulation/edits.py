"""Every way to change a world between generations. Edits are values, so they can be replayed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from ferment.core.model.fields import Array, any_number
from ferment.core.simulation import rebuilding
from ferment.core.simulation.painting import write_field
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.edges import Edges
from ferment.geometry.grid import NOWHERE, Box, Mask, Size, bands_of
from ferment.geometry.pages import PAGE_LEVEL, pages_under
from ferment.geometry.seams import joinable
from ferment.geometry.topology import Topology


@dataclass(frozen=True, eq=False)
class Paint:
    """New cells, whose other fields are as the model gives them to a painted cell."""

    x: int
    y: int
    cells: Array
    mask: Mask | None = None
    is_pattern: bool = False  # whether 0 stands for the background; see Simulation.as_pattern
    mark_states: int = 0  # if it holds History's or Super's marks, how many states the world then needs

    @property
    def bytes(self) -> int:
        return self.cells.nbytes + (0 if self.mask is None else self.mask.nbytes)

    def apply(self, simulation: Simulation) -> None:
        if self.mark_states:
            simulation.edges.require_writable(Box.of(self.cells, self.x, self.y))  # before the world's fields change
            rebuilding.take_marks(simulation, self.mark_states)
        cells = simulation.as_pattern(self.cells) if self.is_pattern else self.cells
        simulation.writer.write(self.x, self.y, simulation.model.painted(cells, simulation.parameters), self.mask)


@dataclass(frozen=True, eq=False)
class Paints:
    """Several Paints in turn, for a region too large to be one block. `box` is around the cells that they add."""

    box: Box
    parts: tuple[Paint, ...]

    def apply(self, simulation: Simulation) -> None:
        boxes = [Box.of(part.cells, part.x, part.y).overlap(self.box) for part in self.parts]
        simulation.writer.reserve(self.box, len({page for box in boxes for page in pages_under(box)}))
        for part in self.parts:
            part.apply(simulation)


@dataclass(frozen=True)
class Fill:
    """Boxes of any size, painted with one state. State 0 is the background."""

    boxes: tuple[Box, ...]
    state: float

    def apply(self, simulation: Simulation) -> None:
        if self.state:
            _reserve(simulation, self.boxes)
        for box in self.boxes:
            simulation.writer.fill(box, self.state)


@dataclass(frozen=True)
class Scatter:
    """A box of any size, filled as a random start is."""

    box: Box
    seed: int
    parameters: Any

    def apply(self, simulation: Simulation) -> None:
        _reserve(simulation, [self.box])
        simulation.writer.scatter(self.box, self.seed, self.parameters)


@dataclass(frozen=True)
class Move:
    """The cells of a box go elsewhere, with all their fields. Empty ones cover what is there only with `overwrite`."""

    box: Box
    dx: int
    dy: int
    overwrite: bool

    def apply(self, simulation: Simulation) -> None:
        model = simulation.model
        goal = self.box.moved(self.dx, self.dy)
        simulation.edges.require_writable(goal)
        blocks = []
        for part in simulation.extents.boxes_in(self.box):
            fields = {name: simulation.reader.read(part, name) for name in model.movable_names}
            held = any_number(simulation.as_pattern(fields[model.pattern_name]) != 0)
            blocks.append((part.moved(self.dx, self.dy), fields, held))
        _reserve(simulation, [Box.around(held).moved(place.x, place.y) for place, _, held in blocks])
        simulation.writer.fill(self.box, 0)
        if self.overwrite:
            simulation.writer.fill(goal, 0)
        for place, fields, held in blocks:
            simulation.writer.write(place.x, place.y, fields, None if self.overwrite else held)


def _reserve(simulation: Simulation, boxes: Sequence[Box]) -> None:
    """Make room for some boxes, so that an open world refuses before anything has changed."""
    pages = sum(box.coarse(PAGE_LEVEL).size.area for box in boxes if not box.empty)
    simulation.writer.reserve(reduce(Box.union, boxes, NOWHERE), pages)


@dataclass(frozen=True, eq=False)
class PaintField:
    """New values for one field, in the cells that carry it."""

    x: int
    y: int
    name: str
    values: Array
    mask: Mask | None = None

    def apply(self, simulation: Simulation) -> None:
        write_field(simulation, self.x, self.y, self.name, self.values, self.mask)


@dataclass(frozen=True)
class FillField:
    """Boxes of any size, in which one field gets one value."""

    boxes: tuple[Box, ...]
    name: str
    value: Any

    def apply(self, simulation: Simulation) -> None:
        field = simulation.field(self.name)
        places = [place for box in self.boxes for place, _ in simulation.edges.pieces(simulation.edges.clip(box))]
        for band in bands_of(places):
            values = np.full((*band.shape, *field.shape), self.value, field.dtype)
            write_field(simulation, band.x, band.y, self.name, values)


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]

    def apply(self, simulation: Simulation) -> None:
        parameters = simulation.parameters.changed(self.changes)
        parameters.warn_of_rounding(self.changes)
        rebuilding.configure(simulation, parameters, self.changes)
        simulation.script = simulation.script.without_overrides(self.changes)


@dataclass(frozen=True)
class MovePointer:
    """New values for the parameters through which a model sees the mouse. They are no change of its rule."""

    changes: Mapping[str, Any]

    def apply(self, simulation: Simulation) -> None:
        Configure(self.changes).apply(simulation)


@dataclass(frozen=True)
class Resize:
    """A new size or topology, with the cells kept in the middle."""

    size: Size
    topology: Topology

    @classmethod
    def onto(cls, topology: Topology, simulation: Simulation, room: int) -> "Resize":
        """Return the resize to a topology that changes the size least. An open world's cells get `room` all round."""
        grid = (
            simulation.edges.widened(simulation.extents.occupied.grown(room)) if simulation.is_open else simulation.grid
        )
        return cls(joinable(topology, grid.size), topology)

    def shift(self, simulation: Simulation) -> tuple[int, int]:
        """How far the cells' coordinates move. Along an endless axis they stay."""
        old = simulation.extents.frame
        edges = Edges.of(self.topology, self.size)
        dx, dy = self.size.width // 2 - old.width // 2 - old.x, self.size.height // 2 - old.height // 2 - old.y
        return 0 if edges.x.is_endless else dx, 0 if edges.y.is_endless else dy

    def crops(self, simulation: Simulation) -> bool:
        edges = Edges.of(self.topology if self.topology.is_open else Topology.PLANE, self.size)
        return not edges.fits(simulation.extents.occupied.moved(*self.shift(simulation)))

    def apply(self, simulation: Simulation) -> None:
        setup = replace(simulation.setup, topology=self.topology)
        if self.topology != Topology.OPEN:
            setup = replace(setup, size=self.size, origin=(0, 0))
        rebuilding.regrid(simulation, setup, *self.shift(simulation))


@dataclass(frozen=True)
class Limit:
    max_size: int | None

    def apply(self, simulation: Simulation) -> None:
        simulation.writer.limit_size(self.max_size)
