"""The statistics that follow from a model's fields: each state's count, each amount's mean, and invalid cells."""

from collections.abc import Iterator, Sequence

import numpy as np

from ferment.core.model.fields import CELLS, Field, Fields, Statistic, Stats
from ferment.models.cellwise.names import own

INVALID = Statistic(
    "invalid", int, "Cells with a value that is no state or is not finite, or whose loop was cut off.", range=CELLS
)
TERMS = 16  # that one draw sums
FLOAT_SCALE = 2.0**-24  # so that a sum of the largest floats is still finite


def declare(fields: Sequence[Field]) -> tuple[Statistic, ...]:
    declared = []
    for field in fields:
        if field.scratch:
            continue
        if field.states:
            declared += [
                Statistic(f"{field.name}_{state}", int, f"Cells that are {state}.", range=CELLS)
                for state in field.states
            ]
        else:
            declared.append(Statistic(f"{field.name}_mean", float, "Over all places where it is finite."))
    return tuple(declared)


def count(fields: Sequence[Field], arrays: Fields) -> Stats:
    """On the processor."""
    numbers: list[float] = []
    for field in fields:
        values = arrays[field.name]
        if field.states:
            numbers += np.bincount(values.ravel(), minlength=256)[: len(field.states)].tolist()
        elif field.is_float:
            finite = values[np.isfinite(values)]
            numbers.append(float(finite.sum(dtype=np.float64)) / max(1, finite.size))
        else:  # in halves, so that the sum is exact
            high, low = np.divmod(values.astype(np.int64), 1 << 32)
            numbers.append(((int(high.sum()) << 32) + int(low.sum())) / values.size)
    invalid = np.any([field.invalid(arrays[field.name]) for field in fields], axis=0)
    return _named(fields, int(np.count_nonzero(arrays[fields[0].name])), int(invalid.sum()), numbers)


def member(field: Field) -> str:
    return f"me.{own(field.name)}"


def is_valid(field: Field) -> str:
    if field.states:
        return f"{member(field)} < {len(field.states)}"
    return f"is_finite({member(field)})" if field.is_float else "true"


def whole_terms(fields: Sequence[Field]) -> list[str]:
    """What the GPU sums as integers: GLSL expressions of a cell `me`. An integer goes by bytes, to be exact."""
    terms = ["uint(floatBitsToUint(first_field(me)) << 1 != 0u)", "uint(invalid)"]
    for field in fields:
        value = member(field)
        if field.is_float:
            terms.append(f"uint({is_valid(field)})")
        elif not field.states:
            words = [f"{value}.x", f"{value}.y"] if field.type == "int64" else [f"uint({value})"]
            words[-1] = f"({words[-1]} ^ 0x80000000u)"  # moves the least value to 0
            terms += [f"({word} >> {shift} & 255u)" for word in words for shift in (0, 8, 16, 24)]
        elif len(field.states) < TERMS:
            terms += [f"uint({value} == {state})" for state in range(len(field.states))]
    return terms


def histogram_terms(fields: Sequence[Field]) -> Iterator[tuple[list[str], range]]:
    """For each field with many states: terms that count some from `first_state` on, and the values to give that."""
    for field in fields:
        if len(field.states) >= TERMS:
            terms = [f"uint({member(field)} == first_state + {n})" for n in range(TERMS)]
            yield terms, range(0, len(field.states), TERMS)


def float_terms(fields: Sequence[Field]) -> list[str]:
    floats = [field for field in fields if field.is_float]
    return [f"({is_valid(field)} ? floatBitsToUint({member(field)} * {FLOAT_SCALE}) : 0u)" for field in floats]


def from_sums(
    fields: Sequence[Field], area: int, wholes: Iterator[int], histograms: Iterator[int], floats: Iterator[float]
) -> Stats:
    """What `count` gives, from the sums of those terms."""
    population = next(wholes)
    invalid = next(wholes)
    numbers: list[float] = []
    for field in fields:
        states = len(field.states)
        if states >= TERMS:
            numbers += [next(histograms) for _ in range(states + -states % TERMS)][:states]
        elif states:
            numbers += [next(wholes) for _ in range(states)]
        elif field.is_float:
            numbers.append(next(floats) / FLOAT_SCALE / max(1, next(wholes)))
        else:
            total = sum(next(wholes) << 8 * byte for byte in range(field.dtype.itemsize))
            numbers.append((total + area * int(np.iinfo(field.dtype).min)) / area)
    return _named(fields, population, invalid, numbers)


def _named(fields: Sequence[Field], population: int, invalid: int, numbers: list[float]) -> Stats:
    names = [statistic.name for statistic in declare(fields)]
    return {"population": population, "invalid": invalid, **dict(zip(names, numbers, strict=True))}
