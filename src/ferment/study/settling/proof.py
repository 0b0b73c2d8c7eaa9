"""Proves that a world has settled though its cells do not repeat, as when spaceships escape."""

from collections import Counter, defaultdict
from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.hash_rng import mix64
from ferment.core.simulation.simulation import Simulation
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.tables.table import Table
from ferment.study.census.ground import Scene
from ferment.study.census.lasting import lasting_parts
from ferment.study.census.neighbours import Crowded

MAX_CELLS = 1 << 23

Forecast = list[NDArray[np.int64]]  # the populations from now on are the sum of these, each repeated for ever


def counts_cells(rule: AnyRule) -> bool:
    """Whether `population_of` is the plain number of cells."""
    return not isinstance(rule, Table)


def population_of(cells: NDArray[Any], rule: AnyRule) -> int:
    """What a lifespan follows. A table's states count differently, or a signal on a wire would not be seen at all."""
    if counts_cells(rule):
        return int(np.count_nonzero(cells))
    weights = (mix64(np.arange(rule.states, dtype=np.uint64)) >> 34).astype(np.int64) + 1
    weights[:2] = 0, 1
    return int(np.bincount(cells.ravel(), minlength=rule.states) @ weights)


def scene_of(simulation: Simulation) -> Scene | None:
    """None if only a repeat of its cells can prove anything."""
    topology = simulation.topology
    edited = simulation.engine_name == "gpu" and not simulation.shaders.are_built_in  # then its rule is not known
    if edited or not (topology.is_plain or topology.is_tube) or not simulation.parameters.parsed_rule.stays_blank:
        return None
    try:
        return Scene.of(simulation, MAX_CELLS)
    except Crowded:
        return None


def prove(scene: Scene | None, longest: int) -> Generator[None, None, Forecast | None]:
    """None if it finds no proof among periods of up to `longest`."""
    if scene is None or (parts := (yield from lasting_parts(scene, longest))) is None:
        return None
    by_period: dict[int, Any] = defaultdict(int)
    for loop, count in Counter(part.loop for part in parts).items():
        populations = [population_of(phase.cells, scene.space.rule) for phase in loop.phases]
        by_period[loop.period] += count * np.array(populations, np.int64)
    return list(by_period.values())
