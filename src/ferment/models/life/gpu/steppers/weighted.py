"""Larger than Life in a neighbourhood that is spelt out cell by cell, with any weights. It costs by its area."""

from collections.abc import Generator
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box
from ferment.gl.device import DeviceProfile
from ferment.gl.engine import bands
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import Target, new_texture
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.states import fading_defines
from ferment.models.life.gpu.steppers.base import (
    PART_OF_STEP,
    StepRequest,
    as_passes,
    single_step_defines,
    single_step_uniforms,
)
from ferment.models.life.gpu.steppers.intervals import interval_uniforms
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.models.life.rules.rule import Rule

SHADER = "life/steppers/weighted.frag"
TERMS_ACROSS = 256  # as the shader reads them
WEIGHT_BITS = 4  # bits of a state's weight
TERM_COST = 1 / 4


class Terms(NamedTuple):
    """A rule as the shader takes it."""

    texels: NDArray[np.int32]  # for each neighbour: dx, dy and its weight
    uniforms: dict[str, Any]
    defines: dict[str, object]
    cost: float
    weighs_states: bool


class WeightedSums:
    name: ClassVar[str] = "weighted sums"

    def __init__(self) -> None:
        self._terms: moderngl.Texture | None = None
        self._shares: Target | None = None  # each cell's weight, if states have weights

    def supports(self, request: StepRequest) -> bool:
        return isinstance(request.rule, Rule) and bool(request.rule.weights) and not request.specialised

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return True

    def generations(self, request: StepRequest) -> int:
        return 1

    def program_set(self, request: StepRequest) -> ProgramSet:
        terms = _terms_of(request.rule)
        program = ProgramSpec(SHADER, terms.defines | single_step_defines(request))
        return ProgramSet([program], program, terms.cost / TILE.area)

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        terms, area = _terms_of(request.rule), request.area
        self._terms = self._terms or new_texture(Box.of(terms.texels).size, data=terms.texels)
        request.fill_halo(grid.bit_planes, 1)
        values = single_step_uniforms(grid, request) | terms.uniforms | {"terms": self._terms}
        if terms.weighs_states:
            shares = self._shares = self._shares or Target(grid.alive.front.size, WEIGHT_BITS)
            fading = fading_defines(request.rule)
            with_halo = Box(0, 0, area.right + HALO.width, area.bottom + HALO.height)
            for band in bands(with_halo, cost=WEIGHT_BITS):
                grid.shaders.draw("life/steppers/shares.frag", shares.framebuffer, band, values, fading, WEIGHT_BITS)
                yield PART_OF_STEP
            values |= {f"share{bit}": texture for bit, texture in enumerate(shares.textures)}
        defines = self.program_set(request).programs[0].defines
        for band in bands(area, terms.cost):
            grid.shaders.draw(SHADER, grid.alive.back.framebuffer, band, values, defines, terms.cost)
            yield PART_OF_STEP
        yield from as_passes(grid.age(area))
        return 1

    def release(self) -> None:
        if self._terms:
            self._terms.release()
        if self._shares:
            self._shares.release()
        self._terms = self._shares = None


@lru_cache(maxsize=8)
def _terms_of(rule: Rule) -> Terms:
    rule = rule.counting_centre(True)
    y, x = np.nonzero(rule.grid)
    texels = np.zeros((len(x) // TERMS_ACROSS + 1, TERMS_ACROSS, 4), np.int32)
    texels.reshape(-1, 4)[: len(x), :3] = np.stack([x - rule.range, y - rule.range, rule.grid[y, x]], axis=1)
    start = -int(rule.grid.clip(max=0).sum()) * max(rule.state_weights)
    uniforms = {"term_count": len(x), "start": start, **interval_uniforms(rule, start)}
    bits = -(-(start + rule.most + 2).bit_length() // 4) * 4  # few lengths, since each is a program to compile
    defines = {"TOTAL_BITS": max(8, bits), **fading_defines(rule)}
    cost = 1 + TERM_COST * len(x)
    if not (rule.weights and rule.weights.of_states):
        return Terms(texels, uniforms, defines, cost, weighs_states=False)
    uniforms |= {"state_weights": _packed(rule.state_weights), "state_count": rule.states}
    return Terms(texels, uniforms, defines | {"SHARES": 1}, cost * WEIGHT_BITS, weighs_states=True)


def _packed(weights: tuple[int, ...]) -> list[tuple[int, ...]]:
    """As shares.frag reads them."""
    digits = np.zeros(256, np.uint8)
    digits[: len(weights)] = weights
    return list(map(tuple, (digits[::2] | digits[1::2] << 4).view("<u4").reshape(-1, 4).tolist()))
