"""A list of rectangles on the GPU, so that one draw can work on thousands. shaders/lib/pieces.glsl reads it."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.gl.target import new_texture

MAX_COLUMNS = 1024
MIN_ROWS = 8  # fragments run in square groups, which a single long row would leave mostly idle


class Pieces:
    """A row of `areas` is x, y, width and height. `extras` has up to four more numbers for each."""

    def __init__(self, areas: NDArray[Any], extras: NDArray[Any]) -> None:
        self.count = len(areas)
        columns = min(MAX_COLUMNS, -(-self.count // MIN_ROWS))
        self.box = Box(0, 0, columns, -(-self.count // columns))  # for a shader that draws a texel for each
        rows = np.zeros((self.box.size.area, 8), np.int32)
        rows[: self.count, :4] = areas
        rows[: self.count, 4 : 4 + extras.shape[1]] = extras
        self.areas = rows[:, :4]
        self.texture = new_texture(Size(2 * columns, self.box.height), data=rows)

    def batches(self, most: int) -> Iterator[range]:
        for first in range(0, self.count, most):
            yield range(first, min(first + most, self.count))

    def texels_in(self, batch: range) -> int:
        areas = self.areas[batch.start : batch.stop]
        return int(areas[:, 2] @ areas[:, 3])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.texture.release()
