"""What a rule is, apart from how it is written."""

from dataclasses import dataclass
from enum import Enum


class Neighbourhood(Enum):
    MOORE = "Moore"
    VON_NEUMANN = "Von Neumann"


@dataclass(frozen=True)
class Rule:
    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = Neighbourhood.MOORE

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Each neighbour's (dx, dy)."""
        around = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
        if self.neighbourhood is Neighbourhood.VON_NEUMANN:
            return [(dx, dy) for dx, dy in around if not (dx and dy)]
        return around

    @property
    def most(self) -> int:
        """The largest possible count."""
        return len(self.offsets)

    def background(self, generation: int) -> int:
        """The state of empty space. Under B0 it is alive for good, as in Golly, or on odd generations."""
        if 0 not in self.birth:
            return 0
        return 1 if self.most in self.survival else generation % 2
