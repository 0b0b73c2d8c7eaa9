"""Which cells fall on which pixels. Kept in float64 and Python integers: float32 misses cells on huge grids."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ferment.geometry.edges import Axis, Beyond, Edges
from ferment.geometry.grid import Box, Size

FRACTION_BITS = 16  # binary places of a position, as in shaders/view/present.frag
MIN_ZOOM, MAX_ZOOM = 2.0**-46, 128.0  # pixels per cell. At the least, all that coordinates reach is a few pixels wide
MIN_BOUNDED_ZOOM = 2.0**-10  # a torus or plane needs no less
MAX_POSITION = 2.0**50  # that the camera goes in an open world, which is well beyond where coordinates end
ROW_HEIGHT = math.sqrt(3) / 2  # of hexagons, which are 1 wide
# Close up the wheel stops at whole pixels per cell, where all cells come out the same size.
ZOOM_STOPS = [2.0 ** (half / 2) for half in range(-92, 0)] + [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]


def for_shader(distance: int) -> int:
    """Clamp a distance to what a shader's 32 bits hold. Anything farther is out of sight anyway."""
    return min(max(distance, -1 << 30), 1 << 30)


class Lattice(NamedTuple):
    """Where the pixels' centres lie, in 1/65536 of a block of 2^level cells."""

    level: int
    step: int  # to the next pixel in a row
    down: tuple[int, int]  # to the next row
    start: tuple[int, int]

    def place_of(self, px: int, py: int) -> tuple[int, int]:
        return self.start[0] + px * self.step + py * self.down[0], self.start[1] + py * self.down[1]


def _into_hexagon(x: int, y: int) -> tuple[int, int]:
    """Move a place into the cell whose hexagon holds it, as present.frag does. Two corners of each cell differ."""
    one = 1 << FRACTION_BITS
    dx, dy = x % one - one // 2, y % one - one // 2
    across, down = 2 * dx - dy, 2 * dy - dx
    if max(abs(across), abs(down)) <= one:
        return x, y
    if abs(across) > abs(down):
        return x + (one if across > 0 else -one), y
    return x, y + (one if down > 0 else -one)


@dataclass
class Camera:
    view: Size  # in pixels
    x: float = 0.0  # the place, in cells, at the middle of the view
    y: float = 0.0
    zoom: float = 1.0  # pixels per cell
    hexagonal: bool = False  # each row is then drawn half a cell to the left of the one above

    @property
    def lattice(self) -> Lattice:
        level = max(0, math.ceil(-math.log2(self.zoom) - 1e-9))
        unit = 2.0 ** (FRACTION_BITS - level)
        step = round(unit / self.zoom)
        down = (round(step / ROW_HEIGHT / 2), round(step / ROW_HEIGHT)) if self.hexagonal else (0, step)
        across, rows = self.view.width - 1, self.view.height - 1
        x = round(self.x * unit) - (across * step + rows * down[0]) // 2
        y = round(self.y * unit) - rows * down[1] // 2
        return Lattice(level, step, down, (x, y))

    def cell_at(self, px: float, py: float) -> tuple[int, int]:
        """The cell that is drawn in a pixel."""
        lattice = self.lattice
        x, y = lattice.place_of(math.floor(px), math.floor(py))
        if self.hexagonal and not lattice.level:
            x, y = _into_hexagon(x, y)
        return x << lattice.level >> FRACTION_BITS, y << lattice.level >> FRACTION_BITS

    def pixel_of(self, x: float, y: float) -> tuple[float, float]:
        """Where a place, such as a cell's corner, falls in the view."""
        lattice = self.lattice
        unit = 2.0 ** (FRACTION_BITS - lattice.level)
        py = (y * unit - lattice.start[1]) / lattice.down[1]
        return (x * unit - lattice.start[0] - py * lattice.down[0]) / lattice.step + 0.5, py + 0.5

    def slanted(self, dx: float, dy: float) -> tuple[float, float]:
        """A distance on the grid as it lies on the screen, still in cells."""
        return (dx - dy / 2, dy * ROW_HEIGHT) if self.hexagonal else (dx, dy)

    def span(self, width: float, height: float) -> tuple[float, float]:
        """The room that a box takes on the screen, in cells."""
        across, down = self.slanted(width, -height)
        return max(1, across), max(1, -down)

    @property
    def visible(self) -> Box:
        right, bottom = self.cell_at(self.view.width - 1, self.view.height - 1)
        return Box.between(*self.cell_at(0, 0), right + 1, bottom + 1).grown(int(self.hexagonal))

    def pan(self, dx: float, dy: float) -> None:
        """Drag the picture by some pixels."""
        if self.hexagonal:
            dy /= ROW_HEIGHT
            dx += dy / 2
        self.x -= dx / self.zoom
        self.y -= dy / self.zoom

    def zoom_by(self, notches: int, px: float, py: float, edges: Edges) -> None:
        """Move some stops in or out, keeping the place under a pixel still."""
        zoom = self.zoom
        for _ in range(abs(notches)):
            closer = [s for s in ZOOM_STOPS if s > zoom * 1.05]
            farther = [s for s in ZOOM_STOPS if s < zoom / 1.05]
            zoom = min(closer, default=MAX_ZOOM) if notches > 0 else max(farther, default=MIN_ZOOM)
        zoom = max(zoom, _min_zoom(edges))
        dx, dy = px + 0.5 - self.view.width / 2, py + 0.5 - self.view.height / 2
        self.pan(-dx, -dy)
        self.zoom = zoom
        self.pan(dx, dy)

    def zoom_to_hold(self, width: float, height: float) -> float:
        return min(side / cells for side, cells in zip(self.view, self.span(width, height), strict=True))

    def fit(self, box: Box, closest: float = MAX_ZOOM, *, whole_pixels: bool = False) -> None:
        zoom = min(self.zoom_to_hold(*box.size), closest)
        self.zoom = max(MIN_ZOOM, math.floor(zoom) if whole_pixels and zoom >= 2 else zoom)
        self.x, self.y = box.x + box.width / 2, box.y + box.height / 2
        # A box thinner than a pixel would fall between the two middle ones.
        if box.width * self.zoom < 1 and self.view.width % 2 == 0:
            self.pan(0.5, 0)
        if box.height * self.zoom < 1 and self.view.height % 2 == 0:
            self.pan(0, 0.5)

    def stay_near(self, edges: Edges) -> None:
        """Keep the grid from being lost off the screen."""
        self.zoom = max(self.zoom, _min_zoom(edges))
        self.x = self._near(self.x, edges.x, self.view.width)
        self.y = self._near(self.y, edges.y, self.view.height)

    def _near(self, place: float, axis: Axis, pixels: int) -> float:
        if axis.beyond is Beyond.WALL:
            reach = 0.45 * pixels / self.zoom
            return min(max(place, -reach), axis.length + reach)
        return place % axis.length if axis.wraps else min(max(place, -MAX_POSITION), MAX_POSITION)


def _min_zoom(edges: Edges) -> float:
    return MIN_ZOOM if edges.topology.is_open else MIN_BOUNDED_ZOOM
