"""Proves that some cells are parts which all come back, and of which no two will ever collide."""

from collections import defaultdict
from collections.abc import Generator, Iterable

from ferment.study.census.ground import Scene
from ferment.study.census.groups import LONGEST_FLIGHT, Groups
from ferment.study.census.meetings import Meeting, crossing
from ferment.study.census.neighbours import Crowded
from ferment.study.census.shapes import Part

MAX_FAILURES = 2  # to join a restless group. The first may be a piece of an object that a later one leads to


def lasting_parts(scene: Scene, longest: int) -> Generator[None, None, list[Part] | None]:
    """None if it finds no proof. It looks for periods of up to `longest`, and its work is in proportion to that."""
    try:
        groups = Groups(scene)
    except Crowded:
        return None
    if not (yield from _all_come_back(groups, longest)) or not (yield from _never_collide(groups, longest)):
        return None
    return list(groups.parts.values())


def _all_come_back(groups: Groups, longest: int) -> Generator[None, None, bool]:
    tried: set[int] = set()
    failures = 0
    for group in groups.running_each():
        if group is not None and group not in tried:
            members = {group}
            groups.allow(longest)
            if not (yield from groups.joining(members, longest)):
                tried |= members
                failures += 1
                if failures == MAX_FAILURES:
                    return False
        yield
    return not groups.restless


def _never_collide(groups: Groups, longest: int) -> Generator[None, None, bool]:
    ground = groups.ground
    groups.allow(longest)
    while True:
        meetings = yield from groups.joining_neighbours(longest)
        if any(meeting.collides for meeting in meetings):
            return False
        parts = groups.parts
        numbers = list(parts)
        if not all(ground.lets_pass(*part) for part in parts.values() if part.loop.travels):
            return False
        for meeting in crossing(groups.space, ground, list(parts.values())):
            if meeting.other >= len(numbers):  # a wall
                return False
            meetings.append(meeting._replace(one=numbers[meeting.one], other=numbers[meeting.other]))
            if meeting.collides:
                break
            yield
        else:
            return not _has_three_in_reach(meetings)
        # The collision may be a turn of a spaceship that is sent back and forth for ever.
        one, other, time, _ = meetings[-1]
        if time > min(longest // 2, LONGEST_FLIGHT) or not (yield from groups.joining({one, other}, longest)):
            return False


def _has_three_in_reach(meetings: Iterable[Meeting]) -> bool:
    """Three parts that pass each other in pairs may yet cause a birth together."""
    met: dict[int, set[int]] = defaultdict(set)
    for one, other, *_ in meetings:
        if met[one] & met[other]:
            return True
        met[one].add(other)
        met[other].add(one)
    return False
