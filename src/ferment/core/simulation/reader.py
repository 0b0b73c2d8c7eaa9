"""Reads a world's cells and values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ferment.core.engine.base import Colouring, Engine
from ferment.core.model.fields import Array, Fields, Values
from ferment.core.model.patch import patch_around
from ferment.geometry.grid import Box
from ferment.util.future import Future
from ferment.util.memory import require_memory


class CellReader:
    """Reads fields as arrays [y, x]. An edit may replace the engine, so ask the Simulation for it each time."""

    def __init__(self, engine: Engine[Any], *, mid_phase: bool) -> None:
        self._engine = engine
        self._model = engine.model
        self._mid_phase = mid_phase

    def read(self, box: Box, name: str | None = None) -> Array:
        """Return a field, stored or derived, for a box that may cross a torus's seams. With no name, the first."""
        field = self._model.field(name, self._engine.parameters)
        self._engine.edges.require_readable(box)
        needed = 2 * box.size.area * field.cell_bytes
        require_memory(needed, f"a {box.size} array of cells", "Ask for a region of it, or save it as a pattern.")
        values = np.empty((*box.shape, *field.shape), field.dtype)
        for place, part in self._pieces_of(box):
            if field.derived:
                patch = patch_around(self._engine, place).get()
                values[part.slices] = patch.inner(self._model.derive(field.name, patch))
            else:
                values[part.slices] = self._engine.read(place, [field.name])[field.name]
        return values

    def pattern(self, box: Box) -> Array:
        """The first field, where 0 is the background whatever its state."""
        return self._engine.as_pattern(self.read(box))

    def as_saved(self, box: Box) -> Array:
        """The cells as a pattern file holds them, and as `Paint` takes them back."""
        return self._engine.as_pattern(self.read(box, self._model.pattern_name))

    def stored(self, box: Box) -> Fields:
        """All stored fields of a box that crosses no edge."""
        return self._engine.read(box, self._model.stored_names)

    def unfinished(self, box: Box) -> Fields:
        """Return the stored fields as the last phase left them, with any working values of an unfinished step."""
        return self._engine.peek(box, unfinished=True).get()

    def values(self) -> Values:
        """The model's `world_values`."""
        return self._engine.values().get()

    def state_hash(self) -> Future[bytes]:
        """A hash of the saved fields, by which to see them repeat. The GPU's engines need not wait for it."""
        return self._engine.state_hash()

    def explanation(self, x: int, y: int) -> Future[str]:
        """A cell's situation, in words."""
        cell = Box(*self._engine.edges.home(x, y), 1, 1)
        return patch_around(self._engine, cell, unfinished=self._mid_phase).then(self._model.explain)

    def cut_loop(self) -> str:
        """Which loop of the model's own code has been cut off, and in which cell. Empty if none has."""
        return self._engine.cut_loop()

    @property
    def colouring(self) -> Colouring | None:
        """What draws the cells, or None if they are not on the GPU."""
        return self._engine.colouring

    @property
    def state_bytes(self) -> int:
        """About how large a SavedState of the world would be."""
        return self._engine.state_bytes

    def _pieces_of(self, box: Box) -> Iterator[tuple[Box, Box]]:
        """Yields (place on the grid, place within the box), in pieces of a bounded size."""
        for place, part in self._engine.edges.pieces(box):
            for band in place.bands():
                yield band, band.moved(part.x - place.x, part.y - place.y)
