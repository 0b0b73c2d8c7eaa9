"""The engine that walks the numpy phases."""

from collections.abc import Generator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ferment.core.dice import Dice
from ferment.core.engine import Engine, Fields, Pass, Setup, Stats
from ferment.core.grid import Box, Cells, Mask
from ferment.core.machine import require_memory
from ferment.models.revolution import phases
from ferment.models.revolution.grid import Grid
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.terms import CALM, CARRIED, PHASES, Event, Kind, published

BYTES_PER_CELL = 160  # with the temporary arrays of a step


def painted(cells: Cells, rules: RevolutionParameters) -> Fields:
    """The fields of cells that a user paints or loads: RED starts with a full timer and full energy."""
    red = (cells == Kind.RED.value).astype(np.uint8)
    fields: Fields = dict.fromkeys(CARRIED, np.zeros_like(cells))
    return fields | {"kind": cells, "timer": red * rules.legitimacy, "energy": red * rules.max_energy}


class RevolutionReference(Engine[RevolutionParameters]):
    phases = tuple(PHASES)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        what = f"a {self.size} grid on the reference engine"
        require_memory(self.size.area * BYTES_PER_CELL, what, "Use a smaller size.")
        self._grid = Grid.empty(self.size, self.wraps)
        self._unfinished: tuple[Grid, Grid] | None = None  # before and after the last phase

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        grid, dice = self._grid, Dice(self.seed, self.generation + 1, self.box)
        try:
            for name in self.phases:
                before, grid = grid, getattr(phases, name)(grid, self.parameters, dice)
                self._unfinished = before, grid
                if name == "commit":
                    self._grid, self._unfinished, self.generation = grid, None, self.generation + 1
                yield Pass(name, True)
        finally:
            self._unfinished = None

    def read(self, box: Box) -> Cells:
        return self._grid.kind[box.slices].astype(np.uint8)

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        self._overwrite(x, y, painted(cells, self.parameters), mask)

    def randomize(self) -> None:
        self._grid = phases.start(Grid.empty(self.size, self.wraps), self.parameters, Dice(self.seed, 0, self.box))

    def clear(self) -> None:
        self._grid = Grid.empty(self.size, self.wraps)

    def stats(self, bounds: Box) -> Stats:
        grid = self._grid
        marked = {kind.name.lower(): grid.holds(kind) for kind in Kind} | {"legitimate": grid.legitimate}
        marked |= {event.name.lower(): grid.saw(event) for event in Event}
        return published({name: int(np.count_nonzero(places)) for name, places in marked.items()}, self.memory())

    def fields(self, box: Box) -> Fields:
        return _fields(self._grid, box)

    def restore(self, x: int, y: int, fields: Fields) -> None:
        self._overwrite(x, y, fields, None)

    def memory(self) -> dict[str, int]:
        return {name: getattr(self._grid, name) for name in CALM}

    def recall(self, memory: Mapping[str, int]) -> None:
        values: dict[str, Any] = dict(memory)
        self._grid = replace(self._grid, **values)

    def inspect(self, box: Box) -> Fields:
        if self._unfinished is None:
            return self.fields(box)
        grid = self._unfinished[1]
        return _fields(grid, box) | {name: values[box.slices] for name, values in grid.surveyed._asdict().items()}

    def changes(self, box: Box) -> Cells:
        """Where the last phase of an unfinished step changed a kind (bit 0) or a RED's fields (bit 1)."""
        before, after = (_fields(grid, box) for grid in self._unfinished or (self._grid, self._grid))
        fields = np.any([before[name] != after[name] for name in CARRIED if name != "idle"], axis=0)
        return ((before["kind"] != after["kind"]) + 2 * fields).astype(np.uint8)

    def _overwrite(self, x: int, y: int, fields: Fields, mask: Mask | None) -> None:
        for name, values in fields.items():
            place = getattr(self._grid, name)[Box.of(values, x, y).slices]
            np.copyto(place, values, "unsafe", where=True if mask is None else mask)
        self._grid = replace(self._grid)  # forgets which cells were legitimate


def _fields(grid: Grid, box: Box) -> Fields:
    fields: Fields = {name: getattr(grid, name)[box.slices].astype(np.uint8) for name in ("kind", *CARRIED)}
    return fields | {"events": grid.events[box.slices].astype(np.uint16)}
