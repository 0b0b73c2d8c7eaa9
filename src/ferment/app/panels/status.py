"""The line along the bottom: the cell under the cursor, the speed achieved and the zoom."""

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.input.stroke import Point
from ferment.app.panels.widgets import align_right, em
from ferment.app.state.session import Session
from ferment.core.simulation import Simulation

HINTS = {"draw": "Click to toggle, drag to paint", "erase": "Drag to erase", "select": "Drag to select"}
PLACING = "Click to place, Shift+click to place several. R rotates, X and Y flip, Esc cancels."


def draw(actions: Actions, cell: Point | None) -> None:
    _cell_or_hint(actions, cell)
    session = actions.session
    facts = [_speed(session), _grid(session.simulation), _zoom(session.camera.zoom)]
    if recording := actions.screen.recording:
        facts.insert(0, f"recording, {recording.frames:,} pictures")
    words = "    ·    ".join(facts)
    align_right(words)
    imgui.text_disabled(words)


def _cell_or_hint(actions: Actions, cell: Point | None) -> None:
    session = actions.session
    words = f"{HINTS[actions.editor.tool]}, right-drag to pan, wheel to zoom. H for help."
    if cell and (answer := session.inspector.answer):
        imgui.text_unformatted("{}, {}".format(*answer.cell))
        imgui.same_line(0, em(1))
        words = answer.words
        if answer.generation != session.simulation.generation:
            words += f" (at generation {answer.generation:,})"
    imgui.text_disabled(PLACING if actions.editor.paste.ghost else words)


def _speed(session: Session) -> str:
    if not session.pacer.playing:
        return "replaying" if session.timeline.goal else "paused"
    rate = session.pacer.achieved
    return f"{rate:,.0f} gen/s" if rate >= 20 else f"{rate:.1f} gen/s"


def _grid(simulation: Simulation) -> str:
    width, height = simulation.grid.size
    return "open" if simulation.is_open else f"{width} × {height} {simulation.topology}"


def _zoom(zoom: float) -> str:
    if zoom >= 1:
        return f"{zoom:.3g} px a cell"
    return f"{1 / zoom:.3g} cells a px" if zoom > 0.01 else f"{1 / zoom:,.0f} cells a px"
