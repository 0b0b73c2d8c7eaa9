"""The readable definition of Life: a byte per cell, and no tricks."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from ferment.core.dice import Dice
from ferment.core.engine import Engine, Pass, Setup, Stats
from ferment.core.grid import Box, Cells, Mask
from ferment.core.machine import require_memory
from ferment.models.life.parameters import SOUP_DRAW, LifeParameters
from ferment.models.life.rule import Rule

BYTES_PER_CELL = 16  # with the temporary arrays of a step


def count_neighbours(alive: Mask, rule: Rule, outside: int | None) -> NDArray[np.uint8]:
    """Live neighbours of each cell, [y, x]. `outside` is the state beyond the edges, or None on a torus."""
    padded = np.pad(alive, 1, "wrap") if outside is None else np.pad(alive, 1, constant_values=outside)
    counts = np.zeros(alive.shape, np.uint8)
    for dx, dy in rule.offsets:
        counts += padded[Box.of(alive, 1 + dx, 1 + dy).slices]
    return counts


def step(cells: Cells, rule: Rule, outside: int | None) -> Cells:
    alive = cells == 1
    counts = count_neighbours(alive, rule, outside)
    born = ~alive & np.isin(counts, list(rule.birth), kind="sort")
    survives = alive & np.isin(counts, list(rule.survival), kind="sort")
    return (born | survives).astype(np.uint8)


class LifeReference(Engine[LifeParameters]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        what = f"a {self.size} grid on the reference engine"
        require_memory(self.size.area * BYTES_PER_CELL, what, "Use a smaller size.")
        self._cells = np.full((self.size.height, self.size.width), self.background, np.uint8)

    @property
    def background(self) -> int:
        return self.parameters.parsed_rule.background(self.generation)

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        cells = step(self._cells, self.parameters.parsed_rule, None if self.wraps else self.background)
        self._cells, self.generation = cells, self.generation + 1
        yield Pass("step", True)

    def read(self, box: Box) -> Cells:
        return self._cells[box.slices].copy()

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        np.copyto(self._cells[Box.of(cells, x, y).slices], cells, where=True if mask is None else mask)

    def randomize(self) -> None:
        for band in self.box.bands():
            self._cells[band.slices] = Dice(self.seed, 0, band).chance(SOUP_DRAW, self.parameters.density)

    def clear(self) -> None:
        self._cells[:] = self.background

    def stats(self) -> Stats:
        return {"population": int(np.count_nonzero(self._cells)), "rule": self.parameters.rule}
