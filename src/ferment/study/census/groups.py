"""Sorts a world's cells into groups, and joins those that repeat only together, as a shuttle and its blocks do."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from functools import lru_cache
from itertools import count, islice

import numpy as np

from ferment.geometry.grid import Box
from ferment.study.census.boundaries import WorldCells
from ferment.study.census.encounters import Encounter, parallel_encounters
from ferment.study.census.neighbours import labels_of, members_of, near_pairs, tree_of
from ferment.study.census.shapes import Component, EmptySpace, Orbit, Points, Shape
from ferment.util.work import finish

QUICK_PERIOD = 64  # generations in which each new shape may repeat, before any joining
QUICK_AREA = 1 << 14  # the most cells in the box of a shape that gets this quick test
MAX_PERIOD = 4096
MAX_AREA = 1 << 22
MIN_GROWTH, MAX_GROWTH = 32, 128  # in ranges of the rule. What has spread so much further is not waited for
MAX_FLIGHT = 4 * MAX_GROWTH  # generations between two turns of a glider that is part of an oscillator
GAPS = (4, 8, 16, 32)  # in ranges too: how far to look for the rest of an object, when a group touches nothing
# The work of joining is counted in cells stepped, so that it ends at the same point on every machine.
WORK_PER_GENERATION = 1 << 16
STEP_OVERHEAD = 1 << 12
REMOVED = -1  # in place of a group's number


class CellGroups:
    """A world's cells in numbered groups. Once a group has been run alone, it is a component or is unsettled."""

    def __init__(self, world_cells: WorldCells) -> None:
        self.space, self.boundaries, points = world_cells
        self._points = points[np.lexsort((points[:, 0], points[:, 1]))]  # so that nothing depends on how they were read
        self._reach = 2 * self.space.rule.range  # cells further apart than this have no neighbour in common
        self._tree = tree_of(self._points[:, :2], self.boundaries.wrap_lengths)
        self._owners = labels_of(len(self._points), near_pairs(self._tree, self._reach))
        self._members = dict(enumerate(members_of(self._owners))) if len(self._points) else {}
        self._components: dict[int, Component | None] = {}  # of the groups that have been run. None if it is unsettled
        self._new_numbers = count(len(self._members))
        self._work_left = 0

    @property
    def components(self) -> dict[int, Component]:
        return {group: component for group, component in self._components.items() if component}

    @property
    def unsettled(self) -> list[int]:
        """The groups that were run and did not repeat, the largest first."""
        groups = [group for group, component in self._components.items() if not component]
        return sorted(groups, key=lambda group: -len(self._members[group]))

    @property
    def percent_run(self) -> int:
        return 100 * len(self._components) // max(1, len(self._members))

    @property
    def has_work_left(self) -> bool:
        return self._work_left > 0

    def points_of(self, groups: Iterable[int]) -> Points:
        return self.boundaries.in_one_piece(self._points[np.concatenate([self._members[group] for group in groups])])

    def shape_of(self, groups: Iterable[int]) -> Shape | None:
        """Return some groups as one shape, or None if they are too large to run or touch all the way round a torus."""
        points = self.points_of(groups)
        width, height = (np.ptp(points[:, :2], axis=0) + 1).tolist()
        fits = width * height <= MAX_AREA and self.boundaries.has_room(width, height, self._reach)
        return Shape.of(points) if fits else None

    def component_of(self, shape: Shape | None) -> Component | None:
        """Return a shape as a component if it repeats within QUICK_PERIOD, and otherwise None."""
        if shape is None or shape.cells.size > QUICK_AREA:
            return None
        return self._placed(_quick_orbit(self.space, *shape.key), shape)

    def running_each(self) -> Generator[int | None, None, None]:
        """Run each group alone, the largest first. Yields its number if it is unsettled, and otherwise None.

        The caller may join groups between yields.
        """
        for alike in self._alike():
            alike = [(group, corner) for group, corner in alike if group in self._members]
            shape = self.shape_of([alike[0][0]]) if alike else None
            for number, (group, (x, y)) in enumerate(alike):
                if group in self._members:
                    self._components[group] = self.component_of(Shape(x, y, shape.cells) if shape and number else shape)
                    yield None if self._components[group] else group

    def _alike(self) -> list[list[tuple[int, list[int]]]]:
        """Return a list for each distinct shape: the groups that have it, each with its top left corner."""
        if not self._members:
            return []
        points = self._points[np.concatenate(list(self._members.values()))]
        counts = np.bincount(self._owners)
        starts = np.cumsum(counts) - counts
        offsets = self.boundaries.shortest(points[:, :2] - np.repeat(points[starts, :2], counts, axis=0))
        least = np.minimum.reduceat(offsets, starts)
        corners = (points[starts, :2] + least).tolist()
        rows = np.column_stack([offsets - np.repeat(least, counts, axis=0), points[:, 2]])
        sizes = (np.maximum.reduceat(rows[:, :2], starts) + 1).tolist() if any(self.boundaries.wrap_lengths) else None
        alike: dict[object, list[int]] = defaultdict(list)
        for group, (start, cells) in enumerate(zip(starts.tolist(), counts.tolist(), strict=True)):
            # A group that nearly goes round a torus may be cut by a seam, so it is compared with no other.
            is_whole = not sizes or self.boundaries.has_room(sizes[group][0], sizes[group][1], self._reach)
            alike[rows[start : start + cells].tobytes() if is_whole else group].append(group)
        ordered = sorted(alike.values(), key=lambda groups: -counts[groups[0]])
        return [[(group, corners[group]) for group in groups] for groups in ordered]

    def _placed(self, orbit: Orbit | None, shape: Shape) -> Component | None:
        """Return the component that a shape is in its place, if it repeats there.

        `orbit` is what it does in empty space, from (0, 0). Walls and edges may change that.
        """
        boundaries = self.boundaries
        if orbit and not boundaries.is_uniform and not boundaries.is_clear(orbit.envelope.box.moved(shape.x, shape.y)):
            here = islice(boundaries.future(self.space, shape), orbit.period)
            expected = (orbit.at(later).moved(shape.x, shape.y) for later in range(1, orbit.period + 1))
            if [(each.box, each.key) for each in here] != [(each.box, each.key) for each in expected]:
                orbit = None
        if orbit:
            return Component(orbit, shape.x, shape.y) if boundaries.has_room(*orbit.largest, self._reach) else None
        if boundaries.is_clear(shape.box.grown(self._reach)):
            return None
        orbit = finish(
            self.space.returning(shape, islice(boundaries.future(self.space, shape), QUICK_PERIOD), MIN_GROWTH)
        )
        return self._as_component(orbit) if orbit else None

    def _as_component(self, orbit: Orbit) -> Component | None:
        """Make a component of an orbit that was run in its place. Returns None if it needs a wall and yet moves."""
        if self.boundaries.is_uniform:
            return Component(orbit)
        free = zip(range(1, orbit.period + 1), self.space.future(orbit.phases[0]), strict=False)
        if all((shape.box, shape.key) == (orbit.at(later).box, orbit.at(later).key) for later, shape in free):
            return Component(orbit)
        return None if orbit.moves else Component(Orbit(orbit.phases, walled=True))

    # Joining

    def allow(self, generations: int) -> None:
        """Reset the work that `joining` may do to what a period of so many generations calls for."""
        self._work_left = generations * WORK_PER_GENERATION

    def joining(self, groups: set[int], max_period: int, *, with_ships: bool = True) -> Generator[None, None, bool]:
        """Add to `groups` those that they touch as they run, until all repeat together, and then merge them.

        Returns whether that happened before the allowed work ran out.
        """
        gaps = iter(GAPS)
        while self.has_work_left and (shape := self.shape_of(groups)):
            orbit, touched = yield from self._running(shape, groups, max_period, with_ships)
            if orbit and (component := self._as_component(orbit)):
                self._merge(groups, component)
                return True
            while not touched and (gap := next(gaps, 0)):
                touched = self._near(shape.points, gap * self.space.rule.range, groups, with_ships)
            if not touched:
                break
            groups |= touched
        return False

    def joining_neighbours(self, max_period: int) -> Generator[None, None, list[Encounter]]:
        """Join the components of one velocity that are in reach of each other in some phase.

        Returns the encounters that are left, with groups' numbers in place of indices.
        """
        tried: set[frozenset[int]] = set()
        while True:
            components = self.components
            numbers = list(components)
            encounters = list(parallel_encounters(self.space, self.boundaries, list(components.values())))
            yield
            joined = False
            labels = labels_of(len(components), [encounter[:2] for encounter in encounters])
            for members in members_of(labels) if encounters else ():
                groups = frozenset(numbers[member] for member in members.tolist())
                if len(groups) > 1 and groups not in tried and all(group in self._members for group in groups):
                    tried.add(groups)
                    if component := self.component_of(self.shape_of(groups)):
                        self._merge(groups, component)
                        joined = True
                    elif (yield from self.joining(set(groups), max_period)):
                        joined = True
                    yield
            if not joined:
                return [each._replace(one=numbers[each.one], other=numbers[each.other]) for each in encounters]

    def give_up(self, groups: Iterable[int]) -> None:
        """Merge some groups into one unsettled group."""
        self._merge(list(groups), None)

    def remove(self, groups: Iterable[int]) -> None:
        for group in groups:
            self._owners[self._members.pop(group)] = REMOVED
            del self._components[group]

    def reaching_into(self, box: Box) -> set[int]:
        """Return the groups that have a cell in a box. The world must not wrap."""
        offsets = self._points[:, :2] - box[:2]
        return set(self._owners[((offsets >= 0) & (offsets < box.size)).all(axis=1)].tolist())

    def points_outside(self, groups: Iterable[int]) -> Points:
        return self._points[~np.isin(self._owners, list(groups))]

    def _running(
        self, shape: Shape, groups: set[int], max_period: int, with_ships: bool
    ) -> Generator[None, None, tuple[Orbit | None, set[int]]]:
        """Run a shape until it repeats or touches where other groups are now. Returns its orbit, or those groups."""
        growth = min(max(max_period // 4, MIN_GROWTH), MAX_GROWTH)
        run = self.space.returning(shape, islice(self.boundaries.future(self.space, shape), max_period), growth)
        passed: list[Shape] = []
        look_at = 8
        while self.has_work_left:
            try:
                passed.append(next(run))
            except StopIteration as end:
                if end.value:
                    return end.value, set()
                break
            self._work_left -= passed[-1].cells.size + STEP_OVERHEAD
            if len(passed) == look_at:
                if touched := self._touched(passed, groups, with_ships):
                    return None, touched
                passed, look_at = [], min(2 * look_at, QUICK_PERIOD)
            yield
        return None, self._touched(passed, groups, with_ships)

    def _touched(self, shapes: list[Shape], groups: set[int], with_ships: bool) -> set[int]:
        shapes = [shape for shape in shapes if shape.cells.size]
        return self._near(Orbit(shapes).envelope.points, self._reach, groups, with_ships) if shapes else set()

    def _near(self, points: Points, distance: int, groups: set[int], with_ships: bool) -> set[int]:
        """Return the groups, other than `groups`, that lie within a distance of some points."""
        theirs = tree_of(points[:, :2], self.boundaries.wrap_lengths)
        middle, radius = (
            (points[:, :2].max(axis=0) + points[:, :2].min(axis=0)) / 2,
            np.ptp(points[:, :2], axis=0).max() / 2,
        )
        around = np.array(self._tree.query_ball_point(middle, radius + distance, p=np.inf), np.int64)
        self._work_left -= 16 * (len(points) + len(around))
        around = around[~np.isin(self._owners[around], list(groups))]
        distances, _ = theirs.query(self._points[around, :2], p=np.inf, distance_upper_bound=distance + 0.5)
        found = set(self._owners[around[distances <= distance]].tolist()) - {REMOVED}
        return {group for group in found if with_ships or not self.moves(group)}

    def moves(self, group: int) -> bool:
        component = self._components.get(group)
        return component is not None and component.orbit.moves

    def _merge(self, groups: Iterable[int], component: Component | None) -> None:
        """Replace some groups with one, whose number is higher than any used before."""
        number = next(self._new_numbers)
        members = np.concatenate([self._members.pop(group) for group in sorted(groups)])
        for group in groups:
            self._components.pop(group, None)
        self._owners[members] = number
        self._members[number] = members
        self._components[number] = component

    def __contains__(self, group: int) -> bool:
        return group in self._members


@lru_cache(maxsize=1 << 12)
def _quick_orbit(space: EmptySpace, size: tuple[int, ...], cells: bytes) -> Orbit | None:
    """Return the orbit of a shape whose top left is at (0, 0), or None if it does not repeat within QUICK_PERIOD."""
    shape = Shape(0, 0, np.frombuffer(cells, np.uint8).reshape(size))
    return finish(space.returning(shape, islice(space.future(shape), QUICK_PERIOD), MIN_GROWTH))
