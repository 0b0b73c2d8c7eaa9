"""Finds a gun or a puffer among unsettled groups, and proves that it goes on for ever.

An emitter, run alone for its period, gives itself again and some components: its *output*. It gives the same in each
later period, provided that no component ever comes in reach of the emitter, or of the output of another period.
"""

from collections.abc import Generator, Sequence
from fractions import Fraction
from itertools import chain, product
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.study.census.boundaries import NO_POINTS, Boundaries, WorldCells
from ferment.study.census.encounters import (
    Velocity,
    by_velocity,
    crossing_encounters,
    first_encounter,
    parallel_encounters,
)
from ferment.study.census.groups import MAX_AREA, QUICK_PERIOD, STEP_OVERHEAD, CellGroups
from ferment.study.census.neighbours import tree_of
from ferment.study.census.shapes import Component, EmptySpace, Orbit, Points, Shape
from ferment.study.census.stability import stable_components

MAX_PERIOD = 1024
MAX_UNSETTLED = 256
SEARCH_DISTANCES = (4, 16, 64)  # in ranges of the rule: how far beyond its unsettled groups an emitter may reach
WORK = 1 << 26  # cells stepped
MAX_TRIES = 16  # of generations at which the unsettled groups reappear
SPARSE_SHARE = 1 / 64  # of all shifts. Once so few are left, a list of them is quicker to test than a mask
MAX_PAIRS = 20_000  # of a component and a later output, that are compared cell by cell


class Emitter(NamedTuple):
    """A gun or a puffer."""

    space: EmptySpace
    boundaries: Boundaries
    groups: frozenset[int]  # with any output and bystanders that lie close by
    orbit: Orbit  # of those groups. Its last phase leads to the first, and to the output
    output: list[Component]  # one period from now

    @property
    def gain(self) -> int:
        """The number of cells in its output."""
        return sum(int(np.count_nonzero(component.shape.cells)) for component in self.output)

    def own_groups(self, groups: CellGroups) -> set[int]:
        """Return its own groups: the unsettled ones, and the components that it touches, like a gun's blocks."""
        components = groups.components
        return {group for group in self.groups if group not in components or self._involves(components[group])}

    def populations(self) -> NDArray[np.int64]:
        """Return its population in each generation when it runs alone, over three periods shared with its output."""
        period = self.orbit.period
        times = np.arange(3 * lcm(period, *(component.orbit.period for component in self.output)))
        of_output = sum(_populations(component.orbit, times) for component in self.output)
        by_period = np.reshape(of_output, (-1, period))
        return _populations(self.orbit, times) + (by_period.cumsum(axis=0) - by_period).ravel()

    def is_unhindered(self, groups: CellGroups) -> Generator[None, None, bool]:
        """Whether the rest of the world has settled, and stays out of reach of it and of all its output."""
        rest = WorldCells(self.space, self.boundaries, groups.points_outside(self.groups))
        others = yield from stable_components(rest, MAX_PERIOD)
        if others is None or not (yield from self._is_clear_of(others)):
            return False
        return (yield from self._output_misses([component.after(self.orbit.period) for component in others], first=0))

    def is_endless(self) -> Generator[None, None, bool]:
        """Whether it stays out of reach of its output, and the output of each period out of reach of the rest."""
        if not (
            yield from self._is_clear_of([component.moved(-self.orbit.dx, -self.orbit.dy) for component in self.output])
        ):
            return False
        return (yield from self._output_misses(self.output, first=1))

    def _involves(self, component: Component) -> bool:
        """Return whether the emitter touches a component before it has left that behind."""
        orbit = self.orbit
        while _holds(orbit.phases[0], component.shape):
            for later, phase in enumerate(orbit.phases):
                alone = component.orbit.at(later).moved(component.x, component.y)
                near = alone.box.grown(self.space.rule.range).overlap(phase.box).moved(-phase.x, -phase.y)
                found = Shape.cut_from(phase.x + near.x, phase.y + near.y, phase.cells[near.slices])
                if (found.box, found.key) != (alone.box, alone.key):
                    return True
            if component.orbit.velocity == orbit.velocity:
                break
            component = component.after(orbit.period).moved(-orbit.dx, -orbit.dy)
        return False

    def _is_clear_of(self, components: list[Component]) -> Generator[None, None, bool]:
        everything = self.space, self.boundaries, [Component(self.orbit), *components]
        for encounter in chain(parallel_encounters(*everything), crossing_encounters(*everything)):
            if not encounter.one or not encounter.other or encounter.collides:
                return False
            yield
        return True

    def _output_misses(self, components: Sequence[Component], first: int) -> Generator[None, None, bool]:
        """Return whether no output, from that of `first` periods later on, ever comes in reach of some components.

        The components are given as they are one period from now.
        """
        orbit = self.orbit
        pairs_left = MAX_PAIRS
        for (velocity, (ours, boxes)), (output_velocity, (theirs, output_boxes)) in product(
            by_velocity(components).items(), by_velocity(self.output).items()
        ):
            apart = (
                boxes[:, None] - output_boxes[:, [2, 3, 0, 1]] + 2 * self.space.rule.range * np.array([-1, -1, 1, 1])
            )
            drifts = (_drift(velocity, other, orbit.period) for other in (orbit.velocity, output_velocity))
            periods = _periods_until_clear(apart, *drifts)
            pairs_left -= np.maximum(periods - first, 0).sum()
            if pairs_left < 0:
                return False
            for row, column in np.argwhere(periods > first).tolist():
                for later in range(first, int(periods[row, column])):
                    made = self.output[theirs[column]].moved(later * orbit.dx, later * orbit.dy)
                    if first_encounter(
                        self.space, self.boundaries, components[ours[row]].after(later * orbit.period), made
                    ):
                        return False
                    yield
        return True


def finding_emitter(groups: CellGroups) -> Generator[None, None, Emitter | None]:
    """Return an emitter that holds all the unsettled groups, or None. What lies further off may yet get in its way."""
    space, unsettled = groups.space, groups.unsettled
    if (
        not groups.boundaries.is_open
        or not 0 < len(unsettled) <= MAX_UNSETTLED
        or not (core := groups.shape_of(unsettled))
    ):
        return None
    choices = dict.fromkeys(
        frozenset(groups.reaching_into(core.box.grown(each * space.rule.range))) for each in SEARCH_DISTANCES
    )
    runs = {members: [shape] for members in choices if (shape := groups.shape_of(members))}
    if not runs:
        return None
    widest = list(runs.values())[-1]
    samples = _samples(core)
    work_left = WORK
    for period in range(1, MAX_PERIOD + 1):
        later = yield from _phase(space, widest, period)
        work_left -= later.cells.size + STEP_OVERHEAD
        if work_left < 0 or not 0 < later.cells.size <= MAX_AREA or later.key == widest[0].key:
            return None
        for dx, dy in _shifts(later, core, samples) if space.rule.keeps_background(period) else ():
            work_left -= WORK // MAX_TRIES
            for members, phases in runs.items() if work_left > 0 else ():
                rest = _without((yield from _phase(space, phases, period)), phases[0].moved(dx, dy), space)
                if output := len(rest) and (
                    yield from stable_components(WorldCells(space, groups.boundaries, rest), QUICK_PERIOD)
                ):
                    emitter = Emitter(space, groups.boundaries, members, Orbit(phases[:period], dx, dy), output)
                    if (yield from emitter.is_endless()):
                        return emitter
    return None


def _phase(space: EmptySpace, phases: list[Shape], generation: int) -> Generator[None, None, Shape]:
    """Return `phases[generation]`, first stepping the last shape to add any that the list lacks."""
    while len(phases) <= generation:
        phases.append(space.following(phases[-1], len(phases) - 1))
        yield
    return phases[generation]


def _samples(shape: Shape) -> list[list[int]]:
    """Return some of a shape's points, from its top left. The outermost come first, as they rule out most matches."""
    points = shape._replace(x=0, y=0).points
    outermost = [*points[:, :2].argmin(axis=0), *points[:, :2].argmax(axis=0)]
    return [*points[outermost].tolist(), *points[:: 1 + len(points) // 64].tolist()]


def _shifts(whole: Shape, shape: Shape, samples: list[list[int]]) -> list[tuple[int, int]]:
    """Return every (dx, dy) by which the shape can move to lie in `whole`. Its samples rule out nearly all at once."""
    rows, columns = np.subtract(whole.cells.shape, shape.cells.shape) + 1
    if min(rows, columns) <= 0:
        return []
    possible = np.ones((rows, columns), bool)
    untried = iter(samples)
    for x, y, state in untried:
        possible &= whole.cells[y : y + rows, x : x + columns] == state
        if np.count_nonzero(possible) <= SPARSE_SHARE * possible.size:
            break
    tops, lefts = np.divmod(np.flatnonzero(possible), columns)
    for x, y, state in untried:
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


def _without(whole: Shape, shape: Shape, space: EmptySpace) -> Points:
    """Return the cells of `whole` besides the shape, if it holds the shape out of their reach.

    Otherwise return none.
    """
    if not _holds(whole, shape):
        return NO_POINTS
    rest = Shape(whole.x, whole.y, whole.cells - shape.within(whole.box)).points
    distances, _ = tree_of(shape.points[:, :2]).query(rest[:, :2], p=np.inf)
    return rest if (distances > 2 * space.rule.range).all() else NO_POINTS


def _populations(orbit: Orbit, times: Points) -> NDArray[np.int64]:
    return np.array([np.count_nonzero(phase.cells) for phase in orbit.phases])[times % orbit.period]


def _drift(one: Velocity, other: Velocity, generations: int) -> list[Fraction]:
    """Return how far something of one velocity moves in so many generations, as seen from something of the other."""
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
