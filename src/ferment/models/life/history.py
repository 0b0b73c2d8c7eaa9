"""History's marks. One number holds a cell and its mark: it is odd if the cell is alive."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ferment.core.grid import Cells, Mask
from ferment.models.life.rule import Rule
from ferment.models.life.rules import AnyRule

NAMES = ("empty", "alive", "once alive", "marked, alive", "marked", "start", "wall")
WALL = 6  # never alive, and kills its live neighbours
IF_ALIVE = np.array([1, 1, 1, 3, 3, 5, 1], np.uint8)
IF_DEAD = np.array([0, 2, 2, 4, 4, 4, 6], np.uint8)


def can_keep_marks(rule: AnyRule) -> bool:
    """As in Golly."""
    return isinstance(rule, Rule) and rule.states == 2 and not rule.larger and not rule.fills_space


@lru_cache(maxsize=16)
def marked(rule: Rule) -> Rule:
    return replace(rule, marked=True)


def following(history: Cells, alive: Mask) -> Cells:
    """Once some cells have been born and others have died."""
    return np.where(alive, IF_ALIVE[history], IF_DEAD[history])
