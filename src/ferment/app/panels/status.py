"""The line along the bottom: the cell under the cursor, the speed achieved and the zoom."""

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.input.stroke import Point
from ferment.app.panels.widgets import em

HINTS = {"draw": "Click to toggle, drag to paint", "erase": "Drag to erase", "select": "Drag to select"}
PLACING = "Click to place, Shift+click to place several. R rotates, X and Y flip, Esc cancels."


def draw(actions: Actions, cell: Point | None) -> None:
    session, editor = actions.session, actions.editor
    simulation, pacer, zoom = session.simulation, session.pacer, session.camera.zoom
    if cell and (answer := session.inspector.answer):
        imgui.text_unformatted("{}, {}".format(*answer.cell))
        imgui.same_line(0, em(1))
        when = "" if answer.generation == simulation.generation else f" (at generation {answer.generation:,})"
        imgui.text_disabled(PLACING if editor.paste.ghost else answer.words + when)
    else:
        imgui.text_disabled(
            PLACING if editor.paste.ghost else f"{HINTS[editor.tool]}, right-drag to pan, wheel to zoom. H for help."
        )
    rate = pacer.achieved
    facts = [
        f"{rate:,.{0 if rate >= 20 else 1}f} gen/s"
        if pacer.playing
        else "replaying"
        if session.timeline.goal
        else "paused",
        "open" if simulation.is_open else f"{simulation.grid.size} {simulation.topology}".replace("x", " × "),
        f"{zoom:.3g} px a cell" if zoom >= 1 else f"{1 / zoom:.3g} cells a px",
    ]
    if recording := actions.screen.recording:
        facts.insert(0, f"recording, {recording.frames:,} pictures")
    words = "    ·    ".join(facts)
    imgui.same_line()
    imgui.set_cursor_pos_x(
        imgui.get_cursor_pos_x() + max(0, imgui.get_content_region_avail().x - imgui.calc_text_size(words).x)
    )
    imgui.text_disabled(words)
