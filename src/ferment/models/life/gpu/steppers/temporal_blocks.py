"""Runs step.frag: each band of the grid is relayed through two small textures, a few generations a draw.

Every draw leaves the cells half a tile further up and left, and its rim spoiled. So a relay of n draws starts
n / 2 tiles outside its band, shrinks by one tile a draw, and ends exactly on the band.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import PingPong
from ferment.models.life.gpu.bit_plane import BitPlane, backs
from ferment.models.life.gpu.tiles import TILE

MAX_DRAWS = 8  # longer relays fill the halo less often, but have more rim
ROWS_PER_DRAW = 16  # of a band, for each draw of its relay
SAMPLERS = ("cells", *(f"age{bit}" for bit in range(8)))

Draws = Sequence[tuple[Defines, Mapping[str, Any]]]  # the defines of each, and its own uniforms


def plan_draws(area: Box, cost: float, stride: int, limit: int) -> tuple[int, ...]:
    """The generations that each draw of the next relay takes: `stride` at most, and `limit` in all."""
    band = next(bands(area, cost))
    most = MAX_DRAWS
    if band != area:
        pairs = max(1, band.height // ROWS_PER_DRAW // 2)
        most = min(most, 2 * pairs)
    # Few lengths, since each is a program to compile.
    strides, singles = divmod(min(limit, most * stride), stride)
    if (strides, singles) == (MAX_DRAWS - 1, 2):  # a round of pages, in one relay and not two
        return (*[stride] * strides, 2)
    draws = ((stride,) * strides + (1,) * singles)[:most]
    return (*draws, 0) if len(draws) % 2 else draws


class Relay:
    def __init__(self, shaders: Shaders, planes: Sequence[BitPlane]) -> None:
        self._shaders = shaders
        self.planes = planes
        band = next(bands(planes[0].area))
        self._most_rows = band.height
        self._stages = PingPong(Size(band.width + MAX_DRAWS, band.height + MAX_DRAWS), len(planes))

    def run(self, whole: Box, draws: Draws, uniforms: Mapping[str, Any], cost: float) -> Iterator[None]:
        """Some texels, from the planes' fronts to their backs."""
        stages = self._stages
        half = len(draws) // 2
        rows = min(next(bands(whole, cost)).height, self._most_rows)
        with backs(self.planes) as last:
            for band in whole.bands(rows * whole.width):
                x, y = band.x - half, band.y - half
                values = {**uniforms, "cell_shift": (0, 0)}
                for done, (defines, own) in enumerate(draws):
                    to_go = len(draws) - 1 - done
                    if to_go:
                        framebuffer = stages.back.framebuffer
                        area = Box(0, 0, band.width + to_go, band.height + to_go)
                        shift = (x, y) if done == 0 else (0, 0)
                    else:
                        framebuffer = last
                        area = band
                        shift = -band.x, -band.y
                    values |= {"tile_shift": shift, **own}
                    self._shaders.draw("life/step.frag", framebuffer, area, values, defines, cost)
                    stages.swap()
                    values |= zip(SAMPLERS, stages.front.textures, strict=False)
                    values["cell_shift"] = (2 * x + done + 1) * TILE.width // 2, (2 * y + done + 1) * TILE.height // 2
                    if done % 2:
                        yield

    def release(self) -> None:
        self._stages.release()
