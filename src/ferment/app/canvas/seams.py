"""Arrows on the edges of a twisted grid. Those that look alike are one place, and point the same way."""

from collections.abc import Iterator

from imgui_bundle import imgui

from ferment.app.canvas.grid_painter import GridPainter
from ferment.app.ui import theme
from ferment.app.ui.widgets import em
from ferment.geometry.edges import Edges
from ferment.geometry.seams import mirrored_axes, shifts

Arrow = tuple[float, float, int, int, int]  # its place, the way that it points, and how many heads it has


def draw(painter: GridPainter, edges: Edges) -> None:
    if not edges.topology.has_seams:
        return
    seen = painter.camera.visible
    for x, y, dx, dy, heads in _arrows(edges, painter.camera.x, painter.camera.y):
        if not (seen.x <= x <= seen.right and seen.y <= y <= seen.bottom):
            continue
        ahead = imgui.ImVec2(dx, dy) * em(0.5)
        aside = imgui.ImVec2(dy, -dx) * em(0.5)
        for head in range(heads):
            tip = painter.at(x, y) + ahead * (1.1 * head)
            for role, thickness in (("panel", em(0.4)), ("marker", em(0.18))):
                points = [tip - ahead + aside, tip, tip - ahead - aside]
                imgui.get_window_draw_list().add_polyline([*points], theme.packed(role), thickness=thickness, flags=0)


def _arrows(edges: Edges, camera_x: float, camera_y: float) -> Iterator[Arrow]:
    topology = edges.topology
    width, height = edges.size
    if topology.is_tube and topology.axis:
        yield from ((x, camera_y, 0, 1, 1) for x in (0, width))
    elif topology.is_tube:
        yield from ((camera_x, y, 1, 0, 1) for y in (0, height))
    elif topology.kind == "sphere":
        yield from ((width / 2, 0, 1, 0, 1), (0, height / 2, 0, 1, 1))
        yield from ((width / 2, height, 1, 0, 2), (width, height / 2, 0, 1, 2))
    else:
        mirrors_x, mirrors_y = mirrored_axes(topology)
        shift_x, shift_y = shifts(topology, edges.size)
        yield (width / 2 + shift_x) % width, 0, 1, 0, 1
        yield width / 2, height, -1 if mirrors_x else 1, 0, 1
        yield 0, (height / 2 + shift_y) % height, 0, 1, 2
        yield width, height / 2, 0, -1 if mirrors_y else 1, 2
