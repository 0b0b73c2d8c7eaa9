"""Sorts a world's cells into groups, and joins those that come back only together, as a shuttle and its blocks do."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from functools import lru_cache
from itertools import count, islice

import numpy as np

from ferment.geometry.grid import Box
from ferment.study.census.ground import Scene
from ferment.study.census.meetings import Meeting, side_by_side
from ferment.study.census.neighbours import labels_of, members_of, near_pairs, tree_of
from ferment.study.census.shapes import Loop, Part, Points, Shape, Space
from ferment.util.work import finish

QUICK_PERIOD = 64  # that each new shape is given to come back in
QUICK_AREA = 1 << 14  # and the most cells that its box may have for that
LONGEST_PERIOD = 4096
LARGEST_AREA = 1 << 22
MIN_GROWTH, MAX_GROWTH = 32, 128  # in ranges of the rule. What has spread so much further is not waited for
LONGEST_FLIGHT = 4 * MAX_GROWTH  # generations between two turns of a glider that is part of an oscillator
GAPS = (4, 8, 16, 32)  # in ranges too: how far to look for the rest of an object, when a group touches nothing
# The work of joining is counted in cells stepped, so that it ends at the same point on every machine.
WORK_PER_GENERATION = 1 << 16
STEP_OVERHEAD = 1 << 12
REMOVED = -1  # in place of a group's number


class Groups:
    def __init__(self, scene: Scene) -> None:
        self.space, self.ground, points = scene
        self._points = points[np.lexsort((points[:, 0], points[:, 1]))]  # so that nothing hangs on how they were read
        self._reach = 2 * self.space.rule.range  # cells further apart than this have no neighbour in common
        self._tree = tree_of(self._points[:, :2], self.ground.laps)
        self._owners = labels_of(len(self._points), near_pairs(self._tree, self._reach))
        self._members = dict(enumerate(members_of(self._owners))) if len(self._points) else {}
        self._parts: dict[int, Part | None] = {}  # of the groups that have been run. None if it is restless
        self._new_numbers = count(len(self._members))
        self._work_left = 0

    @property
    def parts(self) -> dict[int, Part]:
        return {group: part for group, part in self._parts.items() if part}

    @property
    def restless(self) -> list[int]:
        """The largest first."""
        groups = [group for group, part in self._parts.items() if not part]
        return sorted(groups, key=lambda group: -len(self._members[group]))

    @property
    def percent_run(self) -> int:
        return 100 * len(self._parts) // max(1, len(self._members))

    @property
    def has_work_left(self) -> bool:
        return self._work_left > 0

    def points_of(self, groups: Iterable[int]) -> Points:
        return self.ground.in_one_piece(self._points[np.concatenate([self._members[group] for group in groups])])

    def shape_of(self, groups: Iterable[int]) -> Shape | None:
        """None if they are too large to run, or touch all the way round a torus."""
        points = self.points_of(groups)
        width, height = (np.ptp(points[:, :2], axis=0) + 1).tolist()
        fits = width * height <= LARGEST_AREA and self.ground.has_room(width, height, self._reach)
        return Shape.of(points) if fits else None

    def part_of(self, shape: Shape | None) -> Part | None:
        """If it comes back soon."""
        if shape is None or shape.cells.size > QUICK_AREA:
            return None
        return self._placed(_quick_loop(self.space, *shape.key), shape)

    def running_each(self) -> Generator[int | None, None, None]:
        """Runs each group alone, the largest first, and yields it if it is restless. Joining may go on meanwhile."""
        for alike in self._alike():
            alike = [(group, corner) for group, corner in alike if group in self._members]
            shape = self.shape_of([alike[0][0]]) if alike else None
            for number, (group, (x, y)) in enumerate(alike):
                if group in self._members:
                    self._parts[group] = self.part_of(Shape(x, y, shape.cells) if shape and number else shape)
                    yield None if self._parts[group] else group

    def _alike(self) -> list[list[tuple[int, list[int]]]]:
        """The groups that have each shape, each with its top left corner."""
        if not self._members:
            return []
        points = self._points[np.concatenate(list(self._members.values()))]
        counts = np.bincount(self._owners)
        starts = np.cumsum(counts) - counts
        offsets = self.ground.shortest(points[:, :2] - np.repeat(points[starts, :2], counts, axis=0))
        least = np.minimum.reduceat(offsets, starts)
        corners = (points[starts, :2] + least).tolist()
        rows = np.column_stack([offsets - np.repeat(least, counts, axis=0), points[:, 2]])
        sizes = (np.maximum.reduceat(rows[:, :2], starts) + 1).tolist() if any(self.ground.laps) else None
        alike: dict[object, list[int]] = defaultdict(list)
        for group, (start, cells) in enumerate(zip(starts.tolist(), counts.tolist(), strict=True)):
            is_whole = not sizes or self.ground.has_room(
                sizes[group][0], sizes[group][1], self._reach
            )  # else a seam may cut it
            alike[rows[start : start + cells].tobytes() if is_whole else group].append(group)
        ordered = sorted(alike.values(), key=lambda groups: -counts[groups[0]])
        return [[(group, corners[group]) for group in groups] for groups in ordered]

    def _placed(self, loop: Loop | None, shape: Shape) -> Part | None:
        """`loop` is what the shape does in empty space, from (0, 0). Walls and edges may change that."""
        ground = self.ground
        if loop and not ground.is_even and not ground.is_clear(loop.envelope.box.moved(shape.x, shape.y)):
            here = islice(ground.future(self.space, shape), loop.period)
            expected = (loop.at(later).moved(shape.x, shape.y) for later in range(1, loop.period + 1))
            if [(each.box, each.key) for each in here] != [(each.box, each.key) for each in expected]:
                loop = None
        if loop:
            return Part(loop, shape.x, shape.y) if ground.has_room(*loop.largest, self._reach) else None
        if ground.is_clear(shape.box.grown(self._reach)):
            return None
        loop = finish(self.space.returning(shape, islice(ground.future(self.space, shape), QUICK_PERIOD), MIN_GROWTH))
        return self._as_part(loop) if loop else None

    def _as_part(self, loop: Loop) -> Part | None:
        """From a loop that was run in its place. One that a wall keeps going must stay there."""
        if self.ground.is_even:
            return Part(loop)
        free = zip(range(1, loop.period + 1), self.space.future(loop.phases[0]), strict=False)
        if all((shape.box, shape.key) == (loop.at(later).box, loop.at(later).key) for later, shape in free):
            return Part(loop)
        return None if loop.travels else Part(Loop(loop.phases, walled=True))

    # Joining

    def allow(self, generations: int) -> None:
        """Let `joining` do as much work from now on as a period of that length calls for."""
        self._work_left = generations * WORK_PER_GENERATION

    def joining(self, groups: set[int], longest: int, *, with_ships: bool = True) -> Generator[None, None, bool]:
        """Adds to some groups those that they touch as they run, until all come back together. Then they are one."""
        gaps = iter(GAPS)
        while self.has_work_left and (shape := self.shape_of(groups)):
            loop, touched = yield from self._running(shape, groups, longest, with_ships)
            if loop and (part := self._as_part(loop)):
                self._merge(groups, part)
                return True
            while not touched and (gap := next(gaps, 0)):
                touched = self._near(shape.points, gap * self.space.rule.range, groups, with_ships)
            if not touched:
                break
            groups |= touched
        return False

    def joining_neighbours(self, longest: int) -> Generator[None, None, list[Meeting]]:
        """Joins parts of one velocity that are in reach in some phase. Returns the meetings that are left, by group."""
        tried: set[frozenset[int]] = set()
        while True:
            parts = self.parts
            numbers = list(parts)
            meetings = list(side_by_side(self.space, self.ground, list(parts.values())))
            yield
            joined = False
            labels = labels_of(len(parts), [meeting[:2] for meeting in meetings])
            for members in members_of(labels) if meetings else ():
                groups = frozenset(numbers[member] for member in members.tolist())
                if len(groups) > 1 and groups not in tried and all(group in self._members for group in groups):
                    tried.add(groups)
                    if part := self.part_of(self.shape_of(groups)):
                        self._merge(groups, part)
                        joined = True
                    elif (yield from self.joining(set(groups), longest)):
                        joined = True
                    yield
            if not joined:
                return [each._replace(one=numbers[each.one], other=numbers[each.other]) for each in meetings]

    def give_up(self, groups: Iterable[int]) -> None:
        """Make them one restless group."""
        self._merge(list(groups), None)

    def remove(self, groups: Iterable[int]) -> None:
        for group in groups:
            self._owners[self._members.pop(group)] = REMOVED
            del self._parts[group]

    def reaching_into(self, box: Box) -> set[int]:
        """In open space."""
        offsets = self._points[:, :2] - box[:2]
        return set(self._owners[((offsets >= 0) & (offsets < box.size)).all(axis=1)].tolist())

    def points_outside(self, groups: Iterable[int]) -> Points:
        return self._points[~np.isin(self._owners, list(groups))]

    def _running(
        self, shape: Shape, groups: set[int], longest: int, with_ships: bool
    ) -> Generator[None, None, tuple[Loop | None, set[int]]]:
        """Until it comes back, or has been in reach of where other groups are now."""
        growth = min(max(longest // 4, MIN_GROWTH), MAX_GROWTH)
        run = self.space.returning(shape, islice(self.ground.future(self.space, shape), longest), growth)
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
        return self._near(Loop(shapes).envelope.points, self._reach, groups, with_ships) if shapes else set()

    def _near(self, points: Points, distance: int, groups: set[int], with_ships: bool) -> set[int]:
        """The other groups within a distance of some points."""
        theirs = tree_of(points[:, :2], self.ground.laps)
        middle, radius = (
            (points[:, :2].max(axis=0) + points[:, :2].min(axis=0)) / 2,
            np.ptp(points[:, :2], axis=0).max() / 2,
        )
        around = np.array(self._tree.query_ball_point(middle, radius + distance, p=np.inf), np.int64)
        self._work_left -= 16 * (len(points) + len(around))
        around = around[~np.isin(self._owners[around], list(groups))]
        distances, _ = theirs.query(self._points[around, :2], p=np.inf, distance_upper_bound=distance + 0.5)
        found = set(self._owners[around[distances <= distance]].tolist()) - {REMOVED}
        return {group for group in found if with_ships or not self.travels(group)}

    def travels(self, group: int) -> bool:
        part = self._parts.get(group)
        return part is not None and part.loop.travels

    def _merge(self, groups: Iterable[int], part: Part | None) -> None:
        """Under a new number, which is past those of all groups that there have been."""
        number = next(self._new_numbers)
        members = np.concatenate([self._members.pop(group) for group in sorted(groups)])
        for group in groups:
            self._parts.pop(group, None)
        self._owners[members] = number
        self._members[number] = members
        self._parts[number] = part

    def __contains__(self, group: int) -> bool:
        return group in self._members


@lru_cache(maxsize=1 << 12)
def _quick_loop(space: Space, size: tuple[int, ...], cells: bytes) -> Loop | None:
    """With the shape's top left at (0, 0)."""
    shape = Shape(0, 0, np.frombuffer(cells, np.uint8).reshape(size))
    return finish(space.returning(shape, islice(space.future(shape), QUICK_PERIOD), MIN_GROWTH))
