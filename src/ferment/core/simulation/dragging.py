"""Turns a movement of the mouse into painted cells, with no gaps."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ferment.core.model.appearance import Brush
from ferment.core.simulation.edits import Fill, FillField, Paint, PaintField
from ferment.core.simulation.painting import Stroke
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, Mask, Size
from ferment.util.errors import BadInput

Point = tuple[int, int]
PIECE_LENGTH = 256  # a long stroke is painted in pieces, as the box around it may hold billions of cells
MAX_LENGTH = 1 << 18  # cells
MIN_ROUND_BRUSH = 9  # cells wide, until the user chooses
BRUSHES_ACROSS_GRID = 8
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


def radius_of(brush: Brush) -> float:
    """Of a round brush. It is where the weight is 0, so a brush of size 1 paints just one cell."""
    return (brush.size + 1) / 2


def default_size(brush: Brush, grid: Size) -> int:
    """The width of a brush until the user chooses. A round one suits the grid, as one cell of an amount soon fades."""
    return max(MIN_ROUND_BRUSH, min(grid) // BRUSHES_ACROSS_GRID) if brush.is_round else brush.size


def toggling(simulation: Simulation, start: Point, brush: Brush) -> Brush:
    """Return the brush for a drag from a cell. One of a single cell erases, if that cell already has its state."""
    if brush.size == 1 and not brush.is_round and simulation.edges.has_cell(*start):
        cell = Box(*start, 1, 1)
        old = simulation.reader.read(cell, brush.field) if brush.field else simulation.reader.as_saved(cell)
        if np.all(old == brush.state):
            return brush._replace(state=simulation.field(brush.field).default if brush.field else 0)
    return brush


def stroke(simulation: Simulation, start: Point, end: Point, brush: Brush) -> Iterator[Edit]:
    """Yield the edits of a brush that is dragged from one cell to another. What falls off a plane is left out."""
    size = brush.size
    if brush.is_round:
        yield from _round_strokes(simulation, start, end, brush)
        return
    if size > MAX_MASKED_BRUSH:
        yield fill(_stamped(points_between(start, end, size // MAX_MASKED_BRUSH).tolist(), size), brush)
        return
    points = points_between(start, end)
    for first in range(0, len(points), PIECE_LENGTH):
        stamps = [brush_at(x, y, size) for x, y in points[first : first + PIECE_LENGTH].tolist()]
        box = stamps[0].union(stamps[-1])
        mask = np.zeros(box.shape, np.bool_)
        for stamp in stamps:
            mask[stamp.moved(-box.x, -box.y).slices] = True
        yield from _on_grid(simulation, box, mask, brush)


def rectangle(box: Box, thickness: int, *, solid: bool) -> tuple[Box, ...]:
    """Return the boxes that make up a rectangle. Its sides lie inside `box`."""
    return (box,) if solid or 2 * thickness >= min(box.size) else tuple(box.ring_around(box.grown(-thickness)))


def fill(boxes: tuple[Box, ...], brush: Brush) -> Fill | FillField:
    return FillField(boxes, brush.field, brush.state) if brush.field else Fill(boxes, brush.state)


def traced(box: Box, brush: Brush, *, solid: bool) -> list[tuple[Point, Point]]:
    """Return the strokes with which a model's own brush draws a rectangle."""
    left, top, right, bottom = box.x, box.y, box.right - 1, box.bottom - 1
    sides = pairwise([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    spacing = max(1, int(radius_of(brush) / 2))
    return [*sides, *(((left, y), (right, y)) for y in range(top + spacing, bottom, spacing) if solid)]


def _round_strokes(simulation: Simulation, start: Point, end: Point, brush: Brush) -> Iterator[Stroke]:
    points_between(start, end, MAX_LENGTH)  # which refuses one that is too long
    pieces = 1 + math.floor(BrushPath(start, end, 0).turns_round(simulation.edges))
    for first, last in pairwise(np.linspace(start, end, pieces + 1).tolist()):
        dx, dy = np.subtract(simulation.edges.home(*map(int, first)), np.trunc(first)).tolist()
        path = BrushPath(tuple(first), tuple(last), radius_of(brush)).moved(dx, dy)
        yield Stroke(brush.function, path) if brush.function else Stroke(brush.field, path, brush.state)


def _stamped(points: list[list[int]], size: int) -> tuple[Box, ...]:
    """Return the boxes of the brush at each point. Each adds only what the one before did not cover."""
    stamps = [brush_at(x, y, size) for x, y in points]
    boxes = stamps[:1]
    for before, stamp in pairwise(stamps):
        boxes += [part for part in stamp.ring_around(stamp.overlap(before)) if not part.empty]
    return tuple(boxes)


def _on_grid(simulation: Simulation, box: Box, mask: Mask, brush: Brush) -> Iterator[Paint | PaintField]:
    field = simulation.field(brush.field or None)
    for place, part in simulation.edges.pieces(box):
        covered = mask[part.slices]
        ink = np.broadcast_to(np.array(brush.state, field.dtype), (*covered.shape, *field.shape))
        if covered.any() and brush.field:
            yield PaintField(place.x, place.y, brush.field, ink, covered)
        elif covered.any():
            yield Paint(place.x, place.y, ink, covered, is_pattern=True)
