"""Textures that shaders draw into, and the limits on their size."""

from contextlib import ExitStack
from ctypes import c_int64, c_uint
from functools import cache
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.commands.draws import Call, Draw, forbid_replay, scissor, submit
from ferment.gl.context import OutOfVideoMemory, check_memory, context, largest_texture, renderer_name
from ferment.gl.device import device
from ferment.gl.driver import uses_host_memory
from ferment.util.errors import BadInput, OutOfRoom
from ferment.util.memory import amount, require_memory

TEXEL_BYTES = 16  # four 32-bit words
ARRAY_TYPES = {"u4": np.uint32, "u2": np.uint16, "f1": np.uint8, "f2": np.float16}


def require_room(
    grid: Size, largest_grid: Size, texels: Size, textures: int, texel_bytes: int = TEXEL_BYTES, extra_bytes: int = 0
) -> None:
    """Refuse a grid, before anything is allocated, if the driver or the memory cannot hold it.

    `extra_bytes` are what smaller textures add for each texel.
    """
    if max(texels) > largest_texture():
        raise OutOfRoom(f"a {grid} grid is too large: this driver's limit is {largest_grid}.", "Use a smaller size.")
    needed = texels.area * texel_bytes
    if (limit := device().texture_bytes) and needed > limit:
        raise OutOfRoom(
            f"a {grid} grid is too large: it needs textures of {amount(needed)}, and this driver's "
            f"limit is {amount(limit)}.",
            "Use a smaller size.",
        )
    if uses_host_memory(renderer_name()):
        require_memory(needed * textures + texels.area * extra_bytes, f"a {grid} grid", "Use a smaller size.")


def new_texture(size: Size, dtype: str = "u4", data: NDArray[Any] | None = None, channels: int = 4) -> moderngl.Texture:
    if max(size) > largest_texture():  # which the driver would only note, and go on
        raise OutOfRoom(f"this world needs a {size} texture, too large for this driver.", "Use a smaller size.")
    check_memory("this world")
    forbid_replay()
    texture = context().texture(size, channels, None if data is None else np.ascontiguousarray(data), dtype=dtype)
    try:
        check_memory(f"another {size} texture")
    except OutOfVideoMemory:
        texture.release()
        raise
    # An integer texture with a linear filter reads as zero.
    texture.filter = (moderngl.NEAREST,) * 2 if dtype.startswith("u") else (moderngl.LINEAR,) * 2
    texture.repeat_x = texture.repeat_y = False
    return texture


@cache
def largest_buffer() -> int:
    """How many bytes a compute shader can reach in one buffer."""
    size = c_int64()
    raw().glGetInteger64v(calls.MAX_SHADER_STORAGE_BLOCK_SIZE, size)
    return min(size.value, 1 << 31)  # beyond which some drivers' addresses overflow


def new_buffer(size: int) -> moderngl.Buffer:
    """So many bytes of rubbish, for compute shaders."""
    check_memory("this world")
    buffer = context().buffer(reserve=size)
    try:
        check_memory(f"another buffer of {amount(size)}")
    except OutOfVideoMemory:
        buffer.release()
        raise
    return buffer


def new_framebuffer(
    textures: list[moderngl.Texture], depth: moderngl.Renderbuffer | None = None
) -> moderngl.Framebuffer:
    try:
        return context().framebuffer(textures, depth)
    except moderngl.Error:  # it is incomplete if the driver has found no room for the textures after all
        check_memory("this world")
        raise


def release_framebuffer(framebuffer: moderngl.Framebuffer) -> None:
    # moderngl binds the last one again and again, even once it is gone, and each time leaves an error.
    if context().fbo is framebuffer:
        spare_target().framebuffer.use()
    framebuffer.release()


def blit(source: moderngl.Framebuffer, target: moderngl.Framebuffer, size: Size) -> None:
    """moderngl's own copy goes by the size that the window had when it opened."""
    gl = raw()
    target.use()
    gl.glBindFramebuffer(calls.READ_FRAMEBUFFER, source.glo)
    gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, calls.COLOR_BUFFER_BIT, calls.NEAREST)
    target.use()


@cache
def spare_target() -> "Target":
    """One texel, for when a call needs some target and nothing is to be drawn."""
    return Target(Size(1, 1), dtype="f1")


class Target:
    """One or more textures of one size, drawn to together. Row 0 is the grid's top."""

    def __init__(self, size: Size, layers: int = 1, dtype: str = "u4", channels: int = 4) -> None:
        self.size = size
        self.channels = channels
        self.dtype = dtype
        self.box = Box(0, 0, *size)
        self.textures: list[moderngl.Texture] = []
        with ExitStack() as stack:
            for _ in range(layers):
                self.textures.append(new_texture(size, dtype, channels=channels))
                stack.callback(self.textures[-1].release)
            self.framebuffer = new_framebuffer(self.textures)
            stack.callback(release_framebuffer, self.framebuffer)
            self.clear()  # a card's new textures hold rubbish
            check_memory(f"another {size} texture")  # some drivers allocate only at the first use
            self._cleanup = stack.pop_all()

    @property
    def texture(self) -> moderngl.Texture:
        return self.textures[0]

    def clear(self, colour: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)) -> None:
        """An integer target is always cleared to zeros."""
        if self.dtype.startswith("u"):  # glClear is undefined on integer textures
            self.fill([[0, 0, 0, 0] for _ in self.textures])
        else:
            context()
            # It is used first, or the last framebuffer's scissor box would cut it off.
            submit(Draw([(self.framebuffer.use, ()), (self.framebuffer.clear, colour)], [self.framebuffer]))

    def fill(self, texels: list[list[int]], box: Box | None = None) -> None:
        """Give each layer of an integer target one texel, throughout or within a box."""
        gl = raw()
        steps: list[Call] = [(self.framebuffer.use, ()), *(scissor(box) if box else ())]
        steps += [(gl.glClearBufferuiv, (calls.COLOR, n, (c_uint * 4)(*words))) for n, words in enumerate(texels)]
        submit(Draw(steps, [self.framebuffer]))

    def read(self, box: Box | None = None, layer: int = 0) -> NDArray[Any]:
        """Texels as [y, x, channel]."""
        context()
        forbid_replay()
        box = box or self.box
        texels = np.empty((box.height, box.width, self.channels), ARRAY_TYPES[self.dtype])
        self.framebuffer.read_into(texels, viewport=box, components=self.channels, attachment=layer, dtype=self.dtype)
        return texels

    def write(self, x: int, y: int, texels: NDArray[Any], layer: int = 0) -> None:
        context()
        forbid_replay()
        self.textures[layer].write(np.ascontiguousarray(texels), viewport=Box.of(texels, x, y))

    def release(self) -> None:
        self._cleanup.close()


class Framebuffers:
    """For drawing to several targets at once. Each framebuffer is kept, so that the draws can be replayed."""

    def __init__(self, depth: moderngl.Renderbuffer | None = None) -> None:
        self._depth = depth
        self._made: dict[tuple[Target, ...], moderngl.Framebuffer] = {}

    def of(self, *targets: Target) -> moderngl.Framebuffer:
        """One with the layers of all these targets, in order."""
        if len(targets) == 1 and not self._depth:
            return targets[0].framebuffer
        if targets not in self._made:
            self._made[targets] = new_framebuffer([layer for each in targets for layer in each.textures], self._depth)
        return self._made[targets]

    def release(self) -> None:
        while self._made:
            release_framebuffer(self._made.popitem()[1])


def holding(target: Target | None, size: Size, dtype: str, layers: int = 1) -> Target:
    """`target` if it is large enough, else a new one in its place. Sizes are rounded up, so that few are made."""
    if target and target.box.holds(Box(0, 0, *size)):
        return target
    if target:
        size = target.box.union(Box(0, 0, *size)).size
    larger = Target(Size(*(-(-side // 64) * 64 for side in size)), layers, dtype)
    if target:  # only now, so that the caller still has it if there is no room
        target.release()
    return larger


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
