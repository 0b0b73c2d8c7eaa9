"""Catagolue's spellings of Larger than Life, as in r3b14t19s14t23 and r2b0001c0s0007e0. They are only read."""

import re

from ferment.models.life.rules.notation import larger
from ferment.models.life.rules.rule import Rule, intervals
from ferment.util.errors import BadInput

START = "(?:g(?P<states>[0-9]{1,9}))?r(?P<range>[0-9]{1,3})"
INTERVALS = re.compile(rf"{START}b(?P<birth>[0-9]+t[0-9]+)s(?P<survival>[0-9]+t[0-9]+)")
MASKS = re.compile(rf"{START}b(?P<birth>[0-9a-f]+)s(?P<survival>[0-9a-f]+)(?P<survives_alone>z?)")


def read(text: str) -> Rule | None:
    if match := INTERVALS.fullmatch(text):
        counts = f"m1,s{match['survival']},b{match['birth']}".replace("t", "..")
    elif match := MASKS.fullmatch(text):
        reach = int(match["range"])
        digits = reach * (reach + 1)
        if {len(match["birth"]), len(match["survival"])} != {digits}:
            raise BadInput(f"at range {reach}, birth and survival each take {digits} hexadecimal digits.")
        survival = 2 * int(match["survival"], 16) + len(match["survives_alone"])
        counts = f"s{_listed(survival)},b{_listed(2 * int(match['birth'], 16))}"
    else:
        return None
    return larger.read(f"r{match['range']},c{match['states'] or 0},{counts}")


def _listed(mask: int) -> str:
    counts = frozenset(count for count in range(mask.bit_length()) if mask >> count & 1)
    return ",".join(f"{first}-{last}" for first, last in intervals(counts))
