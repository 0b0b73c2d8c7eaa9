"""The copies of a world from which history replays, and when to make and drop them."""

import time
from typing import NamedTuple

from ferment.core.simulation.simulation import SavedState, Simulation

MIN_INTERVAL = 0.1  # seconds of work between checkpoints
REST = 50  # and at least this many times as long as the last one took
COPY_SPEED = 2e9  # bytes a second, at best: a checkpoint comes back from the GPU later, where no clock sees it
MAX_SPARE = 512
OVERHEAD_BYTES = 1 << 10


class Moment(NamedTuple):
    """A place in history."""

    segment: int
    generation: int


class CheckpointStore:
    """A *pinned* checkpoint is where a world begins. The others only shorten replays, and can be thinned out."""

    def __init__(self) -> None:
        self._pinned: dict[Moment, SavedState] = {}
        self._spare: dict[Moment, SavedState] = {}
        self._seconds_to_next = 0.0

    @property
    def pinned_bytes(self) -> int:
        return _bytes(self._pinned)

    @property
    def spare_bytes(self) -> int:
        return _bytes(self._spare)

    @property
    def moments(self) -> list[Moment]:
        return sorted([*self._pinned, *self._spare])

    def is_due_after(self, seconds: float) -> bool:
        """Count some work, which a replay would have to do again."""
        self._seconds_to_next -= seconds
        return self._seconds_to_next <= 0

    def keep(self, moment: Moment, simulation: Simulation, *, pinned: bool = False) -> None:
        began = time.perf_counter()
        if moment not in self._pinned and moment not in self._spare:
            kind = self._pinned if pinned else self._spare
            kind[moment] = simulation.save_state()
        seconds = max(time.perf_counter() - began, simulation.reader.state_bytes / COPY_SPEED)
        self._seconds_to_next = max(MIN_INTERVAL, REST * seconds)

    def last_before(self, goal: Moment) -> tuple[Moment, SavedState]:
        moment = max(moment for moment in self.moments if moment <= goal)
        return moment, (self._pinned | self._spare)[moment]

    def drop_after(self, last: Moment) -> None:
        self._pinned = {moment: saved for moment, saved in self._pinned.items() if moment <= last}
        self._spare = {moment: saved for moment, saved in self._spare.items() if moment <= last}

    def start_at(self, first: Moment) -> None:
        """Drop those before one, whose segment becomes number 0."""
        if first in self._spare:
            self._pinned[first] = self._spare.pop(first)
        self._pinned, self._spare = (
            {
                moment._replace(segment=moment.segment - first.segment): saved
                for moment, saved in kind.items()
                if moment >= first
            }
            for kind in (self._pinned, self._spare)
        )

    def thin_out(self, most_bytes: int) -> None:
        """Every other spare one goes, so the distant past thins out most."""
        while self._spare and (self.spare_bytes > most_bytes or len(self._spare) > MAX_SPARE):
            for moment in sorted(self._spare)[::2]:
                del self._spare[moment]


def _bytes(states: dict[Moment, SavedState]) -> int:
    return sum(saved.bytes + OVERHEAD_BYTES for saved in states.values())
