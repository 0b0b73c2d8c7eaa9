"""A model's `counts` on the GPU: each cell's share, and their exact sums, which `total()` reads with no wait."""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from ferment.core.model.fields import Array, Values
from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.reduce import Reduction, level_uniforms
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.util.future import Future
from ferment.util.work import Work

LAST_TEXELS = 64  # that one fragment sums


def layer_count(counts: Sequence[str]) -> int:
    return -(-(1 + len(counts)) // 4)


class Totals:
    """The shares and their sums. Counts are numbered from 1: word 0 of `shares` is the line of any cut loop."""

    def __init__(self, shaders: Shaders, size: Size, counts: Sequence[str]) -> None:
        self._shaders = shaders
        self._counts = counts
        self.current = False  # whether `sums` is of the cells as they are
        with ExitStack() as stack:
            self.shares = Target(size, layer_count(counts))
            stack.callback(self.shares.release)
            self.sums = Target(Size(4 * layer_count(counts), 1))  # the low word, the high word, and as a float
            stack.callback(self.sums.release)
            self._reduction = Reduction(shaders, size, layers=4, last_texels=LAST_TEXELS)
            stack.callback(self._reduction.release)
            self._cleanup = stack.pop_all()

    def draw(self, draw_shares: Work) -> Work:
        """Draw the shares and their sums. A step and a count may both be in here, so only the shares yield."""
        yield from draw_shares
        for number, texture in enumerate(self.shares.textures):
            for _ in self._reduction.draw("cellwise/bytes.frag", {"shares": texture}, {}):
                pass
            uniforms = level_uniforms(self._reduction.levels[-1])
            self._shaders.draw("cellwise/total.frag", self.sums.framebuffer, Box(4 * number, 0, 4, 1), uniforms)

    def read(self) -> Future[Values]:
        def named(texels: Array) -> Values:
            return dict(zip(self._counts, texels.view("<i8")[0, 1:, 0].tolist(), strict=False))

        return QUEUE.read(self.sums).then(named)

    def write(self, values: Values) -> None:
        sums = np.array([[values[name] for name in self._counts]], "<i8")
        texels = np.zeros((*sums.shape, 4), np.uint32)
        texels[..., :2] = sums[..., None].view("<u4")
        texels[..., 2] = sums.astype(np.float32).view(np.uint32)
        self.sums.write(1, 0, texels)
        self.current = True

    def release(self) -> None:
        self._cleanup.close()
