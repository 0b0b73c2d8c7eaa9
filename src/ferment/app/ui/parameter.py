"""A parameter's control, made from its declaration."""

import math
from decimal import Decimal
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.ui import sliders, widgets
from ferment.app.ui.sliders import CLAMPED
from ferment.app.ui.widgets import em
from ferment.core.model.appearance import as_words
from ferment.core.model.colour_maps import rgb
from ferment.core.model.parameters import Form, Setting
from ferment.models.cellwise.header.colours import colour_code

MAX_RANGE = 1e9  # ImGui's sliders go no further. A parameter with no range is dragged in place.
MAX_DECIMALS = 24
LABEL_WIDTH = 7.4  # in font heights, as the next two are
RESET_WIDTH = 1.2
SWITCH_WIDTH = 1.9
MAX_LINEAR_STEPS = 1000  # of a whole number. The mouse reaches no more


def control(setting: Setting, value: Any, given: Any = None) -> Any:
    """Draw a parameter's name and control, and a reset button once it has moved. Returns any new value, or None.

    `given` is its value in the scenario, if any.
    """
    baseline = setting.default if given is None else given
    has_moved = value != baseline
    words = as_words(setting.name)
    is_number = setting.type in (int, float) and setting.form is not Form.CHOICE
    is_unbounded = is_number and _is_unbounded(setting)
    if is_number and not is_unbounded:
        shown = f"{value:,}" if setting.type is int else _scale(setting, value)[0]
        reset_at = sliders.caption(words, shown, "warning" if has_moved else "text", RESET_WIDTH * has_moved)
        changed, value = _slider(setting, value)
    else:
        room = imgui.get_content_region_avail().x / em(1)
        width = room - SWITCH_WIDTH if setting.type is bool else LABEL_WIDTH
        corner = imgui.get_cursor_screen_pos()
        words = widgets.fitted(words, em(width - 0.2 - RESET_WIDTH * has_moved))
        reset_at = corner + imgui.ImVec2(imgui.calc_text_size(words).x + em(0.3), em(0.27))
        widgets.label(words, width, role="warning" if has_moved else "faint")
        changed, value = _dragged(setting, value) if is_unbounded else _other(setting, value)
    how = "\nIt has no range: drag it, or double-click to type." if is_unbounded else ""
    if baseline != setting.default:
        how += f"\nThis scenario sets it to {baseline}."
    widgets.tooltip(f"{setting.help}\n{setting.name}: {setting.allowed}, default {setting.default}.{how}".lstrip())
    if has_moved and _reset_button(setting.name, baseline, reset_at):
        return baseline
    return value if changed else None


def _reset_button(name: str, baseline: Any, place: imgui.ImVec2) -> bool:
    below = imgui.get_cursor_screen_pos()
    imgui.set_cursor_screen_pos(place)
    pressed = widgets.link(f"{icons.ICON_FA_ROTATE_LEFT}##reset {name}", f"Back to {baseline}")
    imgui.set_cursor_screen_pos(below - imgui.ImVec2(0, imgui.get_style().item_spacing.y))
    imgui.dummy(imgui.ImVec2(0, 0))
    return pressed


def _slider(setting: Setting, value: Any) -> tuple[bool, Any]:
    name = f"##{setting.name}"
    least, most = setting.least or 0, setting.most or 0
    shown, form, logarithmic = _scale(setting, value)
    imgui.set_next_item_width(-0.001)
    if setting.type is int:
        logarithmic &= most - least > MAX_LINEAR_STEPS
        return sliders.track(name, value, int(least), int(most), logarithmic=logarithmic)
    changed, moved = sliders.track(name, value, least, most, f"{shown}##{form}", logarithmic=logarithmic)
    digits = 3 if logarithmic and imgui.is_mouse_down(imgui.MouseButton_.left) else 6  # ImGui works in float32
    return changed, min(max(float(f"{moved:.{digits}g}"), least), most)


def _dragged(setting: Setting, value: Any) -> tuple[bool, Any]:
    name = f"##{setting.name}"
    least, most = setting.least or 0, setting.most or 0
    if setting.type is int:
        sliders.drop_commas(name)
        return imgui.drag_int(name, value, 0.2, int(least), int(most), "%d", CLAMPED)
    shown, form, _ = _scale(setting, value)
    # ImGui hides what follows ##, and takes from it how finely to drag.
    changed, moved = imgui.drag_float(name, value, _span(setting) / 100, least, most, f"{shown}##{form}", CLAMPED)
    return changed, min(max(float(f"{moved:.6g}"), least), most)


def _other(setting: Setting, value: Any) -> tuple[bool, Any]:
    name = f"##{setting.name}"
    if setting.type is bool:
        return widgets.switch(name, value)
    if setting.form is Form.CHOICE:
        picked = widgets.choice(setting.name, value, {each: each for each in setting.choices})
        return picked is not None, picked
    changed, channels = imgui.color_edit3(name, list(rgb(colour_code(value))), imgui.ColorEditFlags_.display_hex)
    return changed, "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in channels).hex()


def _is_unbounded(setting: Setting) -> bool:
    return max(-(setting.least or 0), setting.most or 0) > MAX_RANGE


def _span(setting: Setting) -> float:
    return (abs(setting.default) if _is_unbounded(setting) else (setting.most or 0) - (setting.least or 0)) or 1


def _scale(setting: Setting, value: float) -> tuple[str, str, bool]:
    """Return a float as text, the format that says how finely to drag it, and whether its scale is logarithmic."""
    span, default = _span(setting), setting.default
    logarithmic = 0 < abs(default) < span / 20  # a default near 0 would otherwise be out of the mouse's reach
    finest = abs(default) / 100 if logarithmic else span / 100
    own_decimals = -int(Decimal(f"{default:.6g}").as_tuple().exponent)
    decimals = min(max(0 if span > 100 else 2, math.ceil(-math.log10(finest) - 1e-9), own_decimals), MAX_DECIMALS)
    shown = f"{value:.6g}" if logarithmic or round(value, decimals) != value else f"{value:.{decimals}f}"
    return shown, f"%.{decimals}f", logarithmic
