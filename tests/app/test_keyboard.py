"""Shortcuts on other people's keyboards. Keys are pressed by X11's number for their place."""

import subprocess

from tests.app.driver import in_window
from tests.support import require

Q, E, Y, Z, BRACKET, FIVE, EIGHT, NINE, MINUS, ALT_GR = 24, 26, 29, 52, 35, 14, 17, 18, 20, 108


def use_layout(window, name):
    subprocess.run([require("setxkbmap"), name], check=True)
    window.settle()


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
        assert (editor.selection.box, window.app.window.closing) == ((0, 0, 3, 3), False)
    finally:
        use_layout(window, "us")
