"""A few cells, run on their own in empty space."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.edges import Edges
from ferment.core.grid import Box, Cells
from ferment.core.topology import Topology
from ferment.models.life.reference import step
from ferment.models.life.rule import Rule

LONGEST_PERIOD = 256
MOST_GROWTH = 32  # in ranges of the rule. What has spread this much further is taken never to come back

Points = NDArray[np.int64]  # a row of x, y and state for each cell that differs from empty space


class Shape(NamedTuple):
    """Cells where 0 is empty space, cut to the box around them."""

    x: int
    y: int
    cells: Cells

    @classmethod
    def of(cls, points: Points) -> "Shape":
        x, y, states = points.T
        left, top = int(x.min()), int(y.min())
        cells = np.zeros((y.max() - top + 1, x.max() - left + 1), np.uint8)
        cells[y - top, x - left] = states
        return cls(left, top, cells)

    @property
    def box(self) -> Box:
        return Box.of(self.cells, self.x, self.y)

    @property
    def points(self) -> Points:
        y, x = np.nonzero(self.cells)
        return np.column_stack([x + self.x, y + self.y, self.cells[y, x]])

    @property
    def key(self) -> tuple[tuple[int, ...], bytes]:
        """The same wherever it lies."""
        return self.cells.shape, self.cells.tobytes()


class Loop(NamedTuple):
    """How a shape comes back."""

    phases: list[Shape]  # from itself on
    dx: int
    dy: int


class Space(NamedTuple):
    rule: Rule
    generation: int  # which under B0 decides the state of empty space

    def future(self, shape: Shape) -> Iterator[Shape]:
        """From the next generation on, for ever."""
        rule = self.rule
        generation = self.generation
        while True:
            if shape.cells.size:
                cells = _stepped(shape.cells, rule, generation)
                held = Box.around(cells)
                shape = Shape(shape.x - rule.range + held.x, shape.y - rule.range + held.y, cells[held.slices])
            generation += 1
            yield shape

    def loop_of(self, shape: Shape) -> Loop | None:
        """None if it does not come back."""
        widest = max(shape.cells.shape) + MOST_GROWTH * self.rule.range
        phases = [shape]
        seen = {(shape.key, self.rule.background(self.generation)): 0}
        for period, later in zip(range(1, LONGEST_PERIOD + 1), self.future(shape), strict=False):
            first = seen.setdefault((later.key, self.rule.background(self.generation + period)), period)
            if not first:
                return Loop(phases, later.x - shape.x, later.y - shape.y)
            if first != period or max(later.cells.shape) > widest:
                break
            phases.append(later)
        return None


def _stepped(cells: Cells, rule: Rule, generation: int) -> Cells:
    """With a rim as wide as the rule's range."""
    if rule.larger:
        wider = np.pad(cells, rule.range) ^ np.uint8(rule.background(generation))
        stepped = step(wider, rule, Edges.of(Topology.PLANE, Box.of(wider).size), rule.background(generation))
        return stepped ^ np.uint8(rule.background(generation + 1))
    wider = np.zeros(Box.of(cells).grown(2).shape, np.uint16)
    wider[2:-2, 2:-2] = cells
    alive = wider & 1 if rule.states == 2 else (wider == 1).astype(np.uint16)
    rows = alive[:, :-2] + 2 * alive[:, 1:-1] + 4 * alive[:, 2:]
    return _fates(rule, generation % 2)[wider[1:-1, 1:-1], rows[:-2] + 8 * rows[1:-1] + 64 * rows[2:]]


@lru_cache(maxsize=16)
def _fates(rule: Rule, generation: int) -> Cells:
    """What the reference makes of each state amid each 3 x 3 block of live cells. A table is far quicker."""
    blocks = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.uint8)
    cells = np.tile(blocks, (rule.states, 1, 1))
    cells[:, :, 4] = np.arange(rule.states)[:, None]
    column = cells.reshape(-1, 3) ^ np.uint8(rule.background(generation))
    stepped = step(column, rule, Edges.of(Topology.PLANE, Box.of(column).size), 0)
    return stepped[1::3, 1].reshape(rule.states, 512) ^ np.uint8(rule.background(generation + 1))
