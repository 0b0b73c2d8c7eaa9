"""Turns a list of transitions into as few decision trees as there is room for.

Each transition starts as a tree of its own, with one node a level. Neighbours in the list are then merged in pairs,
all pairs at once, until one tree is left. Equal nodes are always shared, which is what keeps most trees small.
In every level node 0 stands for "no match", as the leaf 0 does.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.models.life.rules.tables.table import MAX_BRANCHES, MAX_TREES, Level
from ferment.util.distinct import distinct_rows

Numbers = NDArray[np.int32]
Forest = tuple[list[Level], Numbers]  # the levels, and the roots in order

BATCH_BRANCHES = 1 << 18  # transitions that are merged at a time, times the states
MIN_ROOM = 1 << 21  # branches that those may grow to


class TooLarge(Exception):
    pass


def first_matches(
    sets: NDArray[np.bool_], inputs: Numbers, outputs: Numbers
) -> tuple[tuple[Level, ...], tuple[int, ...]]:
    """The levels and the roots. `inputs` are numbers of `sets`, [transition, cell]."""
    starts = range(0, len(inputs), BATCH_BRANCHES // sets.shape[1])
    room = max(MIN_ROOM, MAX_BRANCHES // 2 // len(starts))
    whole = None
    for start in starts:
        batch = slice(start, start + starts.step)
        forest = _merged(_chains(sets, inputs[batch], outputs[batch]), room)
        whole = _side_by_side(whole, forest) if whole else forest
        if len(starts) > 1 and (_is_too_large(whole) or start == starts[-1]):
            whole = _merged(whole, MAX_BRANCHES)
        if _is_too_large(whole):
            raise TooLarge
    assert whole
    return tuple(whole[0]), tuple(whole[1].tolist())


def _is_too_large(forest: Forest) -> bool:
    return sum(level.size for level in forest[0]) > MAX_BRANCHES or len(forest[1]) > MAX_TREES


def _merged(forest: Forest, room: int) -> Forest:
    """As far as so many branches allow."""
    while len(forest[1]) > 1 and (halved := _merged_in_pairs(*forest, room)):
        forest = halved
    return forest


def _chains(sets: NDArray[np.bool_], inputs: Numbers, outputs: Numbers) -> Forest:
    levels = []
    below = outputs + 1
    for column in inputs.T[::-1]:
        level, below = _shared(sets[column] * below[:, None])
        levels.append(level)
    return levels[::-1], below


def _side_by_side(first: Forest, second: Forest) -> Forest:
    """Each keeps its own node 0."""
    sizes = [len(level) for level in first[0]]
    levels = [
        np.vstack([ours, theirs + size])
        for ours, theirs, size in zip(first[0], second[0], [*sizes[1:], 0], strict=True)
    ]
    return levels, np.concatenate([first[1], second[1] + sizes[0]])


def _merged_in_pairs(levels: list[Level], roots: Numbers, room: int) -> Forest | None:
    """Where the earlier of a pair has no match, the later one decides."""
    earlier, later = np.pad(roots, (0, len(roots) % 2)).reshape(-1, 2).T
    pairings = []  # for each level, which of its distinct pairs of nodes each branch from above leads to
    branches = 0
    for level, complete in zip(levels, _complete(levels), strict=True):
        keys = earlier.astype(np.int64) * len(level) + np.where(complete[earlier], 0, later)
        pairs, pairing = np.unique(keys, return_inverse=True)
        if (branches := branches + len(pairs) * level.shape[1]) > room:
            return None
        pairings.append(pairing.reshape(keys.shape))
        earlier, later = (level[nodes] for nodes in np.divmod(pairs, len(level)))
    below = np.where(earlier > 0, earlier, later)
    merged = []
    for pairing in reversed(pairings):
        level, numbers = _shared(below)
        merged.append(level)
        below = numbers[pairing]
    return merged[::-1], below


def _complete(levels: list[Level]) -> list[NDArray[np.bool_]]:
    """Which nodes have a match for everything."""
    found: list[Any] = [(levels[-1] > 0).all(axis=1)]
    for level in levels[-2::-1]:
        found.append(found[-1][level].all(axis=1))
    return found[::-1]


def _shared(nodes: Level) -> tuple[Level, Numbers]:
    """The distinct nodes, with "no match" first, and the number that each given one has among them."""
    level, numbers = distinct_rows(np.pad(nodes.astype(np.int32), ((1, 0), (0, 0))))
    return level, numbers[1:].astype(np.int32)
