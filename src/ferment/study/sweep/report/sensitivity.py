"""Ranks a sample's parameters by their effect on each quantity.

A parameter's first-order sensitivity index, Var(E[result | parameter]) / Var(result), is the share of the variance
between the points that it explains by itself. E[result | parameter] is fitted to the points as a short cosine series in
the parameter's rank, which follows a peak or a wave as well as a slope. The index is that fit's adjusted R².
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ferment.core.model.fields import Array
from ferment.study.sweep.folder import Folder
from ferment.study.sweep.report.intervals import CONFIDENCE, SIGNIFICANCE, Estimate
from ferment.study.sweep.report.quantities import Quantities, Quantity
from ferment.study.sweep.report.summary import PointSummary, results_of
from ferment.study.sweep.report.trends import Trend, find_trend

MIN_POINTS = 10
MAX_COSINES = 10
RESAMPLES = 400


class Effect(NamedTuple):
    """Of one parameter on one quantity."""

    parameter: str
    first_order: Estimate  # the sensitivity index
    correlation: Estimate  # Spearman's
    trend: Trend | None  # unless chance could explain it


class Ranking(NamedTuple):
    quantity: Quantity
    means: Array  # of each point's runs, or NaN
    effects: list[Effect]  # the largest first. There are none if the points are too few, or all gave the same

    @property
    def points(self) -> int:
        return int(np.isfinite(self.means).sum())


def rankings(folder: Folder, points: list[PointSummary]) -> list[Ranking]:
    """Return a ranking for each quantity, in their order of interest, or none if the sweep is no sample."""
    if not folder.plan.file.sample:
        return []
    parameters = {name: [point.values[name] for point in points] for name in folder.plan.varied}
    means = {each: _point_means(results_of(points, each)) for each in Quantities.of(folder).by_interest}
    return [Ranking(quantity, own, effects(parameters, own)) for quantity, own in means.items()]


def _point_means(results: Array) -> Array:
    """The points are what was sampled, so a point's replicates count as one observation."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(results, axis=1) / np.isfinite(results).sum(axis=1))


def effects(parameters: dict[str, list[Any]], means: Array) -> list[Effect]:
    """Return each parameter's effect on some points' means, the largest first."""
    known = np.isfinite(means)
    results = means[known]
    if len(results) < MIN_POINTS or not np.ptp(results):
        return []
    results = stats.zscore((results - results.min()) / np.ptp(results))
    # How often each point is in each resample. The first row is the sample itself.
    picks = np.random.default_rng(0).integers(len(results), size=(RESAMPLES, len(results)))
    weights = np.array([np.ones(len(results)), *(np.bincount(row, minlength=len(results)) for row in picks)])
    found = []
    for name, values in parameters.items():
        ranks = stats.rankdata(np.array(values)[known])
        if not np.ptp(ranks):
            found.append(Effect(name, Estimate(0.0), Estimate(), None))
            continue
        trend = sampled_trend(values, means, SIGNIFICANCE / len(parameters))
        found.append(Effect(name, _first_order(ranks, results, weights), _correlation(ranks, results), trend))
    return sorted(found, key=lambda effect: -(effect.first_order.value or 0))


def sampled_trend(values: list[Any], means: Array, level: float) -> Trend | None:
    return find_trend(means[:, None], values, np.zeros(len(means), int), False, level)


def _first_order(ranks: Array, results: Array, weights: Array) -> Estimate:
    """Return the index with its bootstrap interval, by one weighted least-squares fit for each row of weights."""
    count = len(results)
    cosines = min(round(count ** (1 / 3)) + 1, MAX_COSINES, len(np.unique(ranks)) - 1)
    basis = np.cos(np.pi * np.outer((ranks - 0.5) / count, np.arange(cosines + 1)))
    products = (basis[:, :, None] * basis[:, None, :]).reshape(count, -1)
    normal = (weights @ products).reshape(len(weights), cosines + 1, cosines + 1)
    moments = weights @ (basis * results[:, None])
    fitted = np.einsum("bi,bij,bj->b", moments, np.linalg.pinv(normal, 1e-10, hermitian=True), moments)
    squares = weights @ results**2
    total = squares - moments[:, 0] ** 2 / count
    varies = total > 1e-9  # a resample may miss the few points that differ
    indices = 1 - (squares - fitted)[varies] / total[varies] * (count - 1) / (count - 1 - cosines)
    index, resampled = indices[0], indices[1:]
    # A fit to repeated points is too good, so the resamples give the interval's width and not its place.
    low, high = index + np.quantile(resampled, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]) - np.median(resampled)
    return Estimate(*np.clip([index, low, high], 0, 1).tolist())


def _correlation(ranks: Array, results: Array) -> Estimate:
    found = stats.pearsonr(ranks, stats.rankdata(results))
    return Estimate(float(found.statistic), *map(float, found.confidence_interval(CONFIDENCE)))


def rows(rankings: list[Ranking], parameters: list[str]) -> list[Mapping[str, Any]]:
    """Return the rows of sensitivity.csv. A quantity with no ranking has rows with no numbers."""
    found: list[Mapping[str, Any]] = []
    for ranking in rankings:
        unranked = [Effect(name, Estimate(), Estimate(), None) for name in parameters]
        for place, effect in enumerate(ranking.effects or unranked, 1):
            found.append(
                {
                    "result": ranking.quantity.column,
                    "rank": place if ranking.effects else None,
                    "parameter": effect.parameter,
                    **effect.first_order.columns("index"),
                    **effect.correlation.columns("rank_correlation"),
                    "shape": effect.trend.shape.value if effect.trend else None,
                    "points": ranking.points,
                }
            )
    return found
