"""Turns a movement of the mouse into painted cells, with no gaps."""

from collections.abc import Iterator

import numpy as np

from ferment.core.edits import Paint
from ferment.core.grid import Box, Mask
from ferment.core.simulation import Simulation

Point = tuple[int, int]
PIECE = 256  # a long stroke is painted in pieces, as the box around it may hold billions of cells


def stroke(simulation: Simulation, start: Point, end: Point, state: float, size: int = 1) -> Iterator[Paint]:
    """A square brush dragged from one cell to another. What falls off a plane is left out."""
    count = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    offsets = np.rint(np.linspace((0, 0), np.subtract(end, start), count)).astype(np.int64)
    corners = offsets + start - (size - 1) // 2
    for first in range(0, count, PIECE):
        piece = corners[first : first + PIECE].tolist()
        (x0, y0), (x1, y1) = piece[0], piece[-1]
        box = Box(x0, y0, size, size).union(Box(x1, y1, size, size))
        mask = np.zeros((box.height, box.width), np.bool_)
        for x, y in piece:
            mask[Box(x - box.x, y - box.y, size, size).slices] = True
        yield from _on_grid(simulation, box, mask, state)


def _on_grid(simulation: Simulation, box: Box, mask: Mask, state: float) -> Iterator[Paint]:
    ink = np.array(state, simulation.field().dtype)
    for place, part in simulation.edges.pieces(box):
        marked = mask[part.slices]
        if marked.any():
            yield Paint(place.x, place.y, np.broadcast_to(ink, marked.shape), marked, is_pattern=True)
