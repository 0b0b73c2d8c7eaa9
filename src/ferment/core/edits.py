"""Every way to change a world between generations. Edits are values, so they can be replayed."""

from collections.abc import Mapping
from dataclasses import dataclass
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
        simulation.engine.configure(simulation.parameters.changed(self.changes))


@dataclass(frozen=True)
class Clear:
    def apply(self, simulation: Simulation) -> None:
        simulation.engine.clear()


@dataclass(frozen=True)
class Resize:
    """A new size or topology, with the cells kept in the middle."""

    size: Size
    topology: Topology

    def shift(self, simulation: Simulation) -> tuple[int, int]:
        old = simulation.bounds
        return self.size.width // 2 - old.width // 2, self.size.height // 2 - old.height // 2

    def crops(self, simulation: Simulation) -> bool:
        return not Box(0, 0, *self.size).holds(simulation.engine.extent().moved(*self.shift(simulation)))

    def apply(self, simulation: Simulation) -> None:
        simulation.regrid(self.size, self.topology, *self.shift(simulation))
