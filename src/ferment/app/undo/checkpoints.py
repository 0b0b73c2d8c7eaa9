"""The copies of a world from which history replays, and when to make and drop them."""

import time
from typing import NamedTuple

from ferment.core.simulation.simulation import SavedState, Simulation

MIN_INTERVAL = 0.1  # seconds of work between checkpoints
IDLE_FACTOR = 50  # and at least this many times as long as the last one took
COPY_SPEED = 2e9  # bytes a second, at best: a checkpoint comes back from the GPU later, where no clock sees it
MAX_OPTIONAL = 512
OVERHEAD_BYTES = 1 << 10


class HistoryPosition(NamedTuple):
    """A place in history: the index of a segment, and a generation in it."""

    segment: int
    generation: int


class CheckpointStore:
    """A *pinned* checkpoint is where a world begins. *Optional* ones only shorten replays, and can be thinned out."""

    def __init__(self) -> None:
        self._pinned: dict[HistoryPosition, SavedState] = {}
        self._optional: dict[HistoryPosition, SavedState] = {}
        self._seconds_to_next = 0.0

    @property
    def pinned_bytes(self) -> int:
        return _bytes(self._pinned)

    @property
    def optional_bytes(self) -> int:
        return _bytes(self._optional)

    @property
    def positions(self) -> list[HistoryPosition]:
        return sorted([*self._pinned, *self._optional])

    def is_due_after(self, seconds: float) -> bool:
        """Add some seconds of work that a replay would have to repeat. Returns whether a checkpoint is due."""
        self._seconds_to_next -= seconds
        return self._seconds_to_next <= 0

    def keep(self, position: HistoryPosition, simulation: Simulation, *, pinned: bool = False) -> None:
        began = time.perf_counter()
        if position not in self._pinned and position not in self._optional:
            kind = self._pinned if pinned else self._optional
            kind[position] = simulation.save_state()
        seconds = max(time.perf_counter() - began, simulation.reader.state_bytes / COPY_SPEED)
        self._seconds_to_next = max(MIN_INTERVAL, IDLE_FACTOR * seconds)

    def last_before(self, goal: HistoryPosition) -> tuple[HistoryPosition, SavedState]:
        position = max(position for position in self.positions if position <= goal)
        return position, (self._pinned | self._optional)[position]

    def drop_after(self, last: HistoryPosition) -> None:
        self._pinned = {position: saved for position, saved in self._pinned.items() if position <= last}
        self._optional = {position: saved for position, saved in self._optional.items() if position <= last}

    def start_at(self, first: HistoryPosition) -> None:
        """Drop the checkpoints before a position, and renumber the rest so that its segment is number 0."""
        if first in self._optional:
            self._pinned[first] = self._optional.pop(first)
        self._pinned, self._optional = (
            {
                position._replace(segment=position.segment - first.segment): saved
                for position, saved in kind.items()
                if position >= first
            }
            for kind in (self._pinned, self._optional)
        )

    def thin_out(self, max_bytes: int) -> None:
        """Drop every other optional checkpoint until they fit. The distant past thus thins out most."""
        while self._optional and (self.optional_bytes > max_bytes or len(self._optional) > MAX_OPTIONAL):
            for position in sorted(self._optional)[::2]:
                del self._optional[position]


def _bytes(states: dict[HistoryPosition, SavedState]) -> int:
    return sum(saved.bytes + OVERHEAD_BYTES for saved in states.values())
