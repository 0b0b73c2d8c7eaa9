"""Estimates with 95% intervals, none of which reaches past what is possible."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import stats

from ferment.core.model.fields import Array

CONFIDENCE = 0.95
SIGNIFICANCE = 1 - CONFIDENCE
MIN_FOR_MEDIAN = 6  # runs. With fewer, even the least and the greatest do not make a 95% interval
Limits = tuple[float, float]
ANY = (-math.inf, math.inf)


class Estimate(NamedTuple):
    """A value and its interval. Each is None where there are too few runs to say."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def columns(self, name: str) -> dict[str, float | None]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


@lru_cache(1024)  # thousands of points have the same few counts
def share(count: int, total: int) -> Estimate:
    """Return a share with Wilson's interval."""
    if not total:
        return Estimate()
    interval = stats.binomtest(count, total).proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(count / total, float(interval.low), float(interval.high))


def mean(values: Sequence[float] | Array, limits: Limits = ANY) -> Estimate:
    """Return a mean with Student's t interval, cut off at the limits of what a value can be."""
    if len(values) < 2:
        return Estimate(*map(float, values))
    middle = float(np.mean(values))
    reach = float(_t_factor(len(values)) * np.std(values, ddof=1) / len(values) ** 0.5)
    least, most = limits
    return Estimate(middle, float(max(middle - reach, least)), float(min(middle + reach, most)))


@lru_cache(1024)
def _t_factor(count: int) -> float:
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1))


def median_time(times: Array) -> Estimate:
    """Return the time by which half of the runs have ended, with the interval that their order gives.

    A run that was censored has an infinite time. All are censored at one step, so this is Kaplan and Meier's median.
    """
    if not len(times):
        return Estimate()
    middle = float(np.sort(times)[(len(times) - 1) // 2])
    if len(times) < MIN_FOR_MEDIAN:
        return Estimate(middle)
    return Estimate(middle, *map(float, stats.quantile_test(times).confidence_interval(CONFIDENCE)))


def paired_share(ours: Array, theirs: Array) -> Estimate:
    """Return the difference of two shares of the same pairs. Newcombe's method joins the two Wilson intervals."""
    pairs = len(ours)
    if not pairs:
        return Estimate()
    our_count = int(ours.sum())
    their_count = int(theirs.sum())
    agreement: float = int((ours * theirs).sum()) * pairs - our_count * their_count
    if agreement > 0:
        agreement = max(agreement - pairs / 2, 0)
    spread = math.sqrt(our_count * (pairs - our_count) * their_count * (pairs - their_count))
    correlation = agreement / spread if spread else 0

    def joined(first: float, second: float) -> float:
        return math.sqrt(max(0, first**2 - 2 * correlation * first * second + second**2))

    our, our_low, our_high = np.array(share(our_count, pairs), float).tolist()
    their, their_low, their_high = np.array(share(their_count, pairs), float).tolist()
    difference = our - their
    low = difference - joined(our - our_low, their_high - their)
    high = difference + joined(our_high - our, their - their_low)
    return Estimate(difference, max(low, -1.0), min(high, 1.0))


def survival(
    ends: list[float], total: int, limit: int, censored: Sequence[float] = ()
) -> tuple[list[float], list[float]]:
    """Kaplan–Meier: the steps at which the curve changes, and its height from each on.

    Of `total` runs, some ended at the steps in `ends`, and some were stopped at those in `censored`. The rest are
    censored at the limit. The curve ends where the last run was stopped.
    """
    if not total:
        return [], []
    stopped = [*censored, *[limit] * (total - len(ends) - len(censored))]
    curve = stats.ecdf(stats.CensoredData(uncensored=ends, right=stopped)).sf
    last = curve.quantiles[-1] if curve.probabilities[-1] else limit
    return [0, *curve.quantiles, last], [1, *curve.probabilities, curve.probabilities[-1]]
