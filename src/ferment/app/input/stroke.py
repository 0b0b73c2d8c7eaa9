"""Turns a movement of the mouse into painted cells, with no gaps."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ferment.core.simulation.edits import Fill, Paint
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box, Mask
from ferment.util.errors import BadInput

Point = tuple[int, int]
PIECE_LENGTH = 256  # a long stroke is painted in pieces, as the box around it may hold billions of cells
MAX_LENGTH = 1 << 18  # cells
MAX_MASKED_BRUSH = 64  # a larger one is stamped in boxes on the GPU, this many to its own width


def brush_at(x: int, y: int, size: int) -> Box:
    return Box(x - (size - 1) // 2, y - (size - 1) // 2, size, size)


def spanned(start: Point, end: Point) -> Box:
    return Box(*start, 1, 1).union(Box(*end, 1, 1))


def straightened(start: Point, end: Point) -> Point:
    """The end of the nearest line that is level, upright or diagonal."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = max(abs(dx), abs(dy))
    x, y = (0 if 2 * abs(side) <= length else length if side > 0 else -length for side in (dx, dy))
    return start[0] + x, start[1] + y


def points_between(start: Point, end: Point, spacing: int = 1) -> np.ndarray:
    """Return the cells along a line as rows of (x, y), with both ends."""
    length = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    if length > MAX_LENGTH:
        raise BadInput(f"That stroke is {length:,} cells long, and the limit is {MAX_LENGTH:,}. Zoom in.")
    offsets = np.linspace((0, 0), np.subtract(end, start), -(-length // spacing) + 1)
    points: np.ndarray = np.rint(offsets).astype(np.int64) + start
    return points


def stroke(simulation: Simulation, start: Point, end: Point, state: float, size: int = 1) -> Iterator[Paint | Fill]:
    """Yield the edits of a square brush that is dragged from one cell to another.

    What falls off a plane is left out.
    """
    if size > MAX_MASKED_BRUSH:
        yield _stamped(points_between(start, end, size // MAX_MASKED_BRUSH).tolist(), state, size)
        return
    points = points_between(start, end)
    for first in range(0, len(points), PIECE_LENGTH):
        stamps = [brush_at(x, y, size) for x, y in points[first : first + PIECE_LENGTH].tolist()]
        box = stamps[0].union(stamps[-1])
        mask = np.zeros(box.shape, np.bool_)
        for stamp in stamps:
            mask[stamp.moved(-box.x, -box.y).slices] = True
        yield from _on_grid(simulation, box, mask, state)


def rectangle(box: Box, thickness: int, *, solid: bool) -> tuple[Box, ...]:
    """Return the boxes that make up a rectangle. Its sides lie inside `box`."""
    return (box,) if solid or 2 * thickness >= min(box.size) else tuple(box.ring_around(box.grown(-thickness)))


def _stamped(points: list[list[int]], state: float, size: int) -> Fill:
    """Return a Fill of the brush at each point. Each adds only the boxes that the one before did not cover."""
    stamps = [brush_at(x, y, size) for x, y in points]
    boxes = stamps[:1]
    for before, stamp in pairwise(stamps):
        boxes += [part for part in stamp.ring_around(stamp.overlap(before)) if not part.empty]
    return Fill(tuple(boxes), state)


def _on_grid(simulation: Simulation, box: Box, mask: Mask, state: float) -> Iterator[Paint]:
    ink = np.array(state, simulation.field().dtype)
    for place, part in simulation.edges.pieces(box):
        covered = mask[part.slices]
        if covered.any():
            yield Paint(place.x, place.y, np.broadcast_to(ink, covered.shape), covered, is_pattern=True)
