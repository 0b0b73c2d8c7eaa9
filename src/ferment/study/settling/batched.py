"""Watches all the worlds of a sheet at once, with the same answers as each gets on its own."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import MAX_READ_CELLS, can_join_atlas, pack_world
from ferment.study.census.ground import Ground, Scene
from ferment.study.census.shapes import Space
from ferment.study.settling.lifespan import CHECK_EVERY, Ending, Watch
from ferment.study.settling.proof import MAX_CELLS
from ferment.util.work import Work


def atlas_for(simulation: Simulation) -> BatchAtlas | None:
    """With a copy of one world. It is read far faster there than on its own."""
    if simulation.engine_name == "gpu" and can_join_atlas(simulation, MAX_READ_CELLS):
        return BatchAtlas.of([pack_world(simulation)], simulation.shaders)
    return None


class Watched:
    """A copy of a sheet, from which worlds are dropped as they are done with."""

    def __init__(self, atlas: BatchAtlas, watches: list[Watch] | None = None, *, outlined: bool = False) -> None:
        self.atlas = atlas.copy()
        self.worlds = list(range(len(atlas)))  # those that are left, by their first numbers
        self.watches = watches or [
            Watch(replace(member.setup, generation=atlas.generation(world)))
            for world, member in enumerate(atlas.members)
        ]
        self.outlines: list[list[NDArray[Any]]] = [[] for _ in self.worlds]
        self._outlined = outlined

    def going_on(self, generations: int, *, is_last: bool) -> Work:
        """With 0, the watches are shown the present generation."""
        readings = yield from self.atlas.reading(generations, outlined=self._outlined)
        unseen = dict(enumerate(zip(readings.populations.T.tolist(), readings.hashes.T.tolist(), strict=True)))
        while unseen:
            for place, columns in unseen.items():
                self._watch_at(place).show(*columns)
            mistaken = yield from self._checking_cycles(list(unseen))
            left = {place: self.atlas.generation(place) - self._watch_at(place).generation for place in mistaken}
            unseen = {place: (unseen[place][0][-n:], unseen[place][1][-n:]) for place, n in left.items() if n}
        for place, world in enumerate(self.worlds):
            if self._outlined:
                self.outlines[world].append(readings.outlines[:, place].copy())
            yield from self.watches[world].proving(partial(scene_on, self.atlas, place), is_last=is_last)

    def _watch_at(self, place: int) -> Watch:
        return self.watches[self.worlds[place]]

    def _checking_cycles(self, places: list[int]) -> Generator[None, None, list[int]]:
        """A sheet's hashes are short, so a copy is run for the period that they show. Returns where they were wrong."""
        watches = {place: self._watch_at(place) for place in places}
        periods = {place: each.cycle.period for place, each in watches.items() if each.cycle and not each.died}
        if not periods:
            return []
        later = self.atlas.copy(list(periods))
        yield from later.stepping(np.array(list(periods.values())))
        mistaken = []
        for number, (place, period) in enumerate(periods.items()):
            same = later.tiles.of_world(number).has_cells_of(self.atlas.tiles.of_world(place))
            if not same or not self.atlas.members[place].rule.keeps_background(period):
                watches[place].forget_cycle()
                mistaken.append(place)
        return mistaken

    def drop(self, done: set[int]) -> None:
        kept = [place for place, world in enumerate(self.worlds) if world not in done]
        if kept and len(kept) < len(self.worlds):
            self.atlas = self.atlas.copy(kept)
        self.worlds = [self.worlds[place] for place in kept]


def scene_on(atlas: BatchAtlas, world: int) -> Scene | None:
    tiles = atlas.tiles.of_world(world)
    rule = atlas.members[world].rule
    if tiles.population > MAX_CELLS or not rule.stays_blank:
        return None
    return Scene(Space.of(rule, atlas.generation(world)), Ground(atlas.edges), tiles.points())


def settle_all(atlas: BatchAtlas, steps: int) -> Generator[None, None, list[tuple[int, int | None]]]:
    """For each world, the generations that a run until it has settled takes, and its lifespan."""
    watched = Watched(atlas)
    endings: dict[int, Ending] = {}
    done = more = 0
    while True:
        yield from watched.going_on(more, is_last=done + more >= steps)
        done += more
        ended = {world: ending for world in watched.worlds if (ending := watched.watches[world].ending)}
        endings |= ended
        watched.drop(set(ended))
        if not watched.worlds or not (more := min(CHECK_EVERY, steps - done)):
            break
    return [
        (endings[world].generation - watch.start, endings[world].lifespan) if world in endings else (steps, None)
        for world, watch in enumerate(watched.watches)
    ]
