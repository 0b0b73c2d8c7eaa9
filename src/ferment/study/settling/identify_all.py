"""`identify` for all the worlds of a batch atlas at once, with the same answers as each gets on its own."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.tiles import tiles_across
from ferment.study.settling.batched import AtlasTracker
from ferment.study.settling.identity import Identity, activity, activity_start
from ferment.study.settling.lifespan import CHECK_EVERY, SettleTracker, repeating_from
from ferment.study.settling.repeats import MAX_TIES, Repeat, find_repeat
from ferment.util.errors import counted
from ferment.util.memory import require_memory
from ferment.util.work import reporting

BYTES_PER_GENERATION = 200  # that is remembered of a world
MAX_REFERENCE_TILES = 256  # a world with more is quicker on the GPU


def identify_all(atlas: BatchAtlas, steps: int) -> Generator[int, None, list[Identity]]:
    """Identify a copy of every world within so many steps. Yields the generations done so far."""
    tracked = AtlasTracker(atlas, outlined=True)
    repeats: list[Repeat | None] = [None] * len(atlas)
    done = more = 0
    look_at = CHECK_EVERY
    while True:
        yield from reporting(tracked.advancing(more, is_last=done + more >= steps), done)
        done += more
        more = min(CHECK_EVERY, steps - done)
        looking = done >= look_at or not more  # at doubling intervals, as it searches the whole history
        if looking:
            look_at = 2 * done
            needed = len(tracked.worlds) * min(done, steps - done) * BYTES_PER_GENERATION
            require_memory(needed, f"watching {counted(len(tracked.worlds), 'world')} for longer", "Use fewer steps.")
        due = [world for world in tracked.worlds if looking or tracked.trackers[world].cycle]
        found = yield from reporting(_repeats(atlas, tracked, due), done)
        for world, repeat in found.items():
            repeats[world] = repeat
        tracked.drop(set(found))
        if not tracked.worlds or not more:
            break
    activities = yield from reporting(_activities(atlas, repeats, steps), done)
    return [Identity.of(*each) for each in zip(repeats, tracked.trackers, activities, strict=True)]


def _repeats(atlas: BatchAtlas, tracked: AtlasTracker, worlds: list[int]) -> Generator[None, None, dict[int, Repeat]]:
    """Return the repeats found among some worlds.

    A hash shows a repeat in place. The few worlds that may have moved as a whole are run again on their own.
    """
    found = {}
    suspects = {}
    for world in worlds:
        tracker = tracked.trackers[world]
        if tracker.cycle:
            found[world] = Repeat(tracker.cycle)
        populations = tracker.populations
        outlines = np.concatenate(tracked.outlines[world])[: len(populations)]
        if not tracker.died and (periods := _moving_periods(atlas, populations, outlines)):
            measures = np.column_stack([populations, _sizes(atlas, outlines)])
            suspects[world] = min(repeating_from(measures, period) for period in periods)  # no cycle began earlier
    if suspects:
        again = atlas.copy(list(suspects))
        yield from again.stepping(np.array(list(suspects.values())))
        for number, world in enumerate(suspects):
            with closing(_as_simulation(again, number)) as simulation:
                last = tracked.trackers[world].generation
                if repeat := (yield from find_repeat(simulation, last, SettleTracker(simulation.setup), proving=False)):
                    found[world] = repeat
    return found


def _moving_periods(atlas: BatchAtlas, populations: NDArray[Any], outlines: NDArray[Any]) -> list[int]:
    """Return each number of generations ago at which a world had its present population and outline elsewhere."""
    earlier = np.flatnonzero(populations[:-1] == populations[-1])
    if not atlas.grid:
        shifts = outlines[-1] - outlines[earlier]
        moved = (shifts[:, :2] == shifts[:, 2:]).all(axis=1) & shifts.any(axis=1)
    elif atlas.edges.wraps:
        columns, rows = np.hsplit(outlines, [tiles_across(atlas.grid.width)])
        same_x, moved_x = _rotation_matches(columns[earlier], columns[-1], atlas.grid.width)
        same_y, moved_y = _rotation_matches(rows[earlier], rows[-1], atlas.grid.height)
        moved = (moved_x & (same_y | moved_y)) | (same_x & moved_y)
    else:
        return []
    return (len(populations) - 1 - earlier[moved]).tolist()


def _sizes(atlas: BatchAtlas, outlines: NDArray[Any]) -> NDArray[Any]:
    """Return the sizes of outlines, which stay the same when a pattern moves."""
    return np.bitwise_count(outlines).sum(axis=1, dtype=int) if atlas.grid else outlines[:, 2:] - outlines[:, :2]


def _rotation_matches(earlier: NDArray[Any], now: NDArray[Any], length: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return whether each earlier row of bits equals the present one, and whether it does once rotated."""

    def as_bytes(words: NDArray[Any]) -> bytes:
        return np.unpackbits(words.astype("<u4").view(np.uint8), count=length, bitorder="little").tobytes()

    same = (earlier == now).all(axis=1)
    rotated = np.zeros_like(same)
    bits = as_bytes(now)
    if 0 in bits or length <= MAX_TIES:  # else `find_repeat` has no place to cut the torus
        twice = (bits + bits)[1:-1]
        rotated[same] = bits in twice
        for index in np.flatnonzero(~same & (np.bitwise_count(earlier).sum(axis=1) == bits.count(1))):
            rotated[index] = as_bytes(earlier[index]) in twice
    return same, rotated


def _activities(atlas: BatchAtlas, repeats: list[Repeat | None], steps: int) -> Generator[None, None, list[float]]:
    found = [0.0] * len(atlas)
    generations = {}
    for world, repeat in enumerate(repeats):
        start = atlas.generation(world)
        if (generation := activity_start(repeat, start, steps)) is not None:
            generations[world] = generation - start
    if generations:
        before = atlas.copy(list(generations))
        yield from before.stepping(np.array(list(generations.values())))
        after = before.copy()
        yield from after.stepping(2)
        for number, world in enumerate(generations):
            if atlas.grid:
                found[world] = int(np.count_nonzero(before.pattern(number) != after.pattern(number))) / atlas.grid.area
            else:
                found[world] = activity(before.simulation(number, "reference"), after.simulation(number, "reference"))
            yield
    return found


def _as_simulation(atlas: BatchAtlas, world: int) -> Simulation:
    small = len(atlas.tiles.of_world(world).keys) <= MAX_REFERENCE_TILES
    return atlas.simulation(world, "reference" if small else "gpu")
