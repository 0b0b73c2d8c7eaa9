"""The line along the bottom: the cell under the cursor, the speed achieved and the zoom."""

from imgui_bundle import imgui

from ferment.app.input import gestures
from ferment.app.input.actions import Actions
from ferment.app.input.editor import Editor
from ferment.app.input.pointer import Pointer
from ferment.app.state.session import Session
from ferment.app.ui.widgets import em
from ferment.core.simulation.dragging import spanned
from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import counted

HINTS = {
    "draw": "Click or drag to paint",
    "erase": "Drag to erase",
    "line": "Drag out a line",
    "rectangle": "Drag out a rectangle",
    "select": "Drag to select, and drag the selection to move it",
}


def draw(actions: Actions, pointer: Pointer) -> None:
    session = actions.session
    facts = [_speed(session), _grid(session.simulation), _zoom(session.camera.zoom)]
    if recording := actions.grid_view.recording:
        facts.insert(0, f"recording, {counted(recording.frames, 'picture')}")
    words = "    ·    ".join(facts)
    corner = imgui.get_cursor_screen_pos()
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x - em(1)
    imgui.push_clip_rect(corner, corner + imgui.ImVec2(room, em(2)), True)
    lead, rest = _activity(actions.editor, pointer)
    if lead:
        imgui.text_unformatted(lead)
        imgui.same_line(0, em(1))
    imgui.text_disabled(rest)
    imgui.pop_clip_rect()
    imgui.set_cursor_screen_pos(corner + imgui.ImVec2(room + em(1), 0))
    imgui.text_disabled(words)


def _activity(editor: Editor, pointer: Pointer) -> tuple[str, str]:
    """Describe what the user is doing. Returns some figures, and a hint to follow them."""
    session = editor.session
    gesture = pointer.gesture
    if preview := editor.paste.preview:
        facts = ["Paste at {}, {}".format(*session.simulation.edges.home(*editor.paste.box[:2]))]
        facts += [f"phase +{preview.generations}"] * bool(preview.generations)
        facts += [editor.forecast.verdict] * bool(editor.forecast.verdict)
        return "    ·    ".join(facts), "Click or Enter places it. Arrows nudge, R turns, X and Y flip, A advances."
    if isinstance(gesture, gestures.Moving):
        return "Move by {:,}, {:,}".format(*gesture.offset), "With Shift, its dead cells overwrite too."
    if gesture and not isinstance(gesture, gestures.Painting):
        return "{:,} × {:,}".format(*spanned(gesture.start, gesture.end).size), ""
    if pointer.cell and (answer := session.inspector.answer):
        late = answer.generation != session.simulation.generation
        return "{}, {}".format(*answer.cell), answer.words + late * f" (at generation {answer.generation:,})"
    selected = "{:,} × {:,} selected".format(*editor.selection.box.size) if editor.selection.box else ""
    return selected, f"{HINTS[editor.tool]}, right-drag to pan, wheel to zoom. H for help."


def _speed(session: Session) -> str:
    if not session.pacer.playing:
        return "replaying" if session.timeline.goal else "paused"
    rate = session.pacer.achieved
    return f"{rate:,.0f} gen/s" if rate >= 20 else f"{rate:.1f} gen/s"


def _grid(simulation: Simulation) -> str:
    width, height = simulation.grid.size
    if simulation.is_open:
        return str(simulation.edges) if simulation.topology.is_tube else "open"
    return f"{width} × {height} {simulation.topology}"


def _zoom(zoom: float) -> str:
    if zoom >= 1:
        return f"{zoom:.3g} px a cell"
    return f"{1 / zoom:.3g} cells a px" if zoom > 0.01 else f"{1 / zoom:,.0f} cells a px"
