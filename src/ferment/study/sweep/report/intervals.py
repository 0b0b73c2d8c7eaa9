"""Estimates with 95% intervals, none of which reaches past what is possible."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from ferment.core.model.fields import Array

CONFIDENCE = 0.95
Limits = tuple[float, float]
ANY = (-math.inf, math.inf)


class Estimate(NamedTuple):
    """A value and its interval. Each is None where there are too few runs to say."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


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
    reach = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * np.std(values, ddof=1) / len(values) ** 0.5)
    least, most = limits
    return Estimate(middle, float(max(middle - reach, least)), float(min(middle + reach, most)))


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


def survival(ends: list[float], total: int, limit: int) -> tuple[list[float], list[float]]:
    """Kaplan–Meier: the steps at which the curve changes, and its height from each on.

    Of `total` runs, some ended at the steps in `ends`. The rest are censored at the limit.
    """
    curve = stats.ecdf(stats.CensoredData(uncensored=ends, right=[limit] * (total - len(ends)))).sf
    return [0, *curve.quantiles, limit], [1, *curve.probabilities, curve.probabilities[-1]]
