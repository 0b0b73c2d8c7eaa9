"""Takes some runs of a sweep through their steps in batch atlases."""

from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.gl.shaders import Shaders
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import BatchMember
from ferment.models.life.batch.tiles import Tiles
from ferment.study.batch.groups import pack_for_atlas
from ferment.study.settling.batched import settle_all


class BatchedRun(NamedTuple):
    """The results of a run that was stepped in an atlas. `end` builds its last generation as a world of its own."""

    steps: int
    lifespan: int | None
    series: list[Stats]
    stats: Stats
    end: Callable[[], Simulation]


def run_together(
    specs: list[WorldSpec],
    shaders: Shaders,
    steps: int,
    until_settled: bool,
    every: int | None,
    cancelled: Callable[[], bool],
) -> dict[int, BatchedRun]:
    """Run the specs that have another to share an atlas with. Returns their results, by index in `specs`."""
    by_grid: dict[object, dict[int, tuple[BatchMember, Tiles]]] = defaultdict(dict)
    for index, spec in enumerate(specs):
        if start := pack_for_atlas(spec, shaders):
            setup = start[0].setup
            by_grid[None if setup.topology.is_open else setup.edges][index] = start
    batched_runs: dict[int, BatchedRun] = {}

    def running() -> Generator[None, None, None]:
        for starts in by_grid.values():
            if len(starts) > 1:
                with closing(BatchAtlas.of(starts.values(), shaders)) as atlas:
                    found = yield from _run_atlas(atlas, steps, until_settled, every)
                batched_runs.update(zip(starts, found, strict=True))

    for _ in running():
        if cancelled():
            break
    return batched_runs


def _run_atlas(
    atlas: BatchAtlas, steps: int, until_settled: bool, every: int | None
) -> Generator[None, None, list[BatchedRun]]:
    worlds = range(len(atlas))
    ends: list[tuple[int, int | None]] = [(steps, None)] * len(atlas)
    if until_settled:
        ends = yield from settle_all(atlas, steps)
    goals = np.array([goal for goal, _ in ends])
    series = [[atlas.stats(world)] if every else [] for world in worlds]
    while (left := goals - atlas.elapsed).any():
        yield from atlas.stepping(np.minimum(left, min(every or steps, steps)))
        for world in np.flatnonzero(left).tolist() if every else ():
            series[world].append(atlas.stats(world))
    return [
        BatchedRun(*ends[world], series[world], atlas.stats(world), partial(atlas.simulation, world, "gpu"))
        for world in worlds
    ]
