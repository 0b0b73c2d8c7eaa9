"""The protocol for a group of worlds, and its two simpler implementations. `engine_group.py` has the third."""

from collections.abc import Generator
from typing import ClassVar, Protocol, Self

from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box, Cells
from ferment.models import DEFAULT_MODEL
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import can_join_atlas, pack_world
from ferment.study.settling.identify import identify
from ferment.study.settling.identify_all import identify_all
from ferment.study.settling.identity import Identity
from ferment.util.work import Work


class WorldGroup(Protocol):
    """Worlds that step together, numbered from 0. Each equals, bit for bit, the same world run alone."""

    name: ClassVar[str]  # of the mechanism, for messages

    def __len__(self) -> int: ...

    @property
    def generation(self) -> int:
        """That of its first world."""

    def stepping(self, generations: int) -> Work:
        """Advance every world."""

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        """Identify a copy of every world, within so many steps. Yields the generations done so far."""

    def stats(self, world: int) -> Stats:
        """Return one world's statistics."""

    def bounds(self, world: int) -> Box:
        """Return one world's grid or, if it is open, the box around its cells."""

    def read(self, world: int, box: Box, field: str | None = None) -> Array:
        """Return a field [y, x], or else the states, in a box of one world."""

    def pattern(self, world: int) -> Cells:
        """Return the cells [y, x] of a world on a fixed grid, with 0 for the background whatever its state."""

    def copy_of(self, world: int, engine: str | None = None) -> Simulation:
        """Return a copy of one world that runs alone, on the named engine or else on the group's own."""

    def close(self) -> None:
        """Free whatever the group holds on the GPU."""


class AtlasGroup:
    """Life worlds of range 1 in a batch atlas, where one draw steps them all."""

    name: ClassVar[str] = "batch atlas"

    def __init__(self, atlas: BatchAtlas) -> None:
        self._atlas = atlas

    @staticmethod
    def supports(simulation: Simulation) -> bool:
        """Return whether an atlas can run a world, whichever engine it is on now, and even if it is faster alone."""
        return can_join_atlas(simulation)

    @classmethod
    def of(cls, simulations: list[Simulation]) -> Self:
        """Copy supported worlds into a new atlas. They must share their topology and, unless open, their size."""
        return cls(BatchAtlas.of(map(pack_world, simulations), simulations[0].shaders))

    def __len__(self) -> int:
        return len(self._atlas)

    @property
    def generation(self) -> int:
        return self._atlas.generation(0)

    def stepping(self, generations: int) -> Work:
        return self._atlas.stepping(generations)

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        return identify_all(self._atlas, steps)

    def stats(self, world: int) -> Stats:
        return self._atlas.stats(world)

    def bounds(self, world: int) -> Box:
        return self._atlas.bounds(world)

    def read(self, world: int, box: Box, field: str | None = None) -> Array:
        if self._atlas.grid and box == self.bounds(world) and field in (None, DEFAULT_MODEL.fields[0].name):
            return self._atlas.cells(world)
        return self.copy_of(world, "reference").reader.read(box, field)

    def pattern(self, world: int) -> Cells:
        return self._atlas.pattern(world)

    def copy_of(self, world: int, engine: str | None = None) -> Simulation:
        return self._atlas.simulation(world, engine or "gpu")

    def close(self) -> None:
        self._atlas.close()


class SingleWorld:
    """A group of one world of any model, on its own engine. The group owns the simulation, and closes it."""

    name: ClassVar[str] = "single world"

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __len__(self) -> int:
        return 1

    @property
    def generation(self) -> int:
        return self._simulation.generation

    def stepping(self, generations: int) -> Work:
        return self._simulation.stepping(generations)

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        return [(yield from identify(self._simulation, steps))]

    def stats(self, world: int) -> Stats:
        return self._simulation.stats()

    def bounds(self, world: int) -> Box:
        return self._simulation.bounds

    def read(self, world: int, box: Box, field: str | None = None) -> Array:
        self._simulation.counts.check_faults()
        return self._simulation.reader.read(box, field)

    def pattern(self, world: int) -> Cells:
        return self._simulation.reader.pattern(self._simulation.grid)

    def copy_of(self, world: int, engine: str | None = None) -> Simulation:
        return self._simulation.copy(engine)

    def close(self) -> None:
        self._simulation.close()
