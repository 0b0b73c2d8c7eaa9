"""Rotating and flipping cells: by quarter turns, or on hexagons by sixths."""

from collections.abc import Callable

import numpy as np

from ferment.core.model.fields import Array
from ferment.geometry.grid import Block, Box, Size

TURNS: dict[str, Callable[[Array], Array]] = {
    "clockwise": lambda cells: np.rot90(cells, -1),
    "anticlockwise": np.rot90,
    "left to right": np.fliplr,
    "top to bottom": np.flipud,
}
HEXAGONAL_TURNS: dict[str, Callable[[Array, Array], tuple[Array, Array]]] = {
    "clockwise": lambda x, y: (x - y, x),
    "anticlockwise": lambda x, y: (y, y - x),
    "left to right": lambda x, y: (y - x, y),
    "top to bottom": lambda x, y: (x - y, -y),
}


def turned_within(part: Box, size: Size, how: str) -> Box:
    """Where a part of a box of this size goes when the box is turned."""
    from_right = size.width - part.right
    from_bottom = size.height - part.bottom
    return {
        "clockwise": Box(from_bottom, part.x, part.height, part.width),
        "anticlockwise": Box(part.y, from_right, part.height, part.width),
        "left to right": Box(from_right, part.y, *part.size),
        "top to bottom": Box(part.x, from_bottom, *part.size),
    }[how]


def turned(block: Block, how: str, *, hexagonal: bool) -> Block:
    """Return a block turned about the cell (0, 0). On hexagons, the result is cropped to its cells."""
    if not hexagonal:
        box = turned_within(block.box, Size(1, 1), how)
        return Block(box.x, box.y, TURNS[how](block.cells))
    rows, columns = np.nonzero(block.cells)
    if not rows.size:
        return block
    x, y = HEXAGONAL_TURNS[how](columns + block.x, rows + block.y)
    cells = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), block.cells.dtype)
    cells[y - y.min(), x - x.min()] = block.cells[rows, columns]
    return Block(int(x.min()), int(y.min()), cells)
