"""Textures that shaders draw into, and the limits on their size."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.core.errors import BadInput
from ferment.core.grid import Box, Size
from ferment.core.machine import amount, require_memory
from ferment.gl.context import context, is_software, largest_texture

TEXEL_BYTES = 16  # four 32-bit words
SOFTWARE_TEXTURE_BYTES = 1 << 30  # Mesa's software renderers go no further
ARRAY_TYPES = {"u4": np.uint32, "f1": np.uint8, "f2": np.float16}


def require_room(grid: Size, largest_grid: Size, texels: Size, textures: int) -> None:
    """Refuse a grid, before anything is allocated, if the driver or the memory cannot hold it."""
    if max(texels) > largest_texture():
        raise BadInput(f"a {grid} grid is too large: this driver's limit is {largest_grid}. Use a smaller size.")
    if is_software():
        needed = texels.area * TEXEL_BYTES
        if needed > SOFTWARE_TEXTURE_BYTES:
            raise BadInput(
                f"a {grid} grid is too large: it needs textures of {amount(needed)}, and this driver's "
                f"limit is {amount(SOFTWARE_TEXTURE_BYTES)}. Use a smaller size."
            )
        require_memory(needed * textures, f"a {grid} grid", "Use a smaller size.")


def new_texture(size: Size, dtype: str = "u4", data: NDArray[Any] | None = None) -> moderngl.Texture:
    gl = context()
    texture = gl.texture(size, 4, None if data is None else np.ascontiguousarray(data), dtype=dtype)
    if gl.error == "GL_OUT_OF_MEMORY":  # OpenGL has no portable way to ask a card beforehand
        texture.release()
        needed = amount(size.area * TEXEL_BYTES)
        raise BadInput(f"the graphics card has no room for another {needed} texture. Use a smaller size.")
    # An integer texture with a linear filter reads as zero.
    texture.filter = (moderngl.NEAREST,) * 2 if dtype == "u4" else (moderngl.LINEAR,) * 2
    texture.repeat_x = texture.repeat_y = False
    return texture


class Target:
    """One or more four-channel textures of one size, drawn to together. Row 0 is the grid's top."""

    def __init__(self, size: Size, layers: int = 1, dtype: str = "u4") -> None:
        self.size, self.dtype = size, dtype
        self.box = Box(0, 0, *size)
        self.textures: list[moderngl.Texture] = []
        try:
            for _ in range(layers):
                self.textures.append(new_texture(size, dtype))
        except BadInput:
            self._release_textures()
            raise
        self.framebuffer = context().framebuffer(self.textures)
        self.clear()

    @property
    def texture(self) -> moderngl.Texture:
        return self.textures[0]

    def clear(self) -> None:
        self.framebuffer.clear()

    def read(self, box: Box | None = None, layer: int = 0) -> NDArray[Any]:
        """Texels as [y, x, channel]."""
        context()
        box = box or self.box
        texels = np.empty((box.height, box.width, 4), ARRAY_TYPES[self.dtype])
        self.framebuffer.read_into(texels, viewport=box, components=4, attachment=layer, dtype=self.dtype)
        return texels

    def write(self, x: int, y: int, texels: NDArray[Any], layer: int = 0) -> None:
        context()
        self.textures[layer].write(np.ascontiguousarray(texels), viewport=Box.of(texels, x, y))

    def release(self) -> None:
        self.framebuffer.release()
        self._release_textures()

    def _release_textures(self) -> None:
        for texture in self.textures:
            texture.release()


def holding(target: Target | None, size: Size, dtype: str) -> Target:
    """`target` if it is large enough, else a new one in its place. Sizes are rounded up, so that few are made."""
    if target and target.box.holds(Box(0, 0, *size)):
        return target
    if target:
        size = target.box.union(Box(0, 0, *size)).size
        target.release()
    return Target(Size(*(-(-side // 64) * 64 for side in size)), dtype=dtype)


class PingPong:
    """Two targets: shaders read `front` and draw `back`, then the two swap."""

    def __init__(self, size: Size, layers: int = 1, dtype: str = "u4") -> None:
        self.front = Target(size, layers, dtype)
        try:
            self.back = Target(size, layers, dtype)
        except BadInput:
            self.front.release()
            raise

    def swap(self) -> None:
        self.front, self.back = self.back, self.front

    def release(self) -> None:
        self.front.release()
        self.back.release()
