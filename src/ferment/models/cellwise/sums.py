"""A cell model's census on the GPU. census.py says what is summed."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any

from ferment.core.fields import Field, Stats
from ferment.core.grid import Size
from ferment.core.later import Later, together
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Defines, Shaders
from ferment.models.cellwise import census
from ferment.models.cellwise.glsl import as_texels


class Sums:
    def __init__(self, shaders: Shaders, size: Size, fields: Sequence[Field], defines: Defines) -> None:
        self._area = size.area
        self._fields = fields
        self._defines = defines
        self._reduction = Reduction(shaders, size, layers=census.TERMS // 4)

    def counting(self, uniforms: Mapping[str, Any]) -> Generator[None, None, Later[Stats]]:
        fields = self._fields
        wholes = yield from self._sum(census.whole_terms(fields), uniforms, Fold.SUM)
        histograms = []
        for terms, first_states in census.histogram_terms(fields):
            for first_state in first_states:
                histograms.append((yield from self._sum(terms, {**uniforms, "first_state": first_state}, Fold.SUM)))
        floats = yield from self._sum(census.float_terms(fields), uniforms, Fold.FLOAT_SUM)
        parts = together([wholes, _joined(histograms), floats])
        return parts.then(lambda sums: census.from_sums(fields, self._area, *map(iter, sums)))

    def release(self) -> None:
        self._reduction.release()

    def _sum(self, terms: list[str], uniforms: Mapping[str, Any], how: Fold) -> Generator[None, None, Later[list[Any]]]:
        parts = []
        for first in range(0, len(terms), census.TERMS):
            padded = (terms[first:] + ["0u"] * census.TERMS)[: census.TERMS]
            defines = {**self._defines, "TERMS": as_texels(padded)}
            parts.append((yield from self._reduction.run("cellwise/count.frag", uniforms, defines, how)))
        return _joined(parts)


def _joined(parts: list[Later[list[Any]]]) -> Later[list[Any]]:
    return together(parts).then(lambda sums: [number for part in sums for number in part])
