"""Where a world's cells are. Measuring that waits for the GPU, so the answer is kept until they change."""

from typing import Any

from ferment.core.engine.base import Engine
from ferment.geometry.grid import NOWHERE, Box


class Extents:
    """The boxes around the cells as they stand. Simulation makes a new one at each change."""

    def __init__(self, engine: Engine[Any], last: Box = NOWHERE) -> None:
        self._engine = engine
        self._live: Box | None = None
        self.last = last  # `live` as last measured, for those who would rather not wait

    @property
    def live(self) -> Box:
        """The tightest box around all that is not background."""
        if self._live is None:
            self._live = self.last = self._engine.extent()
        return self._live

    @property
    def occupied(self) -> Box:
        """The tightest box around all that a pattern file would hold, such as History's marks."""
        return self._engine.occupied() if self._engine.model.pattern_field else self.live

    @property
    def bounds(self) -> Box:
        """What the user sees as the whole world: the grid, or the live cells of an open world."""
        engine = self._engine
        return engine.edges.widened(self.live) if engine.topology.is_open else engine.grid

    @property
    def frame(self) -> Box:
        """The grid, or in an open world the box around the live cells and any marks."""
        engine = self._engine
        return engine.edges.widened(self.occupied) if engine.topology.is_open else engine.grid

    @property
    def is_pending(self) -> bool:
        """Whether the GPU is about to report them unasked, so that asking now would be a needless wait."""
        return self._engine.extent_is_pending

    def boxes_in(self, box: Box) -> list[Box]:
        """The parts of a box that may hold anything. It may cross a torus's seams."""
        parts = [part.overlap(box) for part in self._engine.boxes] if self._engine.topology.is_open else [box]
        return [part for part in parts if not part.empty]
