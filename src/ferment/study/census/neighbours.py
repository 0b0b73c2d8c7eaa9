"""Which points lie near each other, and the groups that this makes."""

from typing import Any

import numpy as np

from ferment.study.census.shapes import Points
from ferment.util.errors import BadInput

MAX_PAIRS = 1 << 25  # of cells that are near each other

Laps = tuple[int, int]  # how far it is round the world along x and y, or 0 where it does not wrap
FLAT: Laps = 0, 0


class Crowded(BadInput):
    pass


def tree_of(places: Any, laps: tuple[int, ...] = FLAT) -> Any:
    """A KDTree. Ask it with `p=np.inf`, for distances in king's moves."""
    from scipy.spatial import KDTree  # slow to import, and the window starts without it

    if not any(laps):
        return KDTree(places, balanced_tree=False)
    return KDTree(np.where(laps, places % np.maximum(laps, 1), places), boxsize=laps, balanced_tree=False)


def near_pairs(tree: Any, distance: int) -> Points:
    """A row of two indices for each two of its points that are at most so many king's moves apart."""
    if tree.n * (2 * distance + 1) ** tree.m > 2 * MAX_PAIRS:
        sample = tree.data[:: 1 + tree.n // 4096]
        if tree.n * tree.query_ball_point(sample, distance, p=np.inf, return_length=True).mean() > 2 * MAX_PAIRS:
            raise Crowded("the cells are too crowded for a census. Let the world settle first.")
    return tree.query_pairs(distance, p=np.inf, output_type="ndarray")


def labels_of(count: int, pairs: Any) -> Points:
    """For each of so many things, the number of the group that the pairs join it to."""
    from scipy.sparse import coo_array, csgraph

    pairs = np.asarray(pairs, np.int64).reshape(-1, 2)
    if not len(pairs):
        return np.arange(count)
    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1].astype(np.int64)


def members_of(labels: Points) -> list[Points]:
    """The indices that have each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
