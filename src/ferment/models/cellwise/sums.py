"""A cell model's census on the GPU. census.py says what is summed."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any

from ferment.core.model.fields import Field, Stats
from ferment.geometry.grid import Size
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Defines, Shaders
from ferment.models.cellwise import statistics
from ferment.models.cellwise.glsl import as_texels
from ferment.util.future import Future, gather


class Sums:
    def __init__(self, shaders: Shaders, size: Size, fields: Sequence[Field], defines: Defines) -> None:
        self._area = size.area
        self._fields = fields
        self._defines = defines
        self._reduction = Reduction(shaders, size, layers=statistics.TERMS // 4)

    def counting(self, uniforms: Mapping[str, Any]) -> Generator[None, None, Future[Stats]]:
        fields = self._fields
        wholes = yield from self._sum(statistics.whole_terms(fields), uniforms, Fold.SUM)
        histograms = []
        for terms, first_states in statistics.histogram_terms(fields):
            for first_state in first_states:
                histograms.append((yield from self._sum(terms, {**uniforms, "first_state": first_state}, Fold.SUM)))
        floats = yield from self._sum(statistics.float_terms(fields), uniforms, Fold.FLOAT_SUM)
        parts = gather([wholes, _joined(histograms), floats])
        return parts.then(lambda sums: statistics.from_sums(fields, self._area, *map(iter, sums)))

    def release(self) -> None:
        self._reduction.release()

    def _sum(
        self, terms: list[str], uniforms: Mapping[str, Any], how: Fold
    ) -> Generator[None, None, Future[list[Any]]]:
        parts = []
        for first in range(0, len(terms), statistics.TERMS):
            padded = (terms[first:] + ["0u"] * statistics.TERMS)[: statistics.TERMS]
            defines = {**self._defines, "TERMS": as_texels(padded)}
            parts.append((yield from self._reduction.run("cellwise/count.frag", uniforms, defines, how)))
        return _joined(parts)


def _joined(parts: list[Future[list[Any]]]) -> Future[list[Any]]:
    return gather(parts).then(lambda sums: [number for part in sums for number in part])
