"""Play, step and speed."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app import widgets
from ferment.app.pacer import FASTEST
from ferment.app.session import Session
from ferment.app.widgets import em


def draw(session: Session) -> None:
    pacer = session.pacer
    title = f"{icons.ICON_FA_PAUSE}  Pause" if pacer.playing else f"{icons.ICON_FA_PLAY}  Play"
    if widgets.button(f"{title}###play", "Space", em(5.5), lit=True):
        session.toggle_play()
    imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_FORWARD_STEP}  Step", "One generation (N)"):
        session.step()
    imgui.same_line()
    if session.simulation.model.phases:
        if widgets.button("Phase", "One phase of a step, with its changes highlighted (P)"):
            session.step_phase()
        imgui.same_line()
    if widgets.button(f"{icons.ICON_FA_BACKWARD_FAST}  Reset", "Back to the first generation (Ctrl+R)"):
        session.reset()
    imgui.same_line(0, em(1.4))
    imgui.set_next_item_width(em(10))
    flags = widgets.CLAMPED | imgui.SliderFlags_.logarithmic
    moved, pacer.rate = imgui.slider_int("##speed", pacer.rate, 1, FASTEST, "%d gen/s", flags)
    widgets.tooltip("The speed to aim for, in generations per second ( , and . )")
    imgui.same_line()
    _, pacer.unlimited = imgui.checkbox("Unlimited", pacer.unlimited and not moved)
    imgui.same_line(0, em(1.4))
    if widgets.button(f"{icons.ICON_FA_EXPAND}  Fit", "Fit the grid (F), or just the cells (Shift+F)"):
        session.fit()
