"""Tracks all the worlds of a batch atlas at once, with the same answers as each gets on its own."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.history import History
from ferment.models.life.batch.members import MAX_READ_CELLS, can_join_atlas, pack_world
from ferment.models.life.batch.tiling import Numbers, worlds_of
from ferment.study.census.boundaries import Boundaries, WorldCells
from ferment.study.census.shapes import EmptySpace
from ferment.study.settling.lifespan import CHECK_EVERY, Cycle, Ending, SettleTracker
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
        self._history = History(len(atlas))

    def advancing(self, generations: int, *, is_last: bool) -> Work:
        """Step the worlds, record each generation, and try for proofs. With 0, record the present generation."""
        readings = yield from self.atlas.reading(generations, outlined=self._outlined, history=self._history)
        cycles = yield from self._finding_cycles(len(readings.populations))
        for number, world in enumerate(self.worlds):
            tracker = self.trackers[world]
            tracker.record_searched(readings.populations[:, number], cycles.get(number))
            if self._outlined:
                self.outlines[world].append(readings.outlines[:, number].copy())
            yield from tracker.proving(partial(world_cells_in_atlas, self.atlas, number), is_last=is_last)

    def _finding_cycles(self, latest: int) -> Generator[None, None, dict[int, Cycle]]:
        """Return the cycles that have shown in the `latest` generations, by the worlds' present numbers.

        Hashes may be equal by chance, so a copy is run for each period that they show.
        """
        atlas = self.atlas
        cycles = {}
        shortest = np.ones(len(atlas), np.int64)
        searched = np.arange(len(atlas))
        while len(searched):
            periods, ago = yield from self._history.searching(latest, shortest, atlas.alternates)
            searched = searched[periods[searched] > 0]
            repeats = yield from _repeating(atlas, searched, periods[searched])
            for number in searched[repeats].tolist():
                period = int(periods[number])
                cycles[number] = Cycle(atlas.generation(number) - int(ago[number]) - period, period)
            searched = searched[~repeats]
            shortest = periods + 1
        return cycles

    def drop(self, done: set[int]) -> None:
        kept = [number for number, world in enumerate(self.worlds) if world not in done]
        if kept and len(kept) < len(self.worlds):
            self.atlas = self.atlas.copy(kept)
            self._history.keep(np.array(kept))
        self.worlds = [self.worlds[number] for number in kept]
        for world in done:
            self.outlines[world] = []

    def close(self) -> None:
        self._history.close()
        self.atlas.close()


def _repeating(atlas: BatchAtlas, worlds: Numbers, periods: Numbers) -> Generator[None, None, NDArray[np.bool_]]:
    """Return whether each of some worlds has the same cells again after its period."""
    if not len(worlds):
        return np.zeros(0, bool)
    now = atlas.copy(worlds)
    later = now.copy()
    yield from later.stepping(periods)
    changes = later.tiles.changes_from(now.tiles).owned(atlas.grid)
    return ~np.isin(np.arange(len(worlds)), worlds_of(changes.keys))


def world_cells_in_atlas(atlas: BatchAtlas, world: int) -> WorldCells | None:
    """Read one world for a proof, or return None if only a repeat of its cells can prove anything."""
    tiles = atlas.tiles.of_world(world).owned(atlas.grid)
    rule = atlas.members[world].rule
    if tiles.population > MAX_CELLS or not rule.stays_blank:
        return None
    return WorldCells(EmptySpace.of(rule, atlas.generation(world)), Boundaries(atlas.edges), tiles.points(atlas.grid))


def settle_all(atlas: BatchAtlas, steps: int) -> Generator[None, None, list[tuple[int, int | None]]]:
    """Return, for each world, the generations that a run until settled takes, and its lifespan if it has one."""
    endings: dict[int, Ending] = {}
    done = more = 0
    with closing(AtlasTracker(atlas)) as tracked:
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


def first_generations(
    atlas: BatchAtlas, steps: int, holds: Callable[[Numbers], NDArray[np.bool_]]
) -> Generator[None, None, list[int | None]]:
    """Return, for each world, the first number of generations from 0 to `steps` after which a condition holds.

    `holds` is given an array of the `population` statistic, and answers for each element. The atlas does not change.
    """
    found: list[int | None] = [None] * len(atlas)
    worlds = np.arange(len(atlas))  # those that are left
    running = atlas.copy()
    done = more = 0
    while True:
        populations = running.populations((yield from running.reading(more)).populations)
        done += more
        held = holds(populations.ravel()).reshape(populations.shape)
        finished = held.any(axis=0)
        firsts = held.argmax(axis=0) + (done + 1 - len(held))
        for world, first in zip(worlds[finished].tolist(), firsts[finished].tolist(), strict=True):
            found[world] = first
        if finished.all() or not (more := min(CHECK_EVERY, steps - done)):
            return found
        running, worlds = running.copy(np.flatnonzero(~finished)), worlds[~finished]
