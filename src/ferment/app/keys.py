"""The keyboard shortcuts. The help panel is made from this table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ferment.app.pacer import FASTEST
from ferment.app.session import Session
from ferment.app.window import KeyPress
from ferment.core.edits import Clear

if TYPE_CHECKING:
    from ferment.app.overlay import Overlay


class Shortcut(NamedTuple):
    chords: str
    help: str
    action: Callable[[Session, "Overlay"], object]
    repeats: bool = False


def _change_speed(session: Session, factor: float) -> None:
    pacer = session.pacer
    pacer.unlimited = factor > 1 and (pacer.unlimited or pacer.rate == FASTEST)
    pacer.rate = min(max(round(pacer.rate * factor), 1), FASTEST)


def _zoom(session: Session, notches: int) -> None:
    session.camera.zoom_by(notches, session.camera.view.width / 2, session.camera.view.height / 2)


SHORTCUTS = [
    Shortcut("Space", "Play or pause", lambda s, o: s.toggle_play()),
    Shortcut("N", "Step one generation", lambda s, o: s.step(), repeats=True),
    Shortcut("P", "Step one phase", lambda s, o: s.step_phase(), repeats=True),
    Shortcut(".", "Twice the speed", lambda s, o: _change_speed(s, 2)),
    Shortcut(",", "Half the speed", lambda s, o: _change_speed(s, 0.5)),
    Shortcut("Ctrl+R", "Reset to the first generation", lambda s, o: s.reset()),
    Shortcut("Ctrl+N", "New random start", lambda s, o: s.randomize()),
    Shortcut("Ctrl+Delete", "Clear the grid", lambda s, o: s.edit(Clear())),
    Shortcut("Ctrl+O", "Open a file (or drop one on the window)", lambda s, o: o.ask_to_open()),
    Shortcut("Ctrl+S", "Save", lambda s, o: o.ask_to_save()),
    Shortcut("Ctrl+V", "Open pattern text from the clipboard", lambda s, o: o.paste()),
    Shortcut("F", "Fit the grid", lambda s, o: s.fit()),
    Shortcut("Shift+F", "Fit the cells", lambda s, o: s.fit_cells()),
    Shortcut("+ or =", "Zoom in", lambda s, o: _zoom(s, 1), repeats=True),
    Shortcut("-", "Zoom out", lambda s, o: _zoom(s, -1), repeats=True),
    Shortcut("Left", "Pan left", lambda s, o: s.camera.pan(48, 0), repeats=True),
    Shortcut("Right", "Pan right", lambda s, o: s.camera.pan(-48, 0), repeats=True),
    Shortcut("Up", "Pan up", lambda s, o: s.camera.pan(0, 48), repeats=True),
    Shortcut("Down", "Pan down", lambda s, o: s.camera.pan(0, -48), repeats=True),
    Shortcut("H or F1", "Show or hide this help", lambda s, o: o.toggle_help()),
    Shortcut("Esc", "Dismiss", lambda s, o: o.dismiss()),
    Shortcut("Ctrl+Q", "Quit", lambda s, o: o.window.ask_to_close()),
]
MOUSE = {
    "Click": "Toggle a cell",
    "Drag": "Paint",
    "Right or middle drag": "Pan",
    "Wheel": "Zoom about the cursor",
    "Ctrl+click a slider": "Type its value",
}


def press(key: KeyPress, session: Session, overlay: "Overlay") -> None:
    for shortcut in SHORTCUTS:
        if key.chord in shortcut.chords.split(" or ") and (shortcut.repeats or not key.repeated):
            with session.notices.catching():
                shortcut.action(session, overlay)
