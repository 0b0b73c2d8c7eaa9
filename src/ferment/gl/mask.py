"""Keeps draws off the texels that they would not change. The depth test does that before a shader starts."""

from typing import NamedTuple

import moderngl

from ferment.geometry.grid import Size
from ferment.gl.context import check_memory, context
from ferment.gl.target import Framebuffers, Target

LEVELS = 16  # a shader gives a texel its level with gl_FragDepth = level / LEVELS
ALWAYS = "1"  # a depth test that every texel passes


class Masked(NamedTuple):
    """A framebuffer with a depth test."""

    framebuffer: moderngl.Framebuffer
    test: str  # as moderngl's `depth_func`
    depth: float  # of all that is drawn, from 0 to 1, unless the shader says otherwise


class Mask:
    """A level for each texel of some targets of one size."""

    def __init__(self, size: Size) -> None:
        self._depth = context().depth_renderbuffer(size)
        self._writing = Framebuffers(self._depth)
        self._testing = Framebuffers(self._depth)
        try:
            check_memory(f"another {size} texture")
        except BaseException:
            self._depth.release()
            raise

    def writing(self, target: Target) -> Masked:
        """Draws to this set the levels."""
        return Masked(self._writing.of(target), ALWAYS, 0.5)

    def up_to(self, level: int, target: Target) -> Masked:
        """Draws to this leave the texels of higher levels as they are."""
        framebuffer = self._testing.of(target)
        framebuffer.depth_mask = False
        return Masked(framebuffer, ">", (level + 0.5) / LEVELS)

    def release(self) -> None:
        self._writing.release()
        self._testing.release()
        self._depth.release()
