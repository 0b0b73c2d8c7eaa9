"""Wolfram's rules for one row of cells, as in W30. Each row grows under the last, and no cell dies."""

import re

from ferment.models.life.rules.rule import Rule
from ferment.util.errors import BadInput

# By the number that Wolfram gives to three cells, their mask as the row above.
ABOVE = [0b000, 0b100, 0b010, 0b110, 0b001, 0b101, 0b011, 0b111]


def read(text: str) -> Rule | None:
    if not (match := re.fullmatch("w([0-9]{1,9})", text)):
        return None
    number = int(match[1])
    if number > 254 or number % 2:
        raise BadInput("W takes an even number from 0 to 254. An odd one would fill all of empty space at once.")
    return _numbered(number).simplest()


def write(rule: Rule) -> str | None:
    number = sum(1 << bit for bit, mask in enumerate(ABOVE) if mask in rule.birth)
    return f"W{number}" if number % 2 == 0 and _numbered(number) == rule else None


def _numbered(number: int) -> Rule:
    birth = frozenset(mask for mask in range(256) if number >> ABOVE.index(mask & 0b111) & 1)
    return Rule(birth, frozenset(range(256)), arranged=True)
