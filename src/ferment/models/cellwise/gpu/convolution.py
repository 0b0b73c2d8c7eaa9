"""`convolve` for all cells at once. shaders/cellwise/convolve/layout.glsl describes its draws."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ferment.core.model.fields import Array, Field
from ferment.geometry.grid import Box, Size
from ferment.gl.batch.atlas import Atlas
from ferment.gl.context import largest_texture
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target, new_texture, require_room
from ferment.models.cellwise.gpu.glsl import as_vec4

ACROSS = 4  # cells in a texel
ROWS = 8  # of a block, as in the shaders
TURN = 4  # rows of weights that the inner loop takes at once
# In the units of `bands`.
PACKING_COST = 1
GATHERING_COST = 1 / 2
COST_OF_A_TURN = 1 / 2


class Weights(NamedTuple):
    """A kernel's weights, as shaders/cellwise/convolve/sum.frag takes them."""

    texture: moderngl.Texture
    radius: int
    turns: int  # of that shader's loops

    @classmethod
    def of(cls, squares: Sequence[Array], atlas: Atlas) -> "Weights":
        """`squares` are each world's weights [dy, dx]."""
        tables, turns = zip(*map(_table_of, squares), strict=True)
        texels = atlas.join(np.array(tables))
        return cls(new_texture(Box.of(texels).size, data=texels), len(squares[0]) // 2, max(turns))

    def release(self) -> None:
        self.texture.release()


def _table_of(square: Array) -> tuple[Array, int]:
    """Return the texels of one world's weights, and the turns that they take."""
    side = len(square)
    columns = _columns(side // 2)
    padded = np.pad(square.astype(np.float32), ((0, TURN), (0, ACROSS * columns - side)))
    texels = padded.reshape(-1, columns, ACROSS)
    spans = np.zeros((1, columns, 4), np.uint32)
    for column in range(columns):
        if (used := np.flatnonzero(texels[:, column].any(axis=1))).size:
            spans[0, column, :2] = used[0], used[-1] + 1
    turns = sum(1 + -(-int(end - first) // TURN) for first, end in spans[0, :, :2])
    return np.vstack([spans, texels.view(np.uint32)]), turns


def _columns(radius: int) -> int:
    return -(-(2 * radius + 1) // ACROSS)


class Convolver:
    """The textures in which one field is convolved with kernels of up to some radius."""

    def __init__(self, shaders: Shaders, size: Size, field: Field, largest_radius: int) -> None:
        self._shaders = shaders
        self._size = size
        self._field = field
        self._components = field.cell_numbers
        self._blocks = Size(-(-size.width // ACROSS), -(-size.height // ROWS))
        atlas = shaders.atlas
        padded = atlas.size_of(self._padded_size(largest_radius))
        halo = 2 * largest_radius + 4 * ROWS
        widest = ACROSS * (largest_texture() // self._components) - halo
        require_room(size, Size(min(largest_texture(), widest), largest_texture() - halo), padded, textures=3)
        across = self._blocks.width * self._components
        with ExitStack() as stack:
            self._padded = Target(padded)
            stack.callback(self._padded.release)
            self._rows = Target(atlas.size_of(Size(across, self._blocks.height)), ROWS)
            stack.callback(self._rows.release)
            self._sums = Target(atlas.size_of(Size(across, size.height)))
            stack.callback(self._sums.release)
            self._cleanup = stack.pop_all()

    def draw(
        self, weights: Weights, cells: Mapping[str, Any], defines: Defines
    ) -> Generator[None, None, moderngl.Texture]:
        """Return the sums. `cells` and `defines` are those through which a shader reads the cells."""
        padded = self._padded_size(weights.radius)
        uniforms = {
            **cells,
            **{f"row{number}": texture for number, texture in enumerate(self._rows.textures)},
            "blocks_across": self._blocks.width,
            "padded_across": padded.width // self._components,
            "radius": weights.radius,
            "padded": self._padded.texture,
            "weights": weights.texture,
            "columns": _columns(weights.radius),
        }
        packed = Box(0, 0, *self._shaders.atlas.size_of(padded))
        draws: list[tuple[str, Target, Box, Defines, float]] = [
            ("pack", self._padded, packed, {**defines, "COMPONENTS": as_vec4(self._field)}, PACKING_COST),
            ("sum", self._rows, self._rows.box, {}, COST_OF_A_TURN * weights.turns),
            ("gather", self._sums, self._sums.box, {}, GATHERING_COST),
        ]
        for name, target, area, own_defines, cost in draws:
            for band in bands(area, cost):
                self._shaders.draw(
                    f"cellwise/convolve/{name}.frag", target.framebuffer, band, uniforms, own_defines, cost
                )
                yield
        return self._sums.texture

    def release(self) -> None:
        self._cleanup.close()

    def _padded_size(self, radius: int) -> Size:
        """All the texels that the sums read, some of them with a weight of 0."""
        across = (self._blocks.width + _columns(radius)) * self._components
        return Size(across, ROWS * self._blocks.height + 2 * radius + TURN)
