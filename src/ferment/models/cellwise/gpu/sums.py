"""A model file's statistics on the GPU: the GLSL terms that are summed over all cells, and what their sums mean."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from ferment.core.model.fields import Array, Field, Stats
from ferment.geometry.grid import Size
from ferment.gl.batch.engine import StatsOf
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Defines, Shaders
from ferment.models.cellwise import statistics
from ferment.models.cellwise.gpu.glsl import FLOAT_SCALE, as_texels, is_valid, member
from ferment.util.future import Future, gather
from ferment.util.work import finish

TERMS = 16  # that one draw sums


class Sums:
    def __init__(self, shaders: Shaders, size: Size, fields: Sequence[Field], defines: Defines) -> None:
        self._area = size.area
        self._fields = fields = [field for field in fields if not field.is_array]
        self._wholes = _in_draws(whole_terms(fields), defines)
        self._histograms = [(_in_draws(terms, defines), firsts) for terms, firsts in histogram_terms(fields)]
        self._floats = _in_draws(float_terms(fields), defines)
        self._names = statistics.counted_names(fields)
        self._worlds = shaders.atlas.worlds
        self._defines = defines
        with ExitStack() as stack:
            self._reduction = Reduction(shaders, size, layers=TERMS // 4)
            stack.callback(self._reduction.release)
            self._hashes = Reduction(shaders, size)
            stack.callback(self._hashes.release)
            self._cleanup = stack.pop_all()

    def counting(self, uniforms: Mapping[str, Any]) -> Generator[None, None, Future[StatsOf]]:
        wholes = yield from self._sum(self._wholes, uniforms, Fold.SUM)
        histograms = []
        for draws, first_states in self._histograms:
            for first_state in first_states:
                histograms += yield from self._sum(draws, {**uniforms, "first_state": first_state}, Fold.SUM)
        floats = yield from self._sum(self._floats, uniforms, Fold.FLOAT_SUM)

        def as_stats(kinds: list[list[list[Any]]], world: int) -> Stats:
            numbers = from_sums(self._fields, self._area, *[iter(sums[world]) for sums in kinds])
            return dict(zip(self._names, numbers, strict=True))

        kinds = gather(gather(draws).then(self._joined) for draws in (wholes, histograms, floats))
        return kinds.then(lambda found: partial(as_stats, found))

    def hashes(self, uniforms: Mapping[str, Any]) -> Future[list[bytes]]:
        """A hash of each world's saved fields."""
        sums = finish(self._hashes.run_each("cellwise/hash.frag", uniforms, self._defines))
        return sums.then(lambda worlds: worlds.astype(np.uint32).view("V16")[:, 0].tolist())

    def release(self) -> None:
        self._cleanup.close()

    def _joined(self, draws: list[Array]) -> list[list[Any]]:
        """Return each world's sums from all the draws."""
        return np.hstack(draws).tolist() if draws else [[]] * self._worlds

    def _sum(
        self, draws: list[Defines], uniforms: Mapping[str, Any], how: Fold
    ) -> Generator[None, None, list[Future[Array]]]:
        """Return the sums [world, term] of each draw."""
        parts = []
        for defines in draws:
            parts.append((yield from self._reduction.run_each("cellwise/count.frag", uniforms, defines, how)))
        return parts


def _in_draws(terms: list[str], defines: Defines) -> list[Defines]:
    """The defines of each draw that it takes to sum some terms."""
    padded = terms + ["0u"] * (-len(terms) % TERMS)
    return [{**defines, "TERMS": as_texels(padded[first : first + TERMS])} for first in range(0, len(terms), TERMS)]


def whole_terms(fields: Sequence[Field]) -> list[str]:
    """What the GPU sums as integers: GLSL expressions of a cell `me`. An integer goes by bytes, to be exact."""
    terms = ["uint(is_populated(me))", "uint(invalid)"]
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
    return [f"({is_valid(field)} ? floatBitsToUint({_scaled(field)}) : 0u)" for field in floats]


def _scaled(field: Field) -> str:
    if field.is_vector:
        return f"scaled_length(vec4({member(field)}{', 0.0' * (4 - field.length)}), {FLOAT_SCALE})"
    return f"{member(field)} * {FLOAT_SCALE}"


def from_sums(
    fields: Sequence[Field], area: int, wholes: Iterator[int], histograms: Iterator[int], floats: Iterator[float]
) -> list[float]:
    """Return the values of `statistics.counted_names`, from the sums of the three kinds of term."""
    numbers: list[float] = [next(wholes), next(wholes)]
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
    return numbers
