"""The mouse and the keys."""

from imgui_bundle import imgui

from ferment.app import theme, widgets
from ferment.app.keys import MOUSE, SHORTCUTS


def draw() -> bool:
    """Returns whether it is still open."""
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.appearing, imgui.ImVec2(0.5, 0.5))
    flags = widgets.Flags.always_auto_resize | widgets.Flags.no_collapse | widgets.Flags.no_saved_settings
    _, still_open = imgui.begin("Mouse and keys", True, flags)
    rows = [*MOUSE.items(), *((shortcut.chords, shortcut.help) for shortcut in SHORTCUTS)]
    half = (len(rows) + 1) // 2
    for column in (rows[:half], rows[half:]):
        for part, role in enumerate(("accent", "text")):
            imgui.begin_group()
            for row in column:
                imgui.text_colored(theme.colour(role), row[part])
            imgui.end_group()
            imgui.same_line(0, widgets.em(1 + part))
    imgui.end()
    return bool(still_open)
