"""What a rule of births and survivals is, apart from how it is written."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property
from math import isqrt

import numpy as np

from ferment.models.life.rules import hensel, hexagons
from ferment.models.life.rules.weights import Numbers, Weights

MAX_STATES = 256
HISTORY_STATES = 7  # see marks.py
SUPER_STATES = 26
LONGEST_RANGE = 100
MAX_INTERVALS = 64  # in a Larger than Life list; the length of `intervals` in intervals.glsl

Turn = tuple[tuple[int, int], tuple[int, int]]  # where a rotation or reflection takes (1, 0) and (0, 1)


class Neighbourhood(Enum):
    MOORE = "Moore"
    VON_NEUMANN = "Von Neumann"
    HEXAGONAL = "Hexagonal"
    SQUARE = "Larger: square"
    DIAMOND = "Larger: diamond"
    CIRCLE = "Larger: circle"
    DISC = "Larger: Euclidean disc"
    WEIGHTED = "Larger: cell by cell"


COLUMN_SHAPES = (
    Neighbourhood.SQUARE,
    Neighbourhood.DIAMOND,
    Neighbourhood.CIRCLE,
    Neighbourhood.DISC,
)  # as in larger.frag
LARGER = *COLUMN_SHAPES, Neighbourhood.WEIGHTED
HEXAGONAL_ROWS = {-1: (-1, 0), 0: (-1, 1), 1: (0, 1)}  # no NE and no SW
# The bits of an arrangement that each neighbourhood has, and the letters for its arrangements.
USED_BITS = {
    Neighbourhood.MOORE: 0b11111111,
    Neighbourhood.VON_NEUMANN: 0b01011010,
    Neighbourhood.HEXAGONAL: 0b11011011,
}
LETTERS = {Neighbourhood.MOORE: hensel.LETTERS, Neighbourhood.HEXAGONAL: hexagons.LETTERS}


def intervals(counts: frozenset[int]) -> list[tuple[int, int]]:
    """A set of counts as runs, each with its first and last."""
    firsts = sorted(n for n in counts if n - 1 not in counts)
    lasts = sorted(n for n in counts if n + 1 not in counts)
    return list(zip(firsts, lasts, strict=True))


@cache
def by_count(neighbourhood: Neighbourhood) -> dict[int, frozenset[int]]:
    """For each count of live neighbours, all its arrangements."""
    used = USED_BITS[neighbourhood]
    masks = [mask for mask in range(256) if not mask & ~used]
    return {n: frozenset(mask for mask in masks if mask.bit_count() == n) for n in range(used.bit_count() + 1)}


def arrangements(counts: frozenset[int], neighbourhood: Neighbourhood) -> frozenset[int]:
    return frozenset(mask for count in counts for mask in by_count(neighbourhood)[count])


@dataclass(frozen=True)
class Rule:
    """`birth` and `survival` hold counts of live neighbours or, if it is `arranged`, masks as in hensel.py."""

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = Neighbourhood.MOORE
    states: int = 2  # a cell that fails to survive passes through states 2, 3, ... on its way to 0
    range: int = 1
    centre: bool = False  # whether a cell counts itself; Larger than Life only
    arranged: bool = False
    weights: Weights | None = None  # of the WEIGHTED neighbourhood
    marked: int = 0  # HISTORY_STATES or SUPER_STATES, if an engine is to keep marks with it

    @property
    def larger(self) -> bool:
        return self.neighbourhood in LARGER

    @property
    def hexagonal(self) -> bool:
        return self.weights.hexagonal if self.weights else self.neighbourhood is Neighbourhood.HEXAGONAL

    @property
    def fixes_centre(self) -> bool:
        return bool(self.weights and self.weights.fixes_centre)

    @property
    def state_weights(self) -> tuple[int, ...]:
        """What a neighbour counts for, in each state."""
        return (self.weights and self.weights.of_states) or (0, 1, *[0] * (self.states - 2))

    def row(self, dy: int) -> tuple[int, int]:
        """The first and last dx of the neighbourhood in one of its rows, unless it is WEIGHTED."""
        half = self.range
        if self.neighbourhood is Neighbourhood.HEXAGONAL:
            return HEXAGONAL_ROWS[dy]
        if self.neighbourhood in (Neighbourhood.VON_NEUMANN, Neighbourhood.DIAMOND):
            half -= abs(dy)
        elif self.neighbourhood is Neighbourhood.CIRCLE:
            half = isqrt(half * half + half - dy * dy)
        elif self.neighbourhood is Neighbourhood.DISC:
            half = isqrt(half * half - dy * dy)
        return -half, half

    @cached_property
    def grid(self) -> Numbers:
        """What each cell in range counts for, [y, x]."""
        reach = self.range
        if self.weights:
            grid = self.weights.grid.copy()
        else:
            grid = np.zeros((2 * reach + 1,) * 2, np.int64)
            for dy in range(-reach, reach + 1):
                first, last = self.row(dy)
                grid[reach + dy, reach + first : reach + last + 1] = 1
        if not self.fixes_centre:
            grid[reach, reach] = self.centre
        return grid

    @cached_property
    def most(self) -> int:
        """The largest possible count."""
        return int(self.grid.clip(0).sum()) * max(self.state_weights)

    @cached_property
    def _amid(self) -> tuple[int, int]:
        """What a cell sees where all are dead, and where all are alive."""
        if self.arranged:
            return 0, USED_BITS[self.neighbourhood]
        dead, alive = self.state_weights[:2]
        return dead * int(self.grid.sum()), alive * int(self.grid.sum())

    @property
    def fills_space(self) -> bool:
        """Whether cells are born in empty space, as under B0."""
        return self._amid[0] in self.birth

    @property
    def stays_blank(self) -> bool:
        """Whether empty space stays like the `background`."""
        return self.states == 2 or not self.fills_space

    def background(self, generation: int) -> int:
        """The state of empty space, as in Golly: under B0 alive for good, or on odd generations."""
        if self.states > 2 or not self.fills_space:
            return 0
        return 1 if self._amid[1] in self.survival else generation % 2

    def keeps_background(self, generations: int) -> bool:
        """Whether empty space is the same again after so many."""
        return self.background(generations) == self.background(0)

    def by_arrangement(self) -> "Rule":
        if self.arranged or self.larger:
            return self
        birth, survival = (arrangements(counts, self.neighbourhood) for counts in (self.birth, self.survival))
        return replace(self, birth=birth, survival=survival, arranged=True)

    def by_count(self) -> "Rule":
        """Without the counts that it takes only in part."""
        if not self.arranged:
            return self
        birth, survival = (
            frozenset(count for count, every in by_count(self.neighbourhood).items() if every <= masks)
            for masks in (self.birth, self.survival)
        )
        return replace(self, birth=birth, survival=survival, arranged=False)

    def simplest(self) -> "Rule":
        """By count, if that is the same rule."""
        return self.by_count() if self.by_count().by_arrangement() == self else self

    def counting_centre(self, centre: bool) -> "Rule":
        """The same behaviour, with the survival counts moved to suit."""
        if centre == self.centre or self.fixes_centre:
            return self
        if centre:
            survival = frozenset(n + 1 for n in self.survival)
            birth = self.birth - {self.most + 1}  # a dead cell never counts itself
        else:
            survival = frozenset(n - 1 for n in self.survival if n)
            birth = self.birth - {self.most}
        return replace(self, birth=birth, survival=survival, centre=centre)


@cache
def _turned_bits(turn: Turn) -> dict[int, int]:
    """Which bit of an arrangement goes to which. One that would leave the eight is left out."""
    goals = [tuple(goal) for goal in (np.array(hensel.AROUND) @ turn).tolist()]
    return {bit: hensel.AROUND.index(goal) for bit, goal in enumerate(goals) if goal in hensel.AROUND}


def is_symmetric(rule: Rule, turn: Turn) -> bool:
    """Whether a pattern that is turned so goes on as the turned copy of what it would have become."""
    y, x = np.nonzero(rule.grid)
    new_x, new_y = ((np.stack([x, y], axis=1) - rule.range) @ turn + rule.range).T
    within = (np.minimum(new_x, new_y) >= 0) & (np.maximum(new_x, new_y) <= 2 * rule.range)
    if not within.all() or (rule.grid[new_y, new_x] != rule.grid[y, x]).any():
        return False
    moves = _turned_bits(turn).items()
    return not rule.arranged or all(
        sum((mask >> bit & 1) << goal for bit, goal in moves) in masks
        for masks in (rule.birth, rule.survival)
        for mask in masks
    )
