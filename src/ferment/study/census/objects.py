"""Finds a world's objects: the smallest sets of cells that repeat when they are run on their own."""

from collections import Counter
from collections.abc import Generator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ferment.core.model.base import Capability
from ferment.core.simulation.simulation import Simulation
from ferment.models.life.rules.tables.table import Table
from ferment.study.census.apgcode import apgcode, growth_code
from ferment.study.census.boundaries import WorldCells
from ferment.study.census.groups import CellGroups
from ferment.study.census.growth import Emitter, finding_emitter
from ferment.study.census.joining import joining_all
from ferment.study.census.names import UNSETTLED, WALLED
from ferment.study.census.separation import separate_objects, separate_unsettled
from ferment.study.census.shapes import Component, EmptySpace, Orbit, Shape
from ferment.util.errors import BadInput, quoted
from ferment.util.work import reporting

MAX_CELLS = 1 << 21
MAX_SEPARATED_CELLS = 100  # a larger group that does not repeat is not searched for pieces that do


class CensusObject(NamedTuple):
    """An object and its apgcode."""

    code: str
    shape: Shape  # where it is. On a torus it may reach over a seam


def tally(objects: list[CensusObject]) -> dict[str, int]:
    """Count the objects by apgcode: the commonest first, and what has not settled last."""
    counts = Counter(found.code for found in objects)
    return dict(sorted(counts.items(), key=lambda item: (item[0] == UNSETTLED, -item[1], item[0])))


def require_countable(simulation: Simulation) -> None:
    if not simulation.model.can(Capability.CENSUS):
        raise BadInput(f"a census is of Life and its relatives, and this world is {simulation.model.title}.")
    if simulation.topology.has_seams:
        raise BadInput(f"a census cannot follow objects across the seams of this {simulation.edges}.")
    if isinstance(rule := simulation.parameters.parsed_rule, Table):
        raise BadInput(f"a census is of rules of birth and survival, and {quoted(rule.name)} is a rule table.")
    if not rule.stays_blank:
        raise BadInput("under this rule empty space comes to life, so no object stands apart for a census.")


def find_objects(simulation: Simulation) -> Generator[int, None, list[CensusObject]]:
    """Return a world's objects, yielding the percentage done. The world may move on after the first yield."""
    require_countable(simulation)
    groups = CellGroups(WorldCells.of(simulation, MAX_CELLS))
    for _ in groups.running_each():
        yield groups.percent_run // 2
    objects = yield from reporting(_joining(groups), 50)
    objects += [found for component in groups.components.values() for found in _found_in(groups.space, component)]
    unsettled = groups.unsettled
    for done, group in enumerate(unsettled):
        objects += _found_in_unsettled(groups, group)
        yield 50 + 50 * done // len(unsettled)
    return objects


def _joining(groups: CellGroups) -> Generator[None, None, list[CensusObject]]:
    """Join the groups that belong together. Returns the gun or puffer, if there is one, and removes its groups."""
    emitter = yield from finding_emitter(groups)
    if emitter and (yield from emitter.is_unhindered(groups)):  # so it is no part of a larger oscillator
        found = [_remove_emitter(emitter, groups)]
        yield from joining_all(groups)
        return found
    unsettled = groups.unsettled
    yield from joining_all(groups)
    if emitter or groups.unsettled != unsettled:
        emitter = yield from finding_emitter(groups)
    return [_remove_emitter(emitter, groups)] if emitter else []


def _remove_emitter(emitter: Emitter, groups: CellGroups) -> CensusObject:
    own = emitter.own_groups(groups)
    shape = Shape.of(groups.points_of(own))
    groups.remove(own)
    return CensusObject(growth_code(emitter.populations()), shape)


def _found_in(space: EmptySpace, component: Component) -> list[CensusObject]:
    objects = (_named_cached if component.orbit.is_small else _named)(space, component.orbit)
    return [CensusObject(code, shape.moved(component.x, component.y)) for code, shape in objects]


def _found_in_unsettled(groups: CellGroups, group: int) -> list[CensusObject]:
    """Return the objects in an unsettled group. Some of it may be objects that are only passing."""
    shape = groups.shape_of([group])
    if shape is None:
        x, y, _ = groups.points_of([group])[0].tolist()
        return [CensusObject(UNSETTLED, Shape(x, y, np.zeros((1, 1), np.uint8)))]  # only its place is kept
    pieces = (
        separate_unsettled(groups.space, shape) if np.count_nonzero(shape.cells) <= MAX_SEPARATED_CELLS else [shape]
    )
    components = [groups.component_of(piece) if len(pieces) > 1 else None for piece in pieces]
    objects = []
    for piece, component in zip(pieces, components, strict=True):
        objects += _found_in(groups.space, component) if component else [CensusObject(UNSETTLED, piece)]
    return objects


def _named(space: EmptySpace, orbit: Orbit) -> tuple[CensusObject, ...]:
    if orbit.walled:
        return (CensusObject(WALLED, orbit.phases[0]),)
    return tuple(CensusObject(apgcode(each, space), each.phases[0]) for each in separate_objects(space, orbit))


_named_cached = lru_cache(maxsize=1 << 12)(_named)
