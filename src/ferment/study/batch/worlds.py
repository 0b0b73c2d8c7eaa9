"""The worlds of a batch in the order given, whichever groups they run in."""

from collections.abc import Generator, Iterable

from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Cells
from ferment.gl.shaders import Shaders
from ferment.study.batch.groups import form_groups
from ferment.study.settling.identity import Identity
from ferment.util.work import Work


class Worlds:
    """Worlds of one model, one topology and, unless they are open, one size.

    Each method passes the call on to the right groups. `WorldGroup` says what they do.
    """

    def __init__(self, specs: Iterable[WorldSpec], shaders: Shaders) -> None:
        self._slots = form_groups(specs, shaders)
        self.groups = list(dict.fromkeys(slot.group for slot in self._slots))

    def __len__(self) -> int:
        return len(self._slots)

    def stepping(self, generations: int) -> Work:
        for group in self.groups:
            yield from group.stepping(generations)

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        found = {}
        for group in self.groups:
            found[group] = yield from group.identifying(steps)
        return [found[group][number] for group, number in self._slots]

    def stats(self, world: int) -> Stats:
        group, number = self._slots[world]
        return group.stats(number)

    def bounds(self, world: int) -> Box:
        group, number = self._slots[world]
        return group.bounds(number)

    def read(self, world: int, box: Box) -> Array:
        group, number = self._slots[world]
        return group.read(number, box)

    def patterns(self) -> list[Cells]:
        return [group.pattern(number) for group, number in self._slots]

    def copy_of(self, world: int) -> Simulation:
        group, number = self._slots[world]
        return group.copy_of(number)

    def close(self) -> None:
        for group in self.groups:
            group.close()
