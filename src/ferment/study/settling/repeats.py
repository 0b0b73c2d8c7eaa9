"""Runs one world a generation at a time, until its whole pattern repeats, in place or moved."""

import hashlib
import sys
from collections.abc import Generator
from functools import partial
from typing import NamedTuple

import numpy as np

from ferment.core.model.base import Capability
from ferment.core.simulation.events import Script
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Cells, bands_of
from ferment.models.life.rules.marks import WALL
from ferment.study.census.boundaries import Boundaries
from ferment.study.digest import shape_digest
from ferment.study.settling.lifespan import Cycle, SettleTracker
from ferment.study.settling.proof import counts_cells, population_of, world_cells_of
from ferment.util.errors import BadInput

MAX_TIES = 4  # places to cut a torus, on each axis, that are worth comparing


class Repeat(NamedTuple):
    cycle: Cycle
    dx: int = 0
    dy: int = 0


def require_life(simulation: Simulation, what: str) -> None:
    model = simulation.model
    if not model.can(Capability.IDENTIFY):
        raise BadInput(f"{what} works on Life and its relatives, and this world is {model.title}.")


def last_change(script: Script, start: int) -> int:
    """Return the step of the last event that changes anything, or `start` if later. No earlier repeat counts."""
    return max([start, *(event.step for event in script.events if event.values or event.stamps or event.strokes)])


def find_repeat(
    simulation: Simulation, last: int, tracker: SettleTracker, *, proving: bool = True
) -> Generator[None, None, Repeat | None]:
    """Step a world until it repeats, and return that repeat, or None at the generation `last`.

    The tracker records each generation and, if `proving`, tries for a proof.
    """
    seen: dict[bytes, tuple[int, int, int]] = {}
    place_matters = _has_walls(simulation)
    while True:
        shape, x, y = record_generation(simulation, tracker)
        if place_matters:
            shape += repr((x, y)).encode()
        if tracker.died:
            return Repeat(Cycle(simulation.generation, 1))
        if shape in seen:
            then, old_x, old_y = seen[shape]
            return Repeat(Cycle(then, simulation.generation - then), *simulation.edges.shortest(x - old_x, y - old_y))
        if proving:
            yield from tracker.proving(partial(world_cells_of, simulation), is_last=simulation.generation >= last)
        if simulation.generation >= last:
            return None
        seen[shape] = simulation.generation, x, y
        yield
        simulation.step(1)


def record_generation(simulation: Simulation, tracker: SettleTracker) -> tuple[bytes, int, int]:
    """Give a tracker the present generation. Returns a hash of the cells, and where they are."""
    shape, x, y = _fingerprint(simulation)
    if tracker.generation < tracker.start and Boundaries.of(simulation, sys.maxsize).has_erasable_marks:
        shape += b"labels"  # the same live cells may fare otherwise later
    rule = simulation.parameters.parsed_rule
    if counts_cells(rule):
        population = simulation.counts.unlike_space(simulation.stats())
    else:
        population = sum(population_of(simulation.reader.read(band), rule) for band in bands_of(simulation.boxes))
    tracker.record([population], [int.from_bytes(hashlib.sha256(shape + repr((x, y)).encode()).digest())])
    return shape, x, y


def _has_walls(simulation: Simulation) -> bool:
    """Return whether a world has any of History's walls, into which a spaceship may yet fly."""
    bands = bands_of(simulation.boxes) if simulation.model.pattern_field else ()
    return any((simulation.reader.as_saved(band) == WALL).any() for band in bands)


def _fingerprint(simulation: Simulation) -> tuple[bytes, int, int]:
    """Return a hash of the pattern, and its x and y. On a plane the position is hashed too, as the edges matter."""
    box = simulation.bounds
    if not simulation.edges.wraps or box.size.area > 1 << 24:
        return shape_digest(simulation), box.x, box.y
    digest = hashlib.sha256(repr((box.size, simulation.background)).encode())
    cells = simulation.reader.pattern(box)
    cuts = [(x, y) for x in _cuts(cells, 0) for y in _cuts(cells, 1)]
    rolled, x, y = min((np.roll(cells, (-y, -x), (0, 1)).tobytes(), x, y) for x, y in cuts)
    digest.update(rolled)
    return digest.digest(), x, y


def _cuts(cells: Cells, axis: int) -> list[int]:
    """Return the places along an axis where a pattern on a torus may be said to start: after the widest gap."""
    used = np.flatnonzero(cells.any(axis))
    if not len(used):
        return [0]
    gaps = np.diff(used, prepend=used[-1] - cells.shape[1 - axis])
    starts = used[gaps == gaps.max()].tolist()
    return starts if len(starts) <= MAX_TIES else [0]
