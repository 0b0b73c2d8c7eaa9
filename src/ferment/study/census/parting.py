"""Splits cells that stand close together into the parts that do not need each other."""

from collections import defaultdict
from itertools import combinations, islice

import numpy as np

from ferment.core.errors import BadInput
from ferment.study.census.shapes import Loop, Points, Shape, Space

MOST_PAIRS = 1 << 25  # of cells that are near each other
PASSING = 8  # generations for which things that are about to part or meet must go on undisturbed
MOST_ISLANDS = 6  # of an object, for every way to halve it to be tried

Cell = tuple[int, int, int]


class Crowded(BadInput):
    pass


def near_pairs(points: Points, others: Points, distance: int, torus: tuple[int, int] | None = None) -> Points:
    """A row of two indices for each point and each other that are at most so many king's moves apart."""
    from scipy.spatial import KDTree  # slow to import, and the window starts without it

    ours, theirs = (KDTree(each[:, :2], boxsize=torus) for each in (points, others))
    if len(points) * (2 * distance + 1) ** 2 > MOST_PAIRS < ours.count_neighbors(theirs, distance, p=np.inf):
        raise Crowded("the cells are too crowded for a census. Let the world settle first.")
    pairs = ours.sparse_distance_matrix(theirs, distance, p=np.inf, output_type="ndarray")
    return np.column_stack([pairs["i"], pairs["j"]])


def linked(count: int, pairs: Points) -> list[Points]:
    """The indices in each group that the pairs join."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    _, labels = csgraph.connected_components(graph, directed=False)
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def islands(points: Points, reach: int) -> list[Points]:
    return [points[group] for group in linked(len(points), near_pairs(points, points, reach))]


def parted(space: Space, shape: Shape, loop: Loop | None) -> list[Shape]:
    """The smallest parts that each go on alone as they do together: all round the loop, or else for a short while."""
    generations = len(loop.phases) if loop else PASSING
    parts = islands(shape.points, space.rule.range)
    if len(parts) == 1:
        return [shape]
    whole = _history(space, shape.points, generations)
    histories = [_history(space, part, generations) for part in parts]
    while len(parts) > 1 and len(meeting := _first_meeting(whole, histories, space.rule.range)) > 1:
        merged = np.vstack([parts[index] for index in meeting])
        parts = [merged, *(part for index, part in enumerate(parts) if index not in meeting)]
        kept = (history for index, history in enumerate(histories) if index not in meeting)
        histories = [_history(space, merged, generations), *kept]
    if loop:
        groups = linked(len(parts), _makers(histories, loop))
        wholes = [np.vstack([parts[index] for index in group]) for group in groups]
        parts = [half for points in wholes for half in _halved(space, points)]
    return [Shape.of(part) for part in parts]


def _makers(histories: list[list[set[Cell]]], loop: Loop) -> Points:
    """Pairs of parts, of which the first makes cells of the second anew. So a spark belongs to what throws it."""
    owners = {(x + loop.dx, y + loop.dy): index for index, history in enumerate(histories) for x, y, _ in history[0]}
    pairs = [(index, owners.get((x, y), index)) for index, history in enumerate(histories) for x, y, _ in history[-1]]
    return np.array(pairs, np.int64).reshape(-1, 2)


def _history(space: Space, points: Points, generations: int) -> list[set[Cell]]:
    shape = Shape.of(points)
    shapes = [shape, *islice(space.future(shape), generations)]
    return [set(map(tuple, each.points.tolist())) for each in shapes]


def _first_meeting(whole: list[set[Cell]], histories: list[list[set[Cell]]], reach: int) -> set[int]:
    """The parts around the first cell that they get wrong. Empty if they get none wrong."""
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


def _halved(space: Space, points: Points) -> list[Points]:
    """In a still life, a bystander may have been taken in with two parts that hold each other up beside it."""
    pieces = islands(points, space.rule.range)
    if not 2 < len(pieces) <= MOST_ISLANDS or not _is_still(space, points):
        return [points]
    for count in range(1, len(pieces) // 2 + 1):
        for chosen in combinations(range(len(pieces)), count):
            one = np.vstack([pieces[index] for index in chosen])
            other = np.vstack([piece for index, piece in enumerate(pieces) if index not in chosen])
            if _is_still(space, one) and _is_still(space, other):
                return [*_halved(space, one), *_halved(space, other)]
    return [points]


def _is_still(space: Space, points: Points) -> bool:
    now, *later = _history(space, points, 2)
    return later == [now, now]
