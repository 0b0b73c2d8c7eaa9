"""Notices, stacked at the foot of the grid."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.notices import Notices
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.geometry.grid import Box

ROLES = {"info": "accent", "note": "accent", "result": "accent", "warning": "warning", "error": "error"}


def draw(notices: Notices, area: Box) -> None:
    bottom = area.bottom - em(0.8)
    for topic, notice in reversed(list(notices.shown.items())):
        imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, bottom), 0, imgui.ImVec2(0.5, 1))
        imgui.push_style_color(imgui.Col_.border, theme.colour(ROLES[notice.kind]))
        imgui.begin(f"##notice {topic}", None, widgets.FLOATING)
        imgui.push_text_wrap_pos(min(em(40), area.width - em(11 if notice.button else 6)))
        imgui.text_unformatted(notice.text)
        imgui.pop_text_wrap_pos()
        if notice.button:
            imgui.same_line()
            if imgui.small_button(notice.button.label):
                notices.dismiss(topic)
                notice.button.action()
        if notice.kind != "info":
            imgui.same_line()
            if imgui.small_button(icons.ICON_FA_XMARK):
                notices.dismiss(topic)
        bottom -= imgui.get_window_height() + em(0.4)
        imgui.end()
        imgui.pop_style_color()
