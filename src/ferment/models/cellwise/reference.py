"""A cell model in numpy: its own methods, run over whole arrays."""

from collections.abc import Generator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.array_engine import ArrayEngine
from ferment.core.dice import Dice, mix32
from ferment.core.engine import Pass
from ferment.core.fields import Array, Fields, Stats
from ferment.core.grid import Box, Mask
from ferment.models.cellwise import census

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel


class Given:
    """The twin of shaders/cellwise/given.glsl, for all cells at once. Parameters and states are attributes too."""

    def __init__(self, engine: "CellReference", before: Fields, generation: int) -> None:
        self._edges = engine.edges
        self._grid = engine.grid
        self._before = before
        self._dice = Dice(engine.seed, generation, engine.grid)
        self.size = engine.size
        self.generation = generation % (1 << 31)
        self.place = np.meshgrid(*(np.arange(side, dtype=np.int32) for side in engine.size), copy=False)
        for name, value in engine.parameters:
            setattr(self, name, np.float32(value) if isinstance(value, float) else value)
        for field in engine.model.stored:
            for number, state in enumerate(field.states):
                setattr(self, state.upper(), np.uint8(number))  # np.select cannot mix a field with plain ints

    def at(self, field: str, dx: int, dy: int) -> Array:
        return self._shifted(self._before[field], dx, dy)

    def inside(self, dx: int, dy: int) -> Mask:
        return self._shifted(np.ones(self._grid.shape, np.bool_), dx, dy)

    def count(self, field: str, value: Any) -> Array:
        return self.count_within(field, value, 1)

    def count_within(self, field: str, value: Any, radius: int) -> Array:
        members = (self._before[field] == value).astype(np.int32)
        padded = self._edges.pad(members, radius)
        square = range(2 * radius + 1)
        return sum(padded[self._grid.moved(x, y).slices] for y in square for x in square) - members

    def random(self, n: int) -> Array:
        rolled = mix32(self._dice.roll(0) + np.uint32(n * 0x9E3779B9 % (1 << 32)))
        return (rolled >> 8).astype(np.float32) / np.float32(1 << 24)

    def _shifted(self, values: Array, dx: int, dy: int) -> Array:
        reach = max(abs(dx), abs(dy))
        return self._edges.pad(values, reach)[self._grid.moved(reach + dx, reach + dy).slices]


class CellReference(ArrayEngine[Any]):
    model: "CellModel"

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        arrays = self.arrays
        try:
            for phase in self.model.steps:
                arrays = self.unfinished = self._run(phase, arrays, self.generation + 1)
                if phase == self.model.steps[-1]:
                    self.arrays = arrays
                    self.generation += 1
                yield Pass(phase, True)
        finally:
            self.unfinished = None

    def randomize(self) -> None:
        if hasattr(self.model, "start"):
            self.arrays = self._run("start", self.arrays, 0)

    def count(self, bounds: Box) -> Stats:
        return census.count(self.model.stored, self.arrays)

    def _run(self, method: str, before: Fields, generation: int) -> Fields:
        me = SimpleNamespace(**{name: values.copy() for name, values in before.items()})
        getattr(self.model, method)(me, Given(self, before, generation))
        return {
            field.name: np.broadcast_to(getattr(me, field.name), self.grid.shape).astype(field.dtype, order="C")
            for field in self.model.stored
        }
