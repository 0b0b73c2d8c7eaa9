"""Proves that some cells are components that all repeat, and of which no two will ever collide."""

from collections import defaultdict
from collections.abc import Generator, Iterable

from ferment.study.census.boundaries import WorldCells
from ferment.study.census.encounters import Encounter, crossing_encounters
from ferment.study.census.groups import MAX_FLIGHT, CellGroups
from ferment.study.census.neighbours import TooManyCells
from ferment.study.census.shapes import Component

MAX_FAILURES = 2  # to join an unsettled group. The first may be a piece of an object that a later one leads to


def stable_components(world_cells: WorldCells, max_period: int) -> Generator[None, None, list[Component] | None]:
    """Return the components, or None if no proof is found. The work is in proportion to `max_period`."""
    try:
        groups = CellGroups(world_cells)
    except TooManyCells:
        return None
    if not (yield from _all_come_back(groups, max_period)) or not (yield from _never_collide(groups, max_period)):
        return None
    return list(groups.components.values())


def _all_come_back(groups: CellGroups, max_period: int) -> Generator[None, None, bool]:
    tried: set[int] = set()
    failures = 0
    for group in groups.running_each():
        if group is not None and group not in tried:
            members = {group}
            groups.allow(max_period)
            if not (yield from groups.joining(members, max_period)):
                tried |= members
                failures += 1
                if failures == MAX_FAILURES:
                    return False
        yield
    return not groups.unsettled


def _never_collide(groups: CellGroups, max_period: int) -> Generator[None, None, bool]:
    boundaries = groups.boundaries
    groups.allow(max_period)
    while True:
        encounters = yield from groups.joining_neighbours(max_period)
        if any(encounter.collides for encounter in encounters):
            return False
        components = groups.components
        numbers = list(components)
        if not all(boundaries.lets_pass(*component) for component in components.values() if component.orbit.moves):
            return False
        for encounter in crossing_encounters(groups.space, boundaries, list(components.values())):
            if encounter.other >= len(numbers):  # a wall
                return False
            encounters.append(encounter._replace(one=numbers[encounter.one], other=numbers[encounter.other]))
            if encounter.collides:
                break
            yield
        else:
            return not _has_three_in_reach(encounters)
        # The collision may be a turn of a spaceship that is sent back and forth for ever.
        one, other, time, _ = encounters[-1]
        if time > min(max_period // 2, MAX_FLIGHT) or not (yield from groups.joining({one, other}, max_period)):
            return False


def _has_three_in_reach(encounters: Iterable[Encounter]) -> bool:
    """Return whether three components all meet. Each pair may pass, and the three yet cause a birth together."""
    met: dict[int, set[int]] = defaultdict(set)
    for one, other, *_ in encounters:
        if met[one] & met[other]:
            return True
        met[one].add(other)
        met[other].add(one)
    return False
