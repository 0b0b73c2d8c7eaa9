"""Folds a grid of values into a few numbers without reading the grid back."""

from collections.abc import Generator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.grid import Size
from ferment.core.later import Later, together
from ferment.gl.context import OutOfVideoMemory
from ferment.gl.engine import bands
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target

FOLD = 8  # each level folds FOLD x FOLD texels into one, as in shaders/lib/fold.glsl
FOLD_COST = FOLD * FOLD / 4
READ_TEXELS = 1 << 10


def folded(size: Size) -> Size:
    return Size(-(-size.width // FOLD), -(-size.height // FOLD))


class Reduction:
    """For grids of `size` texels. The last few thousand values meet in 64 bits, so totals may pass 2^32."""

    def __init__(self, shaders: Shaders, size: Size, layers: int = 1, *, largest: bool = False) -> None:
        self._shaders, self._size, self._layers, self._largest = shaders, size, layers, largest
        self.levels = [Target(folded(size), layers)]
        try:
            while self.levels[-1].size.area > READ_TEXELS:
                self.levels.append(Target(folded(self.levels[-1].size), layers))
        except OutOfVideoMemory:
            self.release()
            raise

    def run(self, name: str, uniforms: Mapping[str, Any], defines: Defines) -> Generator[None, None, Later[list[int]]]:
        """Draw the first level with the shader `name`, yielding between bands. Returns four numbers a layer."""
        how = {"LARGEST": int(self._largest)}
        first, uniforms = self.levels[0], {**uniforms, "fold_size": self._size}
        for band in bands(first.box, FOLD_COST):
            if band.y:
                yield
            self._shaders.draw(name, first.framebuffer, band, uniforms, {**defines, **how}, FOLD_COST)
        for source, target in pairwise(self.levels):
            uniforms = {f"values{n}": texture for n, texture in enumerate(source.textures)} | {"fold_size": source.size}
            self._shaders.draw(
                "lib/reduce.frag", target.framebuffer, target.box, uniforms, how | {"LAYERS": self._layers}
            )
        return together(QUEUE.read(self.levels[-1], layer=layer) for layer in range(self._layers)).then(self._fold)

    def _fold(self, layers: list[NDArray[np.uint32]]) -> list[int]:
        values = np.hstack([texels.reshape(-1, 4) for texels in layers])
        return (values.max(axis=0) if self._largest else values.sum(axis=0, dtype=np.int64)).tolist()

    def release(self) -> None:
        for level in self.levels:
            level.release()
