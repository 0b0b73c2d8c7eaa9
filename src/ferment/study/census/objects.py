"""Finds a world's objects: the smallest sets of cells that come back when they are run on their own."""

from collections import Counter
from collections.abc import Generator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ferment.core.model.base import Capability
from ferment.core.simulation.simulation import Simulation
from ferment.models.life.rules.tables.table import Table
from ferment.study.census.apgcode import apgcode, growth_code
from ferment.study.census.ground import Scene
from ferment.study.census.groups import Groups
from ferment.study.census.growth import Emitter, finding_emitter
from ferment.study.census.joining import joining_all
from ferment.study.census.names import UNSETTLED, WALLED
from ferment.study.census.parting import objects_of, passing
from ferment.study.census.shapes import Loop, Part, Shape, Space
from ferment.util.errors import BadInput, quoted
from ferment.util.work import reporting

MAX_CELLS = 1 << 21
MAX_PASSING = 100  # cells. A larger group that does not come back is not searched for pieces that do


class Found(NamedTuple):
    code: str
    shape: Shape  # where it is. On a torus it may reach over a seam


def tally(objects: list[Found]) -> dict[str, int]:
    """The commonest first, and what has not settled last."""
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


def find_objects(simulation: Simulation) -> Generator[int, None, list[Found]]:
    """Yields the percentage that is done. The cells are read before that, so the world may then move on."""
    require_countable(simulation)
    groups = Groups(Scene.of(simulation, MAX_CELLS))
    for _ in groups.running_each():
        yield groups.percent_run // 2
    objects = yield from reporting(_joining(groups), 50)
    objects += [found for part in groups.parts.values() for found in _found_in(groups.space, part)]
    restless = groups.restless
    for done, group in enumerate(restless):
        objects += _found_in_restless(groups, group)
        yield 50 + 50 * done // len(restless)
    return objects


def _joining(groups: Groups) -> Generator[None, None, list[Found]]:
    """Returns the gun or puffer, if there is one. Its groups are removed."""
    emitter = yield from finding_emitter(groups)
    if emitter and (yield from emitter.is_unhindered(groups)):  # so it is no part of a larger oscillator
        found = [_taking_out(emitter, groups)]
        yield from joining_all(groups)
        return found
    restless = groups.restless
    yield from joining_all(groups)
    if emitter or groups.restless != restless:
        emitter = yield from finding_emitter(groups)
    return [_taking_out(emitter, groups)] if emitter else []


def _taking_out(emitter: Emitter, groups: Groups) -> Found:
    own = emitter.own_groups(groups)
    shape = Shape.of(groups.points_of(own))
    groups.remove(own)
    return Found(growth_code(emitter.populations()), shape)


def _found_in(space: Space, part: Part) -> list[Found]:
    objects = (_remembered if part.loop.is_small else _named)(space, part.loop)
    return [Found(code, shape.moved(part.x, part.y)) for code, shape in objects]


def _found_in_restless(groups: Groups, group: int) -> list[Found]:
    """Some of it may be objects that are only passing."""
    shape = groups.shape_of([group])
    if shape is None:
        x, y, _ = groups.points_of([group])[0].tolist()
        return [Found(UNSETTLED, Shape(x, y, np.zeros((1, 1), np.uint8)))]  # only its place is kept
    pieces = passing(groups.space, shape) if np.count_nonzero(shape.cells) <= MAX_PASSING else [shape]
    parts = [groups.part_of(piece) if len(pieces) > 1 else None for piece in pieces]
    objects = []
    for piece, part in zip(pieces, parts, strict=True):
        objects += _found_in(groups.space, part) if part else [Found(UNSETTLED, piece)]
    return objects


def _named(space: Space, loop: Loop) -> tuple[Found, ...]:
    if loop.walled:
        return (Found(WALLED, loop.phases[0]),)
    return tuple(Found(apgcode(each, space), each.phases[0]) for each in objects_of(space, loop))


_remembered = lru_cache(maxsize=1 << 12)(_named)
