"""What a rule is, apart from how it is written."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from math import isqrt

from ferment.models.life import hensel

MOST_STATES = 256
LONGEST_RANGE = 100
MOST_INTERVALS = 64  # in a Larger than Life list; the length of `intervals` in larger.frag


class Neighbourhood(Enum):
    MOORE = "Moore"
    VON_NEUMANN = "Von Neumann"
    HEXAGONAL = "Hexagonal"
    ISOTROPIC = "Moore, by arrangement"
    SQUARE = "Larger: square"
    DIAMOND = "Larger: diamond"
    CIRCLE = "Larger: circle"


LARGER = Neighbourhood.SQUARE, Neighbourhood.DIAMOND, Neighbourhood.CIRCLE
HEXAGONAL_ROWS = {-1: (-1, 0), 0: (-1, 1), 1: (0, 1)}  # no NE and no SW


def intervals(counts: frozenset[int]) -> list[tuple[int, int]]:
    """A set of counts as runs, each with its first and last."""
    firsts = sorted(n for n in counts if n - 1 not in counts)
    lasts = sorted(n for n in counts if n + 1 not in counts)
    return list(zip(firsts, lasts, strict=True))


@dataclass(frozen=True)
class Rule:
    """`birth` and `survival` hold counts of live neighbours or, for an isotropic rule, arrangements."""

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = Neighbourhood.MOORE
    states: int = 2  # a cell that fails to survive passes through states 2, 3, ... on its way to 0
    range: int = 1
    centre: bool = False  # whether a cell counts itself; Larger than Life only

    @property
    def larger(self) -> bool:
        return self.neighbourhood in LARGER

    @property
    def isotropic(self) -> bool:
        return self.neighbourhood is Neighbourhood.ISOTROPIC

    def row(self, dy: int) -> tuple[int, int]:
        """The first and last dx of the neighbourhood in one of its rows."""
        half = self.range
        if self.neighbourhood is Neighbourhood.HEXAGONAL:
            return HEXAGONAL_ROWS[dy]
        if self.neighbourhood in (Neighbourhood.VON_NEUMANN, Neighbourhood.DIAMOND):
            half -= abs(dy)
        elif self.neighbourhood is Neighbourhood.CIRCLE:
            half = isqrt(half * half + half - dy * dy)
        return -half, half

    @cached_property
    def most(self) -> int:
        """The largest possible count."""
        rows = map(self.row, range(-self.range, self.range + 1))
        places = sum(last - first + 1 for first, last in rows)
        return places if self.centre else places - 1

    def background(self, generation: int) -> int:
        """The state of empty space, as in Golly: under B0 alive for good, or on odd generations."""
        if 0 not in self.birth or self.larger:
            return 0
        all_alive = 255 if self.isotropic else self.most
        return 1 if all_alive in self.survival else generation % 2

    def keeps_background(self, generations: int) -> bool:
        """Whether empty space is the same again after so many."""
        return self.background(generations) == self.background(0)

    def by_arrangement(self) -> "Rule":
        """A Moore rule as an isotropic one."""
        if self.neighbourhood is not Neighbourhood.MOORE:
            return self
        birth, survival = hensel.arrangements(self.birth), hensel.arrangements(self.survival)
        return Rule(birth, survival, Neighbourhood.ISOTROPIC, self.states)

    def by_count(self) -> "Rule":
        """An isotropic rule without the counts that it takes only in part."""
        if not self.isotropic:
            return self
        return Rule(hensel.whole_counts(self.birth), hensel.whole_counts(self.survival), states=self.states)

    def counting_centre(self, centre: bool) -> "Rule":
        """The same behaviour, with the survival counts moved to suit."""
        if centre == self.centre:
            return self
        if centre:
            survival = frozenset(n + 1 for n in self.survival)
            birth = self.birth - {self.most + 1}  # a dead cell never counts itself
        else:
            survival = frozenset(n - 1 for n in self.survival if n)
            birth = self.birth - {self.most}
        return replace(self, birth=birth, survival=survival, centre=centre)
