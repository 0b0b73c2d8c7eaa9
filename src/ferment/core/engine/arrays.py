"""The part of a reference engine that no model has to write: fields kept in numpy arrays."""

from abc import abstractmethod
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ferment.core.engine.base import Engine, P, Setup
from ferment.core.model.fields import Fields, Stats, Values, for_each_number
from ferment.geometry.grid import Box, Mask
from ferment.util.future import Future, resolved
from ferment.util.memory import require_memory

if TYPE_CHECKING:
    from ferment.core.model.base import Model


class ArrayEngine(Engine[P]):
    """An engine whose fields are in `arrays`. A subclass steps, fills and counts them."""

    memory_factor = 24  # how many times the fields' own size a step takes, with its temporary arrays

    def __init__(self, model: "Model[P]", setup: Setup) -> None:
        super().__init__(model, setup)
        needed = self.memory_factor * self.state_bytes
        require_memory(needed, f"a {self.size} grid on the reference engine", "Use a smaller size.")
        self.arrays = model.blank(self.parameters, self.generation, self.grid.shape)
        self.world_values: Values = {value.name: value.default for value in model.world_values}
        self.unfinished: Fields | None = None  # as the last phase left them, while a step is under way

    @abstractmethod
    def count(self, bounds: Box) -> Stats:
        """Return the model's own statistics, and the population, of the cells as they stand."""

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        yield from ()
        return resolved(self.count(bounds))

    def read(self, box: Box, names: Sequence[str]) -> Fields:
        return {name: self.arrays[name][box.slices].copy() for name in names}

    def peek(self, box: Box, unfinished: bool) -> Future[Fields]:
        arrays = self.unfinished if unfinished and self.unfinished else self.arrays
        return resolved({name: values[box.slices].copy() for name, values in arrays.items()})

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        for name, values in fields.items():
            place = self.arrays[name][Box.of(values, x, y).slices]
            np.copyto(place, values, where=True if mask is None else for_each_number(mask, values))

    def values(self) -> Future[Values]:
        return resolved(dict(self.world_values))

    def set_values(self, values: Values) -> None:
        self.world_values = dict(values)
