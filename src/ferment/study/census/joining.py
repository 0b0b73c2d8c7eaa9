"""The order in which a census joins groups, and how much work it spends on that."""

import numpy as np

from ferment.study.census.encounters import crossing_encounters
from ferment.study.census.groups import MAX_FLIGHT, MAX_PERIOD, CellGroups
from ferment.study.census.neighbours import labels_of, members_of
from ferment.util.work import Work

DEFAULT_PERIOD = 256  # the longest that is looked for while many groups are unsettled
FEW_UNSETTLED = 32
MAX_FAILURES = 200  # to join unsettled groups. With more the world is still chaotic, and trying on would take minutes


def joining_all(groups: CellGroups) -> Work:
    """Join all groups that belong together in some phase, so that the census is the same in every phase."""
    yield from joining_unsettled(groups, DEFAULT_PERIOD, share_work=False)
    few_unsettled = len(groups.unsettled) <= FEW_UNSETTLED
    groups.allow(MAX_PERIOD)
    if few_unsettled:
        yield from _joining_relays(groups)
        groups.allow(MAX_PERIOD)
        yield from joining_unsettled(groups, MAX_PERIOD, share_work=True)
    groups.allow(MAX_PERIOD)
    encounters = yield from groups.joining_neighbours(MAX_PERIOD if few_unsettled else DEFAULT_PERIOD)
    if collisions := [encounter[:2] for encounter in encounters if encounter.collides]:
        numbers, pairs = np.unique(collisions, return_inverse=True)
        for members in members_of(labels_of(len(numbers), pairs)):
            groups.give_up(numbers[members].tolist())


def joining_unsettled(groups: CellGroups, max_period: int, *, share_work: bool) -> Work:
    """Join each unsettled group to its neighbours. With `share_work` all draw on the work already allowed."""
    tried: set[int] = set()
    failures = 0
    for group in groups.unsettled:
        for with_ships in (True, False) if group in groups and group not in tried else ():  # ships may only be passing
            if not share_work:
                groups.allow(max_period)
            members = {group}
            if (yield from groups.joining(members, max_period, with_ships=with_ships)):
                break
            if not any(map(groups.moves, members)):
                tried |= members
                failures += 1
                break
        if failures >= MAX_FAILURES:
            return


def _joining_relays(groups: CellGroups) -> Work:
    """Join each spaceship to what it is about to hit, if it is sent back and forth as part of an oscillator."""
    components = groups.components
    numbers = list(components)
    for encounter in crossing_encounters(groups.space, groups.boundaries, list(components.values())):
        if encounter.collides and encounter.time <= MAX_FLIGHT and encounter.other < len(numbers):
            members = {numbers[encounter.one], numbers[encounter.other]}
            if all(group in groups for group in members):
                yield from groups.joining(members, MAX_PERIOD)
        if not groups.has_work_left:
            return
        yield
