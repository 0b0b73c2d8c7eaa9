"""Copies texels into buffers on the GPU's own time, so that the processor can fetch many results with one read."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.context import OutOfVideoMemory, check_memory, context, renderer_name
from ferment.gl.driver import draws_nothing
from ferment.gl.target import ARRAY_TYPES, TEXEL_BYTES, Target

SHARED_BYTES = 1 << 18  # of a buffer that small reads share. A larger read has its own
MAX_IDLE = 4  # shared buffers that are kept for use again

_idle: list[moderngl.Buffer] = []


def bytes_of(target: Target, box: Box) -> int:
    return box.size.area * target.channels * np.dtype(ARRAY_TYPES[target.dtype]).itemsize


class Readback:
    """One buffer, and the reads that have been queued into it."""

    def __init__(self, size: int) -> None:
        """Raises OutOfVideoMemory if there is no room for so many bytes."""
        self._size = max(size, SHARED_BYTES)
        self._buffer = _idle.pop() if _idle and self._size == SHARED_BYTES else _readable_buffer(self._size)
        self._used = 0
        self._reads: list[tuple[int, NDArray[Any]]] = []  # where each starts, and the array that it is for
        self.is_delivered = False

    def has_room(self, size: int) -> bool:
        return self._used + size <= self._size

    def add(self, target: Target, box: Box, layer: int) -> NDArray[Any]:
        """Queue a copy of some texels. Returns the array that `deliver` fills with them."""
        texels = np.empty((box.height, box.width, target.channels), ARRAY_TYPES[target.dtype])
        start = self._used
        self._used += -(-texels.nbytes // TEXEL_BYTES) * TEXEL_BYTES  # a read must start on a whole number
        target.framebuffer.read_into(
            self._buffer,
            viewport=box,
            components=target.channels,
            attachment=layer,
            dtype=target.dtype,
            write_offset=start,
        )
        self._reads.append((start, texels))
        return texels

    def deliver(self) -> None:
        """Fill the arrays, once the GPU has made the copies."""
        if len(self._reads) == 1:  # it may be large, and so is not copied twice
            start, texels = self._reads[0]
            self._buffer.read_into(texels, size=texels.nbytes, offset=start)
        elif self._reads:
            content = np.empty(self._used, np.uint8)
            self._buffer.read_into(content, size=self._used)
            for start, texels in self._reads:
                texels.reshape(-1).view(np.uint8)[:] = content[start : start + texels.nbytes]
        if draws_nothing(renderer_name()):  # its rubbish would be taken for invalid cells and unknown outcomes
            for _, texels in self._reads:
                texels.fill(0)
        self._reads = []
        self.is_delivered = True
        if self._size == SHARED_BYTES and len(_idle) < MAX_IDLE:
            _idle.append(self._buffer)
        else:
            self._buffer.release()


def _readable_buffer(size: int) -> moderngl.Buffer:
    """A buffer that the processor reads with no help from the GPU. moderngl has no such usage."""
    buffer = context().buffer(reserve=size)
    gl = raw()
    gl.glBindBuffer(calls.PIXEL_PACK_BUFFER, buffer.glo)
    gl.glBufferData(calls.PIXEL_PACK_BUFFER, size, None, calls.STREAM_READ)
    gl.glBindBuffer(calls.PIXEL_PACK_BUFFER, 0)
    try:
        check_memory("a copy of this world")
    except OutOfVideoMemory:
        buffer.release()
        raise
    return buffer
