"""Draws boxes and blocks of cells over the grid, square or slanted as the camera has it."""

import numpy as np
from imgui_bundle import imgui

from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.ui import theme
from ferment.app.ui.widgets import em
from ferment.geometry.grid import Block, Box, Cells
from ferment.view.camera import Camera

MAX_IMAGE_SIDE = 2048  # pixels a side
MAX_HEXAGONS = 1500  # more are drawn as slanted cells
# A hexagon's corners, from the top left of its slanted cell.
HEXAGON = [(0.5 + x / 3, 0.5 + y / 3) for x, y in ((-1, -2), (1, -1), (2, 1), (1, 2), (-1, 1), (-2, -1))]


class GridPainter:
    def __init__(self, camera: Camera, area: Box) -> None:
        self.camera = camera
        self._area = area

    def at(self, x: float, y: float) -> imgui.ImVec2:
        px, py = self.camera.pixel_of(x, y)
        return imgui.ImVec2(self._area.x + round(px), self._area.y + round(py))

    def corners(self, box: Box, margin: float = 0) -> list[imgui.ImVec2]:
        """Return a box's corners in pixels, clockwise from the top left, and `margin` pixels further out."""
        by = margin / self.camera.zoom
        left, top, right, bottom = box.x - by, box.y - by, box.right + by, box.bottom + by
        return [self.at(*place) for place in ((left, top), (right, top), (right, bottom), (left, bottom))]

    def border(self, box: Box, margin: float = 0) -> list[imgui.ImVec2]:
        """Return the corners of the part of a box that is near the view. Further out, ImGui's floats get coarse."""
        if self.camera.hexagonal and box.size.area == 1 and not margin:
            return [self.at(box.x + x, box.y + y) for x, y in HEXAGON]
        seen = self.camera.visible
        near = box.overlap(seen.grown(max(seen.size)))
        return [] if near.empty else self.corners(near, margin)

    def fill(self, box: Box, colour: int) -> None:
        imgui.get_window_draw_list().add_convex_poly_filled([*self.border(box)], colour)

    def polygon(self, points: list[imgui.ImVec2], colour: int, thickness: float) -> None:
        imgui.get_window_draw_list().add_polyline(
            [*points], colour, thickness=thickness, flags=imgui.ImDrawFlags_.closed
        )

    def outline(self, box: Box, role: str) -> None:
        """Draw a two-tone line that shows over any cells. It lies outside the box, and so covers none of its own."""
        points = self.border(box, em(0.15) + (self.camera.zoom / 6 if self.camera.hexagonal else 0))
        for colour, thickness in (("panel", em(0.27)), (role, em(0.13))):
            self.polygon(points, theme.packed(colour), thickness)


def reduced(cells: Cells, stride: int) -> Cells:
    """Return the highest state in each square of `stride` cells a side, so that no live cell vanishes."""
    for axis in (0, 1):
        cells = np.maximum.reduceat(cells, np.arange(0, cells.shape[axis], stride), axis)
    return cells


class BlockImage:
    """A block of cells as a picture, which is kept while the block and its inks stay the same."""

    def __init__(self, renderer: ImguiRenderer) -> None:
        self._renderer = renderer
        self._picture: int | None = None
        self._block: Block | None = None
        self._made_with: object = None

    def draw(self, painter: GridPainter, block: Block, dx: int, dy: int, inks: np.ndarray) -> None:
        """Draw a block, moved by (dx, dy). `inks` has RGBA for each state, and later states repeat the last."""
        camera = painter.camera
        box = block.box.moved(dx, dy)
        if camera.hexagonal and camera.zoom > 4 and np.count_nonzero(block.cells) <= MAX_HEXAGONS:
            for y, x in np.argwhere(block.cells).tolist():
                ink = imgui.ImVec4(*inks[min(block.cells[y, x], len(inks) - 1)])
                painter.fill(Box(box.x + x, box.y + y, 1, 1), imgui.get_color_u32(ink))
            return
        stride = max(1 << camera.lattice.level, -(-max(box.size) // MAX_IMAGE_SIDE))
        if block is not self._block or (stride, inks.tobytes()) != self._made_with:
            self._block = block
            self._made_with = stride, inks.tobytes()
            if self._picture:
                self._renderer.remove_picture(self._picture)
            cells = reduced(block.cells, min(stride, max(box.size))) if stride > 1 else block.cells
            pixels = (255 * inks).astype(np.uint8)[np.minimum(cells, len(inks) - 1)]
            self._picture = self._renderer.add_picture(pixels, sharp=True)
        assert self._picture
        a, b, c, d = painter.corners(box, 0.5 if stride > max(box.size) else 0)
        imgui.get_window_draw_list().add_image_quad(imgui.ImTextureRef(self._picture), a, b, c, d)
