"""Every way to change a world between generations. Edits are values, so they can be replayed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ferment.core.grid import Box, Cells, Mask, Size, Topology
from ferment.core.simulation import Simulation


@dataclass(frozen=True, eq=False)
class Paint:
    x: int
    y: int
    cells: Cells
    mask: Mask | None = None

    def apply(self, simulation: Simulation) -> None:
        simulation.write(self.x, self.y, self.cells, self.mask)


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]

    def apply(self, simulation: Simulation) -> None:
        parameters = simulation.parameters.changed(self.changes)
        parameters.warn_of_rounding(self.changes)
        simulation.configure(parameters)


@dataclass(frozen=True)
class Resize:
    """A new size or topology, with the cells kept in the middle."""

    size: Size
    topology: Topology

    def shift(self, simulation: Simulation) -> tuple[int, int]:
        """How far the cells' coordinates move."""
        old = simulation.bounds
        if self.topology == Topology.OPEN:
            return 0, 0
        return self.size.width // 2 - old.width // 2 - old.x, self.size.height // 2 - old.height // 2 - old.y

    def crops(self, simulation: Simulation) -> bool:
        kept = Box(0, 0, *self.size).holds(simulation.extent.moved(*self.shift(simulation)))
        return not kept and self.topology != Topology.OPEN

    def apply(self, simulation: Simulation) -> None:
        if self.topology == Topology.OPEN:
            simulation.regrid(replace(simulation.setup, topology=self.topology), 0, 0)
        else:
            (dx, dy), (x, y) = self.shift(simulation), simulation.origin
            simulation.regrid(
                replace(simulation.setup, size=self.size, topology=self.topology, origin=(0, 0)), x + dx, y + dy
            )


@dataclass(frozen=True)
class Limit:
    max_size: int

    def apply(self, simulation: Simulation) -> None:
        simulation.max_size = self.max_size
