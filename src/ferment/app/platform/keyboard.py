"""Key events, on their way to ImGui and to the shortcuts.

Shortcuts go by what the layout prints on a key. Punctuation goes by the character typed, since it may need
Shift or AltGr. A layout with no Latin letters, such as Russian, is taken as the US one that its keys also show.
AltGr only types characters. Windows reports it as Ctrl+Alt, and X11 as no modifier at all.
"""

from typing import Any, NamedTuple

from imgui_bundle import imgui

import glfw

_EDITING_KEYS = "tab page_up page_down home end insert delete backspace space enter escape"
IMGUI_KEYS = {
    **{getattr(glfw, f"KEY_{name.upper()}"): getattr(imgui.Key, name) for name in _EDITING_KEYS.split()},
    **{
        getattr(glfw, f"KEY_{way.upper()}"): getattr(imgui.Key, f"{way}_arrow")
        for way in ("left", "right", "up", "down")
    },
    glfw.KEY_KP_ENTER: imgui.Key.keypad_enter,
}
IMGUI_LETTERS = {letter: getattr(imgui.Key, letter.lower()) for letter in "ACDFGVXYZ"}
WHILE_TYPING = {"Enter": "Ctrl+Enter", "S": "Ctrl+Enter", "R": "Ctrl+R"}  # with Ctrl, and the shortcut that each means
MAX_UNDECIDED_FRAMES = 3
LAST_LATIN = "\u024f"
MODIFIERS = {
    imgui.Key.mod_ctrl: (glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL),
    imgui.Key.mod_shift: (glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT),
    imgui.Key.mod_alt: (glfw.KEY_LEFT_ALT, glfw.KEY_RIGHT_ALT),
    imgui.Key.mod_super: (glfw.KEY_LEFT_SUPER, glfw.KEY_RIGHT_SUPER),
}
KEY_NAMES = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_ESCAPE: "Esc",
    glfw.KEY_ENTER: "Enter",
    glfw.KEY_KP_ENTER: "Enter",
    glfw.KEY_TAB: "Tab",
    glfw.KEY_DELETE: "Delete",
    glfw.KEY_BACKSPACE: "Delete",
    glfw.KEY_LEFT: "Left",
    glfw.KEY_RIGHT: "Right",
    glfw.KEY_UP: "Up",
    glfw.KEY_DOWN: "Down",
    **{glfw.KEY_F1 + n: f"F{n + 1}" for n in range(12)},
}


class KeyPress(NamedTuple):
    chord: str  # such as "Ctrl+Shift+Z"
    repeated: bool


class Keyboard:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._presses: list[KeyPress] = []  # taken here, as ImGui can lose a fast chord
        # After Enter or Esc in a text field, it takes ImGui some frames to say whether the typing has ended.
        self._undecided: list[KeyPress] | None = None
        self._undecided_frames = 0
        self._repeating = False  # of the last key event, which a character follows

    def take(self) -> list[KeyPress]:
        """Return the shortcuts that were pressed since the last frame."""
        if self._undecided is not None:
            self._undecided_frames += not imgui.get_current_context().input_events_queue.size()
            if not imgui.get_io().want_text_input:
                self._presses += self._undecided
                self._undecided = None
            elif self._undecided_frames > MAX_UNDECIDED_FRAMES:
                self._undecided = None
        presses, self._presses = self._presses, []
        return presses

    def on_key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        io = imgui.get_io()
        name = _name(key, scancode)
        down = {modifier: any(map(self._is_down, keys)) for modifier, keys in MODIFIERS.items()}
        if down[imgui.Key.mod_ctrl] and down[imgui.Key.mod_alt]:
            down[imgui.Key.mod_ctrl] = down[imgui.Key.mod_alt] = False
        for modifier, is_down in down.items():
            io.add_key_event(modifier, is_down)
        hides_panels = key == glfw.KEY_TAB and action == glfw.PRESS and not io.want_text_input
        alt = modifiers & glfw.MOD_ALT or self._is_down(glfw.KEY_RIGHT_ALT)
        control = modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER) and not alt
        if control and action == glfw.PRESS and io.want_text_input and name in WHILE_TYPING:
            self._presses.append(KeyPress(WHILE_TYPING[name], False))
            return  # or Enter would start a new line
        imgui_key = IMGUI_KEYS.get(key) or IMGUI_LETTERS.get(name)
        if imgui_key and action != glfw.REPEAT and not hides_panels:
            io.add_key_event(imgui_key, action == glfw.PRESS)
        if action == glfw.RELEASE:
            return
        self._repeating = action == glfw.REPEAT
        if io.want_text_input and name in ("Enter", "Esc"):
            self._undecided = []
            self._undecided_frames = 0
        elif name and not alt:
            held = ["Ctrl"] if control else []
            if modifiers & glfw.MOD_SHIFT and name.isalpha():
                held.append("Shift")
            self._note("+".join([*held, name]))
        elif control and (sign := glfw.get_key_name(key, scancode)):  # with Ctrl, no character follows
            self._note(f"Ctrl+{sign}")

    def on_character(self, code: int) -> None:
        imgui.get_io().add_input_character(code)
        if not chr(code).isalnum() and _is_latin():
            self._note(chr(code))

    def _is_down(self, key: int) -> bool:
        return bool(glfw.get_key(self._handle, key) == glfw.PRESS)

    def _note(self, chord: str) -> None:
        if self._undecided is not None:
            self._undecided.append(KeyPress(chord, self._repeating))
        elif not imgui.get_io().want_text_input:
            self._presses.append(KeyPress(chord, self._repeating))


def _is_latin() -> bool:
    return (glfw.get_key_name(glfw.KEY_A, 0) or "a") <= LAST_LATIN


def _name(key: int, scancode: int) -> str:
    """Return a key's name as a chord spells it. It is empty for a key that goes by the character it types."""
    if key in KEY_NAMES:
        return KEY_NAMES[key]
    by_place = (
        chr(key) if glfw.KEY_SPACE < key <= glfw.KEY_GRAVE_ACCENT else ""
    )  # glfw's codes are ASCII on a US layout
    printed = (glfw.get_key_name(key, scancode) or "").upper()
    if not _is_latin() or by_place.isdigit():  # French has its digits on Shift
        return by_place or printed
    return printed if printed.isalnum() else ""
