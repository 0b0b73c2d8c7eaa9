"""The line along the bottom: the cell under the cursor, the speed achieved and the zoom."""

from imgui_bundle import imgui

from ferment.app.session import Session
from ferment.app.stroke import Point
from ferment.app.widgets import em


def draw(session: Session, cell: Point | None) -> None:
    simulation, pacer, zoom = session.simulation, session.pacer, session.camera.zoom
    if cell and session.on_grid(*cell):
        x, y = simulation.wrapped(*cell)
        imgui.text_unformatted(f"{x}, {y}")
        imgui.same_line(0, em(1))
        with session.notices.catching():
            imgui.text_disabled(simulation.explain(x, y))
    else:
        imgui.text_disabled("Click to toggle, drag to paint, right-drag to pan, wheel to zoom. H for help.")
    rate = pacer.achieved
    facts = [
        f"{rate:,.{0 if rate >= 20 else 1}f} gen/s" if pacer.playing else "paused",
        "open" if simulation.is_open else f"{simulation.grid.size} {simulation.topology}".replace("x", " × "),
        f"{zoom:.3g} px a cell" if zoom >= 1 else f"{1 / zoom:.3g} cells a px",
    ]
    words = "    ·    ".join(facts)
    imgui.same_line()
    imgui.set_cursor_pos_x(
        imgui.get_cursor_pos_x() + max(0, imgui.get_content_region_avail().x - imgui.calc_text_size(words).x)
    )
    imgui.text_disabled(words)
