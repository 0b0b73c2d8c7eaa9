"""A world as the census and the proof of settling read it: its cells, its edges and History's walls."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.edges import Beyond, Edges
from ferment.geometry.grid import Box, Cells, Mask, bands_of
from ferment.geometry.topology import Topology
from ferment.models.life.marked_model import MarkedLife
from ferment.models.life.reference.bounded import step
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.marks import WALL, is_erased_by_walls
from ferment.study.census.neighbours import TooManyCells, WrapLengths, tree_of
from ferment.study.census.shapes import EmptySpace, Orbit, Points, Shape

NO_POINTS: Points = np.empty((0, 3), np.int64)


class Boundaries:
    """The edges and History's walls: all that makes one place differ from another. Twisted seams are not handled."""

    def __init__(self, edges: Edges, marks: Points = NO_POINTS, marked_rule: AnyRule | None = None) -> None:
        """`marks` are the walls, and Super's states that a wall erases. `marked_rule` steps cells among those."""
        closed = [axis.length if axis.beyond is not Beyond.MORE_SPACE else 0 for axis in (edges.x, edges.y)]
        wraps = edges.wraps or edges.topology.kind == "tube"
        self.wrap_lengths: WrapLengths = (closed[0], closed[1]) if wraps else (0, 0)
        self.sides = (0, 0) if wraps else (closed[0], closed[1])  # from edge to edge, or 0 where there are none
        self.walls = walls = marks[marks[:, 2] == WALL]
        self.is_uniform = not len(walls) and not any(self.sides)  # whether cells behave alike wherever they are
        erasable = marks[marks[:, 2] != WALL] if len(walls) else NO_POINTS
        if len(erasable):  # those beside a wall keep a cell from being born, in the next generation only
            erasable = erasable[tree_of(walls[:, :2], self.wrap_lengths).query(erasable[:, :2], p=np.inf)[0] <= 1]
        self._marks = np.vstack([walls, erasable])
        self._mark_tree = tree_of(self._marks[:, :2], self.wrap_lengths) if len(walls) else None
        self._marked_rule = marked_rule

    @classmethod
    def of(cls, simulation: Simulation, max_marks: int) -> "Boundaries":
        model = simulation.model
        if not isinstance(model, MarkedLife):
            return cls(simulation.edges)
        bands = bands_of(simulation.boxes)
        blocks = (Shape(band.x, band.y, _acting_marks(simulation.reader.as_saved(band))) for band in bands)
        return cls(simulation.edges, _points(blocks, max_marks, "marks"), model.stepped_rule(simulation.parameters))

    @property
    def has_erasable_marks(self) -> bool:
        """Whether any of Super's states lies beside a wall, and so makes the next generation a special one."""
        return len(self._marks) > len(self.walls)

    @property
    def is_open(self) -> bool:
        return self.is_uniform and not any(self.wrap_lengths)

    def shortest(self, offsets: Points) -> Points:
        """Reduce rows of dx and dy to the shorter way round the world, along each axis that wraps."""
        wrap_lengths = np.maximum(self.wrap_lengths, 1)
        return (
            np.where(self.wrap_lengths, (offsets + wrap_lengths // 2) % wrap_lengths - wrap_lengths // 2, offsets)
            if any(self.wrap_lengths)
            else offsets
        )

    def in_one_piece(self, points: Points) -> Points:
        """Unwrap points so that no seam lies between them: those before the widest gap move on by the wrap length."""
        points = points.copy()
        for places, wrap_length in zip(points.T, self.wrap_lengths, strict=False):
            if wrap_length:
                places %= wrap_length
                used = np.unique(places)
                places[places < used[np.diff(used, prepend=used[-1] - wrap_length).argmax()]] += wrap_length
        return points

    def has_room(self, width: int, height: int, reach: int) -> bool:
        """Return whether cells in a box of that size cannot `reach` themselves the long way round a torus."""
        across, down = self.wrap_lengths
        return (not across or width + reach <= across) and (not down or height + reach <= down)

    def is_clear(self, box: Box) -> bool:
        """Return whether no edge cuts a box, and no wall is in it or beside it."""
        return self.is_uniform or (self._on_grid(box) == box and not len(self._marks_in(box.grown(1))))

    def lets_pass(self, orbit: Orbit, x: int, y: int) -> bool:
        """Return whether a spaceship at (x, y) never reaches an edge."""
        box = orbit.envelope.box.moved(x, y)
        return self._on_grid(box) == box and not (orbit.dx and self.sides[0]) and not (orbit.dy and self.sides[1])

    def future(self, space: EmptySpace, shape: Shape) -> Iterator[Shape]:
        """Yield the later generations of a shape in its place, until it is plain that it cannot be periodic there.

        That is when it gets in reach of itself round a torus, or a mark that is about to be erased changes its fate.
        """
        later = 0
        while self.has_room(*shape.box.size, 2 * space.rule.range):
            before, shape = shape, self._following(space, shape, later)
            if not later and self.has_erasable_marks:
                marked = self._following(space, before, later, with_erasable=True)
                if (marked.box, marked.key) != (shape.box, shape.key):
                    return
            later += 1
            yield shape

    def _following(self, space: EmptySpace, shape: Shape, later: int, *, with_erasable: bool = False) -> Shape:
        box = shape.box.grown(2)
        if shape.cells.size and self._marked_rule and len(marks := self._marks_in(box)):
            x, y, states = (marks if with_erasable else marks[marks[:, 2] == WALL]).T
            cells = shape.within(box)
            cells[y, x] = states
            stepped = step(cells, self._marked_rule, Edges.of(Topology.PLANE, box.size), 0)
            shape = Shape.cut_from(box.x, box.y, stepped & np.uint8(1))
        else:
            shape = space.following(shape, later)
        if any(self.sides) and shape.cells.size:
            kept = self._on_grid(shape.box)
            shape = Shape.cut_from(kept.x, kept.y, shape.cells[kept.moved(-shape.x, -shape.y).slices])
        return shape

    def _on_grid(self, box: Box) -> Box:
        width, height = self.sides
        return box.overlap(Box(0 if width else box.x, 0 if height else box.y, width or box.width, height or box.height))

    def _marks_in(self, box: Box) -> Points:
        """Return the marks in a box, with x and y measured from its top left."""
        if self._mark_tree is None:
            return NO_POINTS
        middle = box.x + box.width / 2, box.y + box.height / 2
        marks = self._marks[self._mark_tree.query_ball_point(middle, max(box.size) / 2, p=np.inf)] - (*box[:2], 0)
        for axis, wrap_length in enumerate(self.wrap_lengths):
            if wrap_length:  # a box that nearly goes round may hold a mark twice
                marks[:, axis] %= wrap_length
                marks = np.vstack([marks, marks + wrap_length * np.eye(3, dtype=np.int64)[axis]])
        inside: Mask = ((marks[:, :2] >= 0) & (marks[:, :2] < box.size)).all(axis=1)
        return marks[inside]


class WorldCells(NamedTuple):
    """One generation of a world as a list of cells, with the rule and the boundaries that they run under."""

    space: EmptySpace
    boundaries: Boundaries
    points: Points  # without the walls

    @classmethod
    def of(cls, simulation: Simulation, max_cells: int) -> "WorldCells":
        """Read a world. Raises TooManyCells if it has more than `max_cells` cells, or more than that many marks."""
        bands = list(bands_of(simulation.boxes))
        points = _points((Shape(band.x, band.y, simulation.reader.pattern(band)) for band in bands), max_cells, "cells")
        space = EmptySpace.of(simulation.parameters.parsed_rule, simulation.generation)
        return cls(space, Boundaries.of(simulation, max_cells), points)


def _acting_marks(history: Cells) -> Cells:
    """Keep only the marks that can change which cells live: walls, and dead states in which a wall allows no birth."""
    return history * ((history == WALL) | (is_erased_by_walls(history) & (history % 2 == 0)))


def _points(blocks: Iterable[Shape], limit: int, what: str) -> Points:
    found = [NO_POINTS]
    count = 0
    for block in blocks:
        count += int(np.count_nonzero(block.cells))
        if count > limit:
            raise TooManyCells(f"a census takes up to {limit:,} {what}, and this world has more.")
        found.append(block.points)
    return np.vstack(found)
