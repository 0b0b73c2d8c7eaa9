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
from ferment.study.census.neighbours import Crowded, Laps, tree_of
from ferment.study.census.shapes import Loop, Points, Shape, Space

NO_POINTS: Points = np.empty((0, 3), np.int64)


class Ground:
    """All that makes one place differ from another. It knows no twisted seams."""

    def __init__(self, edges: Edges, marks: Points = NO_POINTS, marked_rule: AnyRule | None = None) -> None:
        """`marks` are the walls, and Super's states that a wall erases. `marked_rule` steps cells among those."""
        closed = [axis.length if axis.beyond is not Beyond.MORE_SPACE else 0 for axis in (edges.x, edges.y)]
        wraps = edges.wraps or edges.topology.kind == "tube"
        self.laps: Laps = (closed[0], closed[1]) if wraps else (0, 0)
        self.sides = (0, 0) if wraps else (closed[0], closed[1])  # from edge to edge, or 0 where there are none
        self.walls = walls = marks[marks[:, 2] == WALL]
        self.is_even = not len(walls) and not any(self.sides)  # whether cells go on alike wherever they are
        labels = marks[marks[:, 2] != WALL] if len(walls) else NO_POINTS
        if len(labels):  # those beside a wall keep a cell from being born, in the next generation only
            labels = labels[tree_of(walls[:, :2], self.laps).query(labels[:, :2], p=np.inf)[0] <= 1]
        self._marks = np.vstack([walls, labels])
        self._mark_tree = tree_of(self._marks[:, :2], self.laps) if len(walls) else None
        self._marked_rule = marked_rule

    @classmethod
    def of(cls, simulation: Simulation, most_marks: int) -> "Ground":
        model = simulation.model
        if not isinstance(model, MarkedLife):
            return cls(simulation.edges)
        bands = bands_of(simulation.boxes)
        blocks = (Shape(band.x, band.y, _acting_marks(simulation.reader.as_saved(band))) for band in bands)
        return cls(simulation.edges, _points(blocks, most_marks, "marks"), model.stepped_rule(simulation.parameters))

    @property
    def has_labels(self) -> bool:
        """Whether any of Super's states lies beside a wall, and so makes the next generation a special one."""
        return len(self._marks) > len(self.walls)

    @property
    def is_open(self) -> bool:
        return self.is_even and not any(self.laps)

    def shortest(self, offsets: Points) -> Points:
        """The same rows of dx and dy, the short way round."""
        laps = np.maximum(self.laps, 1)
        return np.where(self.laps, (offsets + laps // 2) % laps - laps // 2, offsets) if any(self.laps) else offsets

    def in_one_piece(self, points: Points) -> Points:
        """With no seam between them: those before the widest gap are moved on by one lap."""
        points = points.copy()
        for places, lap in zip(points.T, self.laps, strict=False):
            if lap:
                places %= lap
                used = np.unique(places)
                places[places < used[np.diff(used, prepend=used[-1] - lap).argmax()]] += lap
        return points

    def has_room(self, width: int, height: int, reach: int) -> bool:
        """Whether cells in such a box are out of their own `reach`, the long way round."""
        across, down = self.laps
        return (not across or width + reach <= across) and (not down or height + reach <= down)

    def is_clear(self, box: Box) -> bool:
        """Whether no edge cuts a box, and no wall is in it or beside it."""
        return self.is_even or (self._on_grid(box) == box and not len(self._marks_in(box.grown(1))))

    def lets_pass(self, loop: Loop, x: int, y: int) -> bool:
        """Whether a spaceship never reaches an edge."""
        box = loop.envelope.box.moved(x, y)
        return self._on_grid(box) == box and not (loop.dx and self.sides[0]) and not (loop.dy and self.sides[1])

    def future(self, space: Space, shape: Shape) -> Iterator[Shape]:
        """As `Space.future`, in this place. It ends where it is plain that the shape cannot be periodic here.

        That is if it gets in reach of itself round a torus, or if a mark that is about to be erased changes its fate.
        """
        later = 0
        while self.has_room(*shape.box.size, 2 * space.rule.range):
            before, shape = shape, self._following(space, shape, later)
            if not later and self.has_labels:
                marked = self._following(space, before, later, with_labels=True)
                if (marked.box, marked.key) != (shape.box, shape.key):
                    return
            later += 1
            yield shape

    def _following(self, space: Space, shape: Shape, later: int, *, with_labels: bool = False) -> Shape:
        box = shape.box.grown(2)
        if shape.cells.size and self._marked_rule and len(marks := self._marks_in(box)):
            x, y, states = (marks if with_labels else marks[marks[:, 2] == WALL]).T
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
        """With x and y from its top left."""
        if self._mark_tree is None:
            return NO_POINTS
        middle = box.x + box.width / 2, box.y + box.height / 2
        marks = self._marks[self._mark_tree.query_ball_point(middle, max(box.size) / 2, p=np.inf)] - (*box[:2], 0)
        for axis, lap in enumerate(self.laps):
            if lap:  # a box that nearly goes round may hold a mark twice
                marks[:, axis] %= lap
                marks = np.vstack([marks, marks + lap * np.eye(3, dtype=np.int64)[axis]])
        inside: Mask = ((marks[:, :2] >= 0) & (marks[:, :2] < box.size)).all(axis=1)
        return marks[inside]


class Scene(NamedTuple):
    """One generation of a world."""

    space: Space
    ground: Ground
    points: Points  # without the walls

    @classmethod
    def of(cls, simulation: Simulation, most_cells: int) -> "Scene":
        """Raises Crowded if it has more cells, or more marks."""
        bands = list(bands_of(simulation.boxes))
        points = _points(
            (Shape(band.x, band.y, simulation.reader.pattern(band)) for band in bands), most_cells, "cells"
        )
        space = Space.of(simulation.parameters.parsed_rule, simulation.generation)
        return cls(space, Ground.of(simulation, most_cells), points)


def _acting_marks(history: Cells) -> Cells:
    """Only those that can change which cells live: walls, and the dead states in which a wall allows no birth."""
    return history * ((history == WALL) | (is_erased_by_walls(history) & (history % 2 == 0)))


def _points(blocks: Iterable[Shape], most: int, what: str) -> Points:
    found = [NO_POINTS]
    count = 0
    for block in blocks:
        count += int(np.count_nonzero(block.cells))
        if count > most:
            raise Crowded(f"a census takes up to {most:,} {what}, and this world has more.")
        found.append(block.points)
    return np.vstack(found)
