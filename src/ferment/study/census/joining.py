"""The order in which a census joins groups, and how much work it spends on that."""

import numpy as np

from ferment.study.census.groups import LONGEST_FLIGHT, LONGEST_PERIOD, Groups
from ferment.study.census.meetings import crossing
from ferment.study.census.neighbours import labels_of, members_of
from ferment.util.work import Work

DEFAULT_PERIOD = 256  # the longest that is looked for while many groups are restless
FEW_RESTLESS = 32
MAX_FAILURES = 200  # to join restless groups. With more the world still boils, and trying on would take minutes


def joining_all(groups: Groups) -> Work:
    """All that belongs together in some phase, so that the answer is the same in each."""
    yield from joining_restless(groups, DEFAULT_PERIOD, share_work=False)
    is_calm = len(groups.restless) <= FEW_RESTLESS
    groups.allow(LONGEST_PERIOD)
    if is_calm:
        yield from _joining_relays(groups)
        groups.allow(LONGEST_PERIOD)
        yield from joining_restless(groups, LONGEST_PERIOD, share_work=True)
    groups.allow(LONGEST_PERIOD)
    meetings = yield from groups.joining_neighbours(LONGEST_PERIOD if is_calm else DEFAULT_PERIOD)
    if collisions := [meeting[:2] for meeting in meetings if meeting.collides]:
        numbers, pairs = np.unique(collisions, return_inverse=True)
        for members in members_of(labels_of(len(numbers), pairs)):
            groups.give_up(numbers[members].tolist())


def joining_restless(groups: Groups, longest: int, *, share_work: bool) -> Work:
    tried: set[int] = set()
    failures = 0
    for group in groups.restless:
        for with_ships in (True, False) if group in groups and group not in tried else ():  # ships may only be passing
            if not share_work:
                groups.allow(longest)
            members = {group}
            if (yield from groups.joining(members, longest, with_ships=with_ships)):
                break
            if not any(map(groups.travels, members)):
                tried |= members
                failures += 1
                break
        if failures >= MAX_FAILURES:
            return


def _joining_relays(groups: Groups) -> Work:
    """A spaceship that is about to hit something may be sent back and forth, as part of an oscillator."""
    parts = groups.parts
    numbers = list(parts)
    for meeting in crossing(groups.space, groups.ground, list(parts.values())):
        if meeting.collides and meeting.time <= LONGEST_FLIGHT and meeting.other < len(numbers):
            members = {numbers[meeting.one], numbers[meeting.other]}
            if all(group in groups for group in members):
                yield from groups.joining(members, LONGEST_PERIOD)
        if not groups.has_work_left:
            return
        yield
