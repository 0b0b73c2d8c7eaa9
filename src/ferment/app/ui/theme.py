"""The overlay's font, colours and spacing."""

from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui, implot

from ferment.core.model.colour_maps import rgb

FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
FONT_SIZE = 15.0

DARK = {
    "text": "dfe5ee",
    "faint": "8b97a9",
    "panel": "161b23",
    "raised": "1e2530",
    "control": "283140",
    "hover": "354155",
    "accent": "4fd1a5",
    "chosen": "22594b",
    "warning": "f2c14e",
    "error": "ff7b72",
    "marker": "ffc94d",
}
LIGHT = {
    "text": "1b222d",
    "faint": "5a6678",
    "panel": "eceef2",
    "raised": "f9fafb",
    "control": "d8dde5",
    "hover": "c5cdd9",
    "accent": "0a7a5c",
    "chosen": "a5dcc8",
    "warning": "8a5a00",
    "error": "b3261e",
    "marker": "1f5fe0",
}
ROLES = {
    "text": "text input_text_cursor",
    "faint": "text_disabled scrollbar_grab_active",
    "panel": "window_bg scrollbar_bg tab",
    "raised": "popup_bg title_bg title_bg_active header",
    "control": "frame_bg button border separator scrollbar_grab tab_selected",
    "hover": "frame_bg_hovered frame_bg_active button_hovered header_hovered tab_hovered scrollbar_grab_hovered",
    "accent": "tab_selected_overline plot_histogram",
    "chosen": "button_active header_active text_selected_bg",
}
_current = dict(DARK)


def colour(role: str, alpha: float = 1.0) -> imgui.ImVec4:
    return imgui.ImVec4(*rgb(_current[role]), alpha)


def load_fonts() -> None:
    fonts = imgui.get_io().fonts
    fonts.add_font_from_file_ttf(str(FONTS / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    icons = imgui.ImFontConfig()
    icons.merge_mode = True
    fonts.add_font_from_file_ttf(str(FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE * 0.8, icons)
    fonts.add_font_from_file_ttf(str(FONTS / "Inconsolata-Medium.ttf"), FONT_SIZE)
    fonts.add_font_from_file_ttf(str(FONTS / "Roboto" / "Roboto-Bold.ttf"), FONT_SIZE)


def code_font() -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[1]


def bold_font() -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[2]


def packed(role: str, alpha: float = 1.0) -> int:
    """Return a role's colour as the integer that ImGui's draw lists take."""
    return imgui.get_color_u32(colour(role, alpha))


def apply(scale: float, theme: str) -> None:
    """Style ImGui for a display scale and a theme. Glyphs are rasterised at the scaled size, so text is sharp."""
    _current.update(LIGHT if theme == "light" else DARK)
    (imgui.style_colors_light if theme == "light" else imgui.style_colors_dark)()

    def pair(x: float, y: float) -> imgui.ImVec2:
        return imgui.ImVec2(round(x * scale), round(y * scale))

    style = imgui.get_style()
    style.font_size_base = FONT_SIZE
    style.font_scale_dpi = scale
    style.window_padding = pair(12, 10)
    style.frame_padding = pair(8, 4)
    style.item_spacing = pair(7, 6)
    style.item_inner_spacing = pair(6, 4)
    style.cell_padding = pair(3, 2)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.popup_rounding = 4 * scale
    style.scrollbar_size = 11 * scale
    style.grab_min_size = 14 * scale
    style.window_rounding = 6 * scale
    style.window_border_size = 1
    style.separator_text_border_size = 1
    style.separator_text_padding = pair(0, 4)
    for role, names in ROLES.items():
        for name in names.split():
            if hasattr(imgui.Col_, name):  # not every ImGui version has them all
                style.set_color_(getattr(imgui.Col_, name), colour(role))
    style.set_color_(imgui.Col_.modal_window_dim_bg, imgui.ImVec4(0, 0, 0, 0.55))
    plots = implot.get_style()
    plots.plot_padding = pair(0, 4)
    plots.plot_min_size = pair(60, 40)
    plots.plot_border_size = 0
    plots.set_color_(implot.Col_.plot_bg, colour("raised"))
    plots.set_color_(implot.Col_.axis_text, colour("faint"))
    plots.set_color_(implot.Col_.axis_grid, colour("faint", 0.15))
