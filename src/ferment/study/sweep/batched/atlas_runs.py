"""Takes the runs of a sweep that share one of Life's batch atlases through their steps, each to its own end."""

from collections.abc import Generator
from functools import partial

import numpy as np

from ferment.core.model.conditions import Condition
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.study.settling.batched import first_generations, settle_all
from ferment.study.sweep.batched.run_rules import BatchedRun, RunRules


def atlas_can_check(condition: Condition | None, *, is_open: bool) -> bool:
    """Whether a condition follows from the populations, which are all that an atlas counts in every generation."""
    return not condition or condition.statistic == "population" or (condition.statistic == "density" and not is_open)


def run_atlas(atlas: BatchAtlas, rules: RunRules) -> Generator[tuple[int, BatchedRun] | None, None, None]:
    """Yield each world's number and result, and None between pieces of work."""
    steps, until_settled, condition, every = rules
    worlds = range(len(atlas))
    ends: list[tuple[int, int | None]] = [(steps, None)] * len(atlas)
    if until_settled:
        ends = yield from settle_all(atlas, steps)
    elif condition:
        area = atlas.grid.area if atlas.grid and condition.statistic == "density" else 1
        firsts = yield from first_generations(atlas, steps, lambda populations: condition.test(populations / area))
        ends = [(steps if first is None else first, None) for first in firsts]
    goals = np.array([goal for goal, _ in ends])
    series = [[atlas.stats(world)] if every else [] for world in worlds]
    while (left := goals - atlas.elapsed).any():
        yield from atlas.stepping(np.minimum(left, min(every or steps, steps)))
        for world in np.flatnonzero(left).tolist() if every else ():
            series[world].append(atlas.stats(world))
    for world in worlds:
        end = partial(atlas.simulation, world, "gpu")
        yield world, BatchedRun(*ends[world], series[world], atlas.stats(world), end)
