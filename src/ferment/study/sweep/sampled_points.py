"""Draws the points of a sweep's `sample`."""

import math
from collections.abc import Collection

import numpy as np

from ferment.core.model.fields import Array
from ferment.formats.documents.sweep import Sample

DIGITS = 4  # that a value keeps at least, counted from the first digit of its range's width
MAX_DIGITS = 17
MARGIN = 1e-6  # of a stratum, so that no value lies on the border between two


def draw_points(sample: Sample, seed: int, whole: Collection[str]) -> list[dict[str, float | int]]:
    """Return each point's values. The parameters in `whole` get whole numbers, each as likely as any other."""
    shares, strata = _unit_cube(sample, seed)
    return [
        {
            name: _whole_number(share, *ends) if name in whole else _short_number(share, *ends, strata)
            for (name, ends), share in zip(sample.ranges.items(), row, strict=True)
        }
        for row in shares.tolist()
    ]


def _unit_cube(sample: Sample, seed: int) -> tuple[Array, int]:
    """Return an array [point, parameter] from 0 to 1, and how many equal strata each parameter is spread over."""
    from scipy.stats import qmc  # which is slow to import

    rng = np.random.default_rng(seed)
    dimensions = len(sample.ranges)
    if sample.method == "sobol":  # scipy warns unless it is asked for a power of two
        power = (sample.points - 1).bit_length()
        return qmc.Sobol(dimensions, seed=rng).random_base2(power)[: sample.points], 1 << power
    if sample.method == "latin":
        return qmc.LatinHypercube(dimensions, seed=rng).random(sample.points), sample.points
    return rng.random((sample.points, dimensions)), sample.points


def _whole_number(share: float, low: float, high: float) -> int:
    return min(int(low) + int(share * (high - low + 1)), int(high))  # a Latin hypercube's share can be 1


def _short_number(share: float, low: float, high: float, strata: int) -> float:
    """Return the value at a share of a range, with as few digits as keep it in its stratum."""
    width = high - low
    exact = low + share * width
    stratum = min(int(share * strata), strata - 1)
    for digits in range(DIGITS, MAX_DIGITS):
        value = round(exact, digits - 1 - math.floor(math.log10(width))) + 0.0  # which turns -0.0 into 0.0
        if MARGIN < (value - low) / width * strata - stratum < 1 - MARGIN:
            return value
    return min(exact, high)
