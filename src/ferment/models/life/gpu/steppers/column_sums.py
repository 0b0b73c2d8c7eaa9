"""Larger than Life in a square, diamond or circle, by adding up its columns. larger.frag has the drawing.

Its cost grows with the range. Tall columns are put together from *prefix sums*, which are running sums down the grid.
"""

from collections.abc import Generator
from functools import lru_cache
from typing import Any, ClassVar

from ferment.core.engine.base import Pass
from ferment.gl.device import DeviceProfile
from ferment.gl.engine import bands
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import Target
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import require_bit_planes
from ferment.models.life.gpu.states import fading_defines
from ferment.models.life.gpu.steppers.base import (
    PART_OF_STEP,
    StepRequest,
    ageing_programs,
    as_passes,
    single_step_defines,
    single_step_uniforms,
)
from ferment.models.life.gpu.steppers.intervals import interval_uniforms
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.rules.rule import COLUMN_SHAPES, Rule

SHADER = "life/steppers/larger.frag"
LONGEST_SHORT_RANGE = 8  # up to which the shader keeps all its rows in registers
PREFIX_SUMS_FROM = 15  # below it, the shader never asks for prefix sums


class ColumnSums:
    name: ClassVar[str] = "column sums"

    def __init__(self) -> None:
        self._prefix_sums: Target | None = None

    def supports(self, request: StepRequest) -> bool:
        rule = request.rule
        return isinstance(rule, Rule) and rule.larger and not rule.weights

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return True

    def generations(self, request: StepRequest) -> int:
        return 1

    def program_set(self, request: StepRequest) -> ProgramSet:
        defines = _defines(request)
        ageing = ageing_programs(request.rule, specialised=request.specialised)
        return ProgramSet([ProgramSpec(SHADER, defines), *ageing], (SHADER, defines), _cost(request) / TILE.area)

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        request.fill_halo([grid.alive], 1)
        uniforms = single_step_uniforms(grid, request) | _rule_uniforms(request.rule)
        if request.rule.range >= PREFIX_SUMS_FROM:
            if not self._prefix_sums:
                require_bit_planes(grid.size, 1)
                self._prefix_sums = Target(grid.alive.front.size)
            uniforms["prefix_sums"] = self._prefix_sums.texture
            for band in bands(self._prefix_sums.box, cost=2):
                grid.shaders.draw(
                    "life/steppers/prefix_sums.frag", self._prefix_sums.framebuffer, band, grid.uniforms, cost=2
                )
                yield PART_OF_STEP
        defines, cost = _defines(request), _cost(request)
        for band in bands(request.area, cost):
            grid.shaders.draw(SHADER, grid.alive.back.framebuffer, band, uniforms, defines, cost)
            yield PART_OF_STEP
        yield from as_passes(grid.age(request.area, specialised=request.specialised))
        return 1

    def release(self) -> None:
        if self._prefix_sums:
            self._prefix_sums.release()
        self._prefix_sums = None


def _cost(request: StepRequest) -> int:
    return request.rule.range if request.specialised else 3 * request.rule.range


def _defines(request: StepRequest) -> dict[str, object]:
    own = _rule_defines(request.rule) if request.specialised else {}
    return own | fading_defines(request.rule, request.specialised) | single_step_defines(request)


@lru_cache(maxsize=16)
def _rule_uniforms(rule: Rule) -> dict[str, Any]:
    return {
        "range": rule.range,
        "shape": COLUMN_SHAPES.index(rule.neighbourhood),
        **interval_uniforms(rule.counting_centre(True)),
    }


@lru_cache(maxsize=16)
def _rule_defines(rule: Rule) -> dict[str, object]:
    defines = {name.upper(): _rule_uniforms(rule)[name] for name in ("range", "shape", "interval_count")}
    defines["COLUMN_BITS"] = (2 * rule.range + 1).bit_length()
    defines["TOTAL_BITS"] = (rule.counting_centre(True).most + 2).bit_length()
    return defines | ({"SHORT_RANGE": 1} if rule.range <= LONGEST_SHORT_RANGE else {})
