"""Small pieces that several panels use."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.ui import theme
from ferment.core.model.colour_maps import Colour
from ferment.geometry.grid import Box

T = TypeVar("T")
Flags = imgui.WindowFlags_
FIXED = Flags.no_title_bar | Flags.no_resize | Flags.no_move | Flags.no_saved_settings | Flags.no_focus_on_appearing
FLOATING = FIXED | Flags.always_auto_resize
CLAMPED = imgui.SliderFlags_.always_clamp
LABEL_WIDTH = 5.6


def em(count: float) -> float:
    """Return so many font heights in pixels, so that a length follows the display's scale."""
    return round(count * imgui.get_font_size())


def text(words: str, role: str = "text") -> None:
    """Draw wrapped text. It is never read as a format or a label, so it is safe for users' text."""
    imgui.push_style_color(imgui.Col_.text, theme.colour(role))
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(words)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def tooltip(words: str) -> None:
    """Give the last item a tooltip."""
    if not imgui.is_item_active() and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(words)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def label(words: str, width: float = LABEL_WIDTH, spare: float = 0, role: str = "faint") -> None:
    """Start a row. The next control fills the rest of it, but for `spare`."""
    left = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    room = imgui.get_cursor_screen_pos() + imgui.ImVec2(em(width - 0.2), em(2))
    imgui.push_clip_rect(imgui.get_cursor_screen_pos(), room, True)  # a user's name may be long
    imgui.push_style_color(imgui.Col_.text_disabled, theme.colour(role))
    imgui.text_disabled(words)
    imgui.pop_style_color()
    imgui.pop_clip_rect()
    imgui.same_line(left + em(width))
    imgui.set_next_item_width(-max(em(spare), 0.001))


def button(words: str, tip: str = "", width: float = 0, *, highlighted: bool = False, enabled: bool = True) -> bool:
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col_.button, theme.colour("chosen" if highlighted else "control"))
    imgui.push_style_color(imgui.Col_.button_hovered, theme.colour("chosen" if highlighted else "hover"))
    pressed = imgui.button(words, imgui.ImVec2(width, 0))
    imgui.pop_style_color(2)
    imgui.end_disabled()
    if tip:
        tooltip(tip)
    return pressed


def icon(
    symbol: str, name: str, tip: str, *, gap: float = 0.25, highlighted: bool = False, enabled: bool = True
) -> bool:
    """A square button on the current row."""
    imgui.same_line(0, em(gap))
    return button(f"{symbol}###{name}", tip, em(2.1), highlighted=highlighted, enabled=enabled)


def close_button(name: str) -> bool:
    """Draw a close button at the right end of the current row. Returns whether it was pressed."""
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, imgui.get_content_region_avail().x - em(2.1)))
    return button(f"{icons.ICON_FA_XMARK}###close {name}", "Close (Esc)", em(2.1))


def slider(
    name: str, value: int, least: int, most: int, form: str = "%d", *, logarithmic: bool = False
) -> tuple[bool, int]:
    flags = CLAMPED | (imgui.SliderFlags_.logarithmic if logarithmic else 0)
    changed, value = imgui.slider_int(name, value, least, most, form, flags)
    lower_handle(form.replace("%d", f"{value:,}"))
    return changed, value


def lower_handle(words: str) -> None:
    """Paint the last slider's face again, so that only its handle's foot shows and the value stands clear."""
    if imgui.internal.temp_input_is_active(imgui.get_item_id()):
        return
    first, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    face = "hover" if imgui.is_item_hovered() or imgui.is_item_active() else "control"
    foot = imgui.ImVec2(end.x, end.y - 2 - em(0.2))
    draw_list = imgui.get_window_draw_list()
    draw_list.add_rect_filled(
        first, foot, theme.packed(face), imgui.get_style().frame_rounding, imgui.ImDrawFlags_.round_top
    )
    left, right = imgui.ImVec2(first.x + 3, foot.y), imgui.ImVec2(end.x - 3, foot.y + 1)
    draw_list.add_rect_filled(left, right, theme.packed("accent", 0.3))
    place = (first + end - imgui.calc_text_size(words)) / 2
    draw_list.push_clip_rect(first, end, True)
    draw_list.add_text(imgui.ImVec2(round(place.x), round(place.y - em(0.15))), theme.packed("text"), words)
    draw_list.pop_clip_rect()


def field(name: str, typed: str, hint: str = "") -> tuple[bool, str]:
    """Draw a one-line text field. Returns whether Enter was pressed in it, and its text."""
    _, typed = imgui.input_text_with_hint(f"##{name}", hint, typed, imgui.InputTextFlags_.auto_select_all)
    enter = imgui.is_key_pressed(imgui.Key.enter) or imgui.is_key_pressed(imgui.Key.keypad_enter)
    return imgui.is_item_deactivated() and enter, typed


def outline(first: imgui.ImVec2, end: imgui.ImVec2, role: str) -> None:
    """A rectangle that shows over any cells."""
    for colour, thickness in (("panel", em(0.27)), (role, em(0.13))):
        imgui.get_window_draw_list().add_rect(first, end, theme.packed(colour), thickness=thickness)


def swatch(ink: Colour, words: str) -> None:
    corner = imgui.get_cursor_screen_pos()
    side = imgui.get_text_line_height()
    fill = imgui.get_color_u32(imgui.ImVec4(*ink, 1))
    imgui.get_window_draw_list().add_rect_filled(corner, corner + imgui.ImVec2(side, side), fill, side / 5)
    imgui.dummy(imgui.ImVec2(side, side))
    imgui.same_line(0, side / 3)
    imgui.text_unformatted(words)


def start_row() -> None:
    """Start a row with an empty item, so that its first control can be placed like the others."""
    imgui.dummy(imgui.ImVec2(0, 0))


def align_right(words: str) -> None:
    """Go on in the current row, so that these words would end at its right edge."""
    imgui.same_line()
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, spare))


def same_line_if_it_fits(words: str) -> None:
    imgui.same_line()
    if imgui.calc_text_size(words).x > imgui.get_content_region_avail().x:
        imgui.new_line()


def equal_width(parts: int) -> float:
    """The width of each of `parts` controls that fill the rest of a row."""
    return (imgui.get_content_region_avail().x - (parts - 1) * imgui.get_style().item_spacing.x) // parts


def choice(name: str, current: T, options: Mapping[T, str], otherwise: str = "") -> T | None:
    """A drop-down list. Returns the option picked in this frame."""
    picked = None
    if imgui.begin_combo(f"##{name}", options.get(current, otherwise), imgui.ComboFlags_.height_large):
        for value, title in options.items():
            if imgui.selectable(title, value == current)[0]:
                picked = value
        if imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_combo()
    return picked


@contextmanager
def docked(name: str, area: Box, flags: int = 0, padding: tuple[float, float] | None = None) -> Iterator[None]:
    imgui.set_next_window_pos(imgui.ImVec2(area.x, area.y))
    imgui.set_next_window_size(imgui.ImVec2(*area.size))
    imgui.push_style_var(imgui.StyleVar_.window_rounding, 0.0)
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 0.0)
    imgui.push_style_var(imgui.StyleVar_.window_min_size, imgui.ImVec2(1, 1))
    imgui.push_style_var(imgui.StyleVar_.window_padding, padding or imgui.get_style().window_padding)
    imgui.begin(name, None, FIXED | Flags.no_bring_to_front_on_focus | flags)
    imgui.pop_style_var(4)
    yield
    imgui.end()


@contextmanager
def tab(title: str, *, select: bool) -> Iterator[bool]:
    """Draw a tab, and yield whether it is the one shown. Its contents scroll under the row of tabs."""
    shown, _ = imgui.begin_tab_item(title, None, imgui.TabItemFlags_.set_selected if select else 0)
    if shown:
        imgui.begin_child(title)
    yield shown
    if shown:
        imgui.end_child()
        imgui.end_tab_item()


@contextmanager
def modal(title: str, width: float) -> Iterator[bool]:
    """A dialog that is open for as long as it is drawn. Yields whether to draw its contents."""
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), 0, imgui.ImVec2(0.5, 0.5))
    imgui.set_next_window_size(imgui.ImVec2(em(width), 0))
    visible, _ = imgui.begin_popup_modal(title, None, Flags.no_resize | Flags.no_move | Flags.no_saved_settings)
    yield visible
    if visible:
        imgui.end_popup()
