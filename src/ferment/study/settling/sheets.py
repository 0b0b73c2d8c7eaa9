"""Watches all the worlds of a sheet at once, with the same answers as each gets on its own."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from ferment.core.simulation import Simulation
from ferment.core.work import Work
from ferment.models.life.sheet.joining import LARGEST_WATCHED, can_share, packed
from ferment.models.life.sheet.sheet import Sheet
from ferment.study.settling.lifespan import CHECK_EVERY, Ending, Watch


def sheet_for(simulation: Simulation) -> Sheet | None:
    """With a copy of one world. It is read far faster there than on its own."""
    if simulation.engine_name == "gpu" and can_share(simulation, LARGEST_WATCHED):
        return Sheet.of([packed(simulation)], simulation.shaders)
    return None


class Watched:
    """A copy of a sheet, from which worlds are dropped as they are done with."""

    def __init__(self, sheet: Sheet, watches: list[Watch] | None = None, *, outlined: bool = False) -> None:
        self.sheet = sheet.copy()
        self.worlds = list(range(len(sheet)))  # those that are left, by their first numbers
        self.watches = watches or [
            Watch(replace(entry.setup, generation=sheet.generation(world))) for world, entry in enumerate(sheet.entries)
        ]
        self.outlines: list[list[NDArray[Any]]] = [[] for _ in self.worlds]
        self._outlined = outlined

    def going_on(self, generations: int) -> Work:
        """With 0, the watches are shown the present generation."""
        readings = yield from self.sheet.reading(generations, outlined=self._outlined)
        columns = zip(self.worlds, readings.populations.T.tolist(), readings.hashes.T.tolist(), strict=True)
        for place, (world, populations, hashes) in enumerate(columns):
            self.watches[world].show(populations, hashes)
            if self._outlined:
                self.outlines[world].append(readings.outlines[:, place].copy())

    def drop(self, done: set[int]) -> None:
        kept = [place for place, world in enumerate(self.worlds) if world not in done]
        if kept and len(kept) < len(self.worlds):
            self.sheet = self.sheet.copy(kept)
        self.worlds = [self.worlds[place] for place in kept]


def settle_all(sheet: Sheet, steps: int) -> Generator[None, None, list[tuple[int, int | None]]]:
    """For each world, the generations that a run until it has settled takes, and its lifespan."""
    watched = Watched(sheet)
    endings: dict[int, Ending] = {}
    done = more = 0
    while True:
        yield from watched.going_on(more)
        done += more
        ended = {world: ending for world in watched.worlds if (ending := watched.watches[world].ending())}
        endings |= ended
        watched.drop(set(ended))
        if not watched.worlds or not (more := min(CHECK_EVERY, steps - done)):
            break
    return [
        (endings[world].generation - watch.start, endings[world].lifespan)
        if world in endings
        else (steps, watch.lifespan())
        for world, watch in enumerate(watched.watches)
    ]
