"""The one notice that is on screen, at the foot of the grid."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.notices import FADING, Notices
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.geometry.grid import Box

BORDERS = {"hint": "control", "info": "accent", "result": "accent", "warning": "warning", "error": "error"}


def draw(notices: Notices, area: Box) -> None:
    notices.posted_this_frame.clear()
    if (topic := notices.foremost) is None:
        return
    notice = notices.shown[topic]
    fades = notice.kind in FADING
    waiting = notices.waiting
    imgui.set_next_window_pos(imgui.ImVec2(area.x + area.width / 2, area.bottom - em(0.8)), 0, imgui.ImVec2(0.5, 1))
    imgui.push_style_color(imgui.Col_.border, theme.colour(BORDERS[notice.kind]))
    imgui.begin(f"##notice {topic}", None, widgets.FLOATING | (widgets.Flags.no_inputs if fades else 0))
    beside = 0 if fades else 2.5 + 5 * bool(notice.button) + 4 * bool(waiting)
    imgui.push_text_wrap_pos(max(em(8), min(em(40), area.width - em(3 + beside))))
    imgui.text_unformatted(notice.text)
    imgui.pop_text_wrap_pos()
    if notice.button:
        imgui.same_line()
        if imgui.small_button(notice.button.label):
            notices.dismiss(topic)
            notice.button.action()
    if not fades:
        imgui.same_line()
        if imgui.small_button(f"{waiting} more###dismiss" if waiting else f"{icons.ICON_FA_XMARK}###dismiss"):
            notices.dismiss(topic)
        widgets.tooltip("Dismiss this, and show the next (Esc)" if waiting else "Dismiss (Esc)")
    imgui.end()
    imgui.pop_style_color()
