"""Which cells fall on which pixels. Kept in float64 and Python integers: float32 misses cells on huge grids."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ferment.core.edges import Axis, Beyond, Edges
from ferment.core.grid import Box, Size

PLACES = 16  # binary places of a position, as in shaders/view/present.frag
FARTHEST, CLOSEST = 2.0**-46, 128.0  # at the one, all that coordinates reach is a few pixels wide
FARTHEST_FROM_GRID = 2.0**-10  # a torus or plane needs no more
OUTERMOST = 2.0**50  # that the camera goes in an open world, which is well beyond where coordinates end
# Close up the wheel stops at whole pixels per cell, where all cells come out the same size.
STOPS = [2.0 ** (half / 2) for half in range(-92, 0)] + [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]


def for_shader(distance: int) -> int:
    """A shader has 32 bits, and what is farther away than this is out of sight anyway."""
    return min(max(distance, -1 << 30), 1 << 30)


class Lattice(NamedTuple):
    """Pixel p's centre lies at start + p * step, in 1/65536 of a block of 2^level cells."""

    level: int
    step: int
    start: tuple[int, int]


@dataclass
class Camera:
    view: Size  # in pixels
    x: float = 0.0  # the place, in cells, at the middle of the view
    y: float = 0.0
    zoom: float = 1.0  # pixels per cell

    @property
    def lattice(self) -> Lattice:
        level = max(0, math.ceil(-math.log2(self.zoom) - 1e-9))
        unit = 2.0 ** (PLACES - level)
        step = round(unit / self.zoom)
        x, y = (
            round(centre * unit) - (side - 1) * step // 2
            for centre, side in zip((self.x, self.y), self.view, strict=True)
        )
        return Lattice(level, step, (x, y))

    def cell_at(self, px: float, py: float) -> tuple[int, int]:
        """The cell that is drawn in a pixel."""
        lattice = self.lattice
        x, y = (start + math.floor(p) * lattice.step for start, p in zip(lattice.start, (px, py), strict=True))
        return x << lattice.level >> PLACES, y << lattice.level >> PLACES

    def pixel_of(self, x: float, y: float) -> tuple[float, float]:
        """Where a place, such as a cell's corner, falls in the view."""
        lattice = self.lattice
        unit = 2.0 ** (PLACES - lattice.level)
        return (x * unit - lattice.start[0]) / lattice.step + 0.5, (y * unit - lattice.start[1]) / lattice.step + 0.5

    @property
    def visible(self) -> Box:
        right, bottom = self.cell_at(self.view.width - 1, self.view.height - 1)
        return Box.between(*self.cell_at(0, 0), right + 1, bottom + 1)

    def pan(self, dx: float, dy: float) -> None:
        """Drag the picture by some pixels."""
        self.x -= dx / self.zoom
        self.y -= dy / self.zoom

    def zoom_by(self, notches: int, px: float, py: float, edges: Edges) -> None:
        """Move some stops in or out, keeping the place under a pixel still."""
        zoom = self.zoom
        for _ in range(abs(notches)):
            closer = [s for s in STOPS if s > zoom * 1.05]
            farther = [s for s in STOPS if s < zoom / 1.05]
            zoom = min(closer, default=CLOSEST) if notches > 0 else max(farther, default=FARTHEST)
        zoom = max(zoom, _farthest(edges))
        change = 1 / self.zoom - 1 / zoom
        self.x += (px + 0.5 - self.view.width / 2) * change
        self.y += (py + 0.5 - self.view.height / 2) * change
        self.zoom = zoom

    def fit(self, box: Box, closest: float = CLOSEST, *, whole_pixels: bool = False) -> None:
        zoom = min(self.view.width / max(1, box.width), self.view.height / max(1, box.height), closest)
        self.zoom = max(FARTHEST, math.floor(zoom) if whole_pixels and zoom >= 2 else zoom)
        self.x, self.y = box.x + box.width / 2, box.y + box.height / 2

    def stay_near(self, edges: Edges) -> None:
        """Keep the grid from being lost off the screen."""
        self.zoom = max(self.zoom, _farthest(edges))
        self.x = self._near(self.x, edges.x, self.view.width)
        self.y = self._near(self.y, edges.y, self.view.height)

    def _near(self, place: float, axis: Axis, pixels: int) -> float:
        if axis.beyond is Beyond.WALL:
            reach = 0.45 * pixels / self.zoom
            return min(max(place, -reach), axis.length + reach)
        return place % axis.length if axis.wraps else min(max(place, -OUTERMOST), OUTERMOST)


def _farthest(edges: Edges) -> float:
    return FARTHEST if edges.x.beyond is Beyond.MORE_SPACE else FARTHEST_FROM_GRID
