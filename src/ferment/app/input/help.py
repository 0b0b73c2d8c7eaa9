"""What H shows: the few things that a newcomer needs, and after them every key."""

from imgui_bundle import imgui

from ferment.app.input.shortcuts import MOUSE, SHORTCUTS
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em

FIRST_STEPS = {
    "Space": "Play or pause",
    "Click or drag": "Draw on the world",
    "Wheel, right drag": "Zoom, and move about",
    "F": "Fit the world to the window",
    "Ctrl+Z": "Undo",
    "Ctrl+G": "Open the gallery of other worlds",
}
COLUMNS = (("Mouse and arrows", "View"), ("Run", "Files"), ("Edit", "A paste"))


def draw() -> bool:
    """Draw the help. Returns whether it is still open."""
    viewport = imgui.get_main_viewport()
    imgui.set_next_window_pos(viewport.get_center(), imgui.Cond_.always, imgui.ImVec2(0.5, 0.5))
    imgui.set_next_window_size_constraints(imgui.ImVec2(0, 0), viewport.size - imgui.ImVec2(0, em(1)))
    flags = widgets.Flags.always_auto_resize | widgets.Flags.no_collapse | widgets.Flags.no_saved_settings
    _, still_open = imgui.begin("Mouse and keys", True, flags | widgets.Flags.no_move)
    with widgets.font(1.15):
        _rows(FIRST_STEPS, max(imgui.calc_text_size(chords).x for chords in FIRST_STEPS) + em(0.8))
    imgui.separator()
    if widgets.fold("All keys"):
        _all_keys()
    imgui.end()
    return bool(still_open)


def _all_keys() -> None:
    groups = {title: {shortcut.chords: shortcut.help for shortcut in group} for title, group in SHORTCUTS.items()}
    groups["Mouse and arrows"] = MOUSE
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(0, em(0.2)))
    for number, column in enumerate(COLUMNS):
        if number:
            imgui.same_line(0, em(1.5))
        keys_width = max(imgui.calc_text_size(chords).x for title in column for chords in groups[title])
        imgui.begin_group()
        for title in column:
            imgui.text_disabled(title.upper())
            _rows(groups[title], keys_width)
            imgui.dummy(imgui.ImVec2(0, em(0.4)))
        imgui.end_group()
    imgui.pop_style_var()


def _rows(keys: dict[str, str], keys_width: float) -> None:
    for chords, words in keys.items():
        imgui.text_colored(theme.colour("accent"), chords)
        imgui.same_line(0, keys_width + em(1) - imgui.calc_text_size(chords).x)
        imgui.text_unformatted(words)
