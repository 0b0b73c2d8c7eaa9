"""The worlds of a batch: on sheets where they can share one, and else each on its own."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from typing import NamedTuple

from ferment.core.model.base import Capability
from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Cells
from ferment.gl.shaders import Shaders
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.joining import LARGEST_STEPPED, BatchMember, can_share, packed
from ferment.models.life.batch.tiles import MAX_WORLDS, Tiles
from ferment.sources import final_setup
from ferment.study.settling.identify import identify
from ferment.study.settling.identify_all import identify_all
from ferment.study.settling.identity import Identity
from ferment.util.work import Work


def for_a_sheet(spec: WorldSpec, shaders: Shaders) -> tuple[BatchMember, Tiles] | None:
    """Its start, if it is quicker on a sheet. The reference engine lays that out, which costs no draw."""
    if spec.engine != "gpu" or not spec.model.can(Capability.BATCH_ATLAS):
        return None
    if max(spec.setup.size.area, final_setup(spec).size.area) > LARGEST_STEPPED:
        return None
    with closing(spec.on("reference").build(shaders)) as start:
        return packed(start) if can_share(start, LARGEST_STEPPED) else None


class Slot(NamedTuple):
    sheet: BatchAtlas
    number: int  # of the world, on that sheet


class Worlds:
    """They have one model, one topology and, unless they are open, one size."""

    def __init__(self, specs: Iterable[WorldSpec], shaders: Shaders) -> None:
        self._sheets: list[BatchAtlas] = []
        self._alone: list[Simulation] = []
        in_order: list[Simulation | None] = []  # None for one that takes the next seat
        waiting: list[tuple[BatchMember, Tiles]] = []
        with ExitStack() as undo:
            undo.callback(self.close)
            for spec in specs:
                if start := for_a_sheet(spec, shaders):
                    waiting.append(start)
                    in_order.append(None)
                else:
                    self._alone.append(spec.build(shaders))
                    in_order.append(self._alone[-1])
                if len(waiting) == MAX_WORLDS:
                    self._sheets.append(BatchAtlas.of(waiting, shaders))
                    waiting = []
            if waiting:
                self._sheets.append(BatchAtlas.of(waiting, shaders))
            undo.pop_all()
        seats = (Slot(sheet, number) for sheet in self._sheets for number in range(len(sheet)))
        self._homes: list[Simulation | Slot] = [next(seats) if each is None else each for each in in_order]

    def __len__(self) -> int:
        return len(self._homes)

    def stepping(self, generations: int) -> Work:
        for sheet in self._sheets:
            yield from sheet.stepping(generations)
        for simulation in self._alone:
            yield from simulation.stepping(generations)

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        by_sheet = {}
        for sheet in self._sheets:
            by_sheet[sheet] = yield from identify_all(sheet, steps)
        found = []
        for home in self._homes:
            if isinstance(home, Slot):
                found.append(by_sheet[home.sheet][home.number])
            else:
                found.append((yield from identify(home, steps)))
        return found

    def stats(self, world: int) -> Stats:
        home = self._homes[world]
        return home.sheet.stats(home.number) if isinstance(home, Slot) else home.stats()

    def bounds(self, world: int) -> Box:
        home = self._homes[world]
        if isinstance(home, Slot) and home.sheet.grid:
            return Box(0, 0, *home.sheet.grid)
        return self._readable(world).bounds

    def read(self, world: int, box: Box) -> Array:
        home = self._homes[world]
        if isinstance(home, Slot) and home.sheet.grid and box == self.bounds(world):
            return home.sheet.cells(home.number)
        simulation = self._readable(world)
        simulation.counts.check_faults()
        return simulation.reader.read(box)

    def patterns(self) -> list[Cells]:
        """Of fixed grids: each one's cells, where 0 is the background."""
        return [
            home.sheet.pattern(home.number) if isinstance(home, Slot) else home.reader.pattern(home.grid)
            for home in self._homes
        ]

    def copy_of(self, world: int) -> Simulation:
        home = self._homes[world]
        return home.sheet.simulation(home.number, "gpu") if isinstance(home, Slot) else home.copy()

    def close(self) -> None:
        for simulation in self._alone:
            simulation.close()

    def _readable(self, world: int) -> Simulation:
        home = self._homes[world]
        return home.sheet.simulation(home.number, "reference") if isinstance(home, Slot) else home
