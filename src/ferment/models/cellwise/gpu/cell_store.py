"""The textures that hold a model file's cells: the last whole generation, and the spares that its code draws into."""

from contextlib import ExitStack
from typing import Any

import numpy as np

from ferment.core.model.fields import Fields
from ferment.geometry.grid import Box, Mask, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.layout import WordLayout


class CellStore:
    def __init__(self, shaders: Shaders, size: Size, layout: WordLayout, defines: Defines, targets: int) -> None:
        """`defines` are those with which a shader reads such cells. Every cell starts with the defaults."""
        self._shaders = shaders
        self._layout = layout
        self._defines = defines
        made = []
        with ExitStack() as stack:
            for _ in range(targets):
                made.append(target := Target(shaders.atlas.size_of(size), layout.layers, channels=layout.channels))
                stack.callback(target.release)
                for texture in target.textures:
                    texture.repeat_x = texture.repeat_y = True
            self._cleanup = stack.pop_all()
        self.committed, *self.spares = made
        self.fill(self.committed.box, {})

    def spare(self, draw: int) -> Target:
        """The target of a step's draw of this number."""
        return self.spares[draw % len(self.spares)]

    def commit(self, spare: Target) -> None:
        self.spares[self.spares.index(spare)] = self.committed
        self.committed = spare

    def layers_of(self, state: Target) -> dict[str, Any]:
        """The uniforms through which a shader reads some cells."""
        width, height = self._shaders.atlas.slot_size(state.size)
        layers = {f"layer{n}": texture for n, texture in enumerate(state.textures)}
        return {**layers, "cell_size": (1 / width, 1 / height)}

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None) -> None:
        layout = self._layout
        for band in Box.of(next(iter(fields.values()))).bands():
            box = band.moved(x, y)
            if mask is None and len(fields) == len(layout.words):
                old = np.zeros((*box.shape, layout.channels * layout.layers), np.uint32)
            else:
                old = np.dstack([self.committed.read(box, layer) for layer in range(layout.layers)])
            words = old.copy()
            layout.pack({name: values[band.slices] for name, values in fields.items()}, words)
            if mask is not None:
                words = np.where(mask[band.slices][..., None], words, old)
            for layer, texels in enumerate(np.dsplit(words, layout.layers)):
                self.committed.write(box.x, box.y, texels, layer)

    def fill(self, box: Box, cell: Fields) -> None:
        """Give a box one cell's fields. Those that are left out get their defaults."""
        words = self._layout.defaults().reshape(1, 1, -1)
        self._layout.pack(cell, words)
        self.committed.fill(words.reshape(self._layout.layers, -1).tolist(), box)

    def copy(self, source: Target, box: Box, shift: tuple[int, int] = (0, 0)) -> None:
        """Take a box from a target whose first cell lands at `shift`."""
        uniforms = self.layers_of(source) | {"shift": shift}
        for band in bands(box):
            self._shaders.draw("cellwise/copy.frag", self.committed.framebuffer, band, uniforms, self._defines)

    def release(self) -> None:
        self._cleanup.close()
