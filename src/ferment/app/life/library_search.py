"""Finds built-in patterns by name, by what their files say, and by period and speed, such as p30 or c/4."""

import math
import re

from ferment.formats.patterns.pattern import Pattern

PERIOD = re.compile(r"\b(?:period|every) ([0-9]+)")
MOVE = re.compile(r"moving \((-?[0-9]+), (-?[0-9]+)\)")
WANTED_PERIOD = re.compile(r"\bp(?:eriod)? ?([0-9]{1,9})\b")
WANTED_SPEED = re.compile(r"\b([0-9]{0,9})c ?/ ?([0-9]{1,9})([od]?)\b")
DIRECTIONS = {"o": "orthogonal", "d": "diagonal", "": ""}


def search(patterns: dict[str, Pattern], words: str) -> list[str]:
    """Return the names that match: an exact name, then those that begin with or hold the words, then mere mentions."""

    def rank(name: str) -> int | None:
        titles = [_plain(name), *(_plain(line[3:]) for line in patterns[name].comments if line.startswith("#N"))]
        said = _plain(f"{name} {about(patterns[name])}")
        facts = _facts(about(patterns[name]))
        tests = (
            rest in titles,
            any(title.startswith(rest) for title in titles),
            any(rest in title for title in titles),
            all(word in said or word in facts for word in rest.split()),
        )
        return tests.index(True) if any(tests) and needed <= facts else None

    wanted = _plain(words)
    needed = {f"p{int(period)}" for period in WANTED_PERIOD.findall(wanted)}
    for cells, generations, direction in WANTED_SPEED.findall(wanted):
        needed |= {_speed(int(cells or 1), int(generations)), DIRECTIONS[direction]} - {""}
    rest = " ".join(WANTED_SPEED.sub("", WANTED_PERIOD.sub("", wanted)).split())
    ranks = {name: found for name in patterns if (found := rank(name)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def about(pattern: Pattern) -> str:
    return "\n".join([*(line[3:] for line in pattern.comments), pattern.rule])


def _facts(said: str) -> set[str]:
    """Return the period, speed and direction that a pattern's remarks give, as a search would write them."""
    periods = PERIOD.findall(said)
    facts = {f"p{period}" for period in periods}
    if periods and (move := MOVE.search(said)):
        dx, dy = abs(int(move[1])), abs(int(move[2]))
        direction = "diagonal" if dx == dy else "oblique" if dx and dy else "orthogonal"
        facts |= {_speed(max(dx, dy), int(periods[0])), direction}
    return facts


def _speed(cells: int, generations: int) -> str:
    """In lowest terms, so that 2c/4 finds the same ships as c/2."""
    shared = math.gcd(cells, generations) or 1
    return f"{cells // shared}c/{generations // shared}"


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("-", " ").split())
