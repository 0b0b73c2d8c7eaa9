"""The engine that runs the numpy phases in order."""

from collections.abc import Generator

import numpy as np

from ferment.core.engine.arrays import ArrayEngine
from ferment.core.engine.base import Pass
from ferment.core.hash_rng import HashRng
from ferment.core.model.fields import Fields, Stats
from ferment.geometry.grid import Box
from ferment.models.revolution.fields import statistics
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.reference import phases
from ferment.models.revolution.reference.grid import Grid
from ferment.models.revolution.terms import PHASES, CellEvent, Kind


class RevolutionReference(ArrayEngine[RevolutionParameters]):
    phases = tuple(PHASES)
    memory_factor = 20
    before_phase: Fields  # as the last phase of an unfinished step found them

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        grid = self._as_grid()
        rng = HashRng(self.seed, self.generation + 1, self.grid)
        try:
            for name in self.phases:
                self.before_phase = self._fields_of(grid)
                grid = getattr(phases, name)(grid, self.parameters, rng)
                if name == "commit":
                    with self._committing():
                        self._keep(grid)
                else:
                    self.unfinished = self._fields_of(grid) | grid.surveyed._asdict()
                yield Pass(name, True)
        finally:
            self.unfinished = None

    def randomize(self) -> None:
        self._keep(phases.start(self._as_grid(), self.parameters, HashRng(self.seed, 0, self.grid)))

    def count(self, bounds: Box) -> Stats:
        grid = self._as_grid()
        places_of = {kind.name.lower(): grid.holds(kind) for kind in Kind} | {"legitimate": grid.legitimate}
        places_of |= {event.name.lower(): grid.saw(event) for event in CellEvent}
        counts = {name: int(np.count_nonzero(places)) for name, places in places_of.items()}
        *_, bold = phases.courage(grid, self.parameters)
        return statistics(counts, int(np.count_nonzero(bold & places_of["white"])), self.world_values, self.generation)

    def _as_grid(self) -> Grid:
        return Grid.of(self.edges, self.arrays, self.world_values)

    def _fields_of(self, grid: Grid) -> Fields:
        return {name: getattr(grid, name) for name in self.arrays}

    def _keep(self, grid: Grid) -> None:
        self.arrays = {field.name: getattr(grid, field.name).astype(field.dtype) for field in self.model.stored}
        self.world_values = {name: (vars(grid) | grid.totals)[name] for name in self.world_values}
        self.unfinished = None
