"""Finds whether two components of a world will ever be in reach of each other, however far away that is in time.

Components are sorted by velocity. Seen from those of one velocity, each component of another flies along a straight
*lane*, which on a torus comes round for ever. Only those whose boxes share a lane are then compared cell by cell.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from ferment.geometry.grid import Box
from ferment.study.census.boundaries import Boundaries
from ferment.study.census.neighbours import WrapLengths, tree_of
from ferment.study.census.shapes import Component, EmptySpace, Orbit, Points, Shape

MAX_JOINT_PERIOD = 1 << 15  # of two orbits. Beyond it, they are taken to collide if their boxes do
WALL_CELL = Orbit([Shape(0, 0, np.ones((1, 1), np.uint8))], walled=True)
STILL = 0, 0, 1

Velocity = tuple[int, int, int]


class Encounter(NamedTuple):
    """Two components that come in reach of each other."""

    one: int  # indices of the components
    other: int
    time: int  # generations from now
    collides: bool  # or else they are only within reach, and each goes on as if alone


def parallel_encounters(
    space: EmptySpace, boundaries: Boundaries, components: Sequence[Component]
) -> Iterator[Encounter]:
    """Yield the encounters between components that have the same velocity."""
    reach = 2 * space.rule.range
    for numbers, boxes in by_velocity(components).values():
        if len(numbers) < 2:
            continue
        # In half cells. Each box looks for those that are no larger than itself.
        middles, sizes = boxes[:, :2] + boxes[:, 2:], boxes[:, 2:] - boxes[:, :2]
        longest = sizes.max(axis=1)
        tree = tree_of(middles, tuple(2 * wrap_length for wrap_length in boundaries.wrap_lengths))
        found = tree.query_ball_point(middles, 2 * (longest + reach), p=np.inf)
        ones = np.repeat(np.arange(len(boxes)), [len(each) for each in found])
        others = np.fromiter(chain.from_iterable(found), np.int64, len(ones))
        once = (longest[ones] > longest[others]) | ((longest[ones] == longest[others]) & (ones < others))
        apart = 2 * np.abs(boundaries.shortest((middles[ones] - middles[others]) // 2)) - 2
        near = once & (apart <= sizes[ones] + sizes[others] + 2 * reach).all(axis=1)
        for one, other in zip(numbers[ones[near]].tolist(), numbers[others[near]].tolist(), strict=True):
            if encounter := first_encounter(space, boundaries, components[one], components[other]):
                yield Encounter(one, other, *encounter)


def crossing_encounters(
    space: EmptySpace, boundaries: Boundaries, components: Sequence[Component]
) -> Iterator[Encounter]:
    """Yield the encounters between components that differ in velocity.

    A spaceship is followed to its first collision with each other velocity. The walls count as components too, and have
    the indices after those given.
    """
    if not any(component.orbit.moves for component in components):
        return
    components = [*components, *(Component(WALL_CELL, x, y) for x, y, _ in boundaries.walls.tolist())]
    of_velocity = by_velocity(components)
    for ours, theirs in combinations(sorted(of_velocity, key=lambda velocity: velocity == STILL), 2):
        heading = [ours[axis] * theirs[2] - theirs[axis] * ours[2] for axis in range(2)]
        (ships, ship_boxes), (targets, boxes) = of_velocity[ours], of_velocity[theirs]
        ship_boxes = ship_boxes + 2 * space.rule.range * np.array([-1, -1, 1, 1])
        for ship, ahead in zip(
            ships.tolist(), _in_the_way(ship_boxes, boxes, heading, boundaries.wrap_lengths), strict=True
        ):
            for target in targets[ahead].tolist():
                if encounter := first_encounter(space, boundaries, components[ship], components[target]):
                    yield Encounter(ship, target, *encounter)
                    if encounter[1]:
                        break


def by_velocity(components: Sequence[Component]) -> dict[Velocity, tuple[Points, Points]]:
    """Map each velocity to the indices of the components that have it, and their boxes as rows like `Orbit.span`."""
    rows = defaultdict(list)
    for number, (orbit, x, y) in enumerate(components):
        rows[orbit.velocity].append((number, x, y, *orbit.span))
    arrays = {velocity: np.array(each) for velocity, each in rows.items()}
    return {velocity: (array[:, 0], array[:, 3:] + array[:, [1, 2, 1, 2]]) for velocity, array in arrays.items()}


def _in_the_way(ships: Points, boxes: Points, heading: list[int], wrap_lengths: WrapLengths) -> Iterator[Points]:
    """For each ship's box, yield the indices of the boxes that it will pass over, the nearest first."""
    dx, dy = (along // gcd(*heading) for along in heading)
    repeat = gcd(dy * wrap_lengths[0], dx * wrap_lengths[1])  # lanes that differ by this are one lane

    def lanes(rows: Points) -> tuple[Points, Points]:
        """Each box's first lane, and how many more it covers. A cell's lane is dy x - dx y."""
        first = dy * rows[:, 0 if dy > 0 else 2] - dx * rows[:, 3 if dx > 0 else 1]
        more = abs(dy) * (rows[:, 2] - rows[:, 0]) + abs(dx) * (rows[:, 3] - rows[:, 1])
        return first % repeat if repeat else first, more

    firsts, widths = lanes(boxes)
    order = np.argsort(firsts, kind="stable")
    firsts, widest = firsts[order], int(widths.max())
    if repeat:
        firsts, order = np.concatenate([firsts - repeat, firsts, firsts + repeat]), np.tile(order, 3)
    major = int(abs(dy) > abs(dx))
    for ship, first, width in zip(ships, *lanes(ships), strict=True):
        start, end = np.searchsorted(firsts, [first - widest, first + width + 1])
        found = order[start:end]
        found = found[firsts[start:end] + widths[found] >= first]
        if repeat:
            found = np.unique(found)
        to_go = np.where(np.array([dx, dy]) > 0, boxes[found, 2:] - ship[:2], ship[2:] - boxes[found, :2])
        ahead = ((to_go >= 0) | (np.array(wrap_lengths) > 0)).all(axis=1)
        distances = to_go[ahead, major] % wrap_lengths[major] if wrap_lengths[major] else to_go[ahead, major]
        yield found[ahead][np.argsort(distances, kind="stable")]


def first_encounter(
    space: EmptySpace, boundaries: Boundaries, one: Component, other: Component
) -> tuple[int, bool] | None:
    """Return the `time` and `collides` of two components' encounter, or None if they never come in reach."""
    compare = _compare_cached if one.orbit.is_small and other.orbit.is_small else _compare
    dx, dy = (
        apart % wrap_length if wrap_length else apart
        for apart, wrap_length in zip((other.x - one.x, other.y - one.y), boundaries.wrap_lengths, strict=True)
    )
    return compare(space, boundaries.wrap_lengths, one.orbit, other.orbit, dx, dy)


def _compare(
    space: EmptySpace, wrap_lengths: WrapLengths, one: Orbit, other: Orbit, dx: int, dy: int
) -> tuple[int, bool] | None:
    """Return when two orbits first collide or, if they never do, first come in reach, and whether they collide.

    `other` lies (dx, dy) from `one`. The result is None if they never come in reach.
    """
    reach = space.rule.range * (1 if other is WALL_CELL else 2)
    period = lcm(one.period, other.period)
    our_periods, their_periods = period // one.period, period // other.period
    lattice = _lattice(
        other.dx * their_periods - one.dx * our_periods, other.dy * their_periods - one.dy * our_periods, wrap_lengths
    )
    both_stay = not one.moves and not other.moves
    if both_stay and not any(_in_reach(one.envelope, other.envelope.moved(dx, dy), lattice, reach)):
        return None
    if period > MAX_JOINT_PERIOD:
        return 0, True
    found = []
    for phase in range(period):
        ours = one.at(phase)
        for periods, theirs in _in_reach(ours, other.at(phase).moved(dx, dy), lattice, reach):
            collides = other is WALL_CELL or _disturb(space, ours, theirs, phase)
            found.append((not collides, periods * period + phase))
            if collides:
                break
    if not found:
        return None
    passes, time = min(found)
    return time, not passes


_compare_cached = lru_cache(maxsize=1 << 13)(_compare)


def _lattice(dx: int, dy: int, wrap_lengths: WrapLengths) -> list[list[int]]:
    """Return the shifts that whole periods and whole wraps add up to, as rows of (dx, dy, periods) in echelon form."""
    rows = [[dx, dy, 1], [wrap_lengths[0], 0, 0], [0, wrap_lengths[1], 0]]
    echelon = []
    for column in range(3):
        pivot = [0, 0, 0]
        for number, row in enumerate(rows):
            rest = row
            while rest[column]:  # Euclid's algorithm, on whole rows
                times = pivot[column] // rest[column]
                pivot, rest = rest, [ours - times * theirs for ours, theirs in zip(pivot, rest, strict=True)]
            rows[number] = rest
        echelon.append([-each for each in pivot] if pivot[column] < 0 else pivot)
    return echelon


def _shifts_within(lattice: list[list[int]], box: Box) -> Iterator[tuple[int, int, int]]:
    """Yield the lattice's shifts that lie in a box, each as the periods until it first occurs, dx and dy."""
    (x_step, x_skew, x_periods), (_, y_step, y_periods), (_, _, repeat) = lattice
    for across in _multiples(x_step, box.x, box.right):
        for down in _multiples(y_step, box.y - across * x_skew, box.bottom - across * x_skew):
            periods = across * x_periods + down * y_periods
            if repeat or periods >= 0:
                yield periods % repeat if repeat else periods, across * x_step, across * x_skew + down * y_step


def _multiples(step: int, start: int, end: int) -> range:
    """Return every n for which `start <= n * step < end`. If the step is 0, only n = 0 is considered."""
    return range(-(-start // step), -(-end // step)) if step else range(int(start <= 0 < end))


def _in_reach(one: Shape, other: Shape, lattice: list[list[int]], reach: int) -> Iterator[tuple[int, Shape]]:
    """Yield the periods until, and the place where, the lattice takes `other` in reach of `one`, soonest first."""
    around, box = one.box.grown(reach), other.box
    touching = Box.between(
        around.x - box.right + 1, around.y - box.bottom + 1, around.right - box.x, around.bottom - box.y
    )
    if not (shifts := sorted(_shifts_within(lattice, touching))):
        return
    is_smaller = one.cells.size <= other.cells.size
    near = _spread(one if is_smaller else other, reach)
    for periods, dx, dy in shifts:
        there = other.moved(dx, dy)
        if _overlap(near, there) if is_smaller else _overlap(near.moved(dx, dy), one):
            yield periods, there


def _spread(shape: Shape, reach: int) -> Shape:
    from scipy.ndimage import maximum_filter

    box = shape.box.grown(reach)
    return Shape(box.x, box.y, maximum_filter(shape.within(box), 2 * reach + 1, mode="constant"))


def _overlap(one: Shape, other: Shape) -> bool:
    shared = one.box.overlap(other.box)
    return bool(np.logical_and(*(each.cells[shared.moved(-each.x, -each.y).slices] for each in (one, other))).any())


def _disturb(space: EmptySpace, one: Shape, other: Shape, later: int) -> bool:
    """Return whether two shapes' next step together differs from the two steps that they take alone."""
    box = one.box.union(other.box)
    ours, theirs = one.within(box), other.within(box)
    if np.minimum(ours, theirs).any():
        return True
    both, ours, theirs = (space.stepped(cells, later) for cells in (ours | theirs, ours, theirs))
    return bool(np.minimum(ours, theirs).any() or (both != ours | theirs).any())
