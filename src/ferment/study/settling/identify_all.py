"""`identify` for all the worlds of a batch atlas at once, with the same answers as each gets on its own."""

from collections.abc import Generator
from contextlib import closing
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.tiling import Axis, axes_of
from ferment.study.settling.batched import AtlasTracker
from ferment.study.settling.identity import Identity, activity_start, forecast_activity
from ferment.study.settling.lifespan import CHECK_EVERY, SettleTracker, repeating_from
from ferment.study.settling.repeats import MAX_TIES, Repeat, find_repeat
from ferment.util.errors import counted
from ferment.util.memory import require_memory
from ferment.util.work import reporting

BYTES_PER_GENERATION = 100  # that is remembered of a world
MAX_REFERENCE_TILES = 700  # a world with more is quicker on the GPU
MIN_EVIDENCE = 8  # generations for which an open world must seem to have moved as a whole, unless none are to come


def identify_all(atlas: BatchAtlas, steps: int) -> Generator[int, None, list[Identity]]:
    """Identify a copy of every world within so many steps. Yields the generations done so far."""
    identities: dict[int, Identity] = {}
    done = more = 0
    look_at = CHECK_EVERY
    with closing(AtlasTracker(atlas, outlined=True)) as tracked:
        while True:
            if done <= max(0, steps - 2):  # the activity is of that generation, or of one like it
                recent = tracked.atlas.copy(), tracked.worlds
            yield from reporting(tracked.advancing(more, is_last=done + more >= steps), done)
            done += more
            more = min(CHECK_EVERY, steps - done)
            looking = done >= look_at or not more  # at doubling intervals, as it searches the whole history
            if looking:
                look_at = 2 * done
                needed = len(tracked.worlds) * min(done, steps - done) * BYTES_PER_GENERATION
                what = f"watching {counted(len(tracked.worlds), 'world')} for longer"
                require_memory(needed, what, "Use fewer steps.")
            apart = {} if atlas.grid else _drifting_apart(atlas, tracked, steps)
            tracked.drop(set(apart))
            due = [world for world in tracked.worlds if looking or tracked.trackers[world].cycle]
            repeats = yield from reporting(_repeats(atlas, tracked, due, is_last=not more), done)
            finished = {world: repeats.get(world) for world in tracked.worlds if world in repeats or not more}
            activities = yield from reporting(_activities(atlas, *recent, finished, steps), done)
            for world, each in (apart | activities).items():
                identities[world] = Identity.of(repeats.get(world), tracked.trackers[world], each)
            tracked.drop(set(finished))
            if not tracked.worlds:
                return [identities[world] for world in range(len(atlas))]


def _drifting_apart(atlas: BatchAtlas, tracked: AtlasTracker, steps: int) -> dict[int, float]:
    """Return the activity of each open world that is proved never to repeat. Its future needs no stepping."""
    found = {}
    for world in tracked.worlds:
        tracker = tracked.trackers[world]
        if tracker.proved and tracker.forecast and tracker.forecast.drifts_apart:
            later = atlas.generation(world) + steps - 2 - tracker.proved.generation
            if later >= 0:
                found[world] = forecast_activity(tracker.forecast, later)
    return found


def _repeats(
    atlas: BatchAtlas, tracked: AtlasTracker, worlds: list[int], *, is_last: bool
) -> Generator[None, None, dict[int, Repeat]]:
    """Return the repeats found among some worlds.

    A hash shows a repeat in place. The few worlds that may have moved as a whole are run again on their own.
    """
    found = {}
    suspects = {}
    for world in worlds:
        tracker = tracked.trackers[world]
        if tracker.cycle:
            found[world] = Repeat(tracker.cycle)
        if tracker.died or (tracker.cycle and not atlas.edges.wraps):  # only on a torus does a spaceship come back
            continue
        populations = tracker.populations
        outlines = np.concatenate(tracked.outlines[world])[: len(populations)]
        if periods := _moving_periods(atlas, populations, outlines):
            measures = np.column_stack([populations, _sizes(atlas, outlines)])
            starts = [repeating_from(measures, period) for period in periods]  # no cycle began earlier
            evidence = len(measures) - min(map(add, starts, periods))
            if evidence >= MIN_EVIDENCE or is_last or atlas.grid:  # else a later look will find it, if it is real
                suspects[world] = min(starts)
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
        across, down = axes_of(atlas.grid)
        columns, rows = np.hsplit(outlines, [across.tiles])
        same_x, moved_x = _rotation_matches(columns[earlier], columns[-1], across)
        same_y, moved_y = _rotation_matches(rows[earlier], rows[-1], down)
        moved = (moved_x & (same_y | moved_y)) | (same_x & moved_y)
    else:
        return []
    return (len(populations) - 1 - earlier[moved]).tolist()


def _sizes(atlas: BatchAtlas, outlines: NDArray[Any]) -> NDArray[Any]:
    """Return the sizes of outlines, which stay the same when a pattern moves."""
    return np.bitwise_count(outlines).sum(axis=1, dtype=int) if atlas.grid else outlines[:, 2:] - outlines[:, :2]


def _rotation_matches(earlier: NDArray[Any], now: NDArray[Any], axis: Axis) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return whether each earlier row of bits equals the present one, and whether it does once rotated."""
    tiles, places = axis.holders()

    def as_bytes(words: NDArray[Any]) -> bytes:
        return (words[tiles] >> places & 1).astype(np.uint8).tobytes()

    same = (earlier == now).all(axis=1)
    rotated = np.zeros_like(same)
    bits = as_bytes(now)
    if 0 in bits or axis.length <= MAX_TIES:  # else `find_repeat` has no place to cut the torus
        twice = (bits + bits)[1:-1]
        rotated[same] = bits in twice
        for index in np.flatnonzero(~same & (np.bitwise_count(earlier).sum(axis=1) == bits.count(1))):
            rotated[index] = as_bytes(earlier[index]) in twice
    return same, rotated


def _activities(
    atlas: BatchAtlas, recent: BatchAtlas, held: list[int], repeats: dict[int, Repeat | None], steps: int
) -> Generator[None, None, dict[int, float]]:
    """Return the activities of some worlds. `recent` has the worlds `held`, at least two generations before the end."""
    found = dict.fromkeys(repeats, 0.0)
    generations = {}  # by number in `recent`
    for number, world in enumerate(held):
        if world in repeats:
            repeat = repeats[world]
            if (generation := activity_start(repeat, atlas.generation(world), steps)) is not None:
                left = generation - recent.generation(number)
                generations[number] = left % repeat.cycle.period if repeat and left < 0 else left
    if generations:
        before = recent.copy(list(generations))
        yield from before.stepping(np.array(list(generations.values())))
        after = before.copy()
        yield from after.stepping(2)
        changes = after.tiles.changes_from(before.tiles).owned(atlas.grid)
        for copied, number in enumerate(generations):
            changed = changes.of_world(copied)
            if atlas.grid:
                found[held[number]] = changed.population / atlas.grid.area
            elif not (bounds := after.tiles.of_world(copied).bounds()).empty:
                found[held[number]] = changed.within(bounds).population / bounds.size.area
            yield
    return found


def _as_simulation(atlas: BatchAtlas, world: int) -> Simulation:
    small = len(atlas.tiles.of_world(world).keys) <= MAX_REFERENCE_TILES
    return atlas.simulation(world, "reference" if small else "gpu")
