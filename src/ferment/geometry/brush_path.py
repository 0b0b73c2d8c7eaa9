"""The path of a round brush, and how strongly it paints each cell. shaders/cellwise/stroke.glsl is its twin."""

import math
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.util.errors import BadInput, quoted

MAX_DISTANCE = 1 << 20  # in cells. Much further out, float32 cannot tell cells apart.
MIN_RADIUS = 0.5
DEFAULT_RADIUS = 8
MIN_WEIGHT = 1e-6  # so that rounding does not decide on a cell that is just one radius away

Place = tuple[float, float]


class BrushPath(NamedTuple):
    """A straight stroke. The middle of the cell (x, y) is at (x, y)."""

    start: Place
    end: Place
    radius: float

    @classmethod
    def parse(cls, start: Any, end: Any, radius: Any) -> Self:
        """Check what a user has given."""
        if not _is_number(radius) or not MIN_RADIUS <= radius <= MAX_DISTANCE:
            raise BadInput(f"radius must be a number from {MIN_RADIUS} to {MAX_DISTANCE:,}, not {quoted(radius)}.")
        return cls(_parse_place(start), _parse_place(end), float(radius))

    @property
    def motion(self) -> Place:
        return self.end[0] - self.start[0], self.end[1] - self.start[1]

    @property
    def middle(self) -> Place:
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    def moved(self, dx: float, dy: float) -> "BrushPath":
        (x0, y0), (x1, y1) = self.start, self.end
        return BrushPath((x0 + dx, y0 + dy), (x1 + dx, y1 + dy), self.radius)

    def turns_round(self, edges: Edges) -> float:
        """How many times it goes round a torus."""
        return max(abs(move) / side for move, side in zip(self.motion, edges.size, strict=True)) if edges.wraps else 0

    def check(self, edges: Edges) -> None:
        if self.turns_round(edges) > 1:
            raise BadInput(f"a stroke may go round this {edges.size} torus once at most. Make several shorter ones.")

    def places(self, edges: Edges) -> list[Box]:
        """Boxes on the grid that do not overlap, and hold all the cells that it paints."""
        xs, ys = zip(self.start, self.end, strict=True)
        first = (math.floor(min(each) - self.radius) + 1 for each in (xs, ys))
        end = (math.ceil(max(each) + self.radius) for each in (xs, ys))
        box = edges.clip(Box.between(*first, *end))
        return [] if box.empty else [place for place, _ in edges.pieces(box)]

    def weights(self, box: Box, edges: Edges) -> NDArray[np.float32]:
        """For each cell of a box: 1 on the line, falling smoothly to 0 at the radius. On a torus the nearest counts."""
        x = np.arange(box.x, box.right) - self.middle[0]
        y = np.arange(box.y, box.bottom)[:, None] - self.middle[1]
        repeats = [(0, 0)]
        if edges.wraps:
            width, height = edges.size
            x, y = x - width * np.floor(x / width + 0.5), y - height * np.floor(y / height + 0.5)
            repeats = list(product((-width, 0, width), (-height, 0, height)))
        dx, dy = self.motion
        nearest = np.full(box.shape, np.inf)
        for right, down in repeats:
            if abs(x + right).min() < abs(dx) / 2 + self.radius and abs(y + down).min() < abs(dy) / 2 + self.radius:
                along = np.clip(((x + right) * dx + (y + down) * dy) / max(dx * dx + dy * dy, 1e-12), -0.5, 0.5)
                nearest = np.minimum(nearest, np.hypot(x + right - along * dx, y + down - along * dy))
        inside = 1 - np.minimum(nearest / self.radius, 1)
        weights = inside * inside * (3 - 2 * inside)
        return np.where(weights < MIN_WEIGHT, 0, weights).astype(np.float32)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def _parse_place(value: Any) -> Place:
    numbers = list(value) if isinstance(value, tuple | list) or np.ndim(value) == 1 else []
    if len(numbers) != 2 or not all(_is_number(each) and abs(each) <= MAX_DISTANCE for each in numbers):
        raise BadInput(f"a stroke's ends are (x, y), each within {MAX_DISTANCE:,} of 0, and not {quoted(value)}.")
    return float(numbers[0]), float(numbers[1])
