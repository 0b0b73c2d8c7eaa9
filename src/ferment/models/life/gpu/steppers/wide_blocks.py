"""Temporal blocking with wider blocks, for large grids under a two-state rule that counts its neighbours.

A square piece of the grid is interleaved into *wide blocks* of 48 x 16 cells, which have less halo than a tile and need
half the shifts. Each draw takes eight generations, and leaves the cells eight further up and left. So a piece starts
with a halo of eight cells for each draw, and ends exactly in place, where it is de-interleaved.
shaders/life/steppers/wide_blocks.glsl has the layout.
"""

from collections.abc import Generator, Iterator, Sequence
from math import sqrt
from typing import ClassVar

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Size
from ferment.gl.device import DeviceProfile, device
from ferment.gl.engine import squares
from ferment.gl.shaders import Defines
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import PingPong
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.states import extra_bit_planes
from ferment.models.life.gpu.steppers.base import (
    MAX_GENERATIONS,
    PART_OF_STEP,
    StepRequest,
    Walls,
)
from ferment.models.life.gpu.steppers.range_one import (
    STEP_SHADER,
    backgrounds,
    kernel_for,
    runs_in_step_shader,
    specialised_identity,
)
from ferment.models.life.gpu.tiles import HALO, TILE

STRIDE = 8  # generations in a draw
BLOCK = Size(48, 16)
LAYERS = 6  # textures, each with one tile of every block
BLOCK_COST = 8  # of a draw, as for `bands`
MAX_DRAWS = MAX_GENERATIONS // STRIDE
DRAWS_TO_A_PICTURE = 64  # of all pieces together. Nothing shows until a step ends, so huge grids take short ones
MIN_DRAWS = 4


class WideBlocks:
    name: ClassVar[str] = "wide blocks"

    def __init__(self) -> None:
        self._scratch: PingPong | None = None

    def supports(self, request: StepRequest) -> bool:
        rule = request.rule
        is_simple = runs_in_step_shader(rule) and not rule.arranged and not extra_bit_planes(rule)
        return is_simple and request.specialised and not request.shaders_edited and request.walls is not Walls.PLACED

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return request.limit >= STRIDE and request.area.size.area >= device.wide_blocks_from

    def generations(self, request: StepRequest) -> int:
        return min(request.limit, STRIDE * _best_draws(squares(request.area)))

    def program_set(self, request: StepRequest) -> ProgramSet:
        defines = kernel_for(request.rule, True, request.walls).defines
        return ProgramSet(
            [ProgramSpec(STEP_SHADER, {**defines, "INTERLEAVED": 1}, STRIDE)], specialised_identity(request)
        )

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        generations = self.generations(request)
        request.fill_halo(grid.bit_planes, generations)
        for piece in squares(request.area):
            yield from self._step_piece(grid, request, piece, generations)
        return generations

    def release(self) -> None:
        if self._scratch:
            self._scratch.release()
        self._scratch = None

    def _step_piece(self, grid: BitGrid, request: StepRequest, piece: Box, generations: int) -> Iterator[Pass]:
        starts = range(0, generations, STRIDE)  # of the draws
        tiles = piece.moved(-HALO.width, -HALO.height)
        halo = STRIDE * len(starts)
        x, y = tiles.x * TILE.width - halo, tiles.y * TILE.height - halo
        across = -(-(tiles.width * TILE.width + 2 * halo) // BLOCK.width)
        down = -(-(tiles.height * TILE.height + 2 * halo) // BLOCK.height)
        scratch = self._scratch_for(across * down)
        width = scratch.front.size.width
        values = {**grid.uniforms, **request.wall_uniforms, "width_bits": width.bit_length() - 1}
        values |= {"blocks_across": across, "first_cell": (x, y)}

        def draw(name: str, rows: int, defines: Defines, cost: float) -> None:
            grid.shaders.draw(name, scratch.back.framebuffer, _texels(across * rows, width), values, defines, cost)
            scratch.swap()
            values.update({f"layer{number}": texture for number, texture in enumerate(scratch.front.textures)})

        draw("life/steppers/interleave.frag", down, {}, BLOCK_COST / 2)
        defines = self.program_set(request).programs[0].defines
        for done, start in enumerate(starts):
            count = min(STRIDE, generations - start)
            outside = backgrounds(request.rule, request.generation + start, count)
            values |= {"first_cell": (x + start, y + start), "generations": count, "backgrounds": outside}
            draw(STEP_SHADER, down - 1 - done, defines, BLOCK_COST)
            yield PART_OF_STEP
        values["first_tile"] = tiles[:2]
        grid.shaders.draw("life/steppers/deinterleave.frag", grid.alive.back.framebuffer, piece, values)

    def _scratch_for(self, blocks: int) -> PingPong:
        width = self._scratch.front.size.width if self._scratch else device().wide_blocks_across
        needed = _texels(blocks + width, width)  # the last row's spare texels look at blocks beyond it
        if self._scratch is None or not self._scratch.front.box.holds(needed):
            self.release()
            self._scratch = PingPong(needed.size, LAYERS)
        return self._scratch


def _best_draws(pieces: Sequence[Box]) -> int:
    """How many make a step cheapest: interleaving costs about one draw, and each further draw widens the halo."""
    halo_per_draw = STRIDE * (2 / (pieces[0].width * TILE.width) + 1 / (pieces[0].height * TILE.height))
    return max(MIN_DRAWS, min(round(sqrt(1 / halo_per_draw)), MAX_DRAWS, DRAWS_TO_A_PICTURE // len(pieces)))


def _texels(blocks: int, width: int) -> Box:
    """Whole rows of a texture, which hold at least so many blocks."""
    return Box(0, 0, width, -(-blocks // width))
