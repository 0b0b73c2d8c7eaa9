"""The readable definition of Life: a byte per cell, and no tricks."""

from collections.abc import Generator
from dataclasses import replace
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.arrays import ArrayEngine
from ferment.core.engine.base import Pass
from ferment.core.model.fields import Stats
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Cells, Mask
from ferment.models.life import statistics
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.reference import rule_table
from ferment.models.life.rules import hensel, marks
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import SUPER_STATES, USED_BITS, Rule
from ferment.models.life.rules.tables.table import Table
from ferment.models.life.soup import soup_cells

if TYPE_CHECKING:
    from ferment.models.life.model import Life

FEW_COUNTS = 9  # up to which numpy compares the cells with each. With more it would sort them, which is slow


def neighbourhoods(cells: Cells, rule: Rule, edges: Edges, background: int) -> NDArray[Any]:
    """What the rule sees at each cell, [y, x]: a count or an arrangement."""
    reach = rule.range
    padded = edges.pad(cells, reach, background)
    alive = (padded == 1).view(np.uint8)

    def at(values: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
        return values[Box.of(cells, reach + dx, reach + dy).slices]

    if rule.arranged:
        masks = (at(alive, dx, dy) << bit for bit, (dx, dy) in enumerate(hensel.AROUND))
        return reduce(np.add, masks) & USED_BITS[rule.neighbourhood]
    if rule.weights:
        shares = np.array(rule.state_weights, np.int32)[padded]
        total = np.zeros(cells.shape, np.int32)
        for y, x in np.argwhere(rule.grid).tolist():
            total += int(rule.grid[y, x]) * at(shares, x - reach, y - reach)
        return total
    rows = [(dy, *rule.row(dy)) for dy in range(-reach, reach + 1)]
    if rule.larger:
        before = np.pad(alive.cumsum(axis=1, dtype=np.int32), ((0, 0), (1, 0)))  # live cells left of each place
        terms = (at(before, last + 1, dy) - at(before, first, dy) for dy, first, last in rows)
    else:
        terms = (at(alive, dx, dy) for dy, first, last in rows for dx in range(first, last + 1))
    total = reduce(np.add, terms)
    return total if rule.centre else total - at(alive, 0, 0)


def step(cells: Cells, rule: AnyRule, edges: Edges, background: int) -> Cells:
    if isinstance(rule, Table):
        return rule_table.step(cells, rule, edges)
    if rule.marked:
        return _step_marked(cells, rule, edges)
    seen = neighbourhoods(cells, rule, edges, background)
    born = (cells == 0) & _is_among(seen, rule.birth)
    survives = (cells == 1) & _is_among(seen, rule.survival)
    lingers = (cells > 0) & ~survives & (cells < rule.states - 1)
    return (born | survives) + (cells + 1) * lingers


def _is_among(seen: NDArray[Any], wanted: frozenset[int]) -> Mask:
    if len(wanted) <= FEW_COUNTS:
        return np.isin(seen, list(wanted), kind="sort")
    return (seen >= 0) & _as_flags(wanted).take(seen, mode="clip")


@lru_cache(maxsize=8)
def _as_flags(wanted: frozenset[int]) -> Mask:
    """For each number from 0, whether it is wanted. The last stands for all larger ones."""
    return np.isin(np.arange(max(wanted) + 2), list(wanted))


def _step_marked(cells: Cells, rule: Rule, edges: Edges) -> Cells:
    """`cells` are History's or Super's states."""
    walls = cells == marks.WALL
    killed = (cells & 1 == 1) & (neighbourhoods(walls.view(np.uint8), rule, edges, 0) > 0)
    alive = (step(cells & np.uint8(1), replace(rule, marked=0), edges, 0) == 1) & ~killed & ~walls
    if rule.marked == SUPER_STATES:
        return marks.following_in_super(cells, alive, _states_around(cells, rule, edges))
    return marks.following(cells, alive)


def _states_around(cells: Cells, rule: Rule, edges: Edges) -> marks.StateSets:
    own = np.uint32(1) << edges.pad(cells, 1, 0)
    places = [place for bit, place in enumerate(hensel.AROUND) if USED_BITS[rule.neighbourhood] >> bit & 1]
    return reduce(np.bitwise_or, (own[Box.of(cells, 1 + dx, 1 + dy).slices] for dx, dy in places))


def count_blocks(cells: Cells) -> NDArray[np.int64]:
    """How often each of the 16 ways to occupy a 2 x 2 block occurs. The sides are even."""
    occupied = (cells > 0).astype(np.uint8)
    blocks = occupied[::2, ::2] + 2 * occupied[::2, 1::2] + 4 * occupied[1::2, ::2] + 8 * occupied[1::2, 1::2]
    return np.bincount(blocks.ravel(), minlength=16)


def count_grid(cells: Cells, rule: str) -> Stats:
    grid = Box.of(cells)
    counts = [int(np.count_nonzero(cells)), *count_blocks(cells[statistics.tiled_part(grid).slices])[1:].tolist()]
    return statistics.from_counts(counts, grid, rule)


class LifeReference(ArrayEngine[LifeParameters]):
    model: "Life"

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        rule = self.model.stepped_rule(self.parameters)
        cells = step(self.arrays[self.model.pattern_name], rule, self.edges, self.background)
        with self._committing():
            self.arrays = self.model.from_pattern(cells)
        yield Pass("step", True)

    def configure(self, parameters: LifeParameters) -> None:
        cells = self.arrays["state"]
        cells[cells > parameters.parsed_rule.states - 1] = 0  # dying cells that the new rule has no state for
        super().configure(parameters)

    def randomize(self) -> None:
        for band in self.grid.bands():
            self.write(band.x, band.y, self.model.from_pattern(soup_cells(self.setup, band)))

    def count(self, bounds: Box) -> Stats:
        return count_grid(self.arrays["state"], self.parameters.rule)
