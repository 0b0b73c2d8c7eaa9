"""Splits cells that stand close together into the objects that do not need each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise

import numpy as np

from ferment.study.census.neighbours import labels_of, members_of, near_pairs, tree_of
from ferment.study.census.shapes import EmptySpace, Orbit, Points, Shape
from ferment.util.work import finish

SEPARATION_STEPS = 8  # generations for which things that are about to separate or meet must go on undisturbed
MAX_ISLANDS = 12  # that hold each other up, for every way to share them out to be tried

Cell = tuple[int, int, int]
Islands = frozenset[int]


def separate_objects(space: EmptySpace, orbit: Orbit) -> list[Orbit]:
    """Split an orbit into as many as each run alone as they do in it. All phases count alike, as in apgsearch."""
    islands = OrbitIslands(space, orbit)
    if islands.count == 1:
        return [orbit]
    atoms = islands.joined([frozenset([island]) for island in range(islands.count)], if_forced=True)
    sets = []
    for whole in islands.joined(atoms, if_forced=False):
        inside = [atom for atom in atoms if atom <= whole]
        sets += islands.finest(inside) if 1 < len(inside) <= MAX_ISLANDS else [whole]
    return [islands.orbit_of(island_set) for island_set in sets]


class OrbitIslands:
    """The cells of all phases of an orbit, in *islands*: those that touch in one phase, or from one to the next.

    A cell that is or becomes alive sees only one island. So a set of islands differs on its own only by further births.
    """

    def __init__(self, space: EmptySpace, orbit: Orbit) -> None:
        self._space = space
        reach = space.rule.range
        phases = [orbit.at(later).points for later in range(orbit.period + 1)]
        counts = [len(points) for points in phases]
        places = np.column_stack([np.vstack(phases)[:, :2], reach * np.repeat(np.arange(len(phases)), counts)])
        again = np.column_stack([np.arange(counts[0]), np.arange(len(places) - counts[0], len(places))])
        labels = labels_of(len(places), np.vstack([near_pairs(tree_of(places), reach), again]))
        self.count = int(labels.max()) + 1
        self._sizes = np.bincount(labels[: -counts[0]])
        self._phases = list(zip(phases, np.split(labels, np.cumsum(counts)[:-1]), strict=True))
        self._suppressors = cache(lambda islands: list(self._suppressors_of(islands)))

    def joined(self, sets: list[Islands], *, if_forced: bool) -> list[Islands]:
        """Merge each set with the sets that suppress its births or, `if_forced`, only with one that does so unaided."""
        while True:
            owners = {island: number for number, island_set in enumerate(sets) for island in island_set}
            pairs = []
            for number, island_set in enumerate(sets):
                for islands in self._suppressors(island_set):
                    others = {owners[island] for island in islands}
                    pairs += [(number, other) for other in others if len(others) == 1 or not if_forced]
            if not pairs:
                return sets
            groups = members_of(labels_of(len(sets), pairs))
            sets = [_union(sets[number] for number in group) for group in groups]

    def finest(self, atoms: list[Islands]) -> list[Islands]:
        """Share the atoms among as many sets as can all run alone.

        Sizes settle a tie, as turning does not alter them.
        """

        def set_of(chosen: int) -> Islands:
            return _union(atom for bit, atom in enumerate(atoms) if chosen >> bit & 1)

        everything = (1 << len(atoms)) - 1
        whole = [chosen for chosen in range(1, everything + 1) if not any(self._suppressors_of(set_of(chosen)))]

        @cache
        def best(left: int) -> list[Islands] | None:
            if not left:
                return []
            fitting = (chosen for chosen in whole if chosen & left == chosen and chosen & left & -left)
            ways = [[set_of(chosen), *rest] for chosen in fitting if (rest := best(left ^ chosen)) is not None]
            return max(ways, key=lambda way: (len(way), sorted(map(self._size, way))), default=None)

        return best(everything) or [set_of(everything)]

    def orbit_of(self, islands: Islands) -> Orbit:
        first, *later = self._shapes(islands)
        orbit = finish(self._space.returning(first, later, growth=1 << 30))
        assert orbit
        return orbit

    def _size(self, islands: Islands) -> int:
        return int(self._sizes[list(islands)].sum())

    def _shapes(self, islands: Islands) -> Iterator[Shape]:
        chosen = np.zeros(self.count, bool)
        chosen[list(islands)] = True
        return (Shape.of(points[chosen[labels]]) for points, labels in self._phases)

    def _suppressors_of(self, islands: Islands) -> Iterator[set[int]]:
        """For each further birth that some islands would have on their own, yield the other islands beside it."""
        reach = self._space.rule.range
        for later, (shape, following) in enumerate(pairwise(self._shapes(islands))):
            box = shape.box.grown(reach)
            births = self._space.stepped(shape.cells, later) != following.within(box)
            points, labels = self._phases[later]
            for y, x in np.argwhere(births).tolist():
                beside = np.abs(points[:, :2] - (box.x + x, box.y + y)).max(axis=1) <= reach
                yield set(labels[beside].tolist()) - islands


def _union(sets: Iterable[Islands]) -> Islands:
    return frozenset().union(*sets)


def separate_unsettled(space: EmptySpace, shape: Shape) -> list[Shape]:
    """Split an unsettled group into the smallest pieces that, for a while, run alone as they do together."""
    points = shape.points
    reach = space.rule.range
    pieces = [points[group] for group in members_of(labels_of(len(points), near_pairs(tree_of(points[:, :2]), reach)))]
    if len(pieces) == 1:
        return [shape]
    whole = _history(space, points)
    histories = [_history(space, piece) for piece in pieces]
    while len(pieces) > 1 and len(encounter := _first_interacting(whole, histories, reach)) > 1:
        merged = np.vstack([pieces[index] for index in encounter])
        pieces = [merged, *(piece for index, piece in enumerate(pieces) if index not in encounter)]
        kept = (history for index, history in enumerate(histories) if index not in encounter)
        histories = [_history(space, merged), *kept]
    return [Shape.of(piece) for piece in pieces]


def _history(space: EmptySpace, points: Points) -> list[set[Cell]]:
    shape = Shape.of(points)
    shapes = [shape, *islice(space.future(shape), SEPARATION_STEPS)]
    return [set(map(tuple, each.points.tolist())) for each in shapes]


def _first_interacting(whole: list[set[Cell]], histories: list[list[set[Cell]]], reach: int) -> set[int]:
    """Return the pieces around the first cell in which their histories differ from the whole's, if there is one."""
    for generation in range(1, len(whole)):
        makers = defaultdict(list)
        for index, history in enumerate(histories):
            for cell in history[generation]:
                makers[cell].append(index)
        wrong = (whole[generation] ^ makers.keys()) | {cell for cell, indices in makers.items() if len(indices) > 1}
        if wrong:
            x, y, _ = min(wrong)
            return {
                index
                for index, history in enumerate(histories)
                if any(max(abs(cell[0] - x), abs(cell[1] - y)) <= reach for cell in history[generation - 1])
            }
    return set()
