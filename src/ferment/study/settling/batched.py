"""Tracks all the worlds of a batch atlas at once, with the same answers as each gets on its own."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import MAX_READ_CELLS, can_join_atlas, pack_world
from ferment.study.census.boundaries import Boundaries, WorldCells
from ferment.study.census.shapes import EmptySpace
from ferment.study.settling.lifespan import CHECK_EVERY, Ending, SettleTracker
from ferment.study.settling.proof import MAX_CELLS
from ferment.util.work import Work


def atlas_for(simulation: Simulation) -> BatchAtlas | None:
    """Return an atlas with a copy of one world, or None if it cannot join one. It is read far faster there."""
    if simulation.engine_name == "gpu" and can_join_atlas(simulation, MAX_READ_CELLS):
        return BatchAtlas.of([pack_world(simulation)], simulation.shaders)
    return None


class AtlasTracker:
    """Steps a copy of an atlas, with a `SettleTracker` for each world. Worlds that are done can be dropped."""

    def __init__(
        self, atlas: BatchAtlas, trackers: list[SettleTracker] | None = None, *, outlined: bool = False
    ) -> None:
        self.atlas = atlas.copy()
        self.worlds = list(range(len(atlas)))  # those that are left, by their first numbers
        self.trackers = trackers or [
            SettleTracker(replace(member.setup, generation=atlas.generation(world)))
            for world, member in enumerate(atlas.members)
        ]
        self.outlines: list[list[NDArray[Any]]] = [[] for _ in self.worlds]
        self._outlined = outlined

    def advancing(self, generations: int, *, is_last: bool) -> Work:
        """Step the worlds, record each generation, and try for proofs. With 0, record the present generation."""
        readings = yield from self.atlas.reading(generations, outlined=self._outlined)
        unseen = dict(enumerate(zip(readings.populations.T.tolist(), readings.hashes.T.tolist(), strict=True)))
        while unseen:
            for number, columns in unseen.items():
                self._tracker_at(number).record(*columns)
            mistaken = yield from self._checking_cycles(list(unseen))
            left = {number: self.atlas.generation(number) - self._tracker_at(number).generation for number in mistaken}
            unseen = {number: (unseen[number][0][-n:], unseen[number][1][-n:]) for number, n in left.items() if n}
        for number, world in enumerate(self.worlds):
            if self._outlined:
                self.outlines[world].append(readings.outlines[:, number].copy())
            yield from self.trackers[world].proving(partial(world_cells_in_atlas, self.atlas, number), is_last=is_last)

    def _tracker_at(self, number: int) -> SettleTracker:
        return self.trackers[self.worlds[number]]

    def _checking_cycles(self, numbers: list[int]) -> Generator[None, None, list[int]]:
        """Run a copy for the period that the hashes show, as they are short. Returns the worlds where they misled."""
        trackers = {number: self._tracker_at(number) for number in numbers}
        periods = {number: each.cycle.period for number, each in trackers.items() if each.cycle and not each.died}
        if not periods:
            return []
        later = self.atlas.copy(list(periods))
        yield from later.stepping(np.array(list(periods.values())))
        mistaken = []
        for copied, (number, period) in enumerate(periods.items()):
            same = later.tiles.of_world(copied).has_cells_of(self.atlas.tiles.of_world(number))
            if not same or not self.atlas.members[number].rule.keeps_background(period):
                trackers[number].forget_cycle()
                mistaken.append(number)
        return mistaken

    def drop(self, done: set[int]) -> None:
        kept = [number for number, world in enumerate(self.worlds) if world not in done]
        if kept and len(kept) < len(self.worlds):
            self.atlas = self.atlas.copy(kept)
        self.worlds = [self.worlds[number] for number in kept]


def world_cells_in_atlas(atlas: BatchAtlas, world: int) -> WorldCells | None:
    """Read one world for a proof, or return None if only a repeat of its cells can prove anything."""
    tiles = atlas.tiles.of_world(world)
    rule = atlas.members[world].rule
    if tiles.population > MAX_CELLS or not rule.stays_blank:
        return None
    return WorldCells(EmptySpace.of(rule, atlas.generation(world)), Boundaries(atlas.edges), tiles.points())


def settle_all(atlas: BatchAtlas, steps: int) -> Generator[None, None, list[tuple[int, int | None]]]:
    """Return, for each world, the generations that a run until settled takes, and its lifespan if it has one."""
    tracked = AtlasTracker(atlas)
    endings: dict[int, Ending] = {}
    done = more = 0
    while True:
        yield from tracked.advancing(more, is_last=done + more >= steps)
        done += more
        ended = {world: ending for world in tracked.worlds if (ending := tracked.trackers[world].ending)}
        endings |= ended
        tracked.drop(set(ended))
        if not tracked.worlds or not (more := min(CHECK_EVERY, steps - done)):
            break
    return [
        (endings[world].generation - tracker.start, endings[world].lifespan) if world in endings else (steps, None)
        for world, tracker in enumerate(tracked.trackers)
    ]
