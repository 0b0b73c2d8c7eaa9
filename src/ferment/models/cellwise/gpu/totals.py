"""A model's `counts` on the GPU: each cell's share, and their sums, which `total()` reads with no wait.

Each count has an *index*: a word of the shares, and a texel of the sums. Index 0 tells what went wrong in a cell, if
anything did. Whole counts follow, and are summed exactly. Floats have layers of their own, and are summed in a tree
whose shape depends only on the grid's size.
"""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from ferment.core.model.fields import Array, Values
from ferment.geometry.grid import Size
from ferment.gl.batch.engine import StatsOf
from ferment.gl.commands.queue import QUEUE
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.glsl import FLOAT_SCALE, as_texels
from ferment.models.cellwise.names import own
from ferment.util.future import Future
from ferment.util.work import Work, finish

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

LAST_TEXELS = 64  # that one fragment sums


def count_indices(model: "CellModel") -> dict[str, int]:
    floats = model.code.float_counts
    wholes = [name for name in model.header.counts if name not in floats]
    first_float = 4 * (len(wholes) // 4 + 1)
    return {name: index for index, name in (*enumerate(wholes, 1), *enumerate(floats, first_float))}


def layer_count(model: "CellModel") -> int:
    return max(count_indices(model).values(), default=-1) // 4 + 1


def shares_glsl(model: "CellModel") -> str:
    """The layers that shaders/cellwise/shares.frag draws for the cell `me`."""
    words = ["0u"] * 4 * layer_count(model)
    for name, index in count_indices(model).items():
        share = f"{own(name)}(me)"
        is_float = name in model.code.float_counts
        words[index] = f"float_share({share} * {FLOAT_SCALE}, {index}u)" if is_float else f"uint({share})"
    return as_texels(words)


class Totals:
    def __init__(self, shaders: Shaders, size: Size, model: "CellModel") -> None:
        self._shaders = shaders
        self._atlas = atlas = shaders.atlas
        self._indices = count_indices(model)
        self._floats = model.code.float_counts
        self._float_layers = {self._indices[name] // 4 for name in self._floats}
        self._layers = sorted({index // 4 for index in self._indices.values()})
        self.current = False  # whether `sums` is of the cells as they are
        with ExitStack() as stack:
            self.shares = Target(atlas.size_of(size), layer_count(model))
            stack.callback(self.shares.release)
            self.sums = Target(atlas.size_of(Size(4 * layer_count(model), 1)))  # low word, high word, as a float
            stack.callback(self.sums.release)
            self._spare = Target(self.sums.size)
            stack.callback(self._spare.release)
            self._whole_sums = Reduction(shaders, size, layers=4, last_texels=LAST_TEXELS)
            stack.callback(self._whole_sums.release)
            self._float_sums = Reduction(shaders, size, last_texels=1)
            stack.callback(self._float_sums.release)
            self._cleanup = stack.pop_all()

    def draw(self, draw_shares: Work) -> Work:
        """Draw the shares and their sums. A step and a count may both be in here, so only the shares yield."""
        yield from draw_shares
        for left, layer in reversed(list(enumerate(self._layers))):
            target, earlier = (self._spare, self.sums) if left % 2 else (self.sums, self._spare)
            if layer in self._float_layers:
                reduction, how, first, last = self._float_sums, Fold.FLOAT_SUM, "float_shares", "float_total"
            else:
                reduction, how, first, last = self._whole_sums, Fold.SUM, "bytes", "total"
            finish(reduction.draw(f"cellwise/{first}.frag", {"shares": self.shares.textures[layer]}, {}, how))
            uniforms = {"summed_layer": layer, "earlier_totals": earlier.texture, "share_scale": FLOAT_SCALE}
            self._shaders.draw(f"cellwise/{last}.frag", target.framebuffer, target.box, uniforms | reduction.last_level)

    def read(self, world: int) -> Future[Values]:
        return QUEUE.read(self.sums, self._atlas.slot(self.sums.size, world)).then(self._named)

    def read_each(self) -> Future[StatsOf]:
        return QUEUE.read(self.sums).then(self._atlas.split).then(lambda sums: lambda world: self._named(sums[world]))

    def write(self, values: Values, world: int) -> None:
        slot = self._atlas.slot(self.sums.size, world)
        texels = np.zeros((*slot.shape, 4), np.uint32)
        for name, index in self._indices.items():
            total = np.array([values[name]], np.float64 if name in self._floats else "<i8")
            stored = (total * FLOAT_SCALE).astype(np.float32) if name in self._floats else total
            texels[0, index, : stored.itemsize // 4] = stored.view("<u4")
            with np.errstate(over="ignore"):
                texels[0, index, 2:3] = total.astype(np.float32).view(np.uint32)
        self.sums.write(slot.x, slot.y, texels)
        self.current = True

    def release(self) -> None:
        self._cleanup.close()

    def _named(self, texels: Array) -> Values:
        wholes = texels.view("<i8")[0, :, 0].tolist()
        floats = [number / FLOAT_SCALE for number in texels.view(np.float32)[0, :, 0].tolist()]
        return {name: (floats if name in self._floats else wholes)[index] for name, index in self._indices.items()}
