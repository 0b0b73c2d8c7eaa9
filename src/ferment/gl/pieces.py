"""A list of rectangles on the GPU, so that one draw can work on thousands. shaders/lib/pieces.glsl reads it."""

from collections.abc import Hashable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.gl.target import new_texture

MAX_COLUMNS = 1024
MIN_ROWS = 8  # fragments run in square groups, which a single long row would leave mostly idle
SPARE = 2  # times the pieces, in a new texture
MAX_IDLE = 4  # times the pieces that its texture may have room for


class Pieces:
    """A row of `areas` is x, y, width and height. `extras` has up to four more numbers for each."""

    def __init__(self, areas: NDArray[Any], extras: NDArray[Any]) -> None:
        columns = min(MAX_COLUMNS, -(-len(areas) // MIN_ROWS))
        size = Size(2 * columns, SPARE * -(-len(areas) // columns))
        # Shaders run in whole groups of texels, and one that lies beyond the list must not loop over rubbish.
        self.texture = new_texture(size, data=np.zeros((size.area, 4), np.int32))
        self.refill(areas, extras)

    def suits(self, count: int) -> bool:
        """Whether it can be refilled with so many, and would not be mostly empty."""
        room = self.texture.width // 2 * self.texture.height
        return count <= room <= MAX_IDLE * max(count, MIN_ROWS)

    def refill(self, areas: NDArray[Any], extras: NDArray[Any]) -> None:
        """Take another list, which costs much less than a new texture."""
        self.count = len(areas)
        columns = self.texture.width // 2
        self.box = Box(0, 0, columns, -(-self.count // columns))  # for a shader that draws a texel for each
        rows = np.zeros((columns * self.box.height, 8), np.int32)
        rows[: self.count, :4] = areas
        rows[: self.count, 4 : 4 + extras.shape[1]] = extras
        self.areas = rows[:, :4]
        self._texels = self.texels_in(range(self.count))
        self.texture.write(rows, viewport=(0, 0, 2 * columns, self.box.height))

    @property
    def shape(self) -> Hashable:
        """While it is the same, the draws that were made for an earlier list serve this one."""
        return self.texture, self.box, self._texels.bit_length()

    def batches(self, most: int) -> Iterator[range]:
        """They go to the end of the last row, where the pieces have no area."""
        for first in range(0, len(self.areas), most):
            yield range(first, min(first + most, len(self.areas)))

    def texels_in(self, batch: range) -> int:
        areas = self.areas[batch.start : batch.stop]
        return int(areas[:, 2] @ areas[:, 3])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.texture.release()


def refilled(pieces: Pieces | None, areas: NDArray[Any], extras: NDArray[Any]) -> Pieces:
    """`pieces` with another list if it suits that, else new ones in its place."""
    if pieces and pieces.suits(len(areas)):
        pieces.refill(areas, extras)
        return pieces
    new = Pieces(areas, extras)
    if pieces:  # only now, so that the caller still has them if there is no room
        pieces.texture.release()
    return new
