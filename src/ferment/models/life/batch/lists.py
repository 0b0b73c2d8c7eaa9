"""Textures whose texels are numbered in reading order, as shaders/life/batch/lists.glsl reads them."""

import weakref
from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import device
from ferment.gl.engine import bands, resources_of
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import TEXEL_BYTES, Framebuffers, Target
from ferment.models.life.batch.tiling import Words
from ferment.util.errors import OutOfRoom
from ferment.util.future import Future, gather
from ferment.util.memory import require_memory
from ferment.util.signals import uninterrupted
from ferment.util.work import Work

MIN_WIDTH = 8  # llvmpipe shares a draw among its threads in squares of 64, so even a short list should be tall
MAX_HEIGHT = 4096
MAX_LENGTH = 1 << 26  # a gibibyte
MAX_IDLE = 24  # textures that a pool keeps for use again: about two rounds' worth
OUT_OF_ROOM_ADVICE = "Use fewer worlds, or fewer generations."


class TexelList:
    """So many texels in each of some layers. Its textures go back to their pool once nothing refers to it."""

    def __init__(self, pool: "Pool", target: Target, length: int) -> None:
        self.pool = pool
        self.target = target
        self.length = length

    def samplers(self, name: str) -> dict[str, moderngl.Texture]:
        """Return its layers as the uniforms `name0`, `name1` and so on."""
        return {f"{name}{layer}": texture for layer, texture in enumerate(self.target.textures)}

    def read(self, layers: range = range(1)) -> Future[Words]:
        """Return some layers as [layer, texel, 4], as all that is queued so far will leave them."""
        length = self.length
        reads = gather(QUEUE.read(self.target, self._rows(range(length)), layer) for layer in layers)
        return reads.then(lambda found: np.stack([texels.reshape(-1, 4)[:length] for texels in found]))

    def write(self, texels: NDArray[Any]) -> None:
        """Fill it from [layer, texel, up to 4]."""
        size = self._rows(range(self.length)).size
        padded = np.zeros((len(texels), size.area, 4), np.uint32)
        padded[:, : self.length, : texels.shape[2]] = texels
        for layer, each in enumerate(padded):
            self.target.write(0, 0, each.reshape(size.height, size.width, 4), layer)

    def drawing(
        self,
        shader: str,
        uniforms: Mapping[str, Any],
        defines: Defines | None = None,
        cost: float = 1,
        *,
        span: range | None = None,
        also: "TexelList | None" = None,
    ) -> Work:
        """Draw all its texels or a `span` of them, in bands. Those after a span may be drawn over too.

        `also` is a list of the same length, which takes the shader's further outputs.
        """
        span = span or range(self.length)
        rows = self._rows(span)
        skipped = span.start % rows.width
        areas = [rows]
        if skipped:
            areas = [Box(skipped, rows.y, rows.width - skipped, 1), Box(0, rows.y + 1, rows.width, rows.height - 1)]
        uniforms = {**uniforms, "drawn_width": rows.width, "drawn_first": span.start, "drawn_count": len(span)}
        targets = (self.target, also.target) if also else (self.target,)
        for area in areas:
            for band in bands(area, cost):
                framebuffer = self.pool.framebuffers.of(*targets)
                self.pool.shaders.draw(f"life/batch/{shader}", framebuffer, band, uniforms, defines, cost)
                QUEUE.throttle(device().queued_texels)
                yield

    def _rows(self, span: range) -> Box:
        width = self.target.size.width
        return Box.between(0, span.start // width, width, -(-span.stop // width))


class Pool:
    """Owns the textures of an atlas and its copies. Each round needs new lists, which mostly reuse the last one's."""

    def __init__(self, shaders: Shaders) -> None:
        self.shaders = shaders
        self._held = resources_of(self)
        self._idle: list[Target] = []
        self.framebuffers = Framebuffers()
        self._held.append(self.framebuffers)

    def new_list(self, length: int, layers: int = 1) -> TexelList:
        """Return a list that holds rubbish. Its textures have room up to the next power of two."""
        room = max(MIN_WIDTH**2, 1 << (length - 1).bit_length())
        width = max(MIN_WIDTH, room // MAX_HEIGHT)
        size = Size(width, room // width)
        with uninterrupted():
            target = next((each for each in self._idle if (each.size, len(each.textures)) == (size, layers)), None)
            if target:
                self._idle.remove(target)
            else:
                target = self._new_target(size, layers)
            lent = TexelList(self, target, length)
            weakref.finalize(lent, self._idle.append, target)
        return lent

    def uploaded(self, texels: NDArray[Any]) -> TexelList:
        """Return a list of some texels: [layer, texel, up to 4], or [texel, up to 4] for one layer."""
        layered = texels if texels.ndim == 3 else texels[None]
        filled = self.new_list(layered.shape[1], len(layered))
        filled.write(layered)
        return filled

    def release_idle(self, keep: int = 0) -> None:
        """Free the textures that no list is using, apart from the latest few."""
        while len(self._idle) > keep:
            with uninterrupted():
                target = self._idle.pop(0)
                self.framebuffers.release()  # some of which may draw to it
                self._held.remove(target)
                target.release()

    def _new_target(self, size: Size, layers: int) -> Target:
        if size.area > MAX_LENGTH:
            raise OutOfRoom("this batch needs a texture of more than 1 GiB.", OUT_OF_ROOM_ADVICE)
        self.release_idle(keep=MAX_IDLE)
        require_memory(size.area * layers * TEXEL_BYTES, "this batch's next texture", OUT_OF_ROOM_ADVICE)
        target = Target(size, layers)
        self._held.append(target)
        return target
