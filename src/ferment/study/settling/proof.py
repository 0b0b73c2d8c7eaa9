"""Proves that a world has settled though its cells do not repeat, as when spaceships escape."""

from collections import Counter, defaultdict
from collections.abc import Generator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.hash_rng import mix64
from ferment.core.simulation.simulation import Simulation
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.tables.table import Table
from ferment.study.census.boundaries import WorldCells
from ferment.study.census.neighbours import TooManyCells
from ferment.study.census.shapes import Component, Orbit
from ferment.study.census.stability import stable_components

MAX_CELLS = 1 << 23


class Forecast(NamedTuple):
    """What a proof tells of a world's future."""

    components: list[Component]  # each of which goes on for ever as it would alone
    populations: list[NDArray[np.int64]]  # those from now on are the sum of these, each repeated for ever

    @property
    def drifts_apart(self) -> bool:
        """Whether its components differ in velocity. An open world then never repeats as a whole."""
        return len({component.orbit.velocity for component in self.components}) > 1

    def cells_after(self, generations: int) -> dict[tuple[int, int], int]:
        """Return the state at each x and y of an open world, where it is not that of empty space."""
        cells = {}
        for orbit, left, top in self.components:
            periods, phase = divmod(generations, orbit.period)
            dx, dy = left + periods * orbit.dx, top + periods * orbit.dy
            points = (_points_cached if orbit.is_small else _points)(orbit, phase)
            cells.update({(x + dx, y + dy): state for x, y, state in points})
        return cells


def _points(orbit: Orbit, phase: int) -> list[list[int]]:
    return orbit.phases[phase].points.tolist()


_points_cached = lru_cache(maxsize=1 << 8)(_points)


def counts_cells(rule: AnyRule) -> bool:
    """Whether `population_of` is the plain number of cells."""
    return not isinstance(rule, Table)


def population_of(cells: NDArray[Any], rule: AnyRule) -> int:
    """Return the population that a lifespan follows. A rule table's states are weighted, so that signals show."""
    if counts_cells(rule):
        return int(np.count_nonzero(cells))
    weights = (mix64(np.arange(rule.states, dtype=np.uint64)) >> 34).astype(np.int64) + 1
    weights[:2] = 0, 1
    return int(np.bincount(cells.ravel(), minlength=rule.states) @ weights)


def world_cells_of(simulation: Simulation) -> WorldCells | None:
    """Read a world for a proof, or return None if only a repeat of its cells can prove anything."""
    topology = simulation.topology
    edited = simulation.engine_name == "gpu" and not simulation.shaders.are_built_in  # then its rule is not known
    if edited or not (topology.is_plain or topology.is_tube) or not simulation.parameters.parsed_rule.stays_blank:
        return None
    try:
        return WorldCells.of(simulation, MAX_CELLS)
    except TooManyCells:
        return None


def prove(world_cells: WorldCells | None, max_period: int) -> Generator[None, None, Forecast | None]:
    """Return the world's future, or None if no proof is found among periods of up to `max_period`."""
    if world_cells is None or (components := (yield from stable_components(world_cells, max_period))) is None:
        return None
    by_period: dict[int, Any] = defaultdict(int)
    for orbit, count in Counter(component.orbit for component in components).items():
        populations = [population_of(phase.cells, world_cells.space.rule) for phase in orbit.phases]
        by_period[orbit.period] += count * np.array(populations, np.int64)
    return Forecast(components, list(by_period.values()))
