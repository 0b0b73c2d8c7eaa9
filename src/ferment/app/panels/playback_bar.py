"""Along the bottom: play, step, the timeline and the speed."""

from datetime import timedelta

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.pacer import MAX_RATE, FastForward
from ferment.app.state.playback import TOO_LARGE
from ferment.app.state.session import Session
from ferment.app.ui import sliders, theme, widgets
from ferment.app.ui.widgets import em, icon
from ferment.util.errors import counted

SPEED_WIDTHS = 5.5, 5.3  # of its slider and its value, in font heights
MAX_WAIT = 999 * 24 * 3600  # seconds that are counted


def draw(actions: Actions) -> None:
    session = actions.session
    pacer = session.pacer
    stride = counted(pacer.stride, "generation")
    title = f"{icons.ICON_FA_PAUSE}  Pause" if pacer.playing else f"{icons.ICON_FA_PLAY}  Play"
    if widgets.button(f"{title}###play", "Space", em(5.5), highlighted=True):
        session.playback.toggle_play()
    imgui.same_line(0, em(0.25))
    if widgets.button(f"{icons.ICON_FA_BACKWARD_FAST}  Reset", "Back to the first generation (Ctrl+R)"):
        session.starts.reset()
    if icon(icons.ICON_FA_BACKWARD_STEP, "back", f"Back {stride} (B)", gap=0.6):
        session.playback.step_back()
    imgui.same_line(0, em(0.25))
    step = "Step" if pacer.stride == 1 else f"+{pacer.stride:,}"
    if widgets.button(f"{icons.ICON_FA_FORWARD_STEP}  {step}###Step", f"Forward {stride} (N). G sets the size."):
        with session.notices.catching():
            session.playback.step()
    if session.simulation.model.phases:
        imgui.same_line(0, em(0.25))
        if widgets.button("Phase", "One phase of a step, with its changes highlighted (P)"):
            session.playback.step_phase()
    imgui.same_line(0, em(0.25))
    if widgets.button("Go to", "A generation or a cell, and the size of a step (G)"):
        actions.dialogs.go_to.show()
    imgui.same_line(0, em(1.2))
    width = max(em(2), imgui.get_content_region_avail().x - em(25.6 if session.viewpoint.can_follow else 23.4))
    if pacer.fast_forward and pacer.achieved:
        _progress(actions, pacer.fast_forward, width)
    else:
        _timeline(session, width)
    imgui.same_line(0, em(1.2))
    tip = "The speed to aim for, in generations per second ( , and . )"
    moved, pacer.rate = sliders.inline("##speed", pacer.rate, MAX_RATE, f"{pacer.rate:,} gen/s", tip, SPEED_WIDTHS)
    imgui.same_line(0, em(0.3))
    _, pacer.unlimited = widgets.switch("Unlimited", pacer.unlimited and not moved)
    viewpoint = session.viewpoint
    tip = "Follow the pattern (C), until you pan, zoom or click"
    if viewpoint.can_follow and icon(
        icons.ICON_FA_LOCATION_CROSSHAIRS, "follow", tip, gap=0.8, highlighted=viewpoint.following
    ):
        viewpoint.follow(not viewpoint.following)
    imgui.same_line(0, em(0.25 if viewpoint.can_follow else 0.8))
    if widgets.button(f"{icons.ICON_FA_EXPAND}  Fit", "Fit the grid (F), or just the cells (Shift+F)", -0.001):
        session.viewpoint.fit()


def _progress(actions: Actions, fast_forward: FastForward, width: float) -> None:
    session = actions.session
    now = session.simulation.generation
    left = timedelta(seconds=min(round((fast_forward.goal - now) / session.pacer.achieved), MAX_WAIT))
    words = f"To {fast_forward.goal:,}: {'over ' * (left.total_seconds() == MAX_WAIT)}{left} left"
    imgui.push_style_color(imgui.Col_.plot_histogram, theme.colour("chosen"))
    imgui.progress_bar(
        (now - fast_forward.start) / (fast_forward.goal - fast_forward.start),
        imgui.ImVec2(max(1, width - em(4.5)), 0),
        "",
    )
    imgui.pop_style_color()
    corner = imgui.get_item_rect_min() + imgui.get_style().frame_padding
    imgui.get_window_draw_list().add_text(corner, theme.packed("text"), words)
    imgui.same_line(0, em(0.25))
    if widgets.button("Cancel##fast-forward", "Stop here (Esc)", em(4.25)):
        actions.cancel_fast_forward()


def _timeline(session: Session, width: float) -> None:
    timeline = session.timeline
    corner = imgui.get_cursor_screen_pos()
    height = imgui.get_frame_height()
    imgui.invisible_button("timeline", imgui.ImVec2(width, height))
    draw_list = imgui.get_window_draw_list()
    middle = corner.y + height / 2
    if timeline.too_large:
        widgets.tooltip(TOO_LARGE)
        draw_list.add_text(corner + imgui.ImVec2(0, em(0.27)), theme.packed("faint"), "Too large for undo and rewind")
        return
    first, last = timeline.span
    left = corner.x + em(0.4)
    length = width - em(0.8)

    def x_of(generation: int) -> float:
        return left + length * (generation - first) / max(1, last - first)

    pointed = first + round((last - first) * min(max((imgui.get_io().mouse_pos.x - left) / length, 0), 1))
    shown = (timeline.goal or timeline.now).generation
    if imgui.is_item_active() and (pointed != shown or session.pacer.playing):
        session.playback.go_to(timeline.at(pointed))
    widgets.tooltip(f"Go to generation {pointed:,}. Marks show events, and where the rule changed.")
    for end, role in ((left + length, "hover"), (x_of(timeline.now.generation), "accent")):
        draw_list.add_line(imgui.ImVec2(left, middle), imgui.ImVec2(end, middle), theme.packed(role), em(0.27))
    events = [event.step for event in session.simulation.script.events if first <= event.step <= last]
    for steps, role in ((timeline.rule_changes, "warning"), (events, "accent")):
        for x in {round(x_of(step)) for step in steps}:
            draw_list.add_line(
                imgui.ImVec2(x, middle - em(0.5)), imgui.ImVec2(x, middle + em(0.5)), theme.packed(role), 2
            )
    draw_list.add_circle_filled(imgui.ImVec2(x_of(shown), middle), em(0.42), theme.packed("text"))
