"""Keeps draws off the texels that they would not change. The depth test does that before a shader starts."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import moderngl

from ferment.geometry.grid import Size
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.context import check_memory, context
from ferment.gl.target import Target, new_framebuffer, release_framebuffer

LEVELS = 16  # a shader gives a texel its level with gl_FragDepth = level / LEVELS


class Mask:
    """A level for each texel of some targets of one size."""

    def __init__(self, size: Size) -> None:
        self._depth = context().depth_renderbuffer(size)
        self._framebuffers: dict[Target, moderngl.Framebuffer] = {}
        try:
            check_memory(f"another {size} texture")
        except BaseException:
            self._depth.release()
            raise

    def writing(self, target: Target) -> AbstractContextManager[moderngl.Framebuffer]:
        """Draws to this framebuffer set the levels."""
        return self._testing(target, calls.ALWAYS, (0, 1))

    def up_to(self, level: int, target: Target) -> AbstractContextManager[moderngl.Framebuffer]:
        """Draws to this framebuffer leave the texels of higher levels as they are."""
        depth = (level + 0.5) / LEVELS
        return self._testing(target, calls.GREATER, (depth, depth))

    def release(self) -> None:
        for framebuffer in self._framebuffers.values():
            release_framebuffer(framebuffer)
        self._depth.release()

    @contextmanager
    def _testing(self, target: Target, test: int, depths: tuple[float, float]) -> Iterator[moderngl.Framebuffer]:
        if target not in self._framebuffers:
            self._framebuffers[target] = new_framebuffer(target.textures, self._depth)
        framebuffer = self._framebuffers[target]
        framebuffer.depth_mask = test == calls.ALWAYS
        gl = raw()
        gl.glDepthRange(*depths)
        gl.glDepthFunc(test)
        gl.glEnable(calls.DEPTH_TEST)
        try:
            yield framebuffer
        finally:
            gl.glDisable(calls.DEPTH_TEST)
