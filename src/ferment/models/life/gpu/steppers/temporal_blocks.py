"""Temporal blocking, for rules of range 1: each draw of life/step.frag takes a few generations in registers.

Each band of the grid goes through a *chain* of draws between two small textures, and only the last draws to the grid.
Every draw leaves the cells half a tile further up and left, and its outermost tiles wrong. So a chain of n draws starts
n / 2 tiles outside its band, shrinks by one tile a draw, and ends exactly on the band.
"""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Size
from ferment.gl.device import DeviceProfile
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import PingPong
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.states import age_planes, fading_defines
from ferment.models.life.gpu.steppers.base import (
    PART_OF_STEP,
    SHORT_PROGRAM,
    StepRequest,
    Walls,
    ageing_programs,
    as_passes,
)
from ferment.models.life.gpu.steppers.range_one import STEP_SHADER, Kernel, backgrounds, kernel_for, runs_in_step_shader
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.rules.rule import Rule

MAX_DRAWS = 8  # longer chains fill the grid's halo less often, but step more cells twice
ROWS_PER_DRAW = 16  # of a band, for each draw of its chain
SAMPLERS = ("cells", *(f"age{bit}" for bit in range(8)))


class Chain(NamedTuple):
    kernel: Kernel
    draws: tuple[tuple[int, Defines], ...]  # the generations that each takes, and its defines
    program_set: ProgramSet


class TemporalBlocks:
    name: ClassVar[str] = "temporal blocks"

    def __init__(self) -> None:
        self._scratch: PingPong | None = None

    def supports(self, request: StepRequest) -> bool:
        return runs_in_step_shader(request.rule)

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return True

    def generations(self, request: StepRequest) -> int:
        return sum(count for count, _ in _plan_chain(request).draws)

    def program_set(self, request: StepRequest) -> ProgramSet:
        return _plan_chain(request).program_set

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        kernel, planned, _ = _plan_chain(request)
        bit_planes = grid.bit_planes if kernel.carries_ages else [grid.alive]
        draws = []
        generation = request.generation
        for count, defines in planned:
            draws.append((defines, backgrounds(request.rule, generation, count)))
            generation += count
        request.fill_halo(bit_planes, generation - request.generation)

        scratch = self._scratch_for(bit_planes)
        whole = request.area
        rows = min(next(bands(whole, kernel.cost)).height, scratch.front.size.height - MAX_DRAWS)
        uniforms = {**grid.uniforms, **request.wall_uniforms, **kernel.uniforms, "cell_shift": (0, 0)}
        last = grid.backs(bit_planes)
        for band in whole.bands(rows * whole.width):
            values = dict(uniforms)
            x, y = band.x - len(draws) // 2, band.y - len(draws) // 2
            for done, (defines, outside) in enumerate(draws):
                if to_go := len(draws) - 1 - done:
                    framebuffer = scratch.back.framebuffer
                    area = Box(0, 0, band.width + to_go, band.height + to_go)
                    shift = (x, y) if done == 0 else (0, 0)
                else:
                    framebuffer = last
                    area = band
                    shift = -band.x, -band.y
                values |= {"tile_shift": shift, "backgrounds": outside}
                grid.shaders.draw(STEP_SHADER, framebuffer, area, values, defines, kernel.cost)
                scratch.swap()
                values |= zip(SAMPLERS, scratch.front.textures, strict=False)
                values["cell_shift"] = (2 * x + done + 1) * TILE.width // 2, (2 * y + done + 1) * TILE.height // 2
                if done % 2:
                    yield PART_OF_STEP
        if not kernel.carries_ages:
            yield from as_passes(grid.age(whole, specialised=request.specialised))
        return generation - request.generation

    def release(self) -> None:
        if self._scratch:
            self._scratch.release()
        self._scratch = None

    def _scratch_for(self, bit_planes: Sequence[BitPlane]) -> PingPong:
        if self._scratch is None or len(self._scratch.front.textures) != len(bit_planes):
            self.release()
            band = next(bands(bit_planes[0].area))
            self._scratch = PingPong(Size(band.width + MAX_DRAWS, band.height + MAX_DRAWS), len(bit_planes))
        return self._scratch


def _plan_chain(request: StepRequest) -> Chain:
    rule = request.rule
    assert runs_in_step_shader(rule)
    kernel = kernel_for(rule, request.specialised, request.walls)
    limit = 1 if age_planes(rule) and not kernel.carries_ages else request.limit  # ageing then takes its own pass
    return _chain_of(rule, _draw_lengths(request.area, kernel, limit), request.specialised, request.walls)


def _draw_lengths(area: Box, kernel: Kernel, limit: int) -> tuple[int, ...]:
    """The generations that each draw of the next chain takes: an even number of draws, and at most `limit` in all."""
    band = next(bands(area, kernel.cost))
    most = MAX_DRAWS
    if band != area:
        pairs = max(1, band.height // ROWS_PER_DRAW // 2)
        most = min(most, 2 * pairs)
    # Few lengths, since each is a program to compile.
    stride = kernel.generations
    strides, singles = divmod(min(limit, most * stride), stride)
    if (strides, singles) == (MAX_DRAWS - 1, 2):  # a sparse round of 30 generations, in one chain and not two
        return (*[stride] * strides, 2)
    draws = ((stride,) * strides + (1,) * singles)[:most]
    return (*draws, 0) if len(draws) % 2 else draws


@lru_cache(maxsize=32)
def _chain_of(rule: Rule, lengths: tuple[int, ...], specialised: bool, walls: Walls) -> Chain:
    kernel = kernel_for(rule, specialised, walls)
    defines = {count: {**kernel.defines, "GENERATIONS": count} for count in lengths}
    if 0 in defines and not kernel.carries_ages:  # it only shifts the cells back, and lets the dying block births
        defines[0] = {"GENERATIONS": 0, **fading_defines(rule, specialised)}
    # The generations of a draw are unrolled.
    programs = [ProgramSpec(STEP_SHADER, each, count or SHORT_PROGRAM) for count, each in defines.items()]
    ageing = [] if kernel.carries_ages else ageing_programs(rule, specialised=specialised)
    work = kernel.cost / kernel.generations / TILE.area
    program_set = ProgramSet([*programs, *ageing], (STEP_SHADER, kernel.defines, ageing), work)
    return Chain(kernel, tuple((count, defines[count]) for count in lengths), program_set)
