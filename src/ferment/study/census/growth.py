"""Finds a gun or a puffer among restless groups, and proves that it goes on for ever.

An emitter, run alone for its period, gives itself again and some parts: its *output*. It gives the same in each later
period, provided that no part ever comes in reach of the emitter, or of the output of another period.
"""

from collections.abc import Generator, Sequence
from fractions import Fraction
from itertools import chain, product
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.study.census.ground import NO_POINTS, Ground, Scene
from ferment.study.census.groups import LARGEST_AREA, QUICK_PERIOD, STEP_OVERHEAD, Groups
from ferment.study.census.lasting import lasting_parts
from ferment.study.census.meetings import Velocity, by_velocity, crossing, first_meeting, side_by_side
from ferment.study.census.neighbours import tree_of
from ferment.study.census.shapes import Loop, Part, Points, Shape, Space

LONGEST_PERIOD = 1024
MAX_RESTLESS = 256
MARGINS = (4, 16, 64)  # in ranges of the rule: how far beyond its restless groups an emitter may reach
WORK = 1 << 26  # cells stepped
MAX_TRIES = 16  # of generations at which the restless groups are back
MAX_PAIRS = 20_000  # of a part and a later output, that are compared cell by cell


class Emitter(NamedTuple):
    space: Space
    ground: Ground
    groups: frozenset[int]  # with any output and bystanders that lie close by
    loop: Loop  # of those groups. Its last phase leads to the first, and to the output
    output: list[Part]  # one period from now

    @property
    def gain(self) -> int:
        """The cells of its output."""
        return sum(int(np.count_nonzero(part.shape.cells)) for part in self.output)

    def own_groups(self, groups: Groups) -> set[int]:
        """The restless ones, and the parts that it touches, as a gun does its blocks."""
        parts = groups.parts
        return {group for group in self.groups if group not in parts or self._involves(parts[group])}

    def populations(self) -> NDArray[np.int64]:
        """On its own, over three periods that it shares with its output."""
        period = self.loop.period
        times = np.arange(3 * lcm(period, *(part.loop.period for part in self.output)))
        of_output = sum(_populations(part.loop, times) for part in self.output)
        by_period = np.reshape(of_output, (-1, period))
        return _populations(self.loop, times) + (by_period.cumsum(axis=0) - by_period).ravel()

    def is_unhindered(self, groups: Groups) -> Generator[None, None, bool]:
        """Whether the rest of the world has settled, and stays out of reach of it and of all its output."""
        rest = Scene(self.space, self.ground, groups.points_outside(self.groups))
        others = yield from lasting_parts(rest, LONGEST_PERIOD)
        if others is None or not (yield from self._is_clear_of(others)):
            return False
        return (yield from self._output_misses([part.after(self.loop.period) for part in others], first=0))

    def is_endless(self) -> Generator[None, None, bool]:
        """Whether it stays out of reach of its output, and the output of each period out of reach of the rest."""
        if not (yield from self._is_clear_of([part.moved(-self.loop.dx, -self.loop.dy) for part in self.output])):
            return False
        return (yield from self._output_misses(self.output, first=1))

    def _involves(self, part: Part) -> bool:
        """Whether it is touched before it has been left behind as output."""
        loop = self.loop
        while _holds(loop.phases[0], part.shape):
            for later, phase in enumerate(loop.phases):
                alone = part.loop.at(later).moved(part.x, part.y)
                near = alone.box.grown(self.space.rule.range).overlap(phase.box).moved(-phase.x, -phase.y)
                found = Shape.cut_from(phase.x + near.x, phase.y + near.y, phase.cells[near.slices])
                if (found.box, found.key) != (alone.box, alone.key):
                    return True
            if part.loop.velocity == loop.velocity:
                break
            part = part.after(loop.period).moved(-loop.dx, -loop.dy)
        return False

    def _is_clear_of(self, parts: list[Part]) -> Generator[None, None, bool]:
        everything = self.space, self.ground, [Part(self.loop), *parts]
        for meeting in chain(side_by_side(*everything), crossing(*everything)):
            if not meeting.one or not meeting.other or meeting.collides:
                return False
            yield
        return True

    def _output_misses(self, parts: Sequence[Part], first: int) -> Generator[None, None, bool]:
        """`parts` are as they are one period from now. The output is that of `first` periods later, and so on."""
        loop = self.loop
        pairs_left = MAX_PAIRS
        for (velocity, (ours, boxes)), (output_velocity, (theirs, output_boxes)) in product(
            by_velocity(parts).items(), by_velocity(self.output).items()
        ):
            apart = (
                boxes[:, None] - output_boxes[:, [2, 3, 0, 1]] + 2 * self.space.rule.range * np.array([-1, -1, 1, 1])
            )
            drifts = (_drift(velocity, other, loop.period) for other in (loop.velocity, output_velocity))
            periods = _periods_until_clear(apart, *drifts)
            pairs_left -= np.maximum(periods - first, 0).sum()
            if pairs_left < 0:
                return False
            for row, column in np.argwhere(periods > first).tolist():
                for later in range(first, int(periods[row, column])):
                    made = self.output[theirs[column]].moved(later * loop.dx, later * loop.dy)
                    if first_meeting(self.space, self.ground, parts[ours[row]].after(later * loop.period), made):
                        return False
                    yield
        return True


def finding_emitter(groups: Groups) -> Generator[None, None, Emitter | None]:
    """One that holds all the restless groups. What lies further off may yet get in its way."""
    space, restless = groups.space, groups.restless
    if not groups.ground.is_open or not 0 < len(restless) <= MAX_RESTLESS or not (core := groups.shape_of(restless)):
        return None
    choices = dict.fromkeys(
        frozenset(groups.reaching_into(core.box.grown(each * space.rule.range))) for each in MARGINS
    )
    runs = {members: [shape] for members in choices if (shape := groups.shape_of(members))}
    if not runs:
        return None
    widest = list(runs.values())[-1]
    samples = _samples(core)
    work_left = WORK
    for period in range(1, LONGEST_PERIOD + 1):
        later = yield from _phase(space, widest, period)
        work_left -= later.cells.size + STEP_OVERHEAD
        if work_left < 0 or not 0 < later.cells.size <= LARGEST_AREA or later.key == widest[0].key:
            return None
        for dx, dy in _shifts(later, core, samples) if space.rule.keeps_background(period) else ():
            work_left -= WORK // MAX_TRIES
            for members, phases in runs.items() if work_left > 0 else ():
                rest = _without((yield from _phase(space, phases, period)), phases[0].moved(dx, dy), space)
                if output := len(rest) and (yield from lasting_parts(Scene(space, groups.ground, rest), QUICK_PERIOD)):
                    emitter = Emitter(space, groups.ground, members, Loop(phases[:period], dx, dy), output)
                    if (yield from emitter.is_endless()):
                        return emitter
    return None


def _phase(space: Space, phases: list[Shape], generation: int) -> Generator[None, None, Shape]:
    """It adds those that are missing to the list."""
    while len(phases) <= generation:
        phases.append(space.following(phases[-1], len(phases) - 1))
        yield
    return phases[generation]


def _samples(shape: Shape) -> list[list[int]]:
    """Some of its points, from its top left. The outermost come first, as they tell most."""
    points = shape._replace(x=0, y=0).points
    outermost = [*points[:, :2].argmin(axis=0), *points[:, :2].argmax(axis=0)]
    return [*points[outermost].tolist(), *points[:: 1 + len(points) // 64].tolist()]


def _shifts(whole: Shape, shape: Shape, samples: list[list[int]]) -> list[tuple[int, int]]:
    """Those after which the whole holds the shape. Its samples rule out nearly all, at once."""
    rows, columns = np.subtract(whole.cells.shape, shape.cells.shape) + 1
    if min(rows, columns) <= 0:
        return []
    x, y, state = samples[0]
    tops, lefts = np.nonzero(whole.cells[y : y + rows, x : x + columns] == state)
    for x, y, state in samples[1:]:
        if not len(tops):
            break
        fits = whole.cells[tops + y, lefts + x] == state
        tops, lefts = tops[fits], lefts[fits]
    if len(tops) > MAX_TRIES:  # it lies in an agar
        return []
    shifts = zip((whole.x + lefts - shape.x).tolist(), (whole.y + tops - shape.y).tolist(), strict=True)
    return [(dx, dy) for dx, dy in shifts if _holds(whole, shape.moved(dx, dy))]


def _holds(whole: Shape, shape: Shape) -> bool:
    if whole.box.overlap(shape.box) != shape.box:
        return False
    there = whole.cells[shape.box.moved(-whole.x, -whole.y).slices]
    return bool(((there == shape.cells) | (shape.cells == 0)).all())


def _without(whole: Shape, shape: Shape, space: Space) -> Points:
    """The rest, if the whole holds the shape and the rest is out of its reach. Otherwise there are none."""
    if not _holds(whole, shape):
        return NO_POINTS
    rest = Shape(whole.x, whole.y, whole.cells - shape.within(whole.box)).points
    distances, _ = tree_of(shape.points[:, :2]).query(rest[:, :2], p=np.inf)
    return rest if (distances > 2 * space.rule.range).all() else NO_POINTS


def _populations(loop: Loop, times: Points) -> NDArray[np.int64]:
    return np.array([np.count_nonzero(phase.cells) for phase in loop.phases])[times % loop.period]


def _drift(one: Velocity, other: Velocity, generations: int) -> list[Fraction]:
    """How far one moves, as seen from the other."""
    return [generations * (Fraction(one[axis], one[2]) - Fraction(other[axis], other[2])) for axis in range(2)]


def _periods_until_clear(
    apart: Points, from_emitter: list[Fraction], from_output: list[Fraction]
) -> NDArray[np.float64]:
    """From which period on no output can come in reach of a part. It is infinite if that cannot be shown.

    `apart` has boxes in its last axis, each of which holds (0, 0) if the two are in reach. Such a box drifts one way
    until the output is made, and then another. It is clear for good once it is past a line that neither drift crosses.
    """
    normals = [(1, 0), (0, 1)]
    for dx, dy in (from_emitter, from_output):
        normals.append((dy.numerator * dx.denominator, -dx.numerator * dy.denominator))
    periods = np.full(apart.shape[:-1], np.inf)
    for x, y in [*normals, *((-x, -y) for x, y in normals)]:
        rate, later_rate = (x * dx + y * dy for dx, dy in (from_emitter, from_output))
        if rate >= 0 and later_rate >= 0:
            past = x * apart[..., 0 if x > 0 else 2] + y * apart[..., 1 if y > 0 else 3]
            needed = -past * rate.denominator // rate.numerator + 1 if rate else np.inf
            periods = np.minimum(periods, np.where(past > 0, 0, needed))
    return periods
