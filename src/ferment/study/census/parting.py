"""Splits cells that stand close together into the objects that do not need each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise

import numpy as np

from ferment.study.census.neighbours import labels_of, members_of, near_pairs, tree_of
from ferment.study.census.shapes import Loop, Points, Shape, Space
from ferment.util.work import finish

PASSING = 8  # generations for which things that are about to part or meet must go on undisturbed
MAX_ISLANDS = 12  # that hold each other up, for every way to share them out to be tried

Cell = tuple[int, int, int]
Islands = frozenset[int]


def objects_of(space: Space, loop: Loop) -> list[Loop]:
    """The most loops that each go on alone as they do in this one. All phases count alike, as they do in apgsearch."""
    course = Course(space, loop)
    if course.count == 1:
        return [loop]
    atoms = course.joined([frozenset([island]) for island in range(course.count)], if_forced=True)
    blocks = []
    for whole in course.joined(atoms, if_forced=False):
        inside = [atom for atom in atoms if atom <= whole]
        blocks += course.finest(inside) if 1 < len(inside) <= MAX_ISLANDS else [whole]
    return [course.loop_of(block) for block in blocks]


class Course:
    """The cells of all phases of a loop, in *islands*: those joined by touching in one phase or from one to the next.

    A cell that is or becomes alive sees only one island. So some islands differ on their own only by further births.
    """

    def __init__(self, space: Space, loop: Loop) -> None:
        self._space = space
        reach = space.rule.range
        phases = [loop.at(later).points for later in range(loop.period + 1)]
        counts = [len(points) for points in phases]
        places = np.column_stack([np.vstack(phases)[:, :2], reach * np.repeat(np.arange(len(phases)), counts)])
        again = np.column_stack([np.arange(counts[0]), np.arange(len(places) - counts[0], len(places))])
        labels = labels_of(len(places), np.vstack([near_pairs(tree_of(places), reach), again]))
        self.count = int(labels.max()) + 1
        self._sizes = np.bincount(labels[: -counts[0]])
        self._phases = list(zip(phases, np.split(labels, np.cumsum(counts)[:-1]), strict=True))
        self._suppressors = cache(lambda islands: list(self._suppressors_of(islands)))

    def joined(self, blocks: list[Islands], *, if_forced: bool) -> list[Islands]:
        """Each with those that stop its births or, `if_forced`, only with one that does so unaided."""
        while True:
            owners = {island: number for number, block in enumerate(blocks) for island in block}
            pairs = []
            for number, block in enumerate(blocks):
                for islands in self._suppressors(block):
                    others = {owners[island] for island in islands}
                    pairs += [(number, other) for other in others if len(others) == 1 or not if_forced]
            if not pairs:
                return blocks
            groups = members_of(labels_of(len(blocks), pairs))
            blocks = [_union(blocks[number] for number in group) for group in groups]

    def finest(self, atoms: list[Islands]) -> list[Islands]:
        """The most blocks that all go on alone. Sizes settle a tie, as they are the same however the loop lies."""

        def block_of(chosen: int) -> Islands:
            return _union(atom for bit, atom in enumerate(atoms) if chosen >> bit & 1)

        everything = (1 << len(atoms)) - 1
        whole = [chosen for chosen in range(1, everything + 1) if not any(self._suppressors_of(block_of(chosen)))]

        @cache
        def best(left: int) -> list[Islands] | None:
            if not left:
                return []
            fitting = (chosen for chosen in whole if chosen & left == chosen and chosen & left & -left)
            ways = [[block_of(chosen), *rest] for chosen in fitting if (rest := best(left ^ chosen)) is not None]
            return max(ways, key=lambda way: (len(way), sorted(map(self._size, way))), default=None)

        return best(everything) or [block_of(everything)]

    def loop_of(self, islands: Islands) -> Loop:
        first, *later = self._shapes(islands)
        loop = finish(self._space.returning(first, later, growth=1 << 30))
        assert loop
        return loop

    def _size(self, islands: Islands) -> int:
        return int(self._sizes[list(islands)].sum())

    def _shapes(self, islands: Islands) -> Iterator[Shape]:
        chosen = np.zeros(self.count, bool)
        chosen[list(islands)] = True
        return (Shape.of(points[chosen[labels]]) for points, labels in self._phases)

    def _suppressors_of(self, islands: Islands) -> Iterator[set[int]]:
        """For each further birth that some islands would have on their own, the other islands beside it."""
        reach = self._space.rule.range
        for later, (shape, following) in enumerate(pairwise(self._shapes(islands))):
            box = shape.box.grown(reach)
            births = self._space.stepped(shape.cells, later) != following.within(box)
            points, labels = self._phases[later]
            for y, x in np.argwhere(births).tolist():
                beside = np.abs(points[:, :2] - (box.x + x, box.y + y)).max(axis=1) <= reach
                yield set(labels[beside].tolist()) - islands


def _union(blocks: Iterable[Islands]) -> Islands:
    return frozenset().union(*blocks)


def passing(space: Space, shape: Shape) -> list[Shape]:
    """Of a group that does not come back: the smallest pieces that for a while go on alone as they do together."""
    points = shape.points
    reach = space.rule.range
    pieces = [points[group] for group in members_of(labels_of(len(points), near_pairs(tree_of(points[:, :2]), reach)))]
    if len(pieces) == 1:
        return [shape]
    whole = _history(space, points)
    histories = [_history(space, piece) for piece in pieces]
    while len(pieces) > 1 and len(meeting := _first_meeting(whole, histories, reach)) > 1:
        merged = np.vstack([pieces[index] for index in meeting])
        pieces = [merged, *(piece for index, piece in enumerate(pieces) if index not in meeting)]
        kept = (history for index, history in enumerate(histories) if index not in meeting)
        histories = [_history(space, merged), *kept]
    return [Shape.of(piece) for piece in pieces]


def _history(space: Space, points: Points) -> list[set[Cell]]:
    shape = Shape.of(points)
    shapes = [shape, *islice(space.future(shape), PASSING)]
    return [set(map(tuple, each.points.tolist())) for each in shapes]


def _first_meeting(whole: list[set[Cell]], histories: list[list[set[Cell]]], reach: int) -> set[int]:
    """The pieces around the first cell that they get wrong. Empty if they get none wrong."""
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
