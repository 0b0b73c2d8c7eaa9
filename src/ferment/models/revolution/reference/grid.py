"""The reference's state, and the steps that its phases share: neighbours, pulls, claims and elections.

Every array is [y, x]. A Grid is never changed: a method that would change it returns a new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from ferment.core.model.fields import Array, Fields, Values
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Mask
from ferment.models.revolution.fields import CARRIED, KIND, TOTALS
from ferment.models.revolution.terms import DIRECTIONS, NO_DIRECTION, CellEvent, Kind

COPY_COST = tuple(each.name for each in (KIND, *CARRIED))  # what goes with a cell
Pull = tuple[Array, Array]


class SurveyFields(NamedTuple):
    """What phase 1 records for each place. The last three are directions."""

    fear: Array
    allies: Array
    bold: Mask  # whether a WHITE standing here is
    toward_red: Array
    white_heading: Array
    distress_heading: Array


@dataclass(frozen=True, eq=False)
class Grid:
    edges: Edges
    kind: Array
    timer: Array
    energy: Array
    siege: Array
    alert: Array
    spent: Array
    idle: Array
    events: Array  # a bit for each CellEvent; stays with the place
    stress: int = 0
    tension: int = 0
    outcome: int = 0
    outcome_step: int = 0
    totals: Values = field(default_factory=dict)
    survey: SurveyFields | None = None

    @classmethod
    def of(cls, edges: Edges, fields: Fields, values: Values) -> "Grid":
        """Make a Grid from stored fields. It holds them as signed numbers, so that the rules can subtract."""
        arrays: dict[str, Any] = {name: fields[name].astype(np.int16) for name in (*COPY_COST, "events")}
        totals = {value.name: values.get(value.name, 0) for value in TOTALS}
        return cls(edges, **arrays, **{name: values[name] for name in values.keys() - totals.keys()}, totals=totals)

    # Looking around

    def at(self, values: Array, offsets: Sequence[tuple[int, int]], outside: int = 0) -> list[Array]:
        """For each (dx, dy), what every place finds that far away."""
        reach = max(max(abs(dx), abs(dy)) for dx, dy in offsets)
        padded = self.edges.pad(values, reach, outside)
        height, width = values.shape
        return [padded[reach + dy : reach + dy + height, reach + dx : reach + dx + width] for dx, dy in offsets]

    def ahead(self, values: Array, direction: Array) -> Array:
        """What each place finds one step away in its own direction: 0 if it has none, or faces a wall."""
        return reduce(np.add, (found * (direction == d) for d, found in enumerate(self.at(values, DIRECTIONS))))

    def holds(self, kind: Kind) -> Mask:
        return self.kind == int(kind)

    def count(self, members: Mask) -> Array:
        """How many of each place's eight neighbours are members."""
        return self.within(members, 1) - members

    def neighbours(self, kind: Kind) -> Array:
        return self.count(self.holds(kind))

    def within(self, members: Mask, radius: int) -> Array:
        """Count the members within `radius` of each place, itself included."""
        side = 2 * radius + 1
        height, width = members.shape
        padded = self.edges.pad(members.astype(np.int8 if side * side < 128 else np.int16), radius)
        rows = reduce(np.add, (padded[:, x : x + width] for x in range(side)))
        return reduce(np.add, (rows[y : y + height] for y in range(side)))

    def pull(self, members: Mask, sight: int) -> Pull:
        """Return the x and y of the members' pull on each place, as docs/revolution.md defines it."""
        weights = [2 ** (sight - abs(d)) for d in range(-sight, sight + 1)]
        signed = [weight * int(np.sign(d - sight)) for d, weight in enumerate(weights)]
        padded = self.edges.pad(members.astype(np.int16), sight)
        height, width = members.shape

        def weighted(across: list[int], down: list[int]) -> Array:
            rows = reduce(np.add, (w * padded[:, x : x + width] for x, w in enumerate(across))).astype(np.int32)
            return reduce(np.add, (w * rows[y : y + height] for y, w in enumerate(down)))

        return weighted(signed, weights), weighted(weights, signed)

    # Terms

    @cached_property
    def core(self) -> Mask:
        return self.within(self.holds(Kind.RED), 1) == 9

    @cached_property
    def legitimate(self) -> Mask:
        return self.within(self.core, 1) > 0

    @property
    def loose(self) -> Mask:
        return self.holds(Kind.RED) & ~self.legitimate

    @property
    def surveyed(self) -> SurveyFields:
        assert self.survey is not None, "the survey comes first"
        return self.survey

    def saw(self, *events: CellEvent) -> Mask:
        """Return the places where any of these events happened in this step."""
        return self.events & sum(1 << event for event in events) != 0

    # Changes

    def where(self, places: Mask, **values: Any) -> "Grid":
        """Return a Grid in which the named fields have new values at some places."""
        chosen = np.flatnonzero(places)
        if not chosen.size:
            return self
        changed: dict[str, Any] = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            changed[name].ravel()[chosen] = value.ravel()[chosen] if isinstance(value, np.ndarray) else value
        return replace(self, **changed)

    def born(self, places: Mask, kind: Kind, timer: int = 0, energy: int = 0) -> "Grid":
        return self.where(
            places, **{**dict.fromkeys(COPY_COST, 0), "kind": int(kind), "timer": timer, "energy": energy}
        )

    def emptied(self, places: Mask) -> "Grid":
        return self.born(places, Kind.EMPTY)

    def noting(self, places: Mask, event: CellEvent) -> "Grid":
        return self.where(places, events=self.events | 1 << event)

    def eliminated(self, places: Mask, event: CellEvent) -> "Grid":
        return self.emptied(places).noting(places, event)

    def taking(self, source: Array) -> "Grid":
        """Each place that names a direction takes the cell that is there, with all its fields."""
        y, x = np.nonzero(source != NO_DIRECTION)
        if not y.size:
            return self
        dx, dy = np.array(DIRECTIONS)[source[y, x]].T
        height, width = source.shape
        fields: dict[str, Any] = {name: getattr(self, name).copy() for name in COPY_COST}
        for values in fields.values():
            values[y, x] = values[(y + dy) % height, (x + dx) % width]
        return replace(self, **fields)


class Claims(NamedTuple):
    won: Mask  # claimants that were accepted
    source: Array  # for each place, the direction in which its winner stands

    @property
    def taken(self) -> Mask:
        return self.source != NO_DIRECTION


def opposite(direction: Any) -> Any:
    return direction ^ 4


def direction_of(pull: Pull, tolerance: int) -> Array:
    """The step along a pull. An axis counts if `tolerance` times its size reaches the other's."""
    x, y = pull
    dx, dy = np.sign(x) * (tolerance * abs(x) >= abs(y)), np.sign(y) * (tolerance * abs(y) >= abs(x))
    return np.array([[5, 6, 7], [4, NO_DIRECTION, 0], [3, 2, 1]], np.int8)[dy + 1, dx + 1]


def random_neighbour(grid: Grid, members: Mask, roll: Array) -> Array:
    """The direction of one neighbouring member: of n, in the order of directions, number roll * n / 2^16."""
    skip = ((roll >> 16).astype(np.int32) * grid.count(members) >> 16).astype(np.int8)
    direction = np.full(members.shape, NO_DIRECTION, np.int8)
    for d, is_member in enumerate(grid.at(members, DIRECTIONS)):
        direction[is_member & (skip == 0)] = d
        skip -= is_member
    return direction


def claim(grid: Grid, claimants: Mask, direction: Array, roll: Array) -> Claims:
    """Each named place accepts its highest claimant, and of equals the one with the lower direction."""
    if not claimants.any():
        return Claims(claimants, np.full(roll.shape, NO_DIRECTION, np.int8))
    direction = np.where(claimants, direction, np.int8(NO_DIRECTION))
    priority = (roll >> 16).astype(np.int32)
    behind = [(-dx, -dy) for dx, dy in DIRECTIONS]
    named = grid.at(direction, behind, NO_DIRECTION)
    bids = grid.at(priority, behind)
    best = np.full(roll.shape, -1, np.int32)
    source = np.full(roll.shape, NO_DIRECTION, np.int8)
    for d in range(8):
        better = (named[d] == d) & (bids[d] > best)
        best[better] = bids[d][better]
        source[better] = opposite(d)
    return Claims((direction != NO_DIRECTION) & (grid.ahead(source, direction) == opposite(direction)), source)


def elect(grid: Grid, candidates: Mask, roll: Array) -> Mask:
    """A candidate acts only if it beats every other candidate within 4."""
    if not candidates.any():
        return candidates
    priority = np.where(candidates, (roll >> 16).astype(np.int32), -1)
    rivals = [(dx, dy) for dy in range(-4, 5) for dx in range(-4, 5) if dx or dy]
    elected = candidates.copy()
    for rival in grid.at(priority, rivals, -1):
        elected &= priority > rival
    return elected
