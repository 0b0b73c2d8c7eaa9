"""Whether a quantity changes along one setting by more than chance, and in what shape.

The setting's values are put into *bins*: one for each value, or for several neighbours if each has few runs.
"""

import math
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ferment.core.model.fields import Array
from ferment.study.sweep.report import intervals
from ferment.study.sweep.report.intervals import SIGNIFICANCE, Estimate
from ferment.study.sweep.report.permutation import centred, differs, differs_by_seed

MAX_UNMERGED = 25  # values that get a bin each
MAX_MERGED = 10
COARSE = 3  # bins, which show a faint trend that finer ones miss


class Shape(StrEnum):
    RISES = "rises"
    FALLS = "falls"
    PEAKS = "peaks"
    DIPS = "dips"
    WAVES = "waves"  # with both a peak and a dip
    VARIES = "varies"  # in no clear shape, or along a setting that has no order


class Bin(NamedTuple):
    first: Any  # value of the setting
    last: Any
    mean: Estimate


class Trend(NamedTuple):
    shape: Shape
    bins: list[Bin]  # that describe it: the two ends with any peak or dip between them, or the lowest and the highest

    @property
    def size(self) -> float:
        return float(np.ptp([each.mean.value or 0 for each in self.bins]))


def find_trend(values: Array, settings: list[Any], strata: Array, paired: bool, level: float) -> Trend | None:
    """Return the trend of `values` [point, replicate] along a setting, or None if chance could explain it.

    `settings` and `strata` have an entry for each point. Points of one stratum have the same other settings.
    """
    points, replicates = np.nonzero(np.isfinite(values))
    if not len(points):
        return None
    is_ordered = not isinstance(settings[0], str)
    levels = list(dict.fromkeys(settings[point] for point in np.unique(points)))
    levels = sorted(levels) if is_ordered else levels
    places = {value: place for place, value in enumerate(levels)}
    level_of = np.array([places.get(value, 0) for value in settings])[points]
    counts = _bin_counts(len(levels), len(points)) if is_ordered else [len(levels)]
    found = []
    for count in counts:
        bin_of_level = ((np.arange(len(levels)) + 0.5) * count / len(levels)).astype(int)
        bins = bin_of_level[level_of]
        # A stratum that some bin lacks would pass off the other settings' effect as this one's.
        filled = np.bincount(np.unique(strata[points] * count + bins) // count)
        kept = filled[strata[points]] == count
        runs, bins, blocks = values[points, replicates][kept], bins[kept], strata[points][kept]
        spans = [np.flatnonzero(bin_of_level == n) for n in range(count)]
        described = [
            Bin(levels[span[0]], levels[span[-1]], intervals.mean(runs[bins == n])) for n, span in enumerate(spans)
        ]
        if paired:
            runs, bins, blocks = _by_seed(centred(runs, blocks), bins, replicates[kept], count)
        if (differs_by_seed if paired else differs)(runs, bins, blocks, level / len(counts)):
            deviations = centred(runs, blocks)
            found.append(_shape(described, [deviations[bins == n] for n in range(count)], is_ordered))
            if found[-1].shape != Shape.VARIES:
                return found[-1]
    return found[0] if found else None


def _bin_counts(levels: int, runs: int) -> list[int]:
    unmerged = levels <= MAX_UNMERGED and runs >= 2 * levels
    fine = levels if unmerged else min(levels, MAX_MERGED, max(COARSE, math.isqrt(runs)))
    return [fine, COARSE] if fine >= 2 * COARSE else [fine]


def _by_seed(values: Array, bins: Array, replicates: Array, count: int) -> tuple[Array, Array, Array]:
    """Return one mean for each seed in each bin, with its bin and seed. Runs that share a seed are not independent."""
    cells, cell_of = np.unique(replicates * count + bins, return_inverse=True)
    return np.bincount(cell_of, values) / np.bincount(cell_of), cells % count, cells // count


def _shape(bins: list[Bin], deviations: list[Array], is_ordered: bool) -> Trend:
    """Describe bins that are known to differ, by the rises and falls among them that are clear."""
    means = np.array([each.mean.value for each in bins], float)
    lowest, highest, last = int(means.argmin()), int(means.argmax()), len(bins) - 1
    unclear = Trend(Shape.VARIES, [bins[lowest], bins[highest]])
    if not is_ordered:
        return unclear
    above = means[:, None] > means
    if len(bins) > 2:  # of two, it is known already
        above &= _clearly_above(deviations)
    above_earlier, above_later = np.tril(above).any(axis=1), np.triu(above).any(axis=1)
    below_earlier, below_later = np.triu(above).any(axis=0), np.tril(above).any(axis=0)
    has_peak, has_dip = (above_earlier & above_later).any(), (below_earlier & below_later).any()
    if has_peak and has_dip:
        return unclear._replace(shape=Shape.WAVES)
    if has_peak and above[highest, 0] and above[highest, last]:
        return Trend(Shape.PEAKS, [bins[0], _widened(bins, highest, above[highest]), bins[last]])
    if has_dip and above[0, lowest] and above[last, lowest]:
        return Trend(Shape.DIPS, [bins[0], _widened(bins, lowest, above[:, lowest]), bins[last]])
    if not has_peak and not has_dip and (above[last, 0] or above[0, last]):
        return Trend(Shape.RISES if above[last, 0] else Shape.FALLS, [bins[0], bins[last]])
    return unclear


def _clearly_above(bins: list[Array]) -> Array:
    """Return whether each bin's mean is above each other's, as [upper, lower], by Welch's test over all pairs."""
    sizes = np.array([len(each) for each in bins])
    means = np.array([each.mean() for each in bins])
    variances = np.array([each.var() for each in bins]) * sizes / np.maximum(1, sizes - 1)
    # A few runs may agree by luck, so no bin is taken to be steadier than the average one.
    spreads = np.sqrt(np.maximum(variances, variances.mean()))
    with np.errstate(all="ignore"):  # with no spread, any difference is clear
        test = stats.ttest_ind_from_stats(
            means[:, None], spreads[:, None], sizes[:, None], means, spreads, sizes, False, "greater"
        )
    return np.asarray(test.pvalue < SIGNIFICANCE / math.comb(len(bins), 2))


def _widened(bins: list[Bin], extreme: int, is_unlike: Array) -> Bin:
    """Return the highest or lowest bin, widened over those neighbours that cannot be told from it."""
    unlike = np.flatnonzero(is_unlike)
    start, end = unlike[unlike < extreme].max() + 1, unlike[unlike > extreme].min() - 1
    return Bin(bins[start].first, bins[end].last, bins[extreme].mean)
