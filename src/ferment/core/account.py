"""How a model explains the end of a run."""

from collections.abc import Callable
from typing import NamedTuple

from ferment.core.fields import Stats


class Finding(NamedTuple):
    """What may be true at the end of a run, outcome or not. A sweep gives its share."""

    name: str
    title: str
    needs: tuple[str, ...]  # the statistics that `holds` reads
    holds: Callable[[Stats], bool]


class Tally(NamedTuple):
    """Such as "RED lost", and how many by each cause."""

    title: str
    causes: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.causes.values())

    @property
    def words(self) -> str:
        """The largest cause first."""
        causes = sorted(self.causes.items(), key=lambda cause: -cause[1])
        return ", ".join(f"{count:,} {cause}" for cause, count in causes if count)


class Account(NamedTuple):
    course: str  # such as how long the regime held
    turning_point: int | None  # a generation
    turn: str  # what happened there
    tallies: tuple[Tally, ...]
