"""Finds a world's objects: the smallest groups of cells that come back when they are run on their own."""

from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ferment.core.edges import Axis
from ferment.core.errors import BadInput, quoted
from ferment.core.grid import Box, bands_of
from ferment.core.simulation import Simulation
from ferment.core.work import reporting
from ferment.models import DEFAULT_MODEL
from ferment.models.life.tables.table import Table
from ferment.study.census.apgcode import apgcode
from ferment.study.census.names import UNSETTLED
from ferment.study.census.parting import Crowded, linked, near_pairs, parted
from ferment.study.census.shapes import Points, Shape, Space

MOST_CELLS = 1 << 21
WIDEST = 256  # of an object, in cells
# How far to look for the other parts of one, in ranges of the rule, and whether to go on along streams of spaceships.
JOININGS = ((4, False), (8, False), (16, False), (16, True), (32, True))
MOST_RESTLESS = 2000  # groups. With more the world still boils, and joining them would take minutes
MOST_PASSING = 100  # cells. A larger group that does not come back is not searched for parts that do


class Found(NamedTuple):
    code: str
    shape: Shape  # where it is. On a torus it may reach over a seam

    @property
    def travels(self) -> bool:
        return self.code.startswith("xq")

    def moved(self, dx: int, dy: int) -> "Found":
        return Found(self.code, Shape(self.shape.x + dx, self.shape.y + dy, self.shape.cells))


def tally(objects: list[Found]) -> dict[str, int]:
    """The commonest first, and what has not settled last."""
    counts = Counter(found.code for found in objects)
    return dict(sorted(counts.items(), key=lambda item: (item[0] == UNSETTLED, -item[1], item[0])))


def require_countable(simulation: Simulation) -> None:
    if simulation.model != DEFAULT_MODEL:
        raise BadInput(f"a census is of Life and its relatives, and this world is {simulation.model.title}.")
    if simulation.topology.has_seams:
        raise BadInput(f"a census cannot follow objects across the seams of this {simulation.edges}.")
    if isinstance(rule := simulation.parameters.parsed_rule, Table):
        raise BadInput(f"a census is of rules of birth and survival, and {quoted(rule.name)} is a rule table.")
    if not rule.stays_blank:
        raise BadInput("under this rule empty space comes to life, so no object stands apart for a census.")


def find_objects(simulation: Simulation) -> Generator[int, None, list[Found]]:
    """Yields the percentage that is done. The cells are read before that, so the world may then move on."""
    require_countable(simulation)
    rule = simulation.parameters.parsed_rule
    finder = Finder(Space(rule, simulation.generation % 2 if rule.background(1) else 0), simulation)
    points = _points(simulation)
    if not len(points):
        return []
    # Cells further apart than this have no neighbour in common.
    groups = linked(len(points), near_pairs(points, points, 2 * rule.range, finder.torus))
    objects = []
    for done, group in enumerate(groups):
        objects += finder.objects_in(points[group])
        yield 100 * done // len(groups)
    if sum(found.code == UNSETTLED for found in objects) <= MOST_RESTLESS:
        with suppress(Crowded):  # then too it still boils, and the restless are counted as they are
            for gap, streams in JOININGS:
                objects = yield from reporting(finder.completed(objects, gap * rule.range, streams), 99)
    return objects


def _points(simulation: Simulation) -> Points:
    parts = [np.empty((0, 3), np.int64)]
    population = 0
    for band in bands_of(simulation.boxes):
        parts.append(Shape(band.x, band.y, simulation.read_pattern(band)).points)
        population += len(parts[-1])
        if population > MOST_CELLS:
            raise BadInput(f"a census takes up to {MOST_CELLS:,} cells, and this world has more.")
    return np.vstack(parts)


class Finder:
    def __init__(self, space: Space, simulation: Simulation) -> None:
        self._space = space
        self._edges = simulation.edges
        self.torus = simulation.grid.size if simulation.edges.wraps else None

    def objects_in(self, points: Points, *, all_or_none: bool = False) -> list[Found]:
        """Of a group that nothing else touches in the next generation. It may come back only in part."""
        points, is_whole = self._in_one_piece(points)
        box = Box.between(*points[:, :2].min(axis=0).tolist(), *(points[:, :2].max(axis=0) + 1).tolist())
        if not is_whole or max(box.size) > WIDEST:
            x, y, _ = points[0].tolist()
            return [Found(UNSETTLED, Shape(x, y, np.zeros((1, 1), np.uint8)))]  # only its place is kept
        objects = _objects_of(self._space, *Shape.of(points).key, all_or_none)
        return [found.moved(box.x, box.y) for found in objects]

    def completed(self, objects: list[Found], gap: int, streams: bool) -> Generator[None, None, list[Found]]:
        """What does not come back may do so with its neighbours, as half of a shuttle does."""
        if not _any_restless(objects):
            return objects
        parts = [self._at_home(found.shape.points) for found in objects]
        points = np.vstack(parts)
        owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        seeking = np.array([found.code == UNSETTLED or (streams and found.travels) for found in objects])[owners]
        pairs = near_pairs(points[seeking], points, gap, self.torus)
        completed: list[Found] = []
        for group in linked(len(parts), np.column_stack([owners[seeking][pairs[:, 0]], owners[pairs[:, 1]]])):
            members = [objects[index] for index in group]
            completed += self._together(members) if len(members) > 1 and _any_restless(members) else members
            yield
        return completed

    def _together(self, members: list[Found]) -> list[Found]:
        """With any spaceships, and then without those, as they may only be passing."""
        staying = [found for found in members if not found.travels]
        for chosen in [members, staying] if 1 < len(staying) < len(members) else [members]:
            points = self._at_home(np.vstack([found.shape.points for found in chosen]))
            objects = self.objects_in(points, all_or_none=True)
            if all(found.code != UNSETTLED for found in objects):
                return objects + [found for found in members if chosen is staying and found.travels]
        return members

    def _at_home(self, points: Points) -> Points:
        if self.torus:
            points[:, :2] %= self.torus
        return points

    def _in_one_piece(self, points: Points) -> tuple[Points, bool]:
        """Not cut by a torus's seams. Also whether that can be, which it cannot if they touch all the way round."""
        if not self.torus:
            return points, True
        points = points.copy()
        reach = 2 * self._space.rule.range
        gaps = [_unwrap(points[:, index], axis, reach) for index, axis in enumerate((self._edges.x, self._edges.y))]
        return points, min(gaps) > reach


def _unwrap(places: Points, axis: Axis, reach: int) -> int:
    """Move those before the widest gap on by one turn. Returns that gap."""
    span = int(places.max() - places.min())
    if 2 * span < axis.length - reach:
        return axis.length - span
    used = np.unique(places)
    gaps = np.diff(used, prepend=used[-1] - axis.length)
    places[places < used[gaps.argmax()]] += axis.length
    return int(gaps.max())


def _any_restless(objects: list[Found]) -> bool:
    return any(found.code == UNSETTLED and found.shape.cells.any() for found in objects)


@lru_cache(maxsize=1 << 13)
def _objects_of(space: Space, size: tuple[int, ...], cells: bytes, all_or_none: bool = False) -> tuple[Found, ...]:
    """With the group's top left at (0, 0). Ash has the same few again and again."""
    shape = Shape(0, 0, np.frombuffer(cells, np.uint8).reshape(size))
    loop = space.loop_of(shape)
    worth_parting = loop or (not all_or_none and np.count_nonzero(shape.cells) <= MOST_PASSING)
    parts = parted(space, shape, loop) if worth_parting else [shape]
    if len(parts) > 1:
        objects = [found.moved(part.x, part.y) for part in parts for found in _objects_of(space, *part.key)]
        if not (loop and _any_restless(objects)):
            return tuple(objects)
    return (Found(apgcode(loop, space) if loop else UNSETTLED, shape),)
