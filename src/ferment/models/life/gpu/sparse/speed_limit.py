"""How far a pattern can spread into empty space. Under Life that is about half as far as a change can in general.

Let all live cells have x + y <= 0, and let a birth need three neighbours. A birth at x + y = 2 in the second generation
needs two births at x + y = 1 in the first. Their parents are four or five neighbours of the cell between them, which
must itself survive. So where it cannot, a diagonal edge advances by one in two generations, and a pattern stays within
a diamond that grows at half the speed of light.
"""

import numpy as np

from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Neighbourhood, Rule


def has_half_speed_limit(rule: AnyRule) -> bool:
    if not isinstance(rule, Rule) or rule.neighbourhood is not Neighbourhood.MOORE or rule.arranged or rule.marked:
        return False
    return rule.birth.isdisjoint((0, 1, 2)) and rule.survival.isdisjoint((4, 5))


def reached_at_half_speed(patterns: Rects, generations: int) -> Rects:
    """Boxes around all that the patterns in some boxes can become, each alone in empty space."""
    by = np.minimum((rects.sizes(patterns)[:, ::-1] - 1) // 2 + (generations + 1) // 2, generations)
    return patterns + np.concatenate([-by, by], axis=1)
