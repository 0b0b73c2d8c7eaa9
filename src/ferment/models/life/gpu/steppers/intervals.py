"""How the counts at which cells are born and survive reach the shaders of Larger than Life."""

from itertools import zip_longest
from typing import Any

from ferment.models.life.rules.rule import MAX_INTERVALS, Rule, intervals


def interval_uniforms(rule: Rule, start: int = 0) -> dict[str, Any]:
    """For intervals.glsl, whose totals count the centre and begin at `start`."""
    runs = [[(start + first, start + last) for first, last in intervals(each)] for each in (rule.birth, rule.survival)]
    listed = [(*birth, *survival) for birth, survival in zip_longest(*runs, fillvalue=(1, 0))]
    return {"interval_count": len(listed), "intervals": listed + [(1, 0, 1, 0)] * (MAX_INTERVALS - len(listed))}
