"""Finds the cycle that a model file's fields enter, from a hash of them at each generation."""

from collections import deque
from typing import Any, NamedTuple

from ferment.core.model.base import Model
from ferment.core.model.fields import Stats
from ferment.study.settling.lifespan import Ending
from ferment.util.errors import BadInput

MAX_PERIOD = 1 << 16  # so many hashes are kept, in memory and in a checkpoint


class HashedState(NamedTuple):
    """All that decides a world's next generation."""

    fields: bytes  # the hash of its saved fields
    counts: str  # as `carried_counts` gives them


def require_deterministic(model: Model[Any]) -> None:
    if model.nondeterminism:
        raise BadInput(
            f"{model.title} {model.nondeterminism}, so a repeat proves nothing. Running until settled works on Life, "
            "and on model files whose steps use neither random numbers nor the generation. "
            'Give a condition instead, such as "population == 0".'
        )


def carried_counts(model: Model[Any], stats: Stats) -> str:
    """Return the values of a model's `carried_counts`, as text that is equal when they are."""
    return " ".join(repr(stats[name]) for name in model.carried_counts)


class CycleFinder:
    """Takes one world's hashes, a generation at a time from `first` on, until it has an `ending`."""

    def __init__(self, first: int) -> None:
        """No repeat counts before `first`, which is the run's start or its last event that changes something."""
        self.first = first  # the generation of the oldest hash that is kept
        self.states: deque[HashedState] = deque()
        self.ending: Ending | None = None
        self._generations: dict[HashedState, int] = {}

    def add(self, fields: bytes, counts: str = "") -> Ending | None:
        """Take the next generation's hash, and its `carried_counts` if the model has any. Returns `ending`."""
        if self.ending:
            return self.ending
        state = HashedState(fields, counts)
        generation = self.first + len(self.states)
        self.states.append(state)
        if (earlier := self._generations.setdefault(state, generation)) < generation:
            self.ending = Ending(generation, self._start_of_cycle(earlier, generation - earlier))
        elif len(self.states) > MAX_PERIOD:
            del self._generations[self.states.popleft()]
            self.first += 1
        return self.ending

    def _start_of_cycle(self, repeated: int, period: int) -> int:
        """The fields may have entered their cycle before the counts did."""
        fields = [state.fields for state in self.states]
        index = repeated - self.first
        while index and fields[index - 1] == fields[index - 1 + period]:
            index -= 1
        return self.first + index
