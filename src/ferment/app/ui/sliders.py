"""Sliders. ImGui's own takes the mouse and the typing unseen, and a track with a handle is drawn in its place."""

import math
import re
from collections.abc import Callable
from typing import TypeVar

from imgui_bundle import imgui

from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em

N = TypeVar("N", int, float)
CLAMPED = imgui.SliderFlags_.always_clamp
HANDLE_RADIUS = 0.42  # in font heights
UNSEEN = ("frame_bg", "frame_bg_hovered", "frame_bg_active", "slider_grab", "slider_grab_active", "text")


def caption(words: str, value: str, role: str = "text", spare: float = 0) -> imgui.ImVec2:
    """Draw the line above a slider: its name, and at the right its value. The next control fills the line below.

    Returns the place after the name, where `spare` font heights are left free.
    """
    corner = imgui.get_cursor_screen_pos()
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x - em(0.5)
    imgui.text_disabled(widgets.fitted(words, room - em(spare)))
    after_name = corner + imgui.ImVec2(imgui.get_item_rect_size().x + em(0.3), 0)
    imgui.set_cursor_screen_pos(corner + imgui.ImVec2(room + em(0.5), 0))
    imgui.push_style_color(imgui.Col_.text, theme.colour(role))
    imgui.text_unformatted(value)
    imgui.pop_style_color()
    imgui.set_cursor_screen_pos(corner + imgui.ImVec2(0, em(1.05)))
    return after_name


def drop_commas(name: str) -> None:
    """Call before a control of a whole number. ImGui takes a typed comma for a decimal point, so 12,000 would be 12."""
    queue = imgui.get_io().input_queue_characters
    if imgui.internal.temp_input_is_active(imgui.get_id(name)):
        kept = [character for character in queue if character != ord(",")]
        queue.clear()
        for character in kept:
            queue.push_back(character)


def labelled(
    title: str, value: int, least: int, most: int, tip: str, *, known: bool = True, logarithmic: bool = False
) -> int | None:
    """Draw a slider under its name and value. Returns the new value, or None. Unless `known`, no value is shown."""
    caption(title, f"{value:,}" if known else "–")
    imgui.set_next_item_width(-0.001)
    changed, value = track(f"##{title}", value, least, most, logarithmic=logarithmic, has_handle=known)
    widgets.tooltip(tip)
    return value if changed or (imgui.is_item_activated() and not known) else None


def inline(name: str, value: int, most: int, words: str, tip: str, widths: tuple[float, float]) -> tuple[bool, int]:
    """Draw a logarithmic slider from 1 in a row of buttons, with `words` after it. `widths` are of those two."""
    imgui.set_next_item_width(em(widths[0]))
    result = track(name, value, 1, most, logarithmic=True, in_row=True)
    widgets.tooltip(tip)
    imgui.same_line(0, em(0.3))
    end = imgui.get_cursor_pos_x() + em(widths[1])
    imgui.text_unformatted(words)
    imgui.same_line(0, 0)
    imgui.dummy(imgui.ImVec2(max(0, end - imgui.get_cursor_pos_x()), 0))
    return result


def track(
    name: str,
    value: N,
    least: N,
    most: N,
    form: str = "%d",
    *,
    logarithmic: bool = False,
    has_handle: bool = True,
    in_row: bool = False,
) -> tuple[bool, N]:
    """Draw a slider with no words. A float's `form`, such as %.2f, says how finely it is dragged."""
    slider: Callable[..., tuple[bool, N]] = imgui.slider_int if form == "%d" else imgui.slider_float  # type: ignore[assignment]
    flags = CLAMPED | (imgui.SliderFlags_.logarithmic if logarithmic else 0)
    is_typed_in = imgui.internal.temp_input_is_active(imgui.get_id(name))
    if form.endswith(("%d", "%.0f")):
        drop_commas(name)
    unseen = () if is_typed_in else UNSEEN
    for part in unseen:
        imgui.push_style_color(getattr(imgui.Col_, part), 0)
    padding = imgui.get_style().frame_padding
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(padding.x, padding.y if in_row else 1))
    result = slider(name, value, least, most, form, flags)
    imgui.pop_style_var()
    imgui.pop_style_color(len(unseen))
    if not is_typed_in:
        decimals = re.search(r"\.([0-9]+)f", form)
        finest = 0.1 ** int(decimals[1] if decimals else 1) if logarithmic else 0
        _paint(share_of(result[1], least, most, finest) if has_handle else None)
    return result


def share_of(value: float, least: float, most: float, finest: float = 0) -> float:
    """Return how far along its slider a value lies. With `finest`, the scale is ImGui's logarithmic one."""
    if not least < most:
        return 0.0
    value = min(max(value, least), most)
    if not finest:
        return (value - least) / (most - least)

    def outward(size: float, smallest: float, largest: float) -> float:
        smallest = max(smallest, finest)
        return math.log(max(size, smallest) / smallest) / math.log(largest / smallest) if largest > smallest else 0.0

    zero = min(max(least / (least - most), 0), 1)
    if value < 0:
        return zero * (1 - outward(-value, -most, -least))
    return zero + (1 - zero) * outward(value, least, most)


def _paint(share: float | None) -> None:
    first, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    radius, half = em(HANDLE_RADIUS), em(0.14)
    middle = round((first.y + end.y) / 2)
    draw_list = imgui.get_window_draw_list()
    start = imgui.ImVec2(first.x, middle - half)
    draw_list.add_rect_filled(start, imgui.ImVec2(end.x, middle + half), theme.packed("hover"), half)
    if share is None:
        return
    handle = imgui.ImVec2(first.x + radius + share * (end.x - first.x - 2 * radius), middle)
    draw_list.add_rect_filled(start, imgui.ImVec2(handle.x, middle + half), theme.packed("accent", 0.7), half)
    in_use = imgui.is_item_hovered() or imgui.is_item_active()
    draw_list.add_circle_filled(handle, radius, theme.packed("text" if in_use else "accent"))
