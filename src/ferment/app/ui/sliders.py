"""A parameter's control, made from its declaration."""

import math
from decimal import Decimal
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.ui.widgets import CLAMPED, button, choice, em, label, lower_handle, slider, tooltip
from ferment.core.model.appearance import as_words
from ferment.core.model.colour_maps import rgb
from ferment.core.model.parameters import Form, Setting
from ferment.models.cellwise.header.colours import colour_code

MAX_RANGE = 1e9  # ImGui's sliders go no further. A parameter with no range is dragged in place.
MAX_DECIMALS = 24


def parameter(setting: Setting, value: Any, given: Any = None) -> Any:
    """Draw a parameter's name, slider and reset button. Returns the new value, or None if it is unchanged.

    `given` is its value in the scenario, if any.
    """
    baseline = setting.default if given is None else given
    if value != baseline:
        role = "warning"
    elif value != setting.default:
        role = "accent"
    else:
        role = "faint"
    label(as_words(setting.name), 7.8, spare=2.1, role=role)
    name = f"##{setting.name}"
    least, most = setting.least or 0, setting.most or 0
    if setting.type is bool:
        end = imgui.get_cursor_pos_x() + imgui.calc_item_width()
        changed, value = imgui.checkbox(name, value)
    elif setting.form is Form.CHOICE:
        picked = choice(setting.name, value, {each: each for each in setting.choices})
        changed, value = picked is not None, picked or value
    elif setting.form is Form.COLOUR:
        changed, value = _colour(name, value)
    elif setting.type is float:
        changed, value = _float(name, value, least, most, setting.default)
    elif max(-least, most) > MAX_RANGE:
        changed, value = imgui.drag_int(name, value, 0.2, int(least), int(most), "%d", CLAMPED)
    else:
        changed, value = slider(name, value, int(least), int(most))
    how = "\nIt has no range: drag it, or double-click to type." if max(-least, most) > MAX_RANGE else ""
    if baseline != setting.default:
        how += f"\nThis scenario sets it to {baseline}."
    tooltip(f"{setting.help}\n{setting.name}: {setting.allowed}, default {setting.default}.{how}".lstrip())
    imgui.same_line(end if setting.type is bool else 0, em(0.3))
    reset = f"{icons.ICON_FA_ROTATE_LEFT}##reset {setting.name}"
    if button(reset, f"Back to {baseline}", -0.001, highlighted=value != baseline, enabled=value != baseline):
        return baseline
    return value if changed else None


def _colour(name: str, value: str) -> tuple[bool, str]:
    changed, channels = imgui.color_edit3(name, list(rgb(colour_code(value))), imgui.ColorEditFlags_.display_hex)
    code = bytes(round(255 * min(max(channel, 0), 1)) for channel in channels).hex()
    return changed, f"#{code}" if changed else value


def _float(name: str, value: float, least: float, most: float, default: float) -> tuple[bool, float]:
    unbounded = max(-least, most) > MAX_RANGE
    span = abs(default) or 1 if unbounded else most - least or 1
    # A default near 0 would otherwise be out of the mouse's reach.
    logarithmic = 0 < abs(default) < span / 20
    finest = abs(default) / 100 if logarithmic else span / 100
    decimals = max(0 if span > 100 else 2, math.ceil(-math.log10(finest) - 1e-9), _decimals(default))
    decimals = min(decimals, MAX_DECIMALS)
    shown = f"{value:.6g}" if logarithmic or round(value, decimals) != value else f"{value:.{decimals}f}"
    # ImGui hides what follows ##, and takes from it how finely to drag.
    form = f"{shown}##%.{decimals}f"
    if unbounded:
        changed, moved = imgui.drag_float(name, value, span / 100, least, most, form, CLAMPED)
    else:
        flags = CLAMPED | (imgui.SliderFlags_.logarithmic if logarithmic else 0)
        changed, moved = imgui.slider_float(name, value, least, most, form, flags)
        lower_handle(shown)
    if not changed:
        return False, value
    digits = 3 if logarithmic and imgui.is_mouse_down(imgui.MouseButton_.left) else 6  # ImGui works in float32
    return True, min(max(float(f"{moved:.{digits}g}"), least), most)


def _decimals(number: float) -> int:
    return -int(Decimal(f"{number:.6g}").as_tuple().exponent)
