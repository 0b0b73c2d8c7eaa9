"""The mouse and the keys."""

from imgui_bundle import imgui

from ferment.app.input.keys import MOUSE, SHORTCUTS
from ferment.app.panels import theme, widgets


def draw() -> bool:
    """Returns whether it is still open."""
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.appearing, imgui.ImVec2(0.5, 0.5))
    flags = widgets.Flags.always_auto_resize | widgets.Flags.no_collapse | widgets.Flags.no_saved_settings
    _, still_open = imgui.begin("Mouse and keys", True, flags)
    keys = {title: {shortcut.chords: shortcut.help for shortcut in group} for title, group in SHORTCUTS.items()}
    for column in ((MOUSE, keys["View"]), (keys["Run"],), (keys["Edit"],)):
        for role, part in (("accent", dict.keys), ("text", dict.values)):
            imgui.begin_group()
            for group in column:
                for words in part(group):
                    imgui.text_colored(theme.colour(role), words)
                imgui.spacing()
            imgui.end_group()
            imgui.same_line(0, widgets.em(1 if role == "accent" else 2))
    imgui.end()
    return bool(still_open)
