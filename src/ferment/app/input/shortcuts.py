"""The keyboard shortcuts. The help panel is made from this list."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ferment.app.input.actions import Actions
from ferment.app.platform.keyboard import KeyPress
from ferment.app.state.pacer import MAX_RATE
from ferment.app.state.session import Session


class Shortcut(NamedTuple):
    chords: str
    help: str
    action: Callable[[Actions], object]
    repeats: bool = False


def _switch_theme(session: Session) -> None:
    session.look = replace(session.look, theme="light" if session.look.theme == "dark" else "dark")


def _change_speed(session: Session, factor: float) -> None:
    pacer = session.pacer
    pacer.unlimited = factor > 1 and (pacer.unlimited or pacer.rate == MAX_RATE)
    pacer.rate = min(max(round(pacer.rate * factor), 1), MAX_RATE)


def _zoom(session: Session, notches: int) -> None:
    camera = session.camera
    camera.zoom_by(notches, camera.view.width / 2, camera.view.height / 2, session.simulation.edges)


SHORTCUTS = {
    "Run": [
        Shortcut("Space", "Play or pause", lambda a: a.session.playback.toggle_play()),
        Shortcut("N", "Step forward", lambda a: a.session.playback.step(), repeats=True),
        Shortcut("B", "Step back", lambda a: a.session.playback.step_back(), repeats=True),
        Shortcut("G", "Go to a generation or cell", lambda a: a.dialogs.go_to.show()),
        Shortcut("P", "Step one phase", lambda a: a.session.playback.step_phase(), repeats=True),
        Shortcut(".", "Twice the speed", lambda a: _change_speed(a.session, 2)),
        Shortcut(",", "Half the speed", lambda a: _change_speed(a.session, 0.5)),
        Shortcut("Ctrl+R", "Reset", lambda a: a.session.starts.reset()),
        Shortcut("Ctrl+N", "New random start", lambda a: a.session.starts.randomize()),
        Shortcut("V", "Explore rules", lambda a: a.session.sidebar.toggle("explorer")),
        Shortcut("K", "Census of objects", lambda a: a.session.sidebar.toggle("census")),
    ],
    "Files": [
        Shortcut("Ctrl+G", "Gallery", lambda a: a.dialogs.gallery.show()),
        Shortcut("Ctrl+O", "Open (or drop a file)", Actions.open),
        Shortcut("Ctrl+S", "Save", Actions.save),
        Shortcut("Ctrl+Shift+S", "Save under another name", Actions.save_as),
        Shortcut("F12", "Save a picture", Actions.screenshot),
        Shortcut("Ctrl+E", "Record, or stop", Actions.record),
        Shortcut("M", "Edit the model, or write one", lambda a: a.session.model_editor.toggle()),
        Shortcut("Ctrl+Enter", "Apply the model's text", Actions.apply_text),
        Shortcut("Ctrl+Q", "Quit", lambda a: a.window.ask_to_close()),
    ],
    "Edit": [
        Shortcut("D", "Draw", lambda a: a.editor.use("draw")),
        Shortcut("E", "Erase", lambda a: a.editor.use("erase")),
        Shortcut("L", "Line", lambda a: a.editor.use("line")),
        Shortcut("U", "Rectangle", lambda a: a.editor.use("rectangle")),
        Shortcut("S", "Select", lambda a: a.editor.use("select")),
        Shortcut("]", "Larger brush", lambda a: a.editor.resize_brush(1), repeats=True),
        Shortcut("[", "Smaller brush", lambda a: a.editor.resize_brush(-1), repeats=True),
        Shortcut("Ctrl+Z", "Undo", lambda a: a.session.playback.undo(), repeats=True),
        Shortcut("Ctrl+Y or Ctrl+Shift+Z", "Redo", lambda a: a.session.playback.redo(), repeats=True),
        Shortcut("Ctrl+A", "Select all", lambda a: a.editor.select_all()),
        Shortcut("Ctrl+C", "Copy", Actions.copy),
        Shortcut("Ctrl+X", "Cut", Actions.cut),
        Shortcut("Ctrl+V", "Paste", Actions.paste),
        Shortcut("Delete", "Clear the selection", lambda a: a.editor.selection.clear()),
        Shortcut("Ctrl+Delete", "Clear the grid", lambda a: a.session.starts.clear()),
        Shortcut("Ctrl+5", "Fill at random", lambda a: a.editor.selection.fill()),
    ],
    "A paste": [
        Shortcut("Enter", "Place it", lambda a: a.editor.paste.place()),
        Shortcut("Shift+Enter", "Open it on its own", lambda a: a.editor.paste.open_alone()),
        Shortcut("A", "Advance its phase", lambda a: a.editor.paste.advance(), repeats=True),
        Shortcut("Shift+A", "Take that back", lambda a: a.editor.paste.take_back(), repeats=True),
        Shortcut("O", "Overwrite with its dead cells", lambda a: a.editor.paste.toggle_overwrite()),
        Shortcut("W", "Show where things will go", lambda a: a.editor.forecast.toggle()),
        Shortcut("R", "Rotate clockwise", lambda a: a.editor.turn("clockwise")),
        Shortcut("Shift+R", "Rotate anticlockwise", lambda a: a.editor.turn("anticlockwise")),
        Shortcut("X", "Flip left to right", lambda a: a.editor.turn("left to right")),
        Shortcut("Y", "Flip top to bottom", lambda a: a.editor.turn("top to bottom")),
    ],
    "View": [
        Shortcut("F", "Fit the grid", lambda a: a.session.viewpoint.fit()),
        Shortcut("Shift+F", "Fit the cells", lambda a: a.session.viewpoint.fit_cells()),
        Shortcut("C", "Follow the pattern", lambda a: a.session.viewpoint.follow(not a.session.viewpoint.following)),
        Shortcut("+ or =", "Zoom in", lambda a: _zoom(a.session, 1), repeats=True),
        Shortcut("-", "Zoom out", lambda a: _zoom(a.session, -1), repeats=True),
        Shortcut("Tab", "Hide or show the panels", Actions.toggle_panels),
        Shortcut("F11", "Full screen", lambda a: a.window.toggle_full_screen()),
        Shortcut("Ctrl++ or Ctrl+=", "Larger text", lambda a: a.change_text_size(1)),
        Shortcut("Ctrl+-", "Smaller text", lambda a: a.change_text_size(-1)),
        Shortcut("Ctrl+0", "The usual text", lambda a: a.change_text_size(0)),
        Shortcut("T", "Dark or light", lambda a: _switch_theme(a.session)),
        Shortcut("H or F1", "This help", Actions.toggle_help),
        Shortcut("Esc", "Cancel, dismiss or deselect", Actions.dismiss),
    ],
}
ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
MOUSE = {
    "Click": "Toggle a cell",
    "Drag": "Paint, select, or move a selection",
    "Shift+drag": "Straight line, solid rectangle",
    "Shift+click": "Place a paste, and keep it",
    "Right drag": "Pan",
    "Wheel": "Zoom about the cursor",
    "Ctrl+click": "Type a slider's value",
    "Arrows": "Pan, or nudge a paste",
    "Shift+arrows": "The same, further",
}


def press(key: KeyPress, actions: Actions) -> None:
    if arrow := ARROWS.get(key.chord.removeprefix("Shift+")):
        actions.editor.arrow(*arrow, far=key.chord.startswith("Shift"))
    for shortcut in chain(*SHORTCUTS.values()):
        if key.chord in shortcut.chords.split(" or ") and (shortcut.repeats or not key.repeated):
            actions.session.edits.end_gesture()
            with actions.session.notices.catching():
                shortcut.action(actions)
