"""Runs step.frag on a large grid, whose pieces are held as slabs for many generations.

Each draw takes eight generations, and leaves the cells eight further up and left. So a piece starts with a rim of
eight cells for each draw, and ends exactly in place.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import sqrt
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.device import device
from ferment.gl.engine import squares
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import PingPong, Target
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.steppers.temporal_blocks import Draws
from ferment.models.life.gpu.tiles import MARGIN, TILE

STRIDE = 8
SLAB = Size(48, 16)
LAYERS = 6
SLAB_COST = 8  # of a draw, as for `bands`
MAX_DRAWS = MARGIN.width * TILE.width // STRIDE
DRAWS_TO_A_PICTURE = 64  # of all pieces together. Nothing shows until a leap ends, so huge grids take short ones
MIN_DRAWS = 4
# llvmpipe runs a draw about a sixth faster unrolled, but takes seconds to compile it. So a rule must first have had
# this many generations of a band's worth of texels.
UNROLL_AFTER = 1024

_work_done: Counter[str] = Counter()  # in all worlds, by the defines of the draw


def repays(area: Box, limit: int) -> bool:
    return limit >= STRIDE and area.size.area >= device().wide_blocks_from


def plan_leap(area: Box, limit: int) -> tuple[int, ...]:
    """The generations that each draw takes."""
    pieces = squares(area)
    # Weaving and unweaving cost about one draw, and each further draw widens the rim. This makes the sum least.
    rim_per_draw = STRIDE * (2 / (pieces[0].width * TILE.width) + 1 / (pieces[0].height * TILE.height))
    best = max(MIN_DRAWS, min(round(sqrt(1 / rim_per_draw)), MAX_DRAWS, DRAWS_TO_A_PICTURE // len(pieces)))
    whole, rest = divmod(min(limit, best * STRIDE), STRIDE)
    return (STRIDE,) * whole + (rest,) * bool(rest)


class Leap:
    def __init__(self, shaders: Shaders, plane: BitPlane) -> None:
        self._shaders = shaders
        self._plane = plane
        self._width_bits = device().wide_blocks_across.bit_length() - 1
        self._stages: PingPong | None = None

    def run(self, whole: Box, draws: Draws, uniforms: Mapping[str, Any]) -> Iterator[None]:
        """Some texels, from the plane's front to its back."""
        draws = [(self._tuned(defines, own["generations"], whole), own) for defines, own in draws]
        for piece in squares(whole):
            yield from self._run_piece(piece, draws, {**uniforms, "width_bits": self._width_bits})

    def release(self) -> None:
        if self._stages:
            self._stages.release()
        self._stages = None

    def _tuned(self, defines: Defines, generations: int, whole: Box) -> Defines:
        key, unrolled = repr(defines), {**defines, "UNROLLED": 1}
        has_run_long = device().flushes_each_draw and _work_done[key] >= UNROLL_AFTER * device().draw_texels
        _work_done[key] += generations * whole.size.area
        fits = has_run_long and generations == STRIDE
        return unrolled if fits and self._shaders.can_afford("life/step.frag", unrolled) else defines

    def _run_piece(self, piece: Box, draws: Draws, values: dict[str, Any]) -> Iterator[None]:
        tiles = piece.moved(-MARGIN.width, -MARGIN.height)
        rim = STRIDE * len(draws)
        x, y = tiles.x * TILE.width - rim, tiles.y * TILE.height - rim
        across = -(-(tiles.width * TILE.width + 2 * rim) // SLAB.width)
        down = -(-(tiles.height * TILE.height + 2 * rim) // SLAB.height)
        stages = self._stages_for(across * down)

        def draw(name: str, rows: int, defines: Defines, cost: float) -> None:
            self._shaders.draw(name, stages.back.framebuffer, self._texels(across * rows), values, defines, cost)
            stages.swap()
            values.update(_layers(stages.front))

        values |= {"slabs_across": across, "first_cell": (x, y)}
        draw("life/steppers/interleave.frag", down, {}, SLAB_COST / 2)
        for done, (defines, own) in enumerate(draws):
            values |= {"first_cell": (x + STRIDE * done, y + STRIDE * done), **own}
            draw("life/step.frag", down - 1 - done, defines, SLAB_COST)
            yield
        self._shaders.draw(
            "life/steppers/deinterleave.frag", self._plane.back.framebuffer, piece, values | {"first_tile": tiles[:2]}
        )

    def _texels(self, slabs: int) -> Box:
        """Whole rows of a texture, which hold at least so many."""
        width = 1 << self._width_bits
        return Box(0, 0, width, -(-slabs // width))

    def _stages_for(self, slabs: int) -> PingPong:
        needed = self._texels(slabs + (1 << self._width_bits))  # the last row's spare texels look at slabs beyond it
        if self._stages is None or not self._stages.front.box.holds(needed):
            self.release()
            self._stages = PingPong(needed.size, LAYERS)
        return self._stages


def _layers(target: Target) -> dict[str, Any]:
    return {f"layer{number}": texture for number, texture in enumerate(target.textures)}
