"""A permutation test of whether groups of runs differ in their means.

It assumes nothing about how results are distributed. That matters, since runs often end in one of two far-apart ways.
"""

import math

import numpy as np
from scipy import stats

from ferment.core.model.fields import Array

ALLOWED_HITS = 20  # shuffles as extreme as the data. The level then decides how many shuffles there are
LARGE_GROUP = 50  # from this size, the shuffles' distribution is as good as chi-squared
MAX_SHUFFLED = 200_000  # values at a time


def differs(values: Array, groups: Array, blocks: Array, level: float) -> bool:
    """Whether the groups' means differ so much that chance alone would do it with a probability under `level`.

    The arrays have an entry for each run, and a value may be NaN. Runs are compared only within their block, such as
    those with one seed. The answer for the same data is always the same.
    """
    known = np.isfinite(values)
    values, groups, blocks = values[known], groups[known], blocks[known]
    first_in_block, block_of = np.unique(blocks, return_index=True, return_inverse=True)[1:]
    varies = np.isin(block_of, block_of[values != values[first_in_block][block_of]])  # other blocks say nothing
    by_block = np.flatnonzero(varies)[np.argsort(blocks[varies], kind="stable")]
    values, groups, blocks = values[by_block], groups[by_block], block_of[by_block]
    sizes = np.unique(groups, return_counts=True)[1]
    if len(sizes) < 2:
        return False
    deviations = centred(values / np.abs(values).max(), blocks)
    by_group = np.argsort(groups, kind="stable")

    def between_groups(rows: Array) -> Array:
        """The sum of squares between the groups, for each row of deviations."""
        sums = np.add.reduceat(rows[:, by_group], np.cumsum(sizes) - sizes, axis=1)
        return np.asarray((sums**2 / sizes).sum(axis=1))

    observed = between_groups(deviations[None])[0]
    # A share's information is in its rarer value, so that is what must be plentiful.
    if np.count_nonzero(values != np.median(values)) >= LARGE_GROUP * len(sizes):
        variance = (deviations**2).sum() / (len(values) - len(np.unique(blocks)))
        return bool(stats.chi2.sf(observed / variance, len(sizes) - 1) < level)

    random = np.random.default_rng(0)
    left = math.ceil((ALLOWED_HITS + 1) / level)
    hits = 0
    while left and hits <= ALLOWED_HITS:
        count = min(left, 10 * ALLOWED_HITS, max(1, MAX_SHUFFLED // len(values)))
        shuffles = np.argsort(blocks + random.random((count, len(values))), axis=1)
        hits += int(np.count_nonzero(between_groups(deviations[shuffles]) >= observed * (1 - 1e-9)))
        left -= count
    return hits <= ALLOWED_HITS


def differs_by_seed(values: Array, groups: Array, seeds: Array, level: float) -> bool:
    """As `differs`, for a paired sweep. A group has at most one value for each seed.

    Shuffling takes all groups to be equally alike. But with one seed, two points may give the very same runs, and so
    repeat one accident. So more than two groups must also pass an F test with Greenhouse and Geisser's correction.
    """
    if not differs(values, groups, seeds, level):
        return False
    known = np.isfinite(values)
    rows, columns = (np.unique(each[known], return_inverse=True)[1] for each in (groups, seeds))
    if rows.max() == 1:
        return True
    deviations = centred(values[known] / np.abs(values[known]).max(), columns)
    residuals = np.zeros((rows.max() + 1, columns.max() + 1))
    residuals[rows, columns] = centred(deviations, rows)
    within = (residuals**2).sum()
    between = (deviations**2).sum() - within
    if within <= 1e-12 * between:
        return True
    freedom = np.array([rows.max(), max(1, len(rows) - rows.max() - columns.max() - 1)])
    squares = np.linalg.svd(residuals, compute_uv=False) ** 2
    sphericity = squares.sum() ** 2 / (squares**2).sum() / freedom[0]
    return bool(stats.f.sf(between / freedom[0] / (within / freedom[1]), *(sphericity * freedom)) < level)


def centred(values: Array, blocks: Array) -> Array:
    """Return each value less the mean of its block."""
    block_of = np.unique(blocks, return_inverse=True)[1]
    return np.asarray(values - (np.bincount(block_of, values) / np.bincount(block_of))[block_of])
