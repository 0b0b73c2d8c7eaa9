"""Shortcuts on other people's keyboards. Keys are pressed by X11's number for their place."""

import subprocess

from imgui_bundle import imgui

import glfw

from tests.app.window_process import in_window
from tests.support import require

Q, E, Y, Z, BRACKET, FIVE, EIGHT, NINE, MINUS, ALT_GR = 24, 26, 29, 52, 35, 14, 17, 18, 20, 108


def use_layout(window, name):
    subprocess.run([require("setxkbmap"), name], check=True)
    window.process_input()


@in_window
def test_shortcuts_follow_the_layout(window, folder):
    window.open("glider")
    editor = window.app.overlay.editor
    try:
        use_layout(window, "ru")
        window.key(f"{E}", f"{BRACKET}")
        assert (editor.tool, editor.size) == ("erase", 2)
        window.click_at(*window.pixel(1, 0))
        assert window.world.stats()["population"] < 5
        window.key(f"ctrl+{Z}")
        assert window.world.stats()["population"] == 5

        use_layout(window, "de")
        window.key(f"{ALT_GR}+{NINE}", f"{ALT_GR}+{NINE}", f"{ALT_GR}+{EIGHT}")
        assert editor.size == 3
        window.key(f"ctrl+{Z}")  # it says Y, so it redoes
        assert window.world.stats()["population"] < 5
        window.key(f"ctrl+{Y}")
        assert window.world.stats()["population"] == 5

        use_layout(window, "fr")
        window.key(f"{ALT_GR}+{MINUS}", f"{ALT_GR}+{MINUS}", f"{ALT_GR}+{FIVE}")
        assert editor.size == 4
        window.key(f"ctrl+{Q}")  # it says A
        assert (editor.selection.box, window.app.window.take_close_request()) == ((0, 0, 3, 3), False)
    finally:
        use_layout(window, "us")


def type_as_on_windows(window, key, character):
    """There AltGr comes as Ctrl and Alt. The character follows the key."""
    keyboard, modifiers = window.app.window.keyboard, glfw.MOD_CONTROL | glfw.MOD_ALT
    window.send("keydown", "ctrl", "keydown", "alt")
    keyboard.on_key(key, 0, glfw.PRESS, modifiers)
    keyboard.on_character(ord(character))
    window.process_input()
    assert not imgui.get_io().key_ctrl
    keyboard.on_key(key, 0, glfw.RELEASE, modifiers)
    window.send("keyup", "alt", "keyup", "ctrl")


@in_window
def test_alt_gr_types_and_is_no_ctrl(window, folder):
    (path := folder / "mine.rle").write_text(text := "x = 3, y = 1, rule = B3/S23:T9,7\n3o!\n")
    session = window.open(path)
    editor = window.app.overlay.editor
    window.key("n")
    letters = {glfw.KEY_S: "ś", glfw.KEY_R: "®", glfw.KEY_A: "ą", glfw.KEY_Z: "ż", glfw.KEY_Q: "@"}
    for key, character in letters.items():
        type_as_on_windows(window, key, character)
    assert (path.read_text(), window.world.generation, editor.selection.box) == (text, 1, None)
    type_as_on_windows(window, glfw.KEY_9, "]")
    assert editor.size == 2
    try:
        use_layout(window, "pl")
        window.key(f"{ALT_GR}+{E}")
        assert editor.tool == "draw"
    finally:
        use_layout(window, "us")

    window.key("m")
    session.playback.pause()
    window.key("n")
    generation = window.world.generation
    window.click_at(1100, 400)
    window.key("ctrl+End")
    on_disk = session.model_file.path.read_text()
    for key, character in letters.items():
        type_as_on_windows(window, key, character)
    [draft] = session.model_editor.drafts.values()
    assert draft.text.rstrip() == on_disk + "ś®ąż@"
    assert (session.model_file.path.read_text(), window.world.generation) == (on_disk, generation)
