"""The list of mouse actions and shortcuts that H shows."""

from imgui_bundle import imgui

from ferment.app.input.shortcuts import MOUSE, SHORTCUTS
from ferment.app.ui import theme, widgets

COLUMNS = (("Mouse and arrows", "View"), ("Run", "Files"), ("Edit", "A paste"))


def draw() -> bool:
    """Draw the help. Returns whether it is still open."""
    viewport = imgui.get_main_viewport()
    imgui.set_next_window_pos(viewport.get_center(), imgui.Cond_.always, imgui.ImVec2(0.5, 0.5))
    imgui.set_next_window_size_constraints(imgui.ImVec2(0, 0), viewport.size)
    flags = widgets.Flags.always_auto_resize | widgets.Flags.no_collapse | widgets.Flags.no_saved_settings
    _, still_open = imgui.begin("Mouse and keys", True, flags | widgets.Flags.no_move)
    groups = {title: {shortcut.chords: shortcut.help for shortcut in group} for title, group in SHORTCUTS.items()}
    groups["Mouse and arrows"] = MOUSE
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(0, widgets.em(0.2)))
    for column in COLUMNS:
        keys_width = max(imgui.calc_text_size(chords).x for title in column for chords in groups[title])
        imgui.begin_group()
        for title in column:
            imgui.text_disabled(title.upper())
            for chords, words in groups[title].items():
                imgui.text_colored(theme.colour("accent"), chords)
                imgui.same_line(keys_width + widgets.em(1))
                imgui.text_unformatted(words)
            imgui.dummy(imgui.ImVec2(0, widgets.em(0.4)))
        imgui.end_group()
        imgui.same_line(0, widgets.em(1.5))
    imgui.dummy(imgui.ImVec2(0, 0))
    imgui.pop_style_var()
    imgui.end()
    return bool(still_open)
