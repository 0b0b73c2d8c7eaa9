"""A model's `counts` on the GPU: each cell's share, and their sums, which `total()` reads with no wait.

Each count has a *slot*: a word of the shares, and a texel of the sums. Slot 0 tells what went wrong in a cell, if
anything did. Whole counts follow, and are summed exactly. Floats have layers of their own, and are summed in a tree
whose shape depends only on the grid's size.
"""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from ferment.core.model.fields import Array, Values
from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.reduce import Fold, Reduction, level_uniforms
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.glsl import FLOAT_SCALE, as_texels
from ferment.models.cellwise.names import own
from ferment.util.future import Future
from ferment.util.work import Work

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

LAST_TEXELS = 64  # that one fragment sums


def count_slots(model: "CellModel") -> dict[str, int]:
    floats = model.code.float_counts
    wholes = [name for name in model.header.counts if name not in floats]
    first_float = 4 * (len(wholes) // 4 + 1)
    return {name: slot for slot, name in (*enumerate(wholes, 1), *enumerate(floats, first_float))}


def layer_count(model: "CellModel") -> int:
    return max(count_slots(model).values(), default=-1) // 4 + 1


def shares_glsl(model: "CellModel") -> str:
    """The layers that shaders/cellwise/shares.frag draws for the cell `me`."""
    words = ["0u"] * 4 * layer_count(model)
    for name, slot in count_slots(model).items():
        share = f"{own(name)}(me)"
        is_float = name in model.code.float_counts
        words[slot] = f"float_share({share} * {FLOAT_SCALE}, {slot}u)" if is_float else f"uint({share})"
    return as_texels(words)


class Totals:
    def __init__(self, shaders: Shaders, size: Size, model: "CellModel") -> None:
        self._shaders = shaders
        self._slots = count_slots(model)
        self._floats = model.code.float_counts
        self._float_layers = {self._slots[name] // 4 for name in self._floats}
        self._whole_layers = {slot // 4 for slot in self._slots.values()} - self._float_layers
        self.current = False  # whether `sums` is of the cells as they are
        with ExitStack() as stack:
            self.shares = Target(size, layer_count(model))
            stack.callback(self.shares.release)
            self.sums = Target(Size(4 * layer_count(model), 1))  # the low word, the high word, and as a float
            stack.callback(self.sums.release)
            self._whole_sums = Reduction(shaders, size, layers=4, last_texels=LAST_TEXELS)
            stack.callback(self._whole_sums.release)
            self._float_sums = Reduction(shaders, size, last_texels=1)
            stack.callback(self._float_sums.release)
            self._cleanup = stack.pop_all()

    def draw(self, draw_shares: Work) -> Work:
        """Draw the shares and their sums. A step and a count may both be in here, so only the shares yield."""
        yield from draw_shares
        for layer in sorted(self._whole_layers):
            self._sum(layer, self._whole_sums, Fold.SUM, "bytes", "total")
        for layer in sorted(self._float_layers):
            self._sum(layer, self._float_sums, Fold.FLOAT_SUM, "float_shares", "float_total")

    def read(self) -> Future[Values]:
        def named(texels: Array) -> Values:
            wholes = texels.view("<i8")[0, :, 0].tolist()
            floats = [number / FLOAT_SCALE for number in texels.view(np.float32)[0, :, 0].tolist()]
            return {name: (floats if name in self._floats else wholes)[slot] for name, slot in self._slots.items()}

        return QUEUE.read(self.sums).then(named)

    def write(self, values: Values) -> None:
        texels = np.zeros((1, self.sums.size.width, 4), np.uint32)
        for name, slot in self._slots.items():
            total = np.array([values[name]], np.float64 if name in self._floats else "<i8")
            stored = (total * FLOAT_SCALE).astype(np.float32) if name in self._floats else total
            texels[0, slot, : stored.itemsize // 4] = stored.view("<u4")
            with np.errstate(over="ignore"):
                texels[0, slot, 2:3] = total.astype(np.float32).view(np.uint32)
        self.sums.write(0, 0, texels)
        self.current = True

    def release(self) -> None:
        self._cleanup.close()

    def _sum(self, layer: int, reduction: Reduction, how: Fold, first_shader: str, last_shader: str) -> None:
        for _ in reduction.draw(f"cellwise/{first_shader}.frag", {"shares": self.shares.textures[layer]}, {}, how):
            pass
        uniforms = level_uniforms(reduction.levels[-1]) | {"share_scale": FLOAT_SCALE}
        self._shaders.draw(f"cellwise/{last_shader}.frag", self.sums.framebuffer, Box(4 * layer, 0, 4, 1), uniforms)
