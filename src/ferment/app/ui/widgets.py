"""Small pieces that several panels use."""

from bisect import bisect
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
LABEL_WIDTH = 5.6
ICON_WIDTH, ICON_GAP = 2.0, 0.2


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


@contextmanager
def font(size: float, *, bold: bool = False) -> Iterator[None]:
    """Draw the text inside at some multiple of the normal size. `em` then measures by that size too."""
    imgui.push_font(theme.bold_font() if bold else None, imgui.get_style().font_size_base * size)
    yield
    imgui.pop_font()


def tooltip(words: str) -> None:
    """Give the last item a tooltip."""
    if not imgui.is_item_active() and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(words)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def fitted(words: str, room: float) -> str:
    """Return words as they are or, if they are too wide, as much of them as fits before an ellipsis."""
    if imgui.calc_text_size(words).x <= room:
        return words
    length = bisect(range(len(words)), room, key=lambda length: imgui.calc_text_size(f"{words[:length]}…").x)
    return f"{words[: max(0, length - 1)].rstrip()}…"


def label(words: str, width: float = LABEL_WIDTH, spare: float = 0, role: str = "faint") -> None:
    """Start a row. The next control fills the rest of it, but for `spare`."""
    left = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.push_style_color(imgui.Col_.text_disabled, theme.colour(role))
    imgui.text_disabled(fitted(words, em(width - 0.2)))
    imgui.pop_style_color()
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
    symbol: str, name: str, tip: str, *, gap: float = ICON_GAP, highlighted: bool = False, enabled: bool = True
) -> bool:
    """A square button on the current row."""
    imgui.same_line(0, em(gap))
    return button(f"{symbol}###{name}", tip, em(ICON_WIDTH), highlighted=highlighted, enabled=enabled)


def close_button(name: str) -> bool:
    """Draw a close button at the right end of the current row. Returns whether it was pressed."""
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, imgui.get_content_region_avail().x - em(2.1)))
    return button(f"{icons.ICON_FA_XMARK}###close {name}", "Close (Esc)", em(2.1))


def link(words: str, tip: str = "") -> bool:
    """Draw a button that is only words, for something minor."""
    for part in (imgui.Col_.button, imgui.Col_.button_active):
        imgui.push_style_color(part, 0)
    imgui.push_style_color(imgui.Col_.text, theme.colour("accent"))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, 0))
    pressed = imgui.small_button(words)
    imgui.pop_style_var()
    imgui.pop_style_color(3)
    if tip:
        tooltip(tip)
    return pressed


def fold(title: str) -> bool:
    """Draw a heading that opens and closes at a click, and starts closed. Returns whether it is open."""
    imgui.push_style_color(imgui.Col_.header, 0)
    imgui.push_style_color(imgui.Col_.text, theme.colour("faint"))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(em(0.25), imgui.get_style().frame_padding.y))
    is_open = imgui.collapsing_header(title)
    imgui.pop_style_var()
    imgui.pop_style_color(2)
    return is_open


def switch(title: str, on: bool) -> tuple[bool, bool]:
    """Draw an on-off switch and its title. Returns whether it was clicked, and whether it is on."""
    words = title.partition("##")[0]
    corner, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
    radius, length = em(0.5), em(1.8)
    width = length + (em(0.45) + imgui.calc_text_size(words).x if words else 0)
    clicked = imgui.invisible_button(title, imgui.ImVec2(width, height))
    on ^= clicked
    middle = corner.y + height // 2
    draw_list = imgui.get_window_draw_list()
    first, end = imgui.ImVec2(corner.x, middle - radius), imgui.ImVec2(corner.x + length, middle + radius)
    draw_list.add_rect_filled(first, end, theme.packed("accent" if on else "hover"), radius)
    handle = imgui.ImVec2(end.x - radius if on else first.x + radius, middle)
    role = "panel" if on else "text" if imgui.is_item_hovered() else "faint"
    draw_list.add_circle_filled(handle, radius - em(0.14), theme.packed(role))
    place = corner + imgui.ImVec2(length + em(0.45), imgui.get_style().frame_padding.y)
    draw_list.add_text(place, theme.packed("text"), words)
    return clicked, on


def segments(name: str, current: T, options: Mapping[T, str]) -> T | None:
    """Fill the row with buttons, of which one is chosen. Returns the option picked in this frame."""
    picked = None
    gap = em(0.15)
    width = (imgui.get_content_region_avail().x - gap * (len(options) - 1)) / len(options)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, imgui.get_style().frame_padding.y))
    for number, (value, title) in enumerate(options.items()):
        if number:
            imgui.same_line(0, gap)
        if button(f"{title}##{name}", width=width, highlighted=value == current):
            picked = value
    imgui.pop_style_var()
    return picked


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
    side = em(0.8)
    imgui.dummy(imgui.ImVec2(side, side))
    imgui.same_line(0, em(0.4))
    imgui.text_unformatted(words)
    corner = imgui.get_item_rect_min() + imgui.ImVec2(-side - em(0.4), em(0.13))
    fill = imgui.get_color_u32(imgui.ImVec4(*ink, 1))
    imgui.get_window_draw_list().add_rect_filled(corner, corner + imgui.ImVec2(side, side), fill, side / 5)


def start_row() -> None:
    """Start a row with an empty item, so that its first control can be placed like the others."""
    imgui.dummy(imgui.ImVec2(0, 0))


def align_right(words: str) -> None:
    """Go on in the current row, so that these words would end at its right edge."""
    imgui.same_line()
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, spare))


def same_line_if_it_fits(words: str, gap: float = 0.5, beside: float = 0) -> None:
    """Go on in the current row if it has room for these words, and for `beside` font heights more."""
    imgui.same_line(0, em(gap))
    if imgui.calc_text_size(words).x + em(beside) > imgui.get_content_region_avail().x:
        imgui.new_line()


def equal_width(parts: int) -> float:
    """The width of each of `parts` controls that fill the rest of a row."""
    return (imgui.get_content_region_avail().x - (parts - 1) * imgui.get_style().item_spacing.x) // parts


def choice(name: str, current: T, options: Mapping[T, str], shown: str = "") -> T | None:
    """A drop-down list, which shows the current option unless it is given other words. Returns any new pick."""
    picked = None
    if imgui.begin_combo(f"##{name}", shown or options.get(current, ""), imgui.ComboFlags_.height_large):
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
