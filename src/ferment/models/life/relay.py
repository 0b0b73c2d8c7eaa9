"""Runs step.frag: each band of the grid is relayed through two small textures, a few generations a draw.

Every draw leaves the cells half a tile further up and left, and its rim spoiled. So a relay of n draws starts
n / 2 tiles outside its band, shrinks by one tile a draw, and ends exactly on the band.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ferment.core.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import PingPong
from ferment.models.life.plane import Plane, backs
from ferment.models.life.tiles import TILE

MOST_DRAWS = 8  # longer relays fill the halo less often, but have more rim
ROWS_PER_DRAW = 16  # of a band, for each draw of its relay
SAMPLERS = ("cells", *(f"age{bit}" for bit in range(8)))


def plan_draws(area: Box, cost: float, stride: int, limit: int) -> tuple[int, ...]:
    """The generations that each draw of the next relay takes: `stride` at most, and `limit` in all."""
    band = next(bands(area, cost))
    most = MOST_DRAWS if band == area else min(MOST_DRAWS, max(2, band.height // ROWS_PER_DRAW // 2 * 2))
    # Only three lengths, since each is a program to compile.
    strides, singles = divmod(min(limit, most * stride), stride)
    draws = ((stride,) * strides + (1,) * singles)[:most]
    return (*draws, 0) if len(draws) % 2 else draws


class Relay:
    def __init__(self, shaders: Shaders, planes: Sequence[Plane]) -> None:
        self._shaders, self.planes = shaders, planes
        band = next(bands(planes[0].area))
        self._stages = PingPong(Size(band.width + MOST_DRAWS, band.height + MOST_DRAWS), len(planes))

    def run(self, draws: Sequence[tuple[Defines, int]], uniforms: Mapping[str, Any], cost: float) -> Iterator[None]:
        """From the planes' fronts to their backs. Each draw has its defines and its value of `backgrounds`."""
        stages, half = self._stages, len(draws) // 2
        with backs(self.planes) as last:
            for band in bands(self.planes[0].area, cost):
                x, y = band.x - half, band.y - half
                values = {**uniforms, "cell_shift": (0, 0)}
                for done, (defines, backgrounds) in enumerate(draws):
                    left = len(draws) - 1 - done
                    area = Box(0, 0, band.width + left, band.height + left) if left else band
                    shift = (x, y) if not done else (0, 0) if left else (-band.x, -band.y)
                    values |= {"tile_shift": shift, "backgrounds": backgrounds}
                    framebuffer = stages.back.framebuffer if left else last
                    self._shaders.draw("life/step.frag", framebuffer, area, values, defines, cost)
                    stages.swap()
                    values |= zip(SAMPLERS, stages.front.textures, strict=False)
                    values["cell_shift"] = (2 * x + done + 1) * TILE.width // 2, (2 * y + done + 1) * TILE.height // 2
                    if done % 2:
                        yield

    def release(self) -> None:
        self._stages.release()
