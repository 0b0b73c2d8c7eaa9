"""The worlds of a batch in the order given, whichever groups they run in."""

import time
from collections.abc import Generator, Iterable

from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Cells
from ferment.gl.shaders import Shaders
from ferment.study.batch.forming import form_groups
from ferment.study.settling.identity import Identity
from ferment.util.work import Work

TURN_SECONDS = 0.25


class Worlds:
    """Worlds of one model, one topology and, unless they are open, one size.

    Each method passes the call on to the right groups. `WorldGroup` says what they do.
    """

    def __init__(self, specs: Iterable[WorldSpec], shaders: Shaders) -> None:
        self.shaders = shaders
        self._places = form_groups(specs, shaders)
        self.groups = list(dict.fromkeys(place.group for place in self._places))
        self._starts = {group: group.generation for group in self.groups}
        self._stride = 1  # the generations in a turn

    def __len__(self) -> int:
        return len(self._places)

    @property
    def steps_taken(self) -> int:
        """By the last group, which is never ahead of another."""
        return self.groups[-1].generation - self._starts[self.groups[-1]]

    def stepping(self, generations: int) -> Work:
        """Several groups take turns of about TURN_SECONDS, so that none is ever far behind. Any that are catch up."""
        taken = max(group.generation - start for group, start in self._starts.items())
        goal = taken + generations
        while True:
            began = time.perf_counter()
            stride = min(goal - taken, self._stride) if len(self.groups) > 1 else generations
            taken += stride
            for group, start in self._starts.items():
                yield from group.stepping(start + taken - group.generation)
            if stride == self._stride and time.perf_counter() - began < TURN_SECONDS:
                self._stride *= 2
            if taken == goal:
                return

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        found = {}
        for group in self.groups:
            found[group] = yield from group.identifying(steps)
        return [found[group][number] for group, number in self._places]

    def stats(self, world: int) -> Stats:
        group, number = self._places[world]
        return group.stats(number)

    def bounds(self, world: int) -> Box:
        group, number = self._places[world]
        return group.bounds(number)

    def read(self, world: int, box: Box, field: str | None = None) -> Array:
        group, number = self._places[world]
        return group.read(number, box, field)

    def patterns(self) -> list[Cells]:
        return [group.pattern(number) for group, number in self._places]

    def copy_of(self, world: int) -> Simulation:
        group, number = self._places[world]
        return group.copy_of(number)

    def close(self) -> None:
        for group in self.groups:
            group.close()
