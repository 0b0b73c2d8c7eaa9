"""How a model's runs can end, and how it explains that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ferment.core.model.fields import Array, Stats


class Finding(NamedTuple):
    """What may be true at the end of a run, outcome or not. A sweep gives its share."""

    name: str
    title: str
    plural: str  # what a report calls the runs in which it holds, after "the share of"
    needs: tuple[str, ...]  # the statistics that `holds` reads
    holds: Callable[[Stats], bool]


class Tally(NamedTuple):
    """A sum with its causes, such as "RED lost" to sieges and to decay."""

    title: str
    causes: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.causes.values())

    @property
    def words(self) -> str:
        """The causes as a phrase, the largest first."""
        causes = sorted(self.causes.items(), key=lambda cause: -cause[1])
        return ", ".join(f"{count:,} {cause}" for cause, count in causes if count)


class RunSummary(NamedTuple):
    """How a run came to its outcome, as the window's banner tells it."""

    reason: str  # why it ended so, in a sentence
    overview: str  # such as how long the regime held
    turning_point: int | None  # a generation
    turning_point_text: str  # what happened there
    tallies: tuple[Tally, ...]


@dataclass(frozen=True)
class Outcomes:
    """The ways in which a model's runs can end. The defaults suit a model whose runs have no end."""

    names: tuple[str, ...] = ()  # as stats()["outcome"] gives them
    plurals: tuple[str, ...] = ()  # what a report calls the runs with each, after "the share of"
    needs: str = ""  # what a world must hold to have any of them, such as "RED"
    survival: tuple[str, str] | None = None  # for a sweep's survival curves: what lasts, and the outcome that ends it
    measures: tuple[str, ...] = ("density",)  # the last statistics that a sweep's report plots
    findings: tuple[Finding, ...] = ()
    summary_lines: tuple[str, ...] = ()  # the statistics that `summary` reads at every generation

    def cannot_end(self, stats: Stats) -> bool:
        """Whether the world lacks what it `needs`, and not because it has just lost the last of it."""
        return False

    def verdict(self, stats: Stats) -> str:
        """How the run stands, in a sentence."""
        return ""

    def narration(self, stats: Stats, first: Stats) -> str:
        """What is going on, in a short line that changes only when the story does. `first` are of the run's start."""
        return ""

    def caveat(self, stats: Stats) -> str:
        """What a reader of these statistics must be told, if anything."""
        return ""

    def has_summary(self, stats: Stats) -> bool:
        """Whether the run has come to its outcome, or so near that `summary` has something to say."""
        return False

    def summary(self, stats: Stats, line: Callable[[str], Array]) -> RunSummary | None:
        """Return how the run came to its outcome, or None if it has not.

        `line` gives "generation", or one of `summary_lines`, at every generation up to `stats`.
        """
        return None
