"""Folds a grid of four-channel values into four numbers without reading the grid back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.core.grid import Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target

FOLD = 8  # each level folds FOLD x FOLD texels into one, as in shaders/lib/fold.glsl
READ_TEXELS = 1 << 13


def folded(size: Size) -> Size:
    return Size(-(-size.width // FOLD), -(-size.height // FOLD))


class Reduction:
    """For grids of `size` texels. The last few thousand values meet in 64 bits, so totals may pass 2^32."""

    def __init__(self, shaders: Shaders, size: Size, read_texels: int = READ_TEXELS) -> None:
        self._shaders, self._size = shaders, size
        self.levels = [Target(folded(size))]
        while self.levels[-1].size.area > read_texels:
            self.levels.append(Target(folded(self.levels[-1].size)))

    def run(
        self, name: str, uniforms: Mapping[str, Any], defines: Defines | None = None, *, largest: bool = False
    ) -> Target:
        """Draw the first level with the shader `name`, fold the rest, and return the smallest."""
        how = {"LARGEST": int(largest)}
        first, uniforms = self.levels[0], {**uniforms, "fold_size": self._size}
        for band in bands(first.box, cost=FOLD * FOLD / 8):
            self._shaders.draw(name, first.framebuffer, band, uniforms, {**(defines or {}), **how})
        for source, target in zip(self.levels, self.levels[1:], strict=False):
            uniforms = {"values": source.texture, "fold_size": source.size}
            self._shaders.draw("lib/reduce.frag", target.framebuffer, target.box, uniforms, how)
        return self.levels[-1]

    def total(self, name: str, uniforms: Mapping[str, Any], defines: Defines | None = None) -> list[int]:
        return [int(n) for n in self.run(name, uniforms, defines).read().sum(axis=(0, 1), dtype=np.int64)]

    def largest(self, name: str, uniforms: Mapping[str, Any], defines: Defines | None = None) -> list[int]:
        return [int(n) for n in self.run(name, uniforms, defines, largest=True).read().max(axis=(0, 1))]

    def release(self) -> None:
        for level in self.levels:
            level.release()
