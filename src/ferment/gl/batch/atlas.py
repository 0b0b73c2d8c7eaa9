"""Where each world of a batch lies in a texture."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size

MAX_ASPECT = 4  # of an atlas that is chosen for having fewer spare slots than the squarest


class Atlas(NamedTuple):
    """Slots are numbered row by row. Any spare ones at the end are stepped too, and never read."""

    worlds: int
    columns: int
    rows: int

    @classmethod
    def of(cls, worlds: int, slot: Size) -> "Atlas":
        """Return a nearly square one for worlds of this size, with few spare slots."""

        def badness(atlas: Atlas) -> tuple[float, int, float]:
            size = atlas.size_of(slot)
            aspect = max(size) / min(size)
            return max(aspect, MAX_ASPECT), atlas.columns * atlas.rows, aspect

        return min((cls(worlds, columns, -(-worlds // columns)) for columns in range(1, worlds + 1)), key=badness)

    def size_of(self, slot: Size) -> Size:
        """The size of a texture whose slots have this size."""
        return Size(slot.width * self.columns, slot.height * self.rows)

    def slot_size(self, texture: Size) -> Size:
        return Size(texture.width // self.columns, texture.height // self.rows)

    def slot(self, texture: Size, world: int) -> Box:
        """Where a world lies in a texture of this size."""
        width, height = self.slot_size(texture)
        row, column = divmod(world, self.columns)
        return Box(column * width, row * height, width, height)

    def split(self, texels: NDArray[Any]) -> NDArray[Any]:
        """Turn a texture's texels [y, x, channel] into [world, y, x, channel]."""
        width, height = self.slot_size(Box.of(texels).size)
        slots = texels.reshape(self.rows, height, self.columns, width, -1).swapaxes(1, 2)
        return slots.reshape(self.rows * self.columns, height, width, -1)[: self.worlds]

    def join(self, slots: NDArray[Any]) -> NDArray[Any]:
        """The opposite of `split`. The spare slots get what the last world has."""
        _, height, width, channels = slots.shape
        filled = slots.take(np.arange(self.rows * self.columns), axis=0, mode="clip")
        rows = filled.reshape(self.rows, self.columns, height, width, channels).swapaxes(1, 2)
        return rows.reshape(self.rows * height, self.columns * width, channels)


ONE_WORLD = Atlas(1, 1, 1)
