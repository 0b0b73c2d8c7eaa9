"""The statistics that follow from a model's fields: a count of each state, and the mean of each amount."""

from collections.abc import Iterator, Sequence

import numpy as np

from ferment.core.fields import Field, Fields, Statistic, Stats


def declare(fields: Sequence[Field]) -> tuple[Statistic, ...]:
    declared = []
    for field in fields:
        if field.states:
            declared += [Statistic(f"{field.name}_{state}", int, f"Cells that are {state}.") for state in field.states]
        else:
            declared.append(Statistic(f"{field.name}_mean", float, "Over all places."))
    return tuple(declared)


def count(fields: Sequence[Field], arrays: Fields) -> Stats:
    """On the processor."""
    numbers: list[float] = []
    for field in fields:
        values = arrays[field.name]
        if field.states:
            numbers += np.bincount(values.ravel(), minlength=256)[: len(field.states)].tolist()
        elif field.is_float:
            numbers.append(float(values.mean(dtype=np.float64)))
        else:  # in halves, so that the sum is exact
            high, low = np.divmod(values.astype(np.int64), 1 << 32)
            numbers.append(((int(high.sum()) << 32) + int(low.sum())) / values.size)
    return _named(fields, int(np.count_nonzero(arrays[fields[0].name])), numbers)


def whole_terms(fields: Sequence[Field]) -> list[str]:
    """What the GPU sums as integers: GLSL expressions of a cell `me`. An integer goes by bytes, to be exact."""
    terms = [f"uint(me.{fields[0].name} != 0)"]
    for field in fields:
        if field.states:
            terms += [f"uint(me.{field.name} == {state})" for state in range(len(field.states))]
        elif not field.is_float:
            words = (
                [f"me.{field.name}.x", f"me.{field.name}.y"] if field.type == "int64" else [f"uint(me.{field.name})"]
            )
            words[-1] = f"({words[-1]} ^ 0x80000000u)"  # moves the least value to 0
            terms += [f"({word} >> {shift} & 255u)" for word in words for shift in (0, 8, 16, 24)]
    return terms


def float_terms(fields: Sequence[Field]) -> list[str]:
    return [f"floatBitsToUint(me.{field.name})" for field in fields if field.is_float]


def from_sums(fields: Sequence[Field], area: int, wholes: Iterator[int], floats: Iterator[float]) -> Stats:
    """What `count` gives, from the sums of those terms."""
    population = next(wholes)
    numbers: list[float] = []
    for field in fields:
        if field.states:
            numbers += [next(wholes) for _ in field.states]
        elif field.is_float:
            numbers.append(next(floats) / area)
        else:
            total = sum(next(wholes) << 8 * byte for byte in range(field.dtype.itemsize))
            numbers.append((total + area * int(np.iinfo(field.dtype).min)) / area)
    return _named(fields, population, numbers)


def _named(fields: Sequence[Field], population: int, numbers: list[float]) -> Stats:
    names = [statistic.name for statistic in declare(fields)]
    return {"population": population, **dict(zip(names, numbers, strict=True))}
