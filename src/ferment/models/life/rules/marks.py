"""The marks of History and Super rules. One number holds a cell and its mark: it is odd if the cell is alive.

History has the states 0 to 6, and Super goes on to 25. The first seven act alike in both, and lead to no higher one.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Cells, Mask
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import HISTORY_STATES, SUPER_STATES, Rule

NAMES = (
    *("empty", "alive", "once alive", "marked, alive", "marked", "start", "wall"),
    *("trail end, alive", "trail end", "alive, trail 2", "trail 2", "alive, trail 3", "trail 3"),
    *("no trail 1", "vanishing label", "no trail 2", "removable label", "no trail 3", "cycling label 1"),
    *("no trail 4", "cycling label 2", "no trail 5", "cycling label 3", "no trail 6", "hidden label", "no trail 7"),
)
WALL = 6  # never alive, and kills its live neighbours
TRAIL_END = 8  # a pattern that crosses a line of these leaves no trail beyond it
FIRST_WITHOUT_TRAIL = 13
VANISHING = 14

STATES = range(SUPER_STATES)
IF_ALIVE = np.array([state if state % 2 else {4: 3, 8: 7}.get(state, 1) for state in STATES], np.uint8)
IF_DEAD = np.array([{1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(n, 0) if n % 2 else n for n in STATES], np.uint8)
AS_HISTORY = np.array([state if state < HISTORY_STATES else 2 - state % 2 for state in STATES], np.uint8)

StateSets = NDArray[np.uint32]  # a bit for each state


def state_set(*states: int) -> np.uint32:
    return np.uint32(sum(1 << state for state in states))


LIVE = state_set(*STATES[1::2])
WITHOUT_TRAIL = state_set(*STATES[FIRST_WITHOUT_TRAIL::2])
# A label that stays dead: the neighbours that change it, and what it then becomes.
LABELS = {
    16: (LIVE | state_set(VANISHING), VANISHING),
    18: (state_set(22), 22),
    20: (state_set(18), 18),
    22: (state_set(20), 20),
    24: (LIVE | state_set(VANISHING, 18), 18),
}


def can_keep_marks(rule: AnyRule) -> bool:
    """As in Golly."""
    return isinstance(rule, Rule) and rule.states == 2 and not rule.larger and not rule.fills_space


@lru_cache(maxsize=16)
def marked(rule: Rule, states: int = HISTORY_STATES) -> Rule:
    return replace(rule, marked=states)


def following(history: Cells, alive: Mask) -> Cells:
    """Once some cells have been born and others have died."""
    return np.where(alive, IF_ALIVE[history], IF_DEAD[history])


def is_erased_by_walls(history: Cells) -> Mask:
    """These states become 0 beside a wall, even where a cell would be born."""
    return (history == TRAIL_END - 1) | (history == TRAIL_END) | (history >= FIRST_WITHOUT_TRAIL)


def following_in_super(history: Cells, alive: Mask, around: StateSets) -> Cells:
    """As `following`, given also the states that each cell has among its neighbours."""
    result = following(history, alive)
    inherits = (history % 2 == 0) & (result == 1)
    result[inherits] = _inherited(around[inherits])
    result[(history == VANISHING) & ~alive] = 0
    for label, (causes, changed) in LABELS.items():
        result[(history == label) & ~alive & (around & causes != 0)] = changed
    result[is_erased_by_walls(history) & (around & state_set(WALL) != 0)] = 0
    return result


def _inherited(around: StateSets) -> Cells:
    """The state of a newborn cell that has no mark of its own."""
    parents = around & LIVE

    def are_among(allowed: np.uint32) -> Mask:
        return (parents != 0) & (parents & ~allowed == 0)

    states = np.where(are_among(state_set(7) | WITHOUT_TRAIL), FIRST_WITHOUT_TRAIL, 1).astype(np.uint8)
    for state in STATES[9::2]:
        # Parents that agree pass their state on. One of the two marked states does not count as disagreeing.
        ignored = 7 if state < FIRST_WITHOUT_TRAIL else 3
        states[parents & ~state_set(ignored) == state_set(state)] = state
    return states
