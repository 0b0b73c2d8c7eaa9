"""Writes a world's cells and values. Only edits, and what lays out a new world, use it."""

from collections.abc import Callable
from typing import Any

from ferment.core.engine.base import Engine, Setup, Soup
from ferment.core.model.fields import Fields, Values
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, Mask
from ferment.geometry.pages import PagedCells
from ferment.geometry.topology import Topology


class CellWriter:
    """Writes boxes that may cross a torus's seams. An edit may replace the engine, so do not keep a writer."""

    def __init__(self, engine: Engine[Any], changed: Callable[[], None]) -> None:
        self._engine = engine
        self._changed = changed

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        box = Box.of(next(iter(fields.values())), x, y)
        self._engine.edges.require_writable(box)
        for place, part in self._engine.edges.pieces(box):
            piece = {name: values[part.slices] for name, values in fields.items()}
            self._engine.write(place.x, place.y, piece, None if mask is None else mask[part.slices])
        self._changed()

    def write_pages(self, paged: PagedCells) -> None:
        self._engine.write_pages(paged)
        self._changed()

    def fill(self, box: Box, state: float) -> None:
        """Paint as much of a box as is on the grid. State 0 is the background."""
        for place, _ in self._engine.edges.pieces(self._engine.edges.clip(box)):
            self._engine.fill(place, state)
        self._changed()

    def scatter(self, box: Box, seed: int, parameters: Any) -> None:
        """Give as much of a box as is on the grid a random start of its own."""
        topology = Topology.TORUS if self._engine.topology.is_open else self._engine.topology
        for number, (place, _) in enumerate(self._engine.edges.pieces(self._engine.edges.clip(box))):
            frame = Box.between(place.x & ~1, place.y & ~1, place.right, place.bottom)
            setup = Setup(self._engine.model.grids.fitting(frame.size), topology, seed ^ number, parameters)
            self._engine.scatter(place, Soup(setup, frame.x, frame.y))
        self._changed()

    def run_brush(self, name: str, path: BrushPath) -> None:
        self._engine.run_brush(name, path)
        self._changed()

    def set_values(self, values: Values) -> None:
        self._engine.set_values(values)
        self._changed()

    def load_state(self, saved: Any) -> None:
        """Take all that an engine of the same kind and setup has saved."""
        self._engine.load_state(saved)
        self._changed()

    def randomize(self) -> None:
        self._engine.randomize()
        self._changed()

    def reserve(self, box: Box, pages: int = 0) -> None:
        self._engine.reserve(box, pages)

    def check_room(self, pages: int) -> None:
        self._engine.check_room(pages)

    def limit_size(self, max_size: int | None) -> None:
        self._engine.limit_size(max_size)

    def configure(self, parameters: Any) -> None:
        """Take parameters that need no other fields. `rebuilding.configure` takes any."""
        self._engine.configure(parameters)
