"""Which points lie near each other, and the groups that this makes."""

from typing import Any

import numpy as np

from ferment.study.census.shapes import Points
from ferment.util.errors import BadInput

MAX_PAIRS = 1 << 25  # of cells that are near each other

WrapLengths = tuple[int, int]  # how far it is round the world along x and y, or 0 where it does not wrap
NO_WRAP: WrapLengths = 0, 0


class TooManyCells(BadInput):
    """A world has more cells, or more pairs of neighbours, than a census takes."""

    pass


def tree_of(places: Any, wrap_lengths: tuple[int, ...] = NO_WRAP) -> Any:
    """Build a KDTree. Query it with `p=np.inf`, for Chebyshev distances."""
    from scipy.spatial import KDTree  # slow to import, and the window starts without it

    if not any(wrap_lengths):
        return KDTree(places, balanced_tree=False)
    return KDTree(
        np.where(wrap_lengths, places % np.maximum(wrap_lengths, 1), places), boxsize=wrap_lengths, balanced_tree=False
    )


def near_pairs(tree: Any, distance: int) -> Points:
    """Return a row of two indices for each pair of the tree's points that are within a Chebyshev distance."""
    if tree.n * (2 * distance + 1) ** tree.m > 2 * MAX_PAIRS:
        sample = tree.data[:: 1 + tree.n // 4096]
        if tree.n * tree.query_ball_point(sample, distance, p=np.inf, return_length=True).mean() > 2 * MAX_PAIRS:
            raise TooManyCells("the cells are too crowded for a census. Let the world settle first.")
    return tree.query_pairs(distance, p=np.inf, output_type="ndarray")


def labels_of(count: int, pairs: Any) -> Points:
    """Number the connected parts of a graph of `count` nodes whose edges are `pairs`. Returns each node's label."""
    from scipy.sparse import coo_array, csgraph

    pairs = np.asarray(pairs, np.int64).reshape(-1, 2)
    if not len(pairs):
        return np.arange(count)
    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1].astype(np.int64)


def members_of(labels: Points) -> list[Points]:
    """Return, for each label, the indices that have it."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
