"""The readable definition of Life: a byte per cell, and no tricks."""

from collections.abc import Generator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.dice import Dice
from ferment.core.engine import Engine, Pass, Setup, Stats
from ferment.core.grid import Box, Cells, Mask
from ferment.core.machine import require_memory
from ferment.models.life import census, hensel
from ferment.models.life.parameters import SOUP_DRAW, LifeParameters
from ferment.models.life.rule import Rule

BYTES_PER_CELL = 24  # with the temporary arrays of a step


def neighbourhoods(alive: Mask, rule: Rule, outside: int | None) -> NDArray[Any]:
    """What the rule sees at each cell, [y, x]: a count or an arrangement.

    `outside` is the state beyond the edges, or None on a torus.
    """
    reach, bits = rule.range, alive.astype(np.uint8)
    padded = np.pad(bits, reach, "wrap") if outside is None else np.pad(bits, reach, constant_values=outside)

    def at(values: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
        return values[Box.of(alive, reach + dx, reach + dy).slices]

    rows = [(dy, *rule.row(dy)) for dy in range(-reach, reach + 1)]
    if rule.isotropic:
        terms = (at(padded, dx, dy) << bit for bit, (dx, dy) in enumerate(hensel.AROUND))
    elif rule.larger:
        before = np.pad(padded.cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))  # live cells left of each place
        terms = (at(before, last + 1, dy) - at(before, first, dy) for dy, first, last in rows)
    else:
        terms = (at(padded, dx, dy) for dy, first, last in rows for dx in range(first, last + 1))
    total = reduce(np.add, terms)
    return total if rule.isotropic or rule.centre else total - bits


def step(cells: Cells, rule: Rule, outside: int | None) -> Cells:
    seen = neighbourhoods(cells == 1, rule, outside)
    born = (cells == 0) & np.isin(seen, list(rule.birth), kind="sort")
    survives = (cells == 1) & np.isin(seen, list(rule.survival), kind="sort")
    lingers = (cells > 0) & ~survives & (cells < rule.states - 1)
    return (born | survives) + (cells + 1) * lingers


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

    def configure(self, parameters: LifeParameters) -> None:
        # Dying cells that the new rule has no state for are gone.
        self._cells[self._cells > parameters.parsed_rule.states - 1] = 0
        super().configure(parameters)

    def read(self, box: Box) -> Cells:
        return self._cells[box.slices].copy()

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        np.copyto(self._cells[Box.of(cells, x, y).slices], cells, where=True if mask is None else mask)

    def randomize(self) -> None:
        for band in self.box.bands():
            self._cells[band.slices] = Dice(self.seed, 0, band).chance(SOUP_DRAW, self.parameters.density)

    def clear(self) -> None:
        self._cells[:] = self.background

    def stats(self, bounds: Box) -> Stats:
        occupied = (self._cells[census.tiled_part(bounds).slices] > 0).astype(np.uint8)
        blocks = occupied[::2, ::2] + 2 * occupied[::2, 1::2] + 4 * occupied[1::2, ::2] + 8 * occupied[1::2, 1::2]
        counts = np.bincount(blocks.ravel(), minlength=16).tolist()
        return census.published(int(np.count_nonzero(self._cells)), counts, self.parameters.rule)
