"""Folds a grid of values into a few numbers without reading the grid back."""

from collections.abc import Generator, Mapping
from enum import IntEnum
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.commands.replay import Replays
from ferment.gl.context import OutOfVideoMemory
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target
from ferment.util.future import Future, gather

FOLD = 8  # each level folds FOLD x FOLD texels into one, as in shaders/lib/fold.glsl
FOLD_COST = FOLD * FOLD / 4
READ_TEXELS = 1 << 10


def folded(size: Size) -> Size:
    return Size(-(-size.width // FOLD), -(-size.height // FOLD))


class Fold(IntEnum):
    """How two values become one. shaders/lib/fold.glsl has the same numbers."""

    SUM = 0
    LARGEST = 1
    FLOAT_SUM = 2  # the words are the bits of floats


class Reduction:
    """For grids of `size` texels, each in its slot of the shaders' atlas.

    The last level is summed in 64 bits, so totals may pass 2^32.
    """

    def __init__(self, shaders: Shaders, size: Size, layers: int = 1, *, last_texels: int = READ_TEXELS) -> None:
        self._shaders = shaders
        self._atlas = shaders.atlas
        self._replays = Replays(shaders)
        self._size = size
        self._layers = layers
        self._levels: list[Target] = []
        try:
            while not self._levels or size.area > last_texels:
                size = folded(size)
                self._levels.append(Target(self._atlas.size_of(size), layers))
        except OutOfVideoMemory:
            self.release()
            raise

    @property
    def last_level(self) -> dict[str, Any]:
        """The uniforms of a shader that finishes the fold itself, through lib/level.glsl."""
        return self._uniforms_of(self._levels[-1])

    def run(
        self, name: str, uniforms: Mapping[str, Any], defines: Defines, how: Fold = Fold.SUM
    ) -> Generator[None, None, Future[list[Any]]]:
        """`draw`, and return four numbers a layer."""
        return (yield from self.run_each(name, uniforms, defines, how)).then(lambda worlds: worlds[0].tolist())

    def run_each(
        self, name: str, uniforms: Mapping[str, Any], defines: Defines, how: Fold = Fold.SUM
    ) -> Generator[None, None, Future[NDArray[Any]]]:
        """The same for all the worlds, as [world, number]."""
        yield from self.draw(name, uniforms, defines, how)
        layers = gather(QUEUE.read(self._levels[-1], layer=layer) for layer in range(self._layers))
        return layers.then(lambda found: _finish(self._atlas.split(np.dstack(found)), how))

    def draw(
        self, name: str, uniforms: Mapping[str, Any], defines: Defines, how: Fold = Fold.SUM
    ) -> Generator[None, None, None]:
        """Draw the first level with the shader `name`, yielding between bands, and then the others."""
        key = name, how, *uniforms.items(), *defines.items()
        return self._replays.run(key, lambda: self._draw_levels(name, uniforms, defines, how))

    def _draw_levels(
        self, name: str, uniforms: Mapping[str, Any], defines: Defines, how: Fold
    ) -> Generator[None, None, None]:
        first = self._levels[0]
        folding = {"FOLD": how.value}
        uniforms = {**uniforms, "fold_size": self._size}
        for band in bands(first.box, FOLD_COST):
            if band.y:
                yield
            self._shaders.draw(name, first.framebuffer, band, uniforms, {**defines, **folding}, FOLD_COST)
        folding["LAYERS"] = self._layers
        for source, target in pairwise(self._levels):
            self._shaders.draw("lib/reduce.frag", target.framebuffer, target.box, self._uniforms_of(source), folding)

    def release(self) -> None:
        self._replays.clear()
        for level in self._levels:
            level.release()

    def _uniforms_of(self, level: Target) -> dict[str, Any]:
        textures = {f"values{n}": texture for n, texture in enumerate(level.textures)}
        return {"fold_size": self._atlas.slot_size(level.size), **textures}


def _finish(texels: NDArray[np.uint32], how: Fold) -> NDArray[Any]:
    values = texels.reshape(len(texels), -1, texels.shape[-1])
    if how is Fold.LARGEST:
        return values.max(axis=1)
    if how is Fold.FLOAT_SUM:
        return values.view(np.float32).sum(axis=1, dtype=np.float64)
    return values.sum(axis=1, dtype=np.int64)
