"""A few cells, run on their own in empty space."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Cells
from ferment.geometry.topology import Topology
from ferment.models.life.reference.bounded import step
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule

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

    @classmethod
    def cut_from(cls, x: int, y: int, cells: Cells) -> "Shape":
        held = Box.around(cells)
        return cls(x + held.x, y + held.y, cells[held.slices])

    @property
    def box(self) -> Box:
        return Box.of(self.cells, self.x, self.y)

    @property
    def points(self) -> Points:
        y, x = np.nonzero(self.cells)
        return np.column_stack([x + self.x, y + self.y, self.cells[y, x]])

    @property
    def key(self) -> tuple[tuple[int, ...], bytes]:
        """A value that is equal for equal shapes, wherever they lie."""
        return self.cells.shape, self.cells.tobytes()

    def moved(self, dx: int, dy: int) -> "Shape":
        return Shape(self.x + dx, self.y + dy, self.cells)

    def within(self, box: Box) -> Cells:
        """Return the cells of a box that holds the whole shape."""
        cells = np.zeros(box.shape, np.uint8)
        cells[self.box.moved(-box.x, -box.y).slices] = self.cells
        return cells


@dataclass(frozen=True, eq=False)
class Orbit:
    """The phases of a shape that repeats, and how far it moves in a period."""

    phases: list[Shape]  # from itself on
    dx: int = 0
    dy: int = 0
    walled: bool = False  # whether it needs a wall, or the edge of a plane, to go on so

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @cached_property
    def velocity(self) -> tuple[int, int, int]:
        """(dx, dy, generations), in lowest terms."""
        common = gcd(self.dx, self.dy, self.period)
        return self.dx // common, self.dy // common, self.period // common

    @cached_property
    def span(self) -> tuple[int, int, int, int]:
        """The first and last column and row of a box that holds every phase while it glides along at `velocity`."""
        corners = np.array([(*each.box[:2], each.box.right - 1, each.box.bottom - 1) for each in self.phases])
        scaled = corners * self.period - np.arange(self.period)[:, None] * ([self.dx, self.dy] * 2)
        left, top = (scaled[:, :2].min(axis=0) // self.period).tolist()
        right, bottom = (-(-scaled[:, 2:].max(axis=0) // self.period)).tolist()
        return left, top, right, bottom

    @cached_property
    def largest(self) -> tuple[int, int]:
        """The greatest width and the greatest height of any phase."""
        return max(each.cells.shape[1] for each in self.phases), max(each.cells.shape[0] for each in self.phases)

    @cached_property
    def envelope(self) -> Shape:
        """The union of all phases."""
        box = reduce(Box.union, (phase.box for phase in self.phases))
        return Shape(box.x, box.y, reduce(np.maximum, (phase.within(box) for phase in self.phases)))

    @cached_property
    def is_small(self) -> bool:
        """Whether it takes so little memory that a cache may keep it."""
        return sum(phase.cells.size for phase in self.phases) <= 1 << 14

    def at(self, generation: int) -> Shape:
        periods, phase = divmod(generation, self.period)
        return self.phases[phase].moved(periods * self.dx, periods * self.dy)


class Component(NamedTuple):
    """An orbit at a position. Ash has the same few orbits in many places."""

    orbit: Orbit
    x: int = 0
    y: int = 0

    @property
    def shape(self) -> Shape:
        return self.orbit.phases[0].moved(self.x, self.y)

    def moved(self, dx: int, dy: int) -> "Component":
        return Component(self.orbit, self.x + dx, self.y + dy)

    def after(self, generations: int) -> "Component":
        orbit = self.orbit
        periods, phase = divmod(generations, orbit.period)
        if phase:
            orbit = replace(orbit, phases=[orbit.at(phase + later) for later in range(orbit.period)])
        return Component(orbit, self.x + periods * orbit.dx, self.y + periods * orbit.dy)


class EmptySpace(NamedTuple):
    """Steps shapes under a rule, with nothing else around them."""

    rule: AnyRule
    generation: int  # which under B0 decides the state of empty space

    @classmethod
    def of(cls, rule: AnyRule, generation: int) -> "EmptySpace":
        return cls(rule, generation % 2 if rule.background(1) else 0)

    def stepped(self, cells: Cells, later: int = 0) -> Cells:
        """Return the cells one generation on, with a halo as wide as the rule's range. They are `later` than now."""
        rule = self.rule
        generation = self.generation + later
        if not isinstance(rule, Rule) or rule.larger:
            wider = np.pad(cells, rule.range) ^ np.uint8(rule.background(generation))
            stepped = step(wider, rule, Edges.of(Topology.PLANE, Box.of(wider).size), rule.background(generation))
            return stepped ^ np.uint8(rule.background(generation + 1))
        wider = np.zeros(Box.of(cells).grown(2).shape, np.uint16)
        wider[2:-2, 2:-2] = cells
        alive = wider if rule.states == 2 else (wider == 1).astype(np.uint16)
        rows = alive[:, :-2] + 2 * alive[:, 1:-1] + 4 * alive[:, 2:]
        blocks = rows[:-2] + 8 * rows[1:-1] + 64 * rows[2:]
        return _transition_lookup(rule, generation % 2).take(wider[1:-1, 1:-1].astype(np.intp) << 9 | blocks)

    def following(self, shape: Shape, later: int) -> Shape:
        if not shape.cells.size:
            return shape
        return Shape.cut_from(shape.x - self.rule.range, shape.y - self.rule.range, self.stepped(shape.cells, later))

    def future(self, shape: Shape) -> Iterator[Shape]:
        """Yield a shape's generations from the next one on, for ever."""
        later = 0
        while True:
            shape = self.following(shape, later)
            later += 1
            yield shape

    def returning(self, shape: Shape, future: Iterable[Shape], growth: int) -> Generator[Shape, None, Orbit | None]:
        """Yield the shapes of `future` until the given shape reappears, and return its orbit.

        Returns None if the shape falls into another cycle, or gets `growth` ranges of the rule wider than it was.
        """
        widest = max(shape.cells.shape) + growth * self.rule.range
        phases = [shape]
        seen = {(shape.key, self.rule.background(self.generation)): 0}
        for period, later in enumerate(future, 1):
            first = seen.setdefault((later.key, self.rule.background(self.generation + period)), period)
            if not first:
                return Orbit(phases, later.x - shape.x, later.y - shape.y)
            if first != period or max(later.cells.shape) > widest:
                break
            phases.append(later)
            yield later
        return None


@lru_cache(maxsize=16)
def _transition_lookup(rule: Rule, generation: int) -> Cells:
    """Return the next state for [state, 3 x 3 block of live cells], from the reference. A lookup is far quicker."""
    blocks = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.uint8)
    cells = np.tile(blocks, (rule.states, 1, 1))
    cells[:, :, 4] = np.arange(rule.states)[:, None]
    column = cells.reshape(-1, 3) ^ np.uint8(rule.background(generation))
    stepped = step(column, rule, Edges.of(Topology.PLANE, Box.of(column).size), 0)
    return stepped[1::3, 1].reshape(rule.states, 512) ^ np.uint8(rule.background(generation + 1))
