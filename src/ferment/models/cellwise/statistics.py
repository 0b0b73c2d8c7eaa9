"""The statistics that follow from a model's fields: each state's count, each amount's mean, and invalid cells."""

from collections.abc import Sequence

import numpy as np

from ferment.core.model.fields import CELLS, Field, Fields, Statistic, Stats, any_number
from ferment.geometry.grid import Mask

INVALID = Statistic(
    "invalid", int, "Cells with a value that is no state or is not finite, or whose loop was cut off.", range=CELLS
)


def declare(fields: Sequence[Field]) -> tuple[Statistic, ...]:
    declared = []
    for field in fields:
        if field.scratch or field.is_array:
            continue
        if field.states:
            declared += [
                Statistic(f"{field.name}_{state}", int, f"Cells that are {state}.", range=CELLS)
                for state in field.states
            ]
        else:
            what = "The mean of its length, over" if field.is_vector else "Over"
            declared.append(Statistic(f"{field.name}_mean", float, f"{what} all places where it is finite."))
    return tuple(declared)


def count(fields: Sequence[Field], arrays: Fields, wrong_shares: Sequence[Mask]) -> Stats:
    """Return the statistics of some arrays, in numpy. gpu/sums.py must give the same.

    `wrong_shares` are the cells in which each count is not finite.
    """
    numbers: list[float] = []
    for field in fields:
        values = arrays[field.name]
        if field.is_array:
            continue
        if field.is_vector:
            values = np.linalg.norm(values.astype(np.float64), axis=2)
        if field.states:
            numbers += np.bincount(values.ravel(), minlength=256)[: len(field.states)].tolist()
        elif field.is_float:
            finite = values[np.isfinite(values)]
            numbers.append(float(finite.sum(dtype=np.float64)) / max(1, finite.size))
        else:  # in halves, so that the sum is exact
            high, low = np.divmod(values.astype(np.int64), 1 << 32)
            numbers.append(((int(high.sum()) << 32) + int(low.sum())) / values.size)
    invalid = np.any([*(field.invalid(arrays[field.name]) for field in fields), *wrong_shares], axis=0)
    population = int(np.count_nonzero(any_number(arrays[fields[0].name])))
    return dict(zip(counted_names(fields), [population, int(invalid.sum()), *numbers], strict=True))


def counted_names(fields: Sequence[Field]) -> list[str]:
    """The statistics that a count gives, in the order in which both engines work them out."""
    return ["population", "invalid", *(statistic.name for statistic in declare(fields))]
